package chat

import (
	"cmp"
	"context"
	"time"

	"omen/agent/persona"
	"omen/store"
)

// These say when the bot answers in a channel.
const (
	ReplyMention = "mention"
	ReplyNatural = "natural"
	ReplyAlways  = "always"
	ReplyOff     = "off"
)

// These say how far a channel's memory reaches.
const (
	MemoryChannel = "channel"
	MemoryServer  = "server"
	MemoryOff     = "off"
)

// StyleChat is the style of a channel that is not a store.Story.
const StyleChat = "chat"

// State is what is in force in a place.
type State struct {
	store.Situation
	Cast *Cast
	// Persona is the persona who speaks.
	Persona *persona.Persona
	// Zone is the characters' clock.
	Zone *time.Location
}

// IsStory reports whether the channel is for role-play.
func (s State) IsStory() bool { return s.Session.Style == store.Story }

// HasLife reports whether the persona who speaks lives its day here.
func (s State) HasLife() bool { return s.Persona.Life != nil && !s.IsStory() }

// MemoryReach returns how far the channel's memory reaches.
func (s State) MemoryReach() string { return MemoryReach(s.Session, s.Server) }

// ReplyMode returns when the bot answers in the channel.
func (s State) ReplyMode() string { return ReplyMode(s.Session, s.Server) }

// IsLocked reports whether only the channel's managers may switch persona or end the conversation.
func (s State) IsLocked() bool { return IsLocked(s.Session, s.Server) }

// IsCurrent reports whether the message with this Seq belongs to the open conversation.
func (s State) IsCurrent(seq int64) bool {
	return s.Session.Conversation != 0 && seq >= s.Session.Conversation
}

// PersonaOf is the one rule of precedence: the first of a scene's cast, the channel's choice,
// the server's, and then the file's. A persona who has left the file is passed over.
func PersonaOf(set *persona.Set, session store.Session, server store.Server) *persona.Persona {
	if cast := sceneCastOf(set, session); cast != nil {
		return cast[0]
	}
	return cmp.Or(set.ByID(session.Persona), set.ByID(server.Persona), set.Default)
}

// BarredPersona returns the persona who would speak if the channel were age-restricted, or nil
// if that one speaks anyway.
func (s State) BarredPersona() *persona.Persona {
	return s.Cast.Barred(PersonaOf(s.Cast.Whole().Set, s.Session, s.Server).ID)
}

// ProviderOf returns the provider chosen for a channel, or "" if there is none that the owner still offers.
func ProviderOf(set *persona.Set, session store.Session) string {
	if !set.Providers[session.Model].Selectable {
		return ""
	}
	return session.Model
}

// MemoryReach returns the channel's setting, or else the server's, or else the default.
func MemoryReach(session store.Session, server store.Server) string {
	return cmp.Or(session.Memory, server.Memory, MemoryChannel)
}

// ReplyMode returns the channel's setting, or else the server's, or else the default.
func ReplyMode(session store.Session, server store.Server) string {
	return cmp.Or(session.Reply, server.Reply, ReplyMention)
}

// IsLocked returns the channel's setting, or else the server's.
func IsLocked(session store.Session, server store.Server) bool {
	return session.Lock || server.Lock && !session.Unlocked
}

// SharesMemory reports whether a channel is part of its server's memory just now, as
// seen from a place in that server.
func SharesMemory(from Place, session store.Session, server store.Server) bool {
	wantsTo := MemoryReach(session, server) == MemoryServer && session.Server != "" && session.Style != store.Story
	return wantsTo && !session.Private && from.IsPublic != nil && from.IsPublic(cmp.Or(session.Parent, session.Channel))
}

// States reads the State of any place.
type States struct {
	Store store.Turns
	Casts *Casts
	// Zone is the characters' clock where a server sets none.
	Zone *time.Location
	// BudgetDay returns the day whose usage is to be read, or "" if no budget needs it.
	BudgetDay func() string
	// IsAgeRestricted reports whether personas marked NSFW may speak in a place.
	IsAgeRestricted func(store.Place) bool
}

// Of returns what is in force in a place.
func (r *States) Of(ctx context.Context, place store.Place) (State, error) {
	situation, err := r.Store.Situation(ctx, place, r.BudgetDay())
	if err != nil {
		return State{}, err
	}
	return r.Given(ctx, situation)
}

// Given returns what would be in force in a situation.
func (r *States) Given(ctx context.Context, situation store.Situation) (State, error) {
	session := situation.Session
	whole, err := r.Casts.Of(ctx, session.ServerKey(), situation.Server)
	if err != nil {
		return State{}, err
	}
	cast := whole.views.of(viewKey{isAgeRestricted: r.IsAgeRestricted(session.Place), provider: ProviderOf(whole.Set, session)})
	return State{
		Situation: situation,
		Cast:      cast,
		Persona:   PersonaOf(cast.Set, situation.Session, situation.Server),
		Zone:      cmp.Or(loadZone(situation.Server.Timezone), r.Zone),
	}, nil
}
