package bot

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"omen/agent"
)

// FindFile implements agent.FileFinder. It reads the hundred messages that follow the given one.
func (a audience) FindFile(ctx context.Context, after, prefix string) agent.Posted {
	if idNumber(after) == 0 || !a.directory.mayReadHistory(a.place.Channel) {
		return agent.Posted{}
	}
	var later []message
	path := fmt.Sprintf("/channels/%s/messages?limit=%d&after=%s", a.place.Channel, pageSize, after)
	a.rest.do(ctx, call{method: http.MethodGet, path: path, result: &later}) // After a failure there is nothing to search.
	isTheFile := func(file attachment) bool { return strings.HasPrefix(file.Filename, prefix) }
	for _, m := range later {
		if (a.isOwnPost(m) || a.isCharacter(m)) && slices.ContainsFunc(m.Attachments, isTheFile) {
			return agent.Posted{IDs: []string{m.ID}, Via: m.Webhook}
		}
	}
	return agent.Posted{}
}
