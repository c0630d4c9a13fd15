package bot

import (
	"context"
	"net/http"
	"slices"
)

// maxMentionLookups bounds the requests that one lookup makes for people who are only mentioned.
const maxMentionLookups = 20

// memberLookup gives fetched messages what only the gateway sends with them: their server,
// and people's nicknames and roles.
type memberLookup struct {
	rest  *restClient
	guild string
	// known has nil for someone who has left the server.
	known map[string]*member
}

func (b *bot) newMemberLookup(guild string) memberLookup {
	return memberLookup{rest: b.rest, guild: guild, known: map[string]*member{}}
}

// complete fills in a message's server and members. It fails if the author's roles cannot be
// learnt, as they may be what denies access.
func (l memberLookup) complete(ctx context.Context, m *message) (err error) {
	m.Guild = l.guild
	if l.guild == "" {
		return nil
	}
	if m.fromPerson() && m.Member == nil {
		if m.Member, err = l.member(ctx, m.Author.ID); err != nil {
			return err
		}
	}
	m.Mentions = slices.Clone(m.Mentions)
	for i, mentioned := range m.Mentions {
		if !mentioned.Bot && len(l.known) < maxMentionLookups {
			m.Mentions[i].Member, _ = l.member(ctx, mentioned.ID) // The account's own name will do.
		}
	}
	return nil
}

func (l memberLookup) member(ctx context.Context, user string) (*member, error) {
	if found, isKnown := l.known[user]; isKnown {
		return found, nil
	}
	var found *member
	err := l.rest.do(ctx, call{method: http.MethodGet, path: "/guilds/" + l.guild + "/members/" + user, bucket: "members" + l.guild, result: &found})
	if err != nil && httpStatus(err) != http.StatusNotFound {
		return nil, err
	}
	l.known[user] = found
	return found, nil
}
