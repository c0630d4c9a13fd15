package manage

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"omen/agent/internal/chat"
	"omen/agent/internal/inbox"
	"omen/agent/internal/ooc"
	"omen/agent/internal/rewrite"
	"omen/internal/lexicon"
	"omen/internal/wait"
	"omen/store"
)

const (
	// MaxEdit is how many characters an edited reply may have. It is all that a form holds.
	MaxEdit = 4000
	// MaxContinued is the length in characters from which a reply is not lengthened.
	MaxContinued = 8000

	// stopPatience is how long Stop waits for the turn to store its end.
	stopPatience = 10 * time.Second
	// stopPoll is how often Stop looks whether a turn that is getting ready has begun to write.
	stopPoll = 20 * time.Millisecond
)

// These refuse an operation on a reply.
var (
	ErrNoReply        = errors.New("there is no such reply in memory")
	ErrNoTakes        = errors.New("the reply has no other takes")
	ErrNoSuchTake     = errors.New("the reply has no take of that number")
	ErrNotWriting     = errors.New("no reply is being written")
	ErrModeratorsOnly = errors.New("only a moderator may do that here")
	ErrNoWords        = errors.New("the new text is empty")
	ErrTooLongToEdit  = errors.New("the text is longer than an edit may be")
	ErrLongEnough     = errors.New("the reply is too long to be lengthened")
	ErrSpeakerBarred  = errors.New("the reply's persona may not speak in this channel")
)

// Replies gives members control over a reply: which take it says, how long it is, and its words.
// Where a method takes the id of a post, "" stands for the last reply.
type Replies struct {
	Talk    Talk
	Stops   *inbox.Stops
	Buttons rewrite.Buttons
	// Rewrite and Lengthen must be called from a chore.
	Rewrite  func(ctx context.Context, s chat.State, audience chat.Audience, reply store.Message) error
	Lengthen func(ctx context.Context, place chat.Place, audience chat.Audience, seq int64, asker string) error
}

// Swipe has the last reply say the take of a number, or with zero the next take. It returns the number.
func (m Replies) Swipe(ctx context.Context, s chat.State, by Member, post string, number int) (chosen chat.TakeNumber, _ error) {
	if err := m.CheckButton(ctx, s, post); err != nil {
		return chosen, err
	}
	err := m.Talk.unlessBusy(ctx, s.Session.Place, func() error {
		reply, err := m.replyToSteer(ctx, &s, by, post)
		if err != nil {
			return err
		}
		takes := reply.Takes()
		index := number - 1
		if number == 0 {
			index = (reply.Chosen + 1) % len(takes)
		}
		switch {
		case len(takes) == 1:
			return ErrNoTakes
		case index < 0 || index >= len(takes):
			return ErrNoSuchTake
		}
		reply = reply.WithTakes(takes, index)
		chosen = chat.TakeNumberOf(reply)
		return m.Rewrite(ctx, s, by.Audience, reply)
	})
	return chosen, err
}

// CheckButton returns ErrNoTakes if a button on a post has outlived its takes, and then removes the buttons.
func (m Replies) CheckButton(ctx context.Context, s chat.State, post string) error {
	if post == "" {
		return nil
	}
	// A post that is being made shows its buttons before its id is stored.
	return m.Talk.unlessBusy(ctx, s.Session.Place, func() error {
		reply, err := m.Talk.Store.Message(ctx, s.Session.Channel, post)
		if err != nil || len(reply.OtherTakes) > 0 {
			return err
		}
		if s.Session.Buttons.ID == post {
			m.Buttons.Retire(ctx, s.Session)
		}
		return ErrNoTakes
	})
}

// Continue has the last reply lengthened. It returns before the model is asked.
func (m Replies) Continue(ctx context.Context, s chat.State, by Member) error {
	return m.Talk.unlessBusy(ctx, s.Session.Place, func() error {
		reply, err := m.replyToSteer(ctx, &s, by, "")
		switch {
		case err != nil:
			return err
		case reply.Withheld || reply.Said() == "" || s.Cast.ByID(reply.Persona) == nil:
			return ErrNoReply
		case utf8.RuneCountInString(reply.Said()) >= MaxContinued:
			return ErrLongEnough
		}
		if err := takeTurn(ctx, m.Talk.Ledger, m.Talk.TurnPace, by); err != nil {
			return err
		}
		lengthen := func(ctx context.Context) error {
			return m.Lengthen(m.Talk.Ledger.WithBudget(ctx, s.Session.Place), by.Place, by.Audience, reply.Seq, by.ID)
		}
		m.Talk.Inbox.AddFirst(inbox.Item{Place: by.Place, Chore: lengthen, Done: make(chan struct{})})
		return nil
	})
}

// Stop ends the reply that is being written, and any audio that is being made for the member.
func (m Replies) Stop(ctx context.Context, s chat.State, by Member) error {
	err := m.stopWriting(ctx, s, by)
	hasStoppedAudio := m.Talk.Aloud.Stop(s.Session.Channel, func(askers []string) bool { return by.maySteer(s, askers) })
	if hasStoppedAudio && errors.Is(err, ErrNotWriting) {
		return nil
	}
	return err
}

// stopWriting waits for the turn's end to be stored, so that no restart takes the turn up again.
func (m Replies) stopWriting(ctx context.Context, s chat.State, by Member) error {
	ctx, cancel := context.WithTimeout(ctx, stopPatience)
	defer cancel()
	channel := s.Session.Channel
	writing, isWriting := m.Stops.In(channel)
	for !isWriting {
		if !m.Talk.Inbox.IsBusy(channel) || !wait.Sleep(ctx, stopPoll) {
			return ErrNotWriting
		}
		writing, isWriting = m.Stops.In(channel)
	}
	if !by.maySteer(s, writing.Askers) {
		return ErrNotYours
	}
	select {
	case <-writing.Stop():
	case <-ctx.Done(): // A deed that has begun is seen through.
	}
	return nil
}

// TextToEdit returns the words of a reply that the member may edit.
func (m Replies) TextToEdit(ctx context.Context, s chat.State, by Member, post string) (string, error) {
	reply, err := m.replyToEdit(ctx, &s, by, post)
	if err == nil && utf8.RuneCountInString(reply.Said()) > MaxEdit {
		err = ErrTooLongToEdit
	}
	return reply.Said(), err
}

// Edit has a reply say a member's words. It waits for any turn, as refusing would lose what they have typed.
func (m Replies) Edit(ctx context.Context, s chat.State, by Member, post, text string) error {
	if s.IsStory() {
		text = ooc.Strip(text)
	}
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return ErrNoWords
	case utf8.RuneCountInString(text) > MaxEdit:
		return ErrTooLongToEdit
	}
	return betweenTurns(m.Talk.Chores, s.Session.Place, func() error {
		reply, err := m.replyToEdit(ctx, &s, by, post)
		if err != nil {
			return err
		}
		return m.Rewrite(ctx, s, by.Audience, edited(reply, by, text))
	})
}

// edited returns a reply with a member's words. Its calls stay, as what they did has been done.
func edited(reply store.Message, by Member, text string) store.Message {
	reply.Text = text
	for i := range reply.Steps {
		reply.Steps[i].Text = ""
	}
	kept := lexicon.Read(text)
	for _, origins := range [][]store.Origin{reply.Sources, reply.Echoes} {
		for i, origin := range origins {
			origins[i].Terms = slices.DeleteFunc(origin.Terms, func(term string) bool { return !kept.Has(term) })
		}
	}
	reply.Echoes = slices.DeleteFunc(reply.Echoes, func(echo store.Origin) bool { return len(echo.Terms) == 0 })
	reply.EditedBy = by.Name
	if !slices.Contains(reply.CoAuthors, by.ID) {
		reply.CoAuthors = append(reply.CoAuthors, by.ID)
	}
	return reply
}

// replyToEdit is stricter than replyToSteer, as an edit puts any words under a character's name.
// Only in a story may a member edit without being a moderator.
func (m Replies) replyToEdit(ctx context.Context, s *chat.State, by Member, post string) (store.Message, error) {
	reply, err := m.replyToSteer(ctx, s, by, post)
	isOpenToMembers := s.IsStory() && reply.Fiction && !reply.Unprompted
	if (err == nil || errors.Is(err, ErrNotYours)) && !by.IsModerator && !isOpenToMembers {
		err = ErrModeratorsOnly
	}
	return reply, err
}

// replyToSteer returns a finished reply, if it is the member's to steer. It first brings the
// state's session up to date, so that its Epoch tells whether the reply still holds.
func (m Replies) replyToSteer(ctx context.Context, s *chat.State, by Member, post string) (reply store.Message, err error) {
	if s.Session, err = m.Talk.Store.Session(ctx, s.Session.Place); err != nil {
		return reply, err
	}
	if reply, err = m.find(ctx, s.Session, post); err != nil {
		return reply, err
	}
	if s.Session.Pending != 0 && reply.Seq >= s.Session.Pending {
		return reply, ErrStillAnswering
	}
	if s.Cast.Barred(reply.Persona) != nil {
		return reply, ErrSpeakerBarred
	}
	askers, err := m.askersOf(ctx, s.Session.Channel, reply)
	if err == nil && !by.maySteer(*s, askers) {
		err = ErrNotYours
	}
	return reply, err
}

// SeqOf returns the Seq of the reply that a post shows, whoever asks.
func (m Replies) SeqOf(ctx context.Context, s chat.State, post string) (int64, error) {
	reply, err := m.find(ctx, s.Session, post)
	return reply.Seq, err
}

// find returns the reply that a post shows, or with no post the last speech.
func (m Replies) find(ctx context.Context, session store.Session, post string) (reply store.Message, err error) {
	if post != "" {
		reply, err = m.Talk.Store.Message(ctx, session.Channel, post)
	} else {
		var last exchange
		last, err = m.Talk.lastExchange(ctx, session.Place)
		for _, speech := range last.replies {
			if speech.Said() != "" { // One of a scene's cast may have had nothing to add.
				reply = speech
			}
		}
	}
	if err == nil && !reply.IsReply() {
		err = ErrNoReply
	}
	return reply, err
}

// askersOf returns the ids of the members whom a reply answers. It returns nil only for a reply to nobody.
func (m Replies) askersOf(ctx context.Context, channel string, reply store.Message) ([]string, error) {
	if reply.Unprompted {
		return nil, nil
	}
	askers := []string{}
	if reply.Answers == 0 { // An older release has stored it.
		return askers, nil
	}
	before, err := m.Talk.Store.Messages(ctx, channel, reply.Answers, reply.Seq)
	for _, asked := range before {
		if !asked.IsReply() {
			askers = append(askers, asked.Author)
		}
	}
	return askers, err
}

// maySteer reports whether the member may steer a reply to these askers. A reply to nobody, such
// as a greeting, is everyone's, except in a locked channel.
func (by Member) maySteer(s chat.State, askers []string) bool {
	return by.IsModerator || slices.Contains(askers, by.ID) || askers == nil && !s.IsLocked()
}
