// Package remind stores the reminders that a turn's skills set, each of them once. Package
// schedule delivers them.
package remind

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"omen/agent/internal/diag"
	"omen/agent/internal/toolcall"
	"omen/agent/internal/when"
	"omen/agent/memory"
	"omen/agent/skill"
	"omen/internal/lexicon"
	"omen/internal/missed"
	"omen/store"
)

// researchAhead is how long before its time a look-up begins, so that its findings are fresh.
const researchAhead = time.Hour

var limits = store.ReminderLimits{EachMember: 20, EachServer: 1000}

// TurnLog has the reminders of a turn's messages. Its zero value is ready.
type TurnLog struct {
	isRead  bool
	isStale bool
	// earlier has those from before a crash, an erasure or a retry, and made has the rest.
	earlier, made []store.Reminder
}

// IsStale reports whether the store has refused a reminder because of an erasure or an edit.
func (l *TurnLog) IsStale() bool { return l.isStale }

// Setter sets reminders for one turn, as that turn now stands.
type Setter struct {
	Store  store.Reminders
	Memory *memory.Memory
	Log    *diag.Log
	// Turn has what the turn has set so far, and outlives the Setter.
	Turn *TurnLog

	Place store.Place
	// Epoch is the channel's erasure epoch when the turn began.
	Epoch int64
	// Persona is the id of who makes the promise.
	Persona string
	Lang    string
	// Now is in the place's time zone.
	Now time.Time
	// Fresh has the messages that the turn answers, and Window the talk before them.
	Window, Fresh []store.Message
	// Authors has the ids of each fresh message's author.
	Authors [][]string
	// Links are the addresses that a look-up may read.
	Links []string
	// Shown has the remembered lines from which a reminder's words may come.
	Shown []memory.Line
}

// Earlier returns the reminders that the turn's messages have from an earlier attempt.
func (s Setter) Earlier(ctx context.Context) ([]store.Reminder, error) {
	err := s.read(ctx)
	return s.Turn.earlier, err
}

// read reads the store at most once in a turn.
func (s Setter) read(ctx context.Context) error {
	if s.Turn.isRead {
		return nil
	}
	all, err := s.Store.RemindersIn(ctx, s.Place.Channel)
	isOfOtherTurn := func(r store.Reminder) bool {
		return !slices.ContainsFunc(s.Fresh, func(m store.Message) bool { return m.ID == r.Message })
	}
	*s.Turn = TurnLog{isRead: err == nil, earlier: slices.DeleteFunc(all, isOfOtherTurn)}
	return err
}

// Set sets a reminder. A message that has one from an earlier attempt gets that one
// back, as a model that is asked again may put the same request in other words.
func (s Setter) Set(ctx context.Context, request skill.Request) (store.Reminder, error) {
	reminder, asked, err := s.draft(ctx, request)
	if err != nil {
		return reminder, err
	}
	if i := slices.IndexFunc(s.Turn.earlier, func(r store.Reminder) bool { return r.ID == reminder.ID }); i >= 0 {
		return s.Turn.earlier[i], nil
	}
	isAlike := func(r store.Reminder) bool { return r.Message == asked.ID && (r.LookUp != nil) == request.IsLookUp }
	if i := slices.IndexFunc(s.Turn.earlier, isAlike); i >= 0 {
		return s.Turn.earlier[i], nil
	}
	return s.save(ctx, reminder, asked)
}

// SetAgain is Set for a stored call that was cut short. Its arguments are the same,
// and so is its reminder's id.
func (s Setter) SetAgain(ctx context.Context, request skill.Request) (store.Reminder, error) {
	reminder, asked, err := s.draft(ctx, request)
	if err != nil {
		return reminder, err
	}
	s.Turn.made = s.Turn.earlier // save joins the text to any of these that has the same id.
	reminder, err = s.save(ctx, reminder, asked)
	*s.Turn = TurnLog{} // The new reminder counts as an earlier one too.
	return reminder, err
}

// draft returns the reminder that a request calls for, and the message that asked for it.
func (s Setter) draft(ctx context.Context, request skill.Request) (store.Reminder, store.Message, error) {
	if err := s.read(ctx); err != nil {
		return store.Reminder{}, store.Message{}, s.notStored(err)
	}
	asked, err := askerOf(request, s.Fresh, s.Turn.made)
	if err != nil {
		return store.Reminder{}, asked, err
	}
	// "In five minutes" counts from the message, however long the turn takes and however often it starts.
	due, err := when.Parse(request.When, asked.Time.In(s.Now.Location()))
	switch {
	case err != nil:
		return store.Reminder{}, asked, err
	case s.Now.Sub(due) > missed.AnswerWithin: // An old message is being retried.
		return store.Reminder{}, asked, when.ErrPast
	case due.After(request.Latest):
		return store.Reminder{}, asked, skill.ErrTooFar
	}
	id := sha256.Sum256(fmt.Appendln(nil, s.Place.Channel, asked.ID, due.Unix(), request.IsLookUp))
	reminder := store.Reminder{
		ID: fmt.Sprintf("%x", id[:6]), Place: s.Place, Message: asked.ID,
		Author: asked.Author, Name: asked.Speaker, Persona: s.Persona, Lang: s.Lang,
		Due: due, Text: request.Text,
	}
	if i := slices.IndexFunc(s.Authors, func(ids []string) bool { return ids[0] == asked.Author }); i >= 0 {
		reminder.AuthorIDs = s.Authors[i]
	}
	if request.IsLookUp {
		reminder.LookUp = &store.LookUp{Starts: due.Add(-researchAhead)}
	}
	return reminder, asked, nil
}

// save makes one reminder of two things that a message wants at the same time.
func (s Setter) save(ctx context.Context, reminder store.Reminder, asked store.Message) (store.Reminder, error) {
	for _, made := range slices.Backward(s.Turn.made) {
		if made.ID != reminder.ID {
			continue
		}
		if strings.Contains(made.Text, reminder.Text) {
			return made, nil
		}
		reminder.Text = made.Text + " / " + reminder.Text
		break
	}
	if utf8.RuneCountInString(reminder.Text) > skill.MaxReminderLength {
		return reminder, skill.ErrTooLong
	}
	reminder.Sources = s.sourcesOf(reminder.Text, asked)
	if reminder.LookUp != nil {
		isForbidden := func(link string) bool { return !slices.Contains(s.Links, link) }
		reminder.LookUp.Links = slices.DeleteFunc(skill.LinksIn(reminder.Text), isForbidden)
	}

	err := s.Store.AddReminder(ctx, reminder, asked, s.Epoch, limits)
	if errors.Is(err, store.ErrMemberFull) || errors.Is(err, store.ErrServerFull) {
		return reminder, err
	}
	if err != nil {
		return reminder, s.notStored(err)
	}
	s.Turn.made = append(s.Turn.made, reminder)
	if err := s.dropCorrected(ctx, reminder, asked); err != nil {
		s.Log.Warn("could not erase a reminder whose time was corrected", "channel", s.Place.Channel, "error", err)
	}
	return reminder, nil
}

// notStored takes the store's refusal of a reminder, and returns the error that the model is shown.
func (s Setter) notStored(err error) error {
	if errors.Is(err, store.ErrStale) {
		s.Turn.isStale = true
	} else {
		s.Log.Error("could not store a reminder", "channel", s.Place.Channel, "error", err)
	}
	return toolcall.ErrNotStored
}

// sourcesOf returns where the words of a reminder come from. The message that asked comes first.
func (s Setter) sourcesOf(text string, asked store.Message) []store.Origin {
	unexplained := lexicon.MarksOf(text)
	explainBy := func(id, author, line string) store.Origin {
		origin := store.Origin{Channel: s.Place.Channel, Person: author, ID: id}
		read := lexicon.Read(line)
		for _, term := range slices.Sorted(maps.Keys(unexplained)) {
			if read.Has(term) {
				origin.Terms = append(origin.Terms, term)
				delete(unexplained, term)
			}
		}
		return origin
	}
	sources := []store.Origin{explainBy(asked.ID, asked.Author, asked.Text)}
	explained := asked.Text
	for _, m := range slices.Backward(slices.Concat(s.Window, s.Fresh)) {
		if line := m.Text + "\n" + m.Files; !m.IsReply() && unexplained.RepeatedIn(lexicon.Read(line)) {
			sources = append(sources, explainBy(m.ID, m.Author, line))
			explained += "\n" + line
		}
	}
	sources = append(sources, s.Memory.Echoes(text, explained, s.Shown)...)
	if len(sources) == 1 && sources[0].Terms == nil { // The text puts the whole message in other words.
		sources[0].Terms = slices.Sorted(maps.Keys(lexicon.MarksOf(asked.Text)))
	}
	return sources
}
