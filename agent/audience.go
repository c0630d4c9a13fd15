package agent

import (
	"context"

	"omen/store"
)

// Audience is where replies go.
type Audience interface {
	// Open begins a reply. If ctx ends, it is abandoned as it stands.
	Open(ctx context.Context, post Post) Reply
	// Remove takes a finished reply's posts away.
	Remove(ctx context.Context, posted Posted) error
}

// Post describes a reply that is about to be written.
type Post struct {
	// Speaker is empty for a notice.
	Speaker Speaker
	// Answers is the message answered, if any. Crowded means that others are
	// answered with it.
	Answers Message
	Crowded bool
	// Key is the same for the same reply after a crash, so that it need not be
	// posted twice. It is empty where that does not matter.
	Key string
	// Resumes, if not nil, is what was known to stand of it before the crash.
	Resumes *Posted
	// Record, if not nil, is told where the reply stands whenever that changes.
	Record func(Posted)
}

// Posted is where a reply stands.
type Posted struct {
	IDs []string
	// Via is the audience's name for what made the posts.
	Via string
}

// Speaker is a persona as people see it.
type Speaker struct {
	ID, Name string
	// Face changes when the avatar does.
	Face   string
	Avatar func(context.Context) Picture
}

// Reply is one persona's answer on its way out. Its methods are called from one
// goroutine, and exactly one of Close and Fail comes last.
type Reply interface {
	// Show gives all the text so far, and what is being done. It does not block.
	Show(text string, doing []string)
	// Close delivers the final text, with notes in small print beneath it.
	// With neither, it takes back whatever was shown.
	Close(text string, notes []string) error
	// Fail ends the reply with a notice for people in place of an answer.
	Fail(notice string, notes []string)
}

// Venue is where the agent's channels are, for when no message has just arrived.
type Venue interface {
	// Owns reports whether this process serves a server just now, of those that
	// share a store. It takes a ServerKey.
	Owns(server string) bool
	// Locate reports false for a channel that it cannot reach.
	Locate(ctx context.Context, place store.Place) (Place, Audience, bool)
}

// SetVenue lets the agent speak without being spoken to.
func (a *Agent) SetVenue(venue Venue) { a.venue.Store(&venue) }

func (a *Agent) locate(ctx context.Context, place store.Place) (Place, Audience, bool) {
	if venue := a.venue.Load(); venue != nil && !a.config.Access.denies(place) {
		return (*venue).Locate(ctx, place)
	}
	return Place{}, nil, false
}

// owns is always true in a store that only one process can hold.
func (a *Agent) owns(server string) bool {
	venue := a.venue.Load()
	return a.config.Cluster == nil || venue != nil && (*venue).Owns(server)
}
