package agent

import (
	"cmp"
	"context"
	"slices"
	"time"

	"omen/agent/memory"
	"omen/store"
)

// How far a channel's memory reaches.
const (
	memoryChannel = "channel"
	memoryServer  = "server"
	memoryOff     = "off"
)

const (
	// embeddingPatience is all that a slow embedding server may cost a turn.
	embeddingPatience = 280 * time.Millisecond
	// maxShared is how many other channels' memory a turn searches.
	maxShared = 50
)

func reach(session store.Session, server store.Server) string {
	return cmp.Or(session.Memory, server.Memory, memoryChannel)
}

// shares reports whether a channel is part of its server's memory just now.
func (p Place) shares(session store.Session, server store.Server) bool {
	return reach(session, server) == memoryServer && session.Server != "" && !session.Private && session.Style != store.Story &&
		p.IsPublic != nil && p.IsPublic(cmp.Or(session.Parent, session.Channel))
}

// sessionsInReach returns the place's own session, and those that it shares
// memory with, the most recently active first.
func (a *Agent) sessionsInReach(ctx context.Context, place Place, s state) ([]store.Session, error) {
	own := []store.Session{s.session}
	if !place.shares(s.session, s.server) {
		return own, nil
	}
	others, err := a.store.Sessions(ctx, place.Server)
	others = slices.DeleteFunc(others, func(other store.Session) bool {
		return other.Channel == place.Channel || !place.shares(other, s.server)
	})
	slices.SortFunc(others, func(a, b store.Session) int { return b.Active.Compare(a.Active) })
	others = others[:min(len(others), maxShared)]
	a.hold(ctx, func(t *task) {
		for _, other := range others {
			t.borrowed = append(t.borrowed, other.Channel)
		}
	})
	return append(own, others...), err
}

// recall returns what a place remembers for a query, window and all.
func (a *Agent) recall(ctx context.Context, place Place, s state, q memory.Query) (memory.Recollection, error) {
	sessions, err := a.sessionsInReach(ctx, place, s)
	if err != nil {
		return memory.Recollection{}, err
	}
	return a.recallAmong(ctx, sessions, s, q)
}

func (a *Agent) recallAmong(ctx context.Context, sessions []store.Session, s state, q memory.Query) (memory.Recollection, error) {
	q.Now = time.Now().In(s.zone)
	r, err := a.memory.Recall(ctx, sessions, q)
	if reach(s.session, s.server) == memoryOff {
		r.Facts, r.Lines = nil, slices.DeleteFunc(r.Lines, func(l memory.Line) bool { return l.Kind == memory.Known || !s.isCurrent(l.Source.First) })
	}
	return r, err
}

// isCurrent reports whether a message belongs to the open conversation.
func (s state) isCurrent(seq int64) bool {
	return s.session.Conversation != 0 && seq >= s.session.Conversation
}

// inWindow reports whether a line is a message of the window that begins at first.
func inWindow(line memory.Line, channel string, first int64) bool {
	return line.Kind <= memory.Replied && line.Source.Channel == channel && line.Seq >= first
}

// remember gathers the summaries, facts and recalled lines for a turn.
func (t *turn) remember(ctx context.Context, place Place) (err error) {
	if t.summaries, err = t.store.Summaries(ctx, place.Channel, maxSummaries); err != nil {
		return err
	}
	if reach(t.session, t.server) == memoryOff {
		t.summaries = slices.DeleteFunc(t.summaries, func(s store.Summary) bool { return !t.isCurrent(s.First) })
	}
	// Any persona may be speaking by the end of the turn.
	q := memory.Query{Patience: embeddingPatience}
	for _, p := range t.personas.Personas {
		q.About = append(q.About, store.PersonaEntity(p.ID))
	}
	for _, m := range t.fresh {
		q.Text, q.Authors, q.About = q.Text+m.Text+"\n", append(q.Authors, m.Author), append(q.About, m.Author)
	}
	// Indexed already, the fresh messages would be their own best match.
	before := t.state
	if len(t.fresh) > 0 {
		before.session.Last = t.fresh[0].Seq - 1
	}
	sessions, err := t.sessionsInReach(ctx, place, before)
	if err != nil {
		return err
	}
	t.memoryVersion = versionOfMemory(sessions, before)
	if t.recalled, err = t.recallAmong(ctx, sessions, before, q); err != nil || !t.isStory() {
		return err
	}
	return t.keepToOwnScenes(ctx)
}

// keepToOwnScenes leaves a story's character only what it was there for: the
// scenes whose summary names it, and the present one.
func (t *turn) keepToOwnScenes(ctx context.Context) error {
	scenes, err := t.store.Summaries(ctx, t.channel, 0)
	witnessed := func(seq int64) bool {
		if i := slices.IndexFunc(scenes, func(s store.Summary) bool { return s.First <= seq && seq <= s.Last }); i >= 0 {
			return slices.Contains(scenes[i].Personas, t.persona.ID) && (reach(t.session, t.server) != memoryOff || t.isCurrent(seq))
		}
		return t.isCurrent(seq)
	}
	t.recalled.Facts = nil
	t.recalled.Lines = slices.DeleteFunc(t.recalled.Lines, func(line memory.Line) bool { return line.Kind == memory.Known || !witnessed(line.Seq) })
	own := slices.DeleteFunc(slices.Clone(scenes), func(s store.Summary) bool { return !witnessed(s.Last) })
	t.summaries = own[max(len(own)-maxSummaries, 0):]
	return err
}

// echoesIn finds what a reply repeats from outside its own conversation.
func (t *turn) echoesIn(reply store.Message) []store.Origin {
	text, own := reply.Said(), reply.Speaker
	for _, step := range reply.Steps {
		for _, call := range step.Calls {
			text += "\n" + call.Arguments
		}
	}
	for _, m := range t.fresh {
		own += "\n" + m.Speaker + "\n" + m.Text
	}
	return t.memory.Echoes(text, own, t.shown)
}
