package chat

import (
	"context"
	"sync/atomic"

	"omen/store"
)

// Venue is where the agent's channels are, for when no message has just arrived.
type Venue interface {
	// Owns reports whether this process serves a server just now, of those that
	// share a store. It takes a ServerKey.
	Owns(server string) bool
	// Locate reports false for a channel that it cannot reach.
	Locate(ctx context.Context, place store.Place) (Place, Audience, bool)
}

// Locator stands in for a Venue, which is known only once the agent has started.
// It is safe for concurrent use.
type Locator struct {
	// IsShared is set if other processes may share the store.
	IsShared bool
	// IsDenied reports whether the owner has shut the bot out of a place.
	IsDenied func(store.Place) bool

	venue atomic.Pointer[Venue]
}

// SetVenue has the Locator ask the venue from now on.
func (l *Locator) SetVenue(venue Venue) { l.venue.Store(&venue) }

// Locate reports false for a channel in which the bot cannot or may not speak.
func (l *Locator) Locate(ctx context.Context, place store.Place) (Place, Audience, bool) {
	venue := l.venue.Load()
	if venue == nil || l.IsDenied(place) {
		return Place{}, nil, false
	}
	return (*venue).Locate(ctx, place)
}

// ageVenue is a Venue that has age-restricted channels.
type ageVenue interface {
	IsAgeRestricted(store.Place) bool
}

// IsAgeRestricted reports false for any place that the venue does not vouch for.
func (l *Locator) IsAgeRestricted(place store.Place) bool {
	venue := l.venue.Load()
	if venue == nil {
		return false
	}
	knowing, ok := (*venue).(ageVenue)
	return ok && knowing.IsAgeRestricted(place)
}

// namingVenue is a Venue whose servers and channels have names.
type namingVenue interface {
	NameOf(id string) string
}

// NameOf returns the name of a server or a channel, or "" if the venue does not know it.
func (l *Locator) NameOf(id string) string {
	if venue := l.venue.Load(); venue != nil {
		if naming, ok := (*venue).(namingVenue); ok {
			return naming.NameOf(id)
		}
	}
	return ""
}

// Owns reports whether this process serves a server just now. It takes a ServerKey.
func (l *Locator) Owns(server string) bool {
	if !l.IsShared {
		return true
	}
	venue := l.venue.Load()
	return venue != nil && (*venue).Owns(server)
}
