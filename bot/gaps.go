package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"omen/internal/missed"
	"omen/store"
)

// A new gateway session does not replay the events since the last one. This file chooses the
// channels that may have such a gap, and catchup.go reads each of them back. A channel is
// read before its next event is handled, or when a sweep reaches it, whichever comes first.

const (
	// These bound the channels that a new session reads back, beside those with unanswered messages.
	maxGapsPerServer = 50
	maxGapsInDMs     = 200
	// gapRetry is the wait after a channel could not be read back.
	gapRetry = time.Minute
	// gapPatience is how long an erasure waits for earlier messages.
	gapPatience = 10 * time.Second
)

// gap is a channel that is to be read back.
type gap struct {
	place store.Place
	// active is the time of the channel's last known message.
	active time.Time
}

// These name the lanes in which a shard's sweeps run.
func (s *shard) serverSweep() string { return fmt.Sprint("servers of shard ", s.id) }
func (s *shard) dmSweep() string     { return fmt.Sprint("DMs of shard ", s.id) }

// findGapsAtReady begins the catching up of a new session. Each of the session's servers
// follows when Discord has described it.
func (b *bot) findGapsAtReady(ctx context.Context, s *shard, servers []string) error {
	s.unanswered = map[string][]store.Place{}
	sessions, err := b.agent.Unanswered(ctx)
	for _, session := range sessions {
		switch {
		case !s.serves(session.ServerKey()):
		case slices.Contains(servers, session.Server):
			s.unanswered[session.Server] = append(s.unanswered[session.Server], session.Place)
		default:
			b.closeGapAtOnce(ctx, session.Place)
		}
	}
	if s.id == 0 {
		s.dmsListed = b.lanes.add(ctx, s.dmSweep(), func() {
			b.attempt(ctx, "listing DMs", func() error { return b.findGapsInDMs(ctx, s) })
		})
	}
	return err
}

// findGapsInDMs goes by the store alone, as Discord does not list a bot's DMs.
func (b *bot) findGapsInDMs(ctx context.Context, s *shard) error {
	sessions, err := b.agent.DMSessions(ctx)
	var gaps []gap
	for _, session := range sessions {
		if idNumber(session.Channel) != 0 {
			gaps = append(gaps, gap{session.Place, session.Active})
		}
	}
	b.sweep(ctx, s.dmSweep(), gaps, maxGapsInDMs)
	return err
}

// findGapsInServer chooses the channels that have a recent message or an open conversation.
func (b *bot) findGapsInServer(ctx context.Context, s *shard, guild eventIDs) error {
	unanswered := s.unanswered[guild.ID]
	delete(s.unanswered, guild.ID)
	for _, place := range unanswered {
		b.closeGapAtOnce(ctx, place)
	}

	sessions, err := b.agent.Sessions(ctx, guild.ID)
	stored := map[string]store.Session{}
	var gaps []gap
	for _, session := range sessions {
		stored[session.Channel] = session
		if session.Conversation != 0 {
			gaps = append(gaps, gap{session.Place, session.Active})
		}
	}
	for _, c := range slices.Concat(guild.Channels, guild.Threads) {
		session, isKnown := stored[c.ID]
		active := timeOfID(c.LastMessage)
		mayHaveNews := time.Since(active) < missed.AnswerWithin || isKnown && c.LastMessage == ""
		if mayHaveNews && session.Conversation == 0 && b.directory.channel(c.ID).holdsMessages() {
			gaps = append(gaps, gap{b.placeOf(ctx, guild.ID, c.ID).Place, active})
		}
	}
	// A second reading could answer a new mention before the gateway has brought the talk that led to it.
	gaps = slices.DeleteFunc(gaps, func(g gap) bool {
		return slices.ContainsFunc(unanswered, func(place store.Place) bool { return place.Channel == g.place.Channel })
	})
	b.sweep(ctx, s.serverSweep(), gaps, maxGapsPerServer)
	return err
}

func (b *bot) closeGapAtOnce(ctx context.Context, place store.Place) {
	b.gaps.Store(place.Channel, place)
	b.lanes.add(ctx, place.Channel, func() { b.closeGap(ctx, place.Channel) })
}

// sweep has the most recently active of the channels read back. It reads one at a time,
// which leaves most of the rate limit to replies.
func (b *bot) sweep(ctx context.Context, lane string, gaps []gap, most int) {
	if len(gaps) == 0 {
		return
	}
	slices.SortFunc(gaps, func(a, b gap) int { return b.active.Compare(a.active) })
	gaps = slices.Clone(gaps[:min(len(gaps), most)])
	for _, g := range gaps {
		b.gaps.Store(g.place.Channel, g.place)
	}
	b.lanes.add(ctx, lane, func() {
		for _, g := range gaps {
			<-b.lanes.add(ctx, g.place.Channel, func() { b.closeGap(ctx, g.place.Channel) })
		}
	})
}

// closeGap reads a channel back if it has a gap. It must run in the channel's lane.
func (b *bot) closeGap(ctx context.Context, channel string) {
	value, hasGap := b.gaps.LoadAndDelete(channel)
	if !hasGap {
		return
	}
	place := value.(store.Place)
	b.attempt(ctx, "catching up", func() error {
		trail, err := b.agent.Trail(ctx, place, trailLength)
		if err == nil {
			err = b.catchUp(ctx, trail)
		}
		if trail.Session.Pending != 0 || len(trail.Parked) > 0 {
			err = errors.Join(err, b.agent.RecoverChannel(ctx, place))
		}
		if err != nil && !isRefusal(err) {
			b.reopenGap(ctx, place)
		}
		return err
	})
}

// reopenGap has a channel read back again before its next event, or after a while.
func (b *bot) reopenGap(ctx context.Context, place store.Place) {
	b.gaps.Store(place.Channel, place)
	time.AfterFunc(gapRetry, func() {
		if ctx.Err() == nil {
			b.lanes.add(ctx, place.Channel, func() { b.closeGap(ctx, place.Channel) })
		}
	})
}

// awaitEarlierMessages returns when the agent has the messages that were sent before an interaction,
// in every channel and every gap. An erasure must not overtake them, or they would be stored after it.
func (b *bot) awaitEarlierMessages(ctx context.Context, s *shard) {
	ctx, cancel := context.WithTimeout(ctx, gapPatience)
	defer cancel()
	s.awaitEvents(ctx)
	b.lanes.awaitQueued(ctx)
	b.lanes.awaitQueued(ctx) // Listing the DMs may only now have queued their sweep.
}

func await(ctx context.Context, done <-chan struct{}) {
	select {
	case <-done:
	case <-ctx.Done():
	}
}
