// Package manage has the operations by which people change and inspect an agent: settings,
// memories, personas and the last exchange. They take and return typed values, and leave
// rights and wording to the caller, which may be a slash command or a web page.
package manage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/inbox"
	"omen/agent/internal/schedule"
	"omen/agent/internal/storage"
	"omen/agent/persona"
	"omen/store"
)

// MaxBlocked is how many members a server may block.
const MaxBlocked = 1000

// ErrTooManyBlocked refuses a block past MaxBlocked.
var ErrTooManyBlocked = errors.New("the server has blocked as many members as it may")

// ErrNoSpeech refuses to have replies read aloud where the owner has set no speech service.
var ErrNoSpeech = errors.New("no speech service is set")

// Settings changes the settings of channels and servers.
type Settings struct {
	Store  storage.Store
	Chores inbox.Chores
	// Greet runs the turn in which a persona greets a member, and must be called from a chore.
	Greet func(ctx context.Context, place chat.Place, audience chat.Audience, member string) error
	Now   func() time.Time
	// CanSpeak and CanHear are set if the owner has a service for speech, and for transcription.
	CanSpeak, CanHear bool
}

// ChannelChange has new settings for a channel. An empty field changes nothing.
type ChannelChange struct {
	Reply, Memory, Style, Voice string
	Lock, SpeakFirst, Proxies   *bool
	// Model points to "" to take an earlier choice back.
	Model *string
}

// SetChannel returns the channel's session after the change.
func (m Settings) SetChannel(ctx context.Context, s chat.State, change ChannelChange) (store.Session, error) {
	if change == (ChannelChange{}) {
		return s.Session, nil
	}
	if change.Voice != "" && change.Voice != chat.VoiceOff && !m.CanSpeak {
		return s.Session, ErrNoSpeech
	}
	if change.Style != "" && s.IsStory() != (change.Style == store.Story) {
		m.Chores.EndConversation(s.Session.Place) // Fiction and chat share no conversation.
	}
	session, err := m.Store.UpdateSession(ctx, s.Session.Place, func(session *store.Session) {
		if change.Reply != "" && change.Reply != session.Reply {
			session.Reply = change.Reply
			session.ReplySet = m.Now()
		}
		session.Memory = cmp.Or(change.Memory, session.Memory)
		session.Style = cmp.Or(change.Style, session.Style)
		session.Voice = cmp.Or(change.Voice, session.Voice)
		if change.Lock != nil {
			session.Lock = *change.Lock
			session.Unlocked = !*change.Lock
		}
		setIfGiven(&session.SpeakFirst, change.SpeakFirst)
		setIfGiven(&session.Proxies, change.Proxies)
		setIfGiven(&session.Model, change.Model)
		if session.Lock { // Otherwise a new default for the server would switch the persona.
			session.Persona = cmp.Or(session.Persona, s.Persona.ID)
		}
	})
	if err == nil && session.SpeakFirst {
		err = m.Store.PutJob(ctx, schedule.Opening(session.Place, m.Now()))
	}
	return session, err
}

// ServerChange has new defaults for a server. An empty field changes nothing.
type ServerChange struct {
	Persona *persona.Persona
	Zone    *time.Location
	Memory  string
	Reply   string
	Lock    *bool
	// Lang points to "" to take an earlier choice back.
	Lang *string
}

// SetServer returns the server's defaults after the change.
func (m Settings) SetServer(ctx context.Context, s chat.State, change ServerChange) (store.Server, error) {
	if change == (ServerChange{}) {
		return s.Server, nil
	}
	server, err := m.Store.UpdateServer(ctx, s.Session.ServerKey(), func(server *store.Server) {
		server.Memory = cmp.Or(change.Memory, server.Memory)
		setIfGiven(&server.Lock, change.Lock)
		if change.Reply != "" && change.Reply != server.Reply {
			server.Reply = change.Reply
			server.ReplySet = m.Now()
		}
		setIfGiven(&server.Lang, change.Lang)
		if change.Persona != nil {
			server.Persona = change.Persona.ID
		}
		if change.Zone != nil {
			server.Timezone = change.Zone.String()
		}
	})
	if err == nil && (change.Zone != nil || change.Reply != "") {
		err = m.reviewOpenings(ctx, s.Session.ServerKey())
	}
	return server, err
}

// reviewOpenings has a server's openings timed afresh. Their moments go by its clock, and
// they stop while replies are off.
func (m Settings) reviewOpenings(ctx context.Context, server string) error {
	sessions, err := m.Store.Sessions(ctx, server)
	for _, session := range sessions {
		if session.SpeakFirst {
			err = errors.Join(err, m.Store.PutJob(ctx, schedule.Opening(session.Place, m.Now())))
		}
	}
	return err
}

// SwitchPersona has a persona speak in a channel from now on. If it has a greeting and
// there is an audience, it greets the member who called it.
func (m Settings) SwitchPersona(ctx context.Context, place chat.Place, next *persona.Persona, audience chat.Audience, member string) error {
	_, err := m.Store.UpdateSession(ctx, place.Place, func(session *store.Session) {
		session.Persona = next.ID
		session.Missed = ""
	})
	if err == nil && audience != nil && len(next.Greetings) > 0 {
		m.Chores.BetweenTurns(place.Place, func(ctx context.Context) error { return m.Greet(ctx, place, audience, member) })
	}
	return err
}

// SetBlocked has the bot ignore a member in a server, or listen to them again.
func (m Settings) SetBlocked(ctx context.Context, s chat.State, member string, isBlocked bool) error {
	if isBlocked && len(s.Server.Blocked) >= MaxBlocked {
		return ErrTooManyBlocked
	}
	_, err := m.Store.UpdateServer(ctx, s.Session.ServerKey(), func(server *store.Server) {
		server.Blocked = slices.DeleteFunc(server.Blocked, func(id string) bool { return id == member })
		if isBlocked {
			server.Blocked = append(server.Blocked, member)
		}
	})
	return err
}

// setIfGiven leaves a setting as it is if the value is nil.
func setIfGiven[T any](setting, value *T) {
	if value != nil {
		*setting = *value
	}
}
