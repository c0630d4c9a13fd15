package turn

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

	"omen/agent/internal/mark"
	"omen/agent/internal/when"
	"omen/agent/skill"
	"omen/internal/lexicon"
	"omen/internal/missed"
	"omen/store"
)

// This file stores the reminders that a turn's skills set, each of them once.

// researchAhead is how long before its time a look-up begins, so that its findings are fresh.
const researchAhead = time.Hour

var reminderLimits = store.ReminderLimits{EachMember: 20, EachServer: 1000}

// reminderLog has the reminders of a turn's messages.
type reminderLog struct {
	isRead bool
	// isStale is set once the store has refused a reminder because of an erasure or an edit.
	isStale bool
	// earlier has those from before a crash, an erasure or a retry, and made has the rest.
	earlier, made []store.Reminder
}

// readReminders reads the store at most once, and only in a turn that has to do with reminders.
func (t *turn) readReminders(ctx context.Context) error {
	if t.reminders.isRead {
		return nil
	}
	all, err := t.runner.Store.RemindersIn(ctx, t.channel())
	isOfOtherTurn := func(r store.Reminder) bool {
		return !slices.ContainsFunc(t.Fresh, func(m store.Message) bool { return m.ID == r.Message })
	}
	t.reminders = reminderLog{isRead: err == nil, earlier: slices.DeleteFunc(all, isOfOtherTurn)}
	return err
}

// setReminder sets a reminder. A message that has one from an earlier attempt gets that one
// back, as a model that is asked again may put the same request in other words.
func (t *turn) setReminder(ctx context.Context, request skill.Request) (store.Reminder, error) {
	reminder, asked, err := t.draftReminder(ctx, request)
	if err != nil {
		return reminder, err
	}
	if i := slices.IndexFunc(t.reminders.earlier, func(r store.Reminder) bool { return r.ID == reminder.ID }); i >= 0 {
		return t.reminders.earlier[i], nil
	}
	isAlike := func(r store.Reminder) bool { return r.Message == asked.ID && (r.LookUp != nil) == request.IsLookUp }
	if i := slices.IndexFunc(t.reminders.earlier, isAlike); i >= 0 {
		return t.reminders.earlier[i], nil
	}
	return t.storeReminder(ctx, reminder, asked)
}

// setReminderAgain is setReminder for a stored call that was cut short. Its arguments are the same,
// and so is its reminder's id.
func (t *turn) setReminderAgain(ctx context.Context, request skill.Request) (store.Reminder, error) {
	reminder, asked, err := t.draftReminder(ctx, request)
	if err != nil {
		return reminder, err
	}
	t.reminders.made = t.reminders.earlier // storeReminder joins the text to any of these that has the same id.
	reminder, err = t.storeReminder(ctx, reminder, asked)
	t.reminders = reminderLog{} // The new reminder counts as an earlier one too.
	return reminder, err
}

// draftReminder returns the reminder that a request calls for, and the message that asked for it.
func (t *turn) draftReminder(ctx context.Context, request skill.Request) (store.Reminder, store.Message, error) {
	if err := t.readReminders(ctx); err != nil {
		return store.Reminder{}, store.Message{}, t.notStored(err)
	}
	asked, err := askerOf(request, t.Fresh, t.reminders.made)
	if err != nil {
		return store.Reminder{}, asked, err
	}
	// "In five minutes" counts from the message, however long the turn takes and however often it starts.
	due, err := when.Parse(request.When, asked.Time.In(t.Zone))
	switch {
	case err != nil:
		return store.Reminder{}, asked, err
	case t.Now.Sub(due) > missed.AnswerWithin: // An old message is being retried.
		return store.Reminder{}, asked, when.ErrPast
	case due.After(request.Latest):
		return store.Reminder{}, asked, skill.ErrTooFar
	}
	id := sha256.Sum256(fmt.Appendln(nil, t.channel(), asked.ID, due.Unix(), request.IsLookUp))
	reminder := store.Reminder{
		ID: fmt.Sprintf("%x", id[:6]), Place: t.Session.Place, Message: asked.ID,
		Author: asked.Author, Name: asked.Speaker, Persona: t.Persona.ID, Lang: t.MemberLang,
		Due: due, Text: request.Text,
	}
	if i := slices.IndexFunc(t.authors, func(ids []string) bool { return ids[0] == asked.Author }); i >= 0 {
		reminder.AuthorIDs = t.authors[i]
	}
	if request.IsLookUp {
		reminder.LookUp = &store.LookUp{Starts: due.Add(-researchAhead)}
	}
	return reminder, asked, nil
}

// storeReminder makes one reminder of two things that a message wants at the same time.
func (t *turn) storeReminder(ctx context.Context, reminder store.Reminder, asked store.Message) (store.Reminder, error) {
	for _, made := range slices.Backward(t.reminders.made) {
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
	reminder.Sources = t.sourcesOf(reminder.Text, asked)
	if reminder.LookUp != nil {
		allowed := t.links()
		isForbidden := func(link string) bool { return !slices.Contains(allowed, link) }
		reminder.LookUp.Links = slices.DeleteFunc(skill.LinksIn(reminder.Text), isForbidden)
	}

	err := t.runner.Store.AddReminder(ctx, reminder, asked, t.epoch, reminderLimits)
	if errors.Is(err, store.ErrMemberFull) || errors.Is(err, store.ErrServerFull) {
		return reminder, err
	}
	if err != nil {
		return reminder, t.notStored(err)
	}
	t.reminders.made = append(t.reminders.made, reminder)
	if err := t.dropCorrected(ctx, reminder, asked); err != nil {
		t.runner.Log.Warn("could not erase a reminder whose time was corrected", "channel", t.channel(), "error", err)
	}
	return reminder, nil
}

// notStored takes the store's refusal of a reminder, and returns the error that the model is shown.
func (t *turn) notStored(err error) error {
	if errors.Is(err, store.ErrStale) {
		t.reminders.isStale = true
	} else {
		t.runner.Log.Error("could not store a reminder", "channel", t.channel(), "error", err)
	}
	return errNotStored
}

// sourcesOf returns where the words of a reminder come from. The message that asked comes first.
func (t *turn) sourcesOf(text string, asked store.Message) []store.Origin {
	unexplained := lexicon.MarksOf(text)
	explainBy := func(id, author, line string) store.Origin {
		origin := store.Origin{Channel: t.channel(), Person: author, ID: id}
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
	for _, m := range slices.Backward(slices.Concat(t.Window, t.Fresh)) {
		if line := m.Text + "\n" + m.Files; !m.IsReply() && unexplained.RepeatedIn(lexicon.Read(line)) {
			sources = append(sources, explainBy(m.ID, m.Author, line))
			explained += "\n" + line
		}
	}
	sources = append(sources, t.runner.Recall.Memory.Echoes(text, explained, t.report.Shown)...)
	if len(sources) == 1 && sources[0].Terms == nil { // The text puts the whole message in other words.
		sources[0].Terms = slices.Sorted(maps.Keys(lexicon.MarksOf(asked.Text)))
	}
	return sources
}

// setsReminder reports whether a call is to one of the built-in skills that set a reminder.
func (t *turn) setsReminder(call store.Call) bool {
	_, isReplaced := t.Cast.Skills[call.Name]
	return (call.Name == skill.SetReminder || call.Name == skill.ResearchLater) && (!isReplaced || t.Persona.Own)
}

// finishReminder runs a call again that has no result, so that the member is told the time.
func (t *turn) finishReminder(call *store.Call) {
	if result, isOffered := t.runReminderCall(t.runner.Lifetime, *call, t.setReminderAgain); isOffered {
		call.Result = mark.Text(result.Text)
		call.Note = result.Note
	}
}

// runReminderCall runs a stored call, and has set store its reminder.
func (t *turn) runReminderCall(ctx context.Context, call store.Call, set func(context.Context, skill.Request) (store.Reminder, error)) (_ skill.Result, isOffered bool) {
	scene := t.skillScene(t.MemberLang)
	scene.Promise = set
	s, isOffered := findSkill(t.runner.Skills.For(ctx, scene), call.Name)
	if !isOffered {
		return skill.Result{}, false
	}
	return s.Run(ctx, call.Arguments), true
}

// addReminderNotes shows the reminders that stand, after an erasure has taken the calls that set them.
func (t *turn) addReminderNotes() {
	if err := t.readReminders(t.runner.Lifetime); err != nil {
		return // The turn will meet the fault again.
	}
	for _, reminder := range t.reminders.earlier {
		t.speech().addNewNote(skill.Promised(reminder, t.Now.In(t.Zone), t.MemberLang).Note)
	}
}

// addCallNote adds a call's note to the speech. Two calls that give the same reminder show it once.
func (t *turn) addCallNote(call store.Call, note string) {
	if t.setsReminder(call) {
		t.speech().addNewNote(note)
	} else {
		t.speech().addNotes(note)
	}
}
