package schedule

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/erase"
	"omen/agent/internal/limit"
	"omen/agent/internal/storage"
	"omen/agent/llm"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/store"
)

const (
	// wordsPatience is how long a reminder waits for the character's words. After one has waited
	// in vain, none waits for wordsRest, or a crowd of them would each be later than the last.
	wordsPatience = 20 * time.Second
	wordsRest     = time.Minute
	// maxWords is in characters.
	maxWords = 400
	// turnPatience is how long a reminder waits for the reply that confirms it.
	turnPatience = time.Minute
	// findingsPatience is how long a look-up waits for its research.
	findingsPatience = 5 * time.Minute
	// postSettles is how long a post that was cut short may take to show in its channel.
	postSettles = 2 * time.Second
	// lateAfter is the delay past which a reminder says that it is late.
	lateAfter = 2 * time.Minute

	// A reminder that cannot be delivered is kept for keepUndelivered. It is dropped only by a
	// process that has tried for leastEffort, as no channel can be reached just after a start.
	keepUndelivered = 7 * 24 * time.Hour
	leastEffort     = time.Hour
	// These are the longest pauses between tries. Discord bans a bot that is refused too often.
	longestHold    = time.Minute
	longestRefusal = 15 * time.Minute
)

var (
	lateNote       = i18n.Text{EN: "This is %s late. Sorry.", JA: "%s遅れてしまいました。すみません。"}
	researchFailed = i18n.Text{
		EN: "I could not look this up. Please ask again.",
		JA: "調べることができませんでした。もう一度頼んでください。",
	}
)

// Reminders is the Worker that delivers a reminder. Each attempt is stored before it posts,
// and the next attempt first looks for that post, so that a crash does not deliver it twice.
type Reminders struct {
	Store   storage.Store
	States  *chat.States
	Locator *chat.Locator
	Faces   chat.Faces
	// Gate must have no allow list. The member was let in when they asked, perhaps by a role that is not known here.
	Gate   limit.Gate
	Tasks  *erase.Tasks
	Ledger *limit.Ledger
	// WordReminder returns what the persona of the state says of a reminder.
	WordReminder func(context.Context, chat.State, store.Reminder) (string, error)
	Log          *diag.Log
	Now          func() time.Time

	// Started is when this process began.
	Started time.Time
	// restsUntil is when the model is next asked for words, in Unix seconds.
	restsUntil atomic.Int64
}

// errHeld means that a reminder may not be posted yet.
var errHeld = errors.New("the reminder must wait")

// Do implements Worker.
func (w *Reminders) Do(ctx context.Context, job store.Job) (time.Time, error) {
	reminder, err := w.Store.Reminder(ctx, job.Channel, job.Reminder)
	if err != nil && ctx.Err() == nil {
		w.Log.Error("could not read a reminder", "channel", job.Channel, "error", err)
		return w.Now().Add(longestHold), nil
	}
	if reminder.ID == "" {
		return time.Time{}, err
	}

	err = w.try(ctx, reminder)
	now := w.Now()
	longestPause := longestHold
	wasInterrupted := errors.Is(err, store.ErrStale) || errors.Is(err, erase.ErrForgotten) || errors.Is(err, erase.ErrSuspended)
	switch {
	case err == nil:
		return time.Time{}, nil
	case wasInterrupted || ctx.Err() != nil:
		return time.Time{}, err // The job stays due, if there still is one.
	case !errors.Is(err, errHeld):
		w.Log.Warn("could not deliver a reminder; it will be tried again", "channel", job.Channel, "error", err)
		longestPause = longestRefusal
	}
	if now.Sub(reminder.Due) > keepUndelivered && w.waited(reminder) > leastEffort {
		w.Log.Info("a reminder could not be delivered for a week, so it is erased", "channel", job.Channel)
		if err := w.Store.DropReminder(ctx, job.Channel, reminder.ID); err == nil {
			return time.Time{}, nil
		}
	}
	return now.Add(min(max(w.waited(reminder)/4, time.Second), longestPause)), nil
}

// waited returns how long this process has had a reminder due.
func (w *Reminders) waited(reminder store.Reminder) time.Duration {
	now := w.Now()
	return min(now.Sub(reminder.Due), now.Sub(w.Started))
}

// try returns nil once the reminder is delivered or gone.
func (w *Reminders) try(ctx context.Context, reminder store.Reminder) error {
	s, err := w.States.Of(ctx, reminder.Place)
	if err != nil {
		return err
	}
	place, courier, isReachable := w.Locator.Courier(ctx, reminder.Place)
	if !isReachable || !w.isAllowed(place, s, reminder) || !w.isReady(ctx, s, reminder) {
		return errHeld
	}
	courier.Refresh(ctx, reminder.Message)

	ctx, finish := w.Tasks.Begin(ctx, reminder.Place)
	defer finish()
	// Only what is read within the task is safe from an erasure.
	reminder, err = w.Store.Reminder(ctx, reminder.Channel, reminder.ID)
	if err == nil && reminder.ID != "" {
		s.Persona = cmp.Or(s.Cast.ByID(reminder.Persona), s.Persona)
		s.Session.Lang = reminder.Lang
		err = w.deliver(ctx, courier, s, reminder)
	}
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

func (w *Reminders) isAllowed(place chat.Place, s chat.State, reminder store.Reminder) bool {
	author := chat.Message{Author: reminder.Author, Roles: reminder.AuthorIDs}
	return s.ReplyMode() != chat.ReplyOff && s.Server.Left.IsZero() && w.Gate.Admits(place, s.Server, author)
}

func (w *Reminders) isReady(ctx context.Context, s chat.State, reminder store.Reminder) bool {
	waited := w.waited(reminder)
	awaitsTurn := waited < turnPatience && w.isUnanswered(ctx, s.Session, reminder.Message)
	awaitsFindings := reminder.AwaitsFindings() && waited < findingsPatience
	awaitsPost := w.Now().Sub(reminder.Tried).Abs() < postSettles
	return !awaitsTurn && !awaitsFindings && !awaitsPost
}

// isUnanswered reports whether a turn is at work on the message with an id. If the store fails, the reminder does not wait.
func (w *Reminders) isUnanswered(ctx context.Context, session store.Session, id string) bool {
	if session.Pending == 0 {
		return false
	}
	asked, _ := w.Store.Message(ctx, session.Channel, id)
	return asked.Seq >= session.Pending
}

func (w *Reminders) deliver(ctx context.Context, courier chat.Courier, s chat.State, reminder store.Reminder) error {
	delivery := w.deliveryOf(s, reminder)
	if !reminder.Tried.IsZero() {
		posted, err := courier.Find(ctx, delivery, reminder.Tried)
		if err != nil {
			return err
		}
		if posted.IDs != nil {
			return w.finish(ctx, s, reminder, delivery, posted)
		}
	}
	delivery.Words = w.words(ctx, s, reminder)
	if err := w.Store.ClaimReminder(ctx, reminder, w.Now()); err != nil {
		return err
	}
	posted, err := courier.Deliver(ctx, delivery)
	if err != nil {
		return err
	}
	return w.finish(ctx, s, reminder, delivery, posted)
}

// deliveryOf returns all of a delivery but the character's words.
func (w *Reminders) deliveryOf(s chat.State, reminder store.Reminder) chat.Delivery {
	d := chat.Delivery{
		Key:     "reminder " + reminder.Channel + " " + reminder.ID,
		Speaker: w.Faces.Speaker(s),
		Asked:   chat.Message{ID: reminder.Message, Author: reminder.Author, Name: reminder.Name},
		Due:     reminder.Due,
		Sign:    "⏰",
	}
	if reminder.LookUp != nil {
		d.Sign = "🔎"
	}
	d.Text = d.Sign + " " + reminder.Text
	switch {
	case hasFindings(reminder):
		d.Text += "\n" + reminder.LookUp.Findings.Text
		d.Notes = chat.NotesIn(reminder.LookUp.Findings.Note)
	case reminder.LookUp != nil:
		d.Text += "\n" + researchFailed.In(reminder.Lang)
	}
	if delay := w.Now().Sub(reminder.Due); delay > lateAfter {
		d.Notes = append([]string{lateNote.In(reminder.Lang, i18n.Span(delay, reminder.Lang))}, d.Notes...)
	}
	return d
}

func hasFindings(reminder store.Reminder) bool {
	return reminder.LookUp != nil && reminder.LookUp.Findings != nil && reminder.LookUp.Findings.Text != ""
}

// words returns "" if the reminder is to come as plain text. So does a look-up that has
// failed, as a model might make its findings up.
func (w *Reminders) words(ctx context.Context, s chat.State, reminder store.Reminder) string {
	hasFailed := reminder.LookUp != nil && !hasFindings(reminder)
	// A post that Discord keeps refusing must not cost a request each time.
	isRepeated := !reminder.Tried.IsZero() && w.waited(reminder) > lateAfter
	isResting := w.Now().Unix() < w.restsUntil.Load()
	if hasFailed || isRepeated || s.Cast.IsEmpty() || !w.Ledger.Affords(s.Situation) || isResting {
		return ""
	}
	patient, cancel := context.WithTimeout(w.Ledger.WithBudget(ctx, reminder.Place), wordsPatience)
	defer cancel()
	words, err := w.WordReminder(patient, s, reminder)
	if err == nil {
		return clip.To(words, maxWords)
	}
	if ctx.Err() == nil && !errors.Is(err, llm.ErrBudget) {
		w.Log.Warn("the model gave no words for a reminder, so it comes as plain text", "channel", reminder.Channel, "error", err)
		if patient.Err() != nil {
			w.restsUntil.Store(w.Now().Add(wordsRest).Unix())
		}
	}
	return ""
}

// finish is seen through even if the work has been stopped, as the post stands.
func (w *Reminders) finish(ctx context.Context, s chat.State, reminder store.Reminder, d chat.Delivery, posted chat.Posted) error {
	return w.Store.FinishReminder(context.WithoutCancel(ctx), reminder, store.Message{
		Time: w.Now().In(s.Zone), Persona: d.Speaker.ID, Speaker: d.Speaker.Name, Text: d.Said(),
		Posts: posted.IDs, Via: posted.Via, Unprompted: true, For: reminder.Author,
		Sources: reminder.Sources, Echoes: reminder.Sources,
	})
}
