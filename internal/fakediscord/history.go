package fakediscord

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// This file serves the bot's requests to read messages and members.

// listMessages returns a page of a channel's messages, newest first. Without Read Message
// History the page is empty, and nothing says why.
func (s *Server) listMessages(x exchange) (any, *refusal) {
	query := x.URL.Query()
	limit, err := strconv.Atoi(cmp.Or(query.Get("limit"), "50"))
	if err != nil || limit < 1 || limit > 100 {
		return nil, malformed("the limit must be from 1 to 100")
	}
	channel := x.PathValue("channel")
	page := []Object{}
	if !s.mayReadHistory(channel) {
		return page, nil
	}
	after, errAfter := strconv.ParseUint(query.Get("after"), 10, 64)
	before, errBefore := strconv.ParseUint(query.Get("before"), 10, 64)
	ids := slices.DeleteFunc(slices.Clone(s.history[channel]), func(id string) bool {
		n, _ := strconv.ParseUint(id, 10, 64)
		return s.messages[id] == nil || n <= after || errBefore == nil && n >= before
	})
	if errAfter == nil {
		ids = ids[:min(len(ids), limit)]
	}
	for _, id := range slices.Backward(ids[max(len(ids)-limit, 0):]) {
		page = append(page, s.asFetched(s.messages[id]))
	}
	return page, nil
}

func (s *Server) getMessage(x exchange) (any, *refusal) {
	if !s.mayReadHistory(x.PathValue("channel")) {
		return nil, missingAccess
	}
	m := s.messages[x.PathValue("id")]
	if m["channel_id"] != x.PathValue("channel") {
		return nil, unknownMessage
	}
	return s.asFetched(m), nil
}

// asFetched leaves out the fields that only the gateway sends: the server, and the
// nicknames and roles of the author and of those mentioned.
func (s *Server) asFetched(m Object) Object {
	fetched := s.asSeen(m)
	delete(fetched, "guild_id")
	delete(fetched, "member")
	mentions := []Object{}
	for _, user := range m["mentions"].([]Object) {
		user = maps.Clone(user)
		delete(user, "member")
		mentions = append(mentions, user)
	}
	fetched["mentions"] = mentions
	return fetched
}

func (s *Server) getMember(x exchange) (any, *refusal) {
	i := slices.IndexFunc(people, func(p Person) bool { return p.ID == x.PathValue("user") })
	if i < 0 {
		return nil, unknownMember
	}
	member := s.member(people[i])
	member["user"] = people[i].user()
	return member, nil
}
