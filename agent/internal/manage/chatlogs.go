package manage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/mark"
	"omen/agent/internal/transcript"
	"omen/agent/persona"
	"omen/internal/chatlog"
	"omen/internal/i18n"
	"omen/store"
)

// This file brings SillyTavern's chat logs into a channel, and writes a channel out as Markdown.

const (
	// importedInWindow is how many of a log's last messages a prompt may show. The rest are summarised.
	importedInWindow = 200
	// narratorID is not a valid id, so no persona takes the narrator's lines for its own.
	narratorID = ":narrator"
	// logIDPrefix starts the id of each message that comes from a log.
	logIDPrefix = "log:"
)

var narratorName = i18n.Text{EN: "Narrator", JA: "ナレーター"}

// ImportedLog is the outcome of importing a chat log.
type ImportedLog struct {
	// Added counts the new messages, and Known the rest.
	Added, Known int
	// Hidden counts the messages that are kept, but that no model is shown.
	Hidden int
	// Undated counts the messages that were given the time of a neighbour.
	Undated int
	// LeftOut counts the comments, notices and empty messages.
	LeftOut int
	// Strangers has the names of the characters who are no persona's.
	Strangers []string
}

// ImportLog reads a chat log, and stores all of it or none. In a story channel the story goes on
// from its last line. Elsewhere its messages can be recalled. importer is the person whose
// /forget erases them.
func (m History) ImportLog(ctx context.Context, channel, importer, text string) (ImportedLog, error) {
	s, err := m.States.Of(ctx, store.Place{Channel: channel})
	if err != nil {
		return ImportedLog{}, err
	}
	log, err := chatlog.Read(text, s.Zone)
	if err != nil {
		return ImportedLog{}, err
	}
	if s.IsStory() {
		return m.continueStory(ctx, s, importer, log)
	}
	messages, outcome := recordsOf(log, s, importer)
	outcome.Undated = fillTimes(messages, m.Now().In(s.Zone))
	outcome.Added, err = m.Import(ctx, channel, messages)
	outcome.Known = len(messages) - outcome.Added
	return outcome, err
}

// continueStory has a channel's story go on from a log's last line. It must not run beside a turn.
func (m History) continueStory(ctx context.Context, s chat.State, importer string, log chatlog.Log) (_ ImportedLog, err error) {
	messages, outcome := recordsOf(log, s, importer)
	// A story has no clock, and by the log's own dates the retention period might erase it at once.
	now := m.Now().In(s.Zone)
	for i := range messages {
		messages[i].Time = now
	}
	outcome.Added, err = m.Store.ContinueStory(ctx, s.Session.Place, languageOf(log), messages, importedInWindow)
	if errors.Is(err, store.ErrPending) {
		err = ErrStillAnswering
	}
	outcome.Known = len(messages) - outcome.Added
	return outcome, err
}

func languageOf(log chatlog.Log) string {
	return chat.LanguageOf(log.Messages[len(log.Messages)-1].Text, "", i18n.English)
}

// recordsOf makes the importer the author of every message, the characters' too, so that
// their /forget takes the whole log.
func recordsOf(log chatlog.Log, s chat.State, importer string) (records []store.Message, outcome ImportedLog) {
	outcome.LeftOut = log.LeftOut
	ids := map[string]string{}
	for _, name := range log.Characters {
		if p := personaNamed(s.Cast.Whole(), name); p != nil {
			ids[name] = p.ID
		} else {
			ids[name] = idOnceImported(s, name)
			outcome.Strangers = append(outcome.Strangers, name)
		}
	}
	narrator := narratorName.In(languageOf(log))
	for _, m := range log.Messages {
		record := store.Message{
			ID: logIDPrefix + m.Digest, Author: importer, Speaker: m.Name, Text: m.Text, Time: m.Time,
			Fiction: true, Withheld: m.IsHidden,
		}
		switch m.Role {
		case chatlog.Character:
			record.Persona = ids[m.Name]
			record.Text = mark.Text(m.Text) // A prompt shows a persona's own replies as they are stored.
		case chatlog.Narrator:
			record.Persona = narratorID
			record.Speaker = cmp.Or(m.Name, narrator)
		}
		if m.IsHidden {
			outcome.Hidden++
		}
		records = append(records, record)
	}
	return records, outcome
}

// personaNamed returns the persona whom a log calls by a name, or nil.
func personaNamed(cast *chat.Cast, name string) *persona.Persona {
	if p := cast.Find(name); p != nil {
		return p
	}
	isName := func(other string) bool { return strings.EqualFold(other, name) }
	for _, p := range cast.Personas {
		if isName(p.FromCard) || isName(p.Nickname) || slices.ContainsFunc(p.Aliases, isName) {
			return p
		}
	}
	return nil
}

// idOnceImported returns the id that a character's card would get, so that the lines become
// its own if the card comes later.
func idOnceImported(s chat.State, name string) string {
	if s.Session.Server == "" {
		return persona.IDFor(name, persona.MaxName)
	}
	id, _ := idFor(s.Cast, name)
	return id
}

// fillTimes keeps messages in the order of their log: none is earlier than the message before
// it, or later than now. It returns how many had no time.
func fillTimes(messages []store.Message, now time.Time) (undated int) {
	latest := now
	if i := slices.IndexFunc(messages, func(m store.Message) bool { return !m.Time.IsZero() }); i >= 0 && messages[i].Time.Before(now) {
		latest = messages[i].Time
	}
	for i, m := range messages {
		if m.Time.IsZero() {
			undated++
		}
		if m.Time.After(latest) && m.Time.Before(now) {
			latest = m.Time
		}
		messages[i].Time = latest
	}
	return undated
}

// Markdown returns all of a channel's messages as a transcript.
func (m History) Markdown(ctx context.Context, channel, lang string) (string, error) {
	messages, err := m.Store.Messages(ctx, channel, 0, store.End)
	return strings.Join(transcript.Blocks(messages, lang), ""), err
}
