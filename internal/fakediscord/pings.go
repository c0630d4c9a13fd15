package fakediscord

import (
	"regexp"
	"strings"
)

// reminderLink matches the last line of a reminder, and takes the id of the message that asked for it.
var reminderLink = regexp.MustCompile(`\n-# .* https://discord\.com/channels/[^/]+/\d+/(\d+)$`)

// pingsItsAsker reports whether a new post is a reminder that can ping only the member who
// asked for it. No other message may ping.
func (s *Server) pingsItsAsker(body messageBody) bool {
	m := body.Mentions
	link := reminderLink.FindStringSubmatch(body.Content)
	pingsOneUser := m != nil && !m.RepliedUser && len(m.Parse)+len(m.Roles) == 0 && len(m.Users) == 1
	if link == nil || !pingsOneUser {
		return false
	}
	asked := s.messages[link[1]]
	// A message that is gone, or a proxy's repost, does not tell who asked.
	isAsker := asked == nil || asked["webhook_id"] != nil || asked["author"].(Object)["id"] == m.Users[0]
	return isAsker && strings.Contains(body.Content, "<@"+m.Users[0]+">")
}
