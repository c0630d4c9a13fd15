package skill

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"omen/agent/internal/mark"
	"omen/agent/internal/toolcall"
	"omen/agent/llm"
)

var errNothingFound = errors.New("every look-up failed")

// Research looks into a topic while nobody waits, and so gives way to members' turns with
// llm.ErrYielded. The result's Text is for a member to read, and its Note names the sources.
func (l *Library) Research(ctx context.Context, topic string, scene Scene) (Result, error) {
	scene.library = l
	scene.Asked = topic
	r := researcher{Scene: scene, topic: mark.Text(topic), isBackground: true}
	isRouted, err := llm.Leading(ctx, scene.Researchers).IsRouted(ctx)
	var result Result
	if isRouted && err == nil {
		result, err = r.runPlanned(ctx, r.planFor(topic))
	} else {
		result, err = r.run(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	if r.steps != nil && !r.hasAnswer {
		return Result{}, errNothingFound
	}
	result.Text, _, _ = strings.Cut(result.Text, sourcePrefix)
	return result, nil
}

// planFor chooses the look-up for a model that cannot: the page that the topic names, or else a search.
func (r *researcher) planFor(topic string) llm.Call {
	var arguments struct {
		URL   string `json:"url,omitempty"`
		Query string `json:"query,omitempty"`
	}
	name := toolcall.WebSearch
	arguments.Query = topic
	if len(r.Links) > 0 && slices.Contains(r.lookUpNames(), toolcall.ReadWebPage) {
		name = toolcall.ReadWebPage
		arguments.URL = r.Links[0]
	}
	encoded, _ := json.Marshal(arguments) // A struct of strings always encodes.
	return llm.Call{Name: name, Arguments: string(encoded)}
}
