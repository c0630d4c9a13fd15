package manage

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/inbox"
	"omen/agent/internal/limit"
	"omen/agent/internal/transcript"
	"omen/agent/persona"
	"omen/internal/chatlog"
	"omen/store"
)

// ImportRate is how many logs one member may import.
var ImportRate = limit.Rate{Turns: 10, Per: time.Hour}

// ErrBarred refuses a log in which a persona speaks who may not speak in the channel.
var ErrBarred = errors.New("a character of the log speaks only in age-restricted channels")

// Stories moves a story into a channel that is in use, or out of it.
type Stories struct {
	History History
	Scenes  Scenes
	Chores  inbox.Chores
	// ImportPace holds each member to ImportRate.
	ImportPace *limit.Pace
}

// ImportedStory is the outcome of Import.
type ImportedStory struct {
	ImportedLog
	// After is the state with the log's characters in the cast.
	After chat.State
	// IsCastFull is set if some of them found no room there.
	IsCastFull bool
}

// Import has the story go on from a log's last line, and brings the log's characters into the
// scene. It waits for the turns that are under way.
func (m Stories) Import(ctx context.Context, s chat.State, importer string, log chatlog.Log) (ImportedStory, error) {
	speakers, err := speakersOf(log, s.Cast)
	if err != nil {
		return ImportedStory{}, err
	}
	if allowed, _ := m.ImportPace.Take(importer); !allowed {
		return ImportedStory{}, ErrTooFast
	}
	imported := ImportedStory{After: s}
	err = betweenTurns(m.Chores, s.Session.Place, func() (err error) {
		imported.ImportedLog, err = m.History.continueStory(ctx, s, importer, log)
		if err != nil || imported.Added == 0 {
			return err
		}
		return m.bringIn(ctx, &imported, speakers)
	})
	return imported, err
}

// speakersOf returns the personas who speak in a log.
func speakersOf(log chatlog.Log, cast *chat.Cast) (speakers []*persona.Persona, _ error) {
	for _, name := range log.Characters {
		p := personaNamed(cast.Whole(), name)
		switch {
		case p == nil || slices.Contains(speakers, p):
		case cast.ByID(p.ID) == nil:
			return nil, ErrBarred
		default:
			speakers = append(speakers, p)
		}
	}
	return speakers, nil
}

// bringIn makes no scene for a log in which only the channel's own persona speaks.
func (m Stories) bringIn(ctx context.Context, imported *ImportedStory, speakers []*persona.Persona) (err error) {
	if len(speakers) == 1 && speakers[0].ID == imported.After.Persona.ID {
		return nil
	}
	for _, p := range speakers {
		imported.After, err = m.Scenes.Add(ctx, imported.After, p)
		if errors.Is(err, ErrCastFull) {
			imported.IsCastFull = true
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ExportedStory is a story as Markdown.
type ExportedStory struct {
	Markdown string
	// Written counts its messages, and LeftOut the earlier ones that did not fit.
	Written, LeftOut int
}

// Export returns as much of a channel's story as fits in so many bytes, up to its end.
// What was said there as ordinary chat is no part of it.
func (m Stories) Export(ctx context.Context, channel, lang string, room int) (ExportedStory, error) {
	messages, err := m.History.Store.Messages(ctx, channel, 0, store.End)
	blocks := transcript.Blocks(transcript.Story(messages), lang)
	first := len(blocks)
	for first > 0 && len(blocks[first-1]) <= room {
		first--
		room -= len(blocks[first])
	}
	return ExportedStory{Markdown: strings.Join(blocks[first:], ""), Written: len(blocks) - first, LeftOut: first}, err
}
