package manage

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"
	"unicode/utf8"

	"omen/agent/internal/chat"
	"omen/agent/internal/limit"
	"omen/agent/internal/storage"
	"omen/agent/persona"
	"omen/store"
)

// MaxAuthorsNote is in characters.
const MaxAuthorsNote = 1000

// These refuse a change to a scene.
var (
	ErrCastFull    = errors.New("the scene has as many personas as it may")
	ErrNoteTooLong = errors.New("the author's note is too long")
)

// Scenes keeps a story channel's cast and its author's note, and moves the story on.
type Scenes struct {
	Store    storage.Store
	Ledger   *limit.Ledger
	TurnPace *limit.Pace
	// HearCue has a cue answered. It reports false if the channel's queue is full.
	HearCue func(context.Context, chat.Place, chat.Message, chat.Audience) (bool, error)
	Now     func() time.Time
}

// Add puts a persona in the cast, and returns the state after that. Personas who no longer exist make way.
func (m Scenes) Add(ctx context.Context, s chat.State, p *persona.Persona) (chat.State, error) {
	partner, err := m.partnerSoFar(ctx, s)
	if err != nil {
		return s, err
	}
	isFull := false
	s.Session, err = m.Store.UpdateSession(ctx, s.Session.Place, func(session *store.Session) {
		isFull = false
		if slices.Contains(session.SceneCast, p.ID) {
			return
		}
		cast := slices.Clone(session.SceneCast)
		if len(cast) == 0 && partner != "" && partner != p.ID {
			cast = []string{partner}
		}
		if len(cast) >= chat.MaxSceneCast {
			cast = slices.DeleteFunc(cast, func(id string) bool { return s.Cast.ByID(id) == nil })
		}
		isFull = len(cast) >= chat.MaxSceneCast
		if !isFull {
			session.SceneCast = append(cast, p.ID)
		}
	})
	if err == nil && isFull {
		err = ErrCastFull
	}
	return s, err
}

// partnerSoFar returns the id of the channel's persona if it has spoken in a story with no cast, or
// else "". Whoever joins that story is to join the persona, and not to take its place.
func (m Scenes) partnerSoFar(ctx context.Context, s chat.State) (string, error) {
	if len(s.Session.SceneCast) > 0 {
		return "", nil
	}
	window, err := m.Store.Messages(ctx, s.Session.Channel, s.Session.Cut+1, store.End)
	hasSpoken := slices.ContainsFunc(window, func(said store.Message) bool { return said.Persona == s.Persona.ID })
	if !hasSpoken {
		return "", err
	}
	return s.Persona.ID, err
}

// Remove takes a persona out of the cast, and returns the state after that.
func (m Scenes) Remove(ctx context.Context, s chat.State, id string) (_ chat.State, err error) {
	s.Session, err = m.Store.UpdateSession(ctx, s.Session.Place, func(session *store.Session) {
		session.SceneCast = slices.DeleteFunc(slices.Clone(session.SceneCast), func(member string) bool { return member == id })
	})
	return s, err
}

// Note returns the author's note, or "".
func (m Scenes) Note(ctx context.Context, channel string) (string, error) {
	note, err := m.Store.AuthorsNote(ctx, channel)
	return note.Text, err
}

// SetNote replaces the author's note. An empty text removes it.
func (m Scenes) SetNote(ctx context.Context, place store.Place, author, text string) error {
	if utf8.RuneCountInString(text) > MaxAuthorsNote {
		return ErrNoteTooLong
	}
	return m.Store.SetAuthorsNote(ctx, place, store.AuthorsNote{Text: text, Author: author, Time: m.Now()})
}

// Cue is a member's wish that the story go on with no message.
type Cue struct {
	// ID, if set, sorts among the ids of the channel's messages.
	ID string
	// Name is what the member is called.
	Name string
	// Speaker is the id of the persona who is to speak. If it is empty, the scene decides.
	Speaker string
}

// Next has a persona speak. It returns once the cue is stored, and does not wait for the speech.
func (m Scenes) Next(ctx context.Context, by Member, cue Cue) error {
	if err := takeTurn(ctx, m.Ledger, m.TurnPace, by); err != nil {
		return err
	}
	message := chat.Message{ID: cmp.Or(cue.ID, rand.Text()), Author: by.ID, Name: cue.Name, Roles: by.Roles, To: cue.Speaker, IsCue: true}
	isAccepted, err := m.HearCue(ctx, by.Place, message, by.Audience)
	if err == nil && !isAccepted {
		return ErrStillAnswering
	}
	return err
}
