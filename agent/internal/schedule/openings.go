package schedule

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/inbox"
	"omen/agent/internal/limit"
	"omen/agent/internal/living"
	"omen/agent/internal/storage"
	"omen/agent/life"
	"omen/store"
)

// openingHours are the spans of the day in each of which a character may speak first once.
var openingHours = []struct{ from, to int }{{9, 14}, {16, 21}}

const (
	// openingGap is the least silence before an opening, and between two openings.
	openingGap = 2 * time.Hour
	// openingRetry is how often a channel whose moment has come is looked at.
	openingRetry = time.Minute
	// lastSpeakerWithin is how many messages are searched for the member who last spoke.
	lastSpeakerWithin = 20
)

// Openings is the Worker that lets a character speak first. A channel's job lasts for as
// long as the channel has speak_first set.
type Openings struct {
	Store  storage.Store
	States *chat.States
	Chores inbox.Chores
	// SpeakFirst runs the turn, and must be called from a chore.
	SpeakFirst func(context.Context, chat.Place, chat.Audience, chat.State) error
	Lives      living.Lives
	Ledger     *limit.Ledger
	Locator    *chat.Locator
	Gate       limit.Gate
	Log        *diag.Log
	Now        func() time.Time
}

// Opening returns the job that lets a channel's character speak first.
func Opening(place store.Place, due time.Time) store.Job {
	return store.Job{Kind: store.OpeningJob, Place: place, Due: due}
}

// AddMissing gives a job to each channel that has speak_first set and no job. A store
// may hold the setting alone.
func (w Openings) AddMissing(ctx context.Context) error {
	sessions, err := w.Store.SpeakingFirst(ctx)
	if err != nil || len(sessions) == 0 {
		return err
	}
	var wanted []store.Job
	for _, session := range sessions {
		wanted = append(wanted, Opening(session.Place, w.Now()))
	}
	missing, err := w.Store.Unscheduled(ctx, wanted)
	for _, job := range missing {
		err = errors.Join(err, w.Store.PutJob(ctx, job))
	}
	return err
}

// Do implements Worker.
func (w Openings) Do(ctx context.Context, job store.Job) (time.Time, error) {
	now := w.Now()
	s, err := w.States.Of(ctx, job.Place)
	if err != nil {
		if ctx.Err() == nil {
			w.Log.Error("could not look whether a character may speak first", "channel", job.Channel, "error", err)
		}
		return now.Add(openingRetry), ctx.Err()
	}
	if !s.Session.SpeakFirst {
		return time.Time{}, nil
	}
	if mayOpen(s, now) {
		select {
		case <-w.Chores.BetweenTurns(job.Place, func(ctx context.Context) error { return w.open(ctx, job.Place) }):
		case <-ctx.Done():
		}
	}
	return nextLook(s, now), ctx.Err()
}

// open looks again whether the moment is right, as a turn may have come first.
func (w Openings) open(ctx context.Context, where store.Place) error {
	now := w.Now()
	s, err := w.States.Of(ctx, where)
	if err != nil || !mayOpen(s, now) || !w.Ledger.Affords(s.Situation) {
		return err
	}
	if isAsleep, err := w.isAsleep(ctx, s, now); err != nil || isAsleep {
		return err
	}
	place, audience, isReachable := w.Locator.Locate(ctx, where)
	if !isReachable {
		return nil
	}
	if isAllowed, err := w.isAllowed(ctx, place, s); err != nil || !isAllowed {
		return err
	}
	// The opening is counted before it is tried, so that a failure is not repeated.
	s.Session, err = w.Store.UpdateSession(ctx, where, func(session *store.Session) {
		session.Lang = chat.OpeningLanguage(*session, place.Lang)
		session.Openings = append(session.Openings, now)
		session.Openings = session.Openings[max(len(session.Openings)-len(openingHours), 0):]
	})
	if err != nil {
		return err
	}
	return w.SpeakFirst(w.Ledger.WithBudget(ctx, where), place, audience, s)
}

// isAllowed reports whether the owner's lists let the bot into a place. A list may name
// users, as it must for a DM, so the member who last spoke there can let the bot in too.
func (w Openings) isAllowed(ctx context.Context, place chat.Place, s chat.State) (bool, error) {
	if place.Server != "" && w.Gate.Admits(place, s.Server, chat.Message{}) {
		return true, nil
	}
	recent, err := w.Store.Messages(ctx, place.Channel, max(s.Session.Last-lastSpeakerWithin, 0), store.End)
	var last chat.Message
	for _, m := range recent {
		last.Author = cmp.Or(m.Author, last.Author)
	}
	return w.Gate.Admits(place, s.Server, last), err
}

func (w Openings) isAsleep(ctx context.Context, s chat.State, now time.Time) (bool, error) {
	if !s.HasLife() {
		return false, nil
	}
	l, err := w.Lives.Read(ctx, s, now)
	_, action, _ := l.Doing(now)
	return action.Asleep, err
}

// momentsOn returns a channel's moments on the day of a time. Each channel has its own, so
// that characters neither all speak at once nor speak like a clock.
func momentsOn(s chat.State, day time.Time) (moments []time.Time) {
	day = day.In(s.Zone)
	seed := living.Seed(s.Session.Channel, day.Format(time.DateOnly))
	for _, span := range openingHours {
		minute := int(seed % uint64((span.to-span.from)*60))
		moments = append(moments, time.Date(day.Year(), day.Month(), day.Day(), span.from, minute, 0, 0, s.Zone))
	}
	return moments
}

// hasUnusedMoment reports whether one of today's moments has passed, with no opening since.
func hasUnusedMoment(s chat.State, now time.Time) bool {
	passed := slices.DeleteFunc(momentsOn(s, now), func(moment time.Time) bool { return moment.After(now) })
	if len(passed) == 0 || life.IsNight(now.In(s.Zone)) {
		return false
	}
	latest := passed[len(passed)-1]
	return !slices.ContainsFunc(s.Session.Openings, func(opened time.Time) bool { return !opened.Before(latest) })
}

// wantsOpenings reports whether a channel's settings let its character speak first.
func wantsOpenings(s chat.State) bool {
	return s.Session.SpeakFirst && s.ReplyMode() != chat.ReplyOff && !s.IsStory() && s.Server.Left.IsZero()
}

func mayOpen(s chat.State, now time.Time) bool {
	session := s.Session
	isQuiet := session.Conversation == 0 && !session.Unheeded && now.Sub(session.Active) >= openingGap
	hasOpenedLately := slices.ContainsFunc(session.Openings, func(opened time.Time) bool { return now.Sub(opened) < openingGap })
	// A change of time zone must not make room for a third opening in a day.
	hasOpenedEnough := len(session.Openings) >= len(openingHours) && now.Sub(session.Openings[0]) <= 16*time.Hour
	isDue := isQuiet && !hasOpenedLately && !hasOpenedEnough && hasUnusedMoment(s, now)
	return wantsOpenings(s) && !s.Cast.IsEmpty() && isDue
}

// nextLook returns when an opening may next be possible.
func nextLook(s chat.State, now time.Time) time.Time {
	if hasUnusedMoment(s, now) {
		// Nothing can open until someone has spoken and been silent, or has changed a setting.
		if s.Session.Unheeded || !wantsOpenings(s) {
			return now.Add(openingGap)
		}
		return now.Add(max(openingRetry, s.Session.Active.Add(openingGap).Sub(now)))
	}
	moments := append(momentsOn(s, now), momentsOn(s, now.In(s.Zone).AddDate(0, 0, 1))...)
	return moments[slices.IndexFunc(moments, func(moment time.Time) bool { return moment.After(now) })]
}
