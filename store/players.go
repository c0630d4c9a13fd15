package store

import (
	"context"
	"errors"
	"time"
)

// These refuse a player.
var (
	ErrNameTaken   = errors.New("another member plays a character of that name")
	ErrChannelFull = errors.New("the channel has as many players as it may")
)

// Players keeps whom members play in a story, and the dice that they roll. Both of Omen's stores
// have these methods. With a Store that lacks them, neither can be stored.
//
// A player outlasts conversations. It goes when its member or its channel is erased, or for its age.
type Players interface {
	// Players returns a channel's players, in the order of their members' ids.
	Players(ctx context.Context, channel string) ([]Player, error)
	// SavePlayer adds or replaces a member's player, or removes it if it has no Name. It refuses to add
	// one to a channel that has most already. If the Epoch has moved on, the error is ErrStale.
	SavePlayer(ctx context.Context, place Place, epoch int64, player Player, most int) error
	// AddRoll adds a message with a Roll to the conversation, even while a turn is under way. It awaits
	// no answer. If no conversation is open, it opens one in the given language.
	AddRoll(ctx context.Context, place Place, lang string, roll Message) error
}

// Player is the character whom a member plays in one channel.
type Player struct {
	Member      string `json:"member"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Time is when the member last changed it.
	Time time.Time `json:"time"`
}

// Roll is how a member's dice fell.
type Roll struct {
	// Dice is a notation such as 2d6+3.
	Dice  string `json:"dice"`
	Total int    `json:"total"`
	// Reason is what the member said that the roll is for.
	Reason string `json:"reason,omitempty"`
}

// IsRoll reports whether the message is Omen's record of a member's dice.
func (m Message) IsRoll() bool { return m.Roll != nil }
