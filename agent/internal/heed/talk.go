package heed

import (
	"cmp"
	"context"
	"slices"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/persona"
	"omen/internal/lexicon"
	"omen/store"
)

// This file works out whether a member is talking with a character.

const (
	// followUpWithin is the silence after which a member must call the character again.
	followUpWithin = 5 * time.Minute
	// lookBack is how many stored messages are searched for the member's last exchange.
	lookBack = 8
	// A talk has lapsed once more than maxBetween lines by others have passed, or the member
	// has said more than maxAsides things to others.
	maxBetween = 3
	maxAsides  = 1
)

// talk is a member's last exchange with a character, and what has been said since.
type talk struct {
	persona *persona.Persona
	// reply is empty if the character has yet to answer.
	reply string
	time  time.Time
	// between has what other members have said since, oldest first.
	between []said
	// asides counts the member's own lines since, which were not for the character.
	asides int
	// wasUnprompted is set if the character has spoken first, and the member has yet to answer.
	wasUnprompted bool
}

// said is one line of a member's.
type said struct {
	name, text string
	time       time.Time
}

// talkWith returns nil if the member is not talking with any character.
func (j Judge) talkWith(ctx context.Context, s chat.State, member string, overheard []chat.OverheardLine) (*talk, error) {
	t, err := j.lastExchange(ctx, s, member)
	if t == nil || err != nil {
		return nil, err
	}
	for _, line := range overheard {
		switch {
		case line.ToBot || line.Time.Before(t.time):
		case line.Author != member:
			t.between = append(t.between, said{line.Name, line.Text, line.Time})
		case !lexicon.IsSmallTalk(lexicon.Normalize(line.Text)): // A "lol" does not end a talk.
			t.asides++
		}
	}
	slices.SortStableFunc(t.between, func(a, b said) int { return a.time.Compare(b.time) })
	if len(t.between) > maxBetween || t.asides > maxAsides {
		return nil, nil
	}
	return t, nil
}

func (j Judge) lastExchange(ctx context.Context, s chat.State, member string) (*talk, error) {
	session := s.Session
	since := j.Now().Add(-followUpWithin)
	var recent []store.Message
	if session.Conversation != 0 && session.Active.After(since) {
		var err error
		recent, err = j.Store.Messages(ctx, session.Channel, max(session.Last-lookBack+1, session.Conversation), store.End)
		if err != nil {
			return nil, err
		}
	}
	recent = slices.DeleteFunc(recent, store.Message.IsRoll)
	// A message that has only just come is not stored yet.
	if waiting, found := j.Inbox.LatestFrom(session.Channel, member); found {
		if !slices.ContainsFunc(recent, func(m store.Message) bool { return m.ID == waiting.Message.ID }) {
			recent = append(recent, waiting.Record())
		}
	}
	t := exchangeIn(s, recent, member)
	if t == nil || t.time.Before(since) {
		return nil, nil
	}
	return t, nil
}

// exchangeIn finds the member's last message, and its reply. A character who has spoken
// unprompted is talking with everyone, unless it has brought one member's reminder.
func exchangeIn(s chat.State, messages []store.Message, member string) *talk {
	messages = slices.DeleteFunc(messages, func(m store.Message) bool { return m.For != "" && m.For != member })
	start := len(messages) - 1
	for start >= 0 && messages[start].Author != member && !messages[start].Unprompted {
		start--
	}
	if start < 0 {
		return nil
	}
	opener := messages[start]
	t := &talk{persona: s.Persona, time: opener.Time, wasUnprompted: opener.Unprompted}
	answered := start + max(slices.IndexFunc(messages[start:], store.Message.IsReply), 0)
	rest := messages[answered:]
	// A switch of persona makes two replies in a row.
	for len(rest) > 0 && rest[0].IsReply() {
		t.reply = rest[0].Said()
		t.time = rest[0].Time
		// A guest who was called by name keeps the talk. Otherwise it goes with the channel's persona.
		t.persona = s.Persona
		if isGuest := rest[0].Persona == opener.To || opener.Unprompted; isGuest && !s.IsLocked() {
			t.persona = cmp.Or(s.Cast.ByID(rest[0].Persona), s.Persona)
		}
		t.persona = cmp.Or(Scene{Cast: s.SceneCast()}.member(rest[0].Persona), t.persona)
		rest = rest[1:]
	}
	if t.reply == "" && !s.IsLocked() {
		t.persona = cmp.Or(s.Cast.ByID(opener.To), t.persona)
	}
	for _, m := range rest {
		if !m.IsReply() && m.Author != member {
			t.between = append(t.between, said{m.Speaker, m.Text, m.Time})
		}
	}
	return t
}
