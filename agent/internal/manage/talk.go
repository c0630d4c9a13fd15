package manage

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"
	"unicode/utf8"

	"omen/agent/internal/aloud"
	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/erase"
	"omen/agent/internal/inbox"
	"omen/agent/internal/limit"
	"omen/agent/internal/storage"
	"omen/store"
)

const (
	// exchangeLength is more messages than one exchange has.
	exchangeLength = 2 * inbox.MaxWaiting
	// turnPatience is how long an operation waits for a turn to end.
	turnPatience = time.Second
	// MaxHint is how many characters the hint for a retry may have.
	MaxHint = 500
)

// These refuse an operation on a conversation.
var (
	ErrNoConversation = errors.New("no conversation is going on")
	ErrStillAnswering = errors.New("a turn is still running")
	ErrNoExchange     = errors.New("there is no exchange to take back")
	ErrNotYours       = errors.New("the exchange is someone else's")
	ErrOverBudget     = errors.New("today's budget is spent")
	ErrHintTooLong    = errors.New("the hint is too long")
	ErrTooFast        = errors.New("the member has had as many turns as they may")
)

// Talk steers a conversation: it ends it, or takes its last exchange back.
type Talk struct {
	Store    storage.Store
	Chores   inbox.Chores
	Inbox    *inbox.Inbox
	Eraser   *erase.Eraser
	Aloud    *aloud.Reader
	Ledger   *limit.Ledger
	TurnPace *limit.Pace
	Log      *diag.Log
	// RestoreCorrected sets a reminder again whose time an undone message had corrected. It must be called from a chore.
	RestoreCorrected func(ctx context.Context, undone store.Message, correction store.Reminder) error
}

// End ends the conversation.
func (m Talk) End(s chat.State) error {
	if s.Session.Conversation == 0 && !m.Inbox.IsBusy(s.Session.Channel) {
		return ErrNoConversation
	}
	m.Chores.EndConversation(s.Session.Place)
	return nil
}

// Member is someone who acts on a conversation.
type Member struct {
	ID    string
	Name  string
	Roles []string
	// IsModerator is set if they may take back other people's messages.
	IsModerator bool
	Place       chat.Place
	Audience    chat.Audience
}

// TakenBack is the outcome of Undo.
type TakenBack struct {
	// PostStays is set if a reply is forgotten, but its post could not be deleted.
	PostStays bool
}

// exchange is the last messages of a conversation, and the replies that they had.
type exchange struct {
	asked   []store.Message
	replies []store.Message
}

// isOf reports whether a member wrote one of the messages, or the reply is that member's reminder.
func (e exchange) isOf(member string) bool {
	hasAsked := slices.ContainsFunc(e.asked, func(asked store.Message) bool { return asked.Author == member })
	return hasAsked || len(e.replies) > 0 && e.replies[0].For == member
}

// Undo erases the last exchange, except the messages of others that the member may not erase.
// A reminder whose time the exchange had corrected gets its earlier time back.
func (m Talk) Undo(ctx context.Context, s chat.State, by Member) (outcome TakenBack, _ error) {
	err := m.withLastExchange(ctx, s.Session.Place, by, func(last exchange) error {
		reminders, err := m.Store.RemindersIn(ctx, s.Session.Channel)
		if err != nil {
			return err
		}
		var undone []store.Message
		var ids []string
		for _, asked := range last.asked {
			if asked.Author == by.ID || by.IsModerator {
				undone = append(undone, asked)
				ids = append(ids, asked.ID)
			}
		}
		if outcome, err = m.discard(ctx, by, ids, last); err != nil {
			return err
		}
		return m.undoCorrections(ctx, undone, reminders)
	})
	return outcome, err
}

// undoCorrections takes erased messages, and the reminders that their channel had before the erasure.
func (m Talk) undoCorrections(ctx context.Context, undone []store.Message, reminders []store.Reminder) (failed error) {
	for _, message := range undone {
		for _, reminder := range reminders {
			if reminder.Message == message.ID {
				failed = errors.Join(failed, m.RestoreCorrected(ctx, message, reminder))
			}
		}
	}
	return failed
}

// Retry has the last reply written again, as a hint says if there is one. Once the new reply is out,
// the old one is erased, or in a story kept as a take. Its skills are not run again.
func (m Talk) Retry(ctx context.Context, s chat.State, by Member, hint string) error {
	if utf8.RuneCountInString(hint) > MaxHint {
		return ErrHintTooLong
	}
	return m.withLastExchange(ctx, s.Session.Place, by, func(last exchange) error {
		if !slices.ContainsFunc(last.asked, func(asked store.Message) bool { return !asked.Withheld }) {
			return ErrNoExchange
		}
		if slices.ContainsFunc(last.replies, func(reply store.Message) bool { return s.Cast.Barred(reply.Persona) != nil }) {
			return ErrSpeakerBarred
		}
		if err := takeTurn(ctx, m.Ledger, m.TurnPace, by); err != nil {
			return err
		}
		_, err := m.Store.UpdateSession(ctx, s.Session.Place, func(session *store.Session) {
			session.Pending = last.asked[0].Seq
			session.Turn = last.asked[0].ID + " " + rand.Text()
		})
		if err == nil {
			retry := &inbox.Retry{By: chat.Message{Author: by.ID, Roles: by.Roles}, Hint: hint}
			m.Inbox.AddFirst(inbox.Item{Place: by.Place, Audience: by.Audience, Retry: retry})
		}
		return err
	})
}

// takeTurn takes one of the member's turns, if the budget and their rate allow it.
func takeTurn(ctx context.Context, ledger *limit.Ledger, pace *limit.Pace, by Member) error {
	if !ledger.HasRoom(ctx, by.Place.ServerKey()) {
		return ErrOverBudget
	}
	if allowed, _ := pace.Take(by.ID); !allowed {
		return ErrTooFast
	}
	return nil
}

// withLastExchange runs work between turns, if the last exchange is the member's to take back.
func (m Talk) withLastExchange(ctx context.Context, place store.Place, by Member, work func(exchange) error) error {
	return m.unlessBusy(ctx, place, func() error {
		last, err := m.lastExchange(ctx, place)
		switch {
		case err != nil:
			return err
		case len(last.asked)+len(last.replies) == 0:
			return ErrNoExchange
		case !last.isOf(by.ID) && !by.IsModerator:
			return ErrNotYours
		}
		return work(last)
	})
}

// unlessBusy is betweenTurns, but does not wait long for a turn.
func (m Talk) unlessBusy(ctx context.Context, place store.Place, work func() error) error {
	soon, cancel := context.WithTimeout(ctx, turnPatience)
	defer cancel()
	m.Inbox.WaitFor(soon, place.Channel)
	if m.Inbox.IsBusy(place.Channel) {
		return ErrStillAnswering
	}
	return betweenTurns(m.Chores, place, work)
}

// betweenTurns runs work once the turns that are waiting have ended.
func betweenTurns(chores inbox.Chores, place store.Place, work func() error) error {
	err := ErrStillAnswering // This stands if the chore is refused.
	<-chores.BetweenTurns(place, func(context.Context) error {
		err = work()
		return nil
	})
	return err
}

func (m Talk) lastExchange(ctx context.Context, place store.Place) (exchange, error) {
	session, err := m.Store.Session(ctx, place)
	if err != nil {
		return exchange{}, err
	}
	// The whole window is read, as numbers are not reused and many retries leave a long gap.
	window, err := m.Store.Messages(ctx, place.Channel, session.Cut+1, store.End)
	if err != nil {
		return exchange{}, err
	}
	window = slices.DeleteFunc(window, store.Message.IsRoll) // Dice cannot be taken back.
	window = window[max(len(window)-exchangeLength, 0):]
	end := len(window)
	if end > 0 && window[end-1].Unprompted {
		return exchange{replies: window[end-1:]}, nil
	}
	for end > 0 && window[end-1].IsReply() {
		end--
	}
	// A gap in the numbers is where a reply has been erased, so an earlier exchange ends there.
	start := end
	for start > 0 && !window[start-1].IsReply() && (start == end || window[start-1].Seq+1 == window[start].Seq) {
		start--
	}
	return exchange{asked: window[start:end], replies: window[end:]}, nil
}

// discard erases the named messages and the replies, and takes the replies' posts and reactions away.
func (m Talk) discard(ctx context.Context, by Member, ids []string, last exchange) (TakenBack, error) {
	replies := last.replies
	erasure := store.Erasure{IDs: ids}
	for _, reply := range replies {
		erasure.Replies = append(erasure.Replies, reply.Seq)
	}
	// A store that is not Omen's own may know only From, which in a story would take later rolls too.
	if len(replies) > 0 && !replies[0].Fiction {
		erasure.From = replies[0].Seq
	}
	failed := m.Aloud.TakeBack(ctx, by.Audience, by.Place.Channel, erasure.Replies...)
	if err := m.Eraser.Erase(ctx, by.Place.Channel, erasure); err != nil {
		return TakenBack{}, err
	}
	for _, reply := range replies {
		failed = errors.Join(failed, by.Audience.Remove(ctx, chat.PostsOf(reply)))
		failed = errors.Join(failed, chat.RemoveDrawings(ctx, by.Audience, reply.Drawings()))
		if reactor, ok := by.Audience.(chat.Reactor); ok && len(last.asked) > 0 {
			for _, emoji := range chat.ReactionsOf(reply) {
				failed = errors.Join(failed, reactor.Unreact(ctx, last.asked[len(last.asked)-1].ID, emoji))
			}
		}
	}
	if failed != nil {
		m.Log.Warn("could not delete a discarded reply", "channel", by.Place.Channel, "error", failed)
	}
	return TakenBack{PostStays: failed != nil}, nil
}
