package manage

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"omen/agent/internal/chat"
	"omen/agent/internal/dice"
	"omen/agent/internal/limit"
	"omen/agent/internal/mark"
	"omen/agent/internal/ooc"
	"omen/store"
)

// MaxPlayers is for one channel. The other limits are in characters.
const (
	MaxPlayers           = 100
	MaxPlayerName        = 40
	MaxPlayerDescription = 1000
	MaxRollReason        = 100
)

// These refuse a player or a roll. So do store.ErrNameTaken and store.ErrChannelFull.
var (
	ErrNotAStory          = errors.New("the channel is not a story")
	ErrPlayerName         = errors.New("the player's name is empty or too long")
	ErrCharactersName     = errors.New("a character has that name")
	ErrDescriptionTooLong = errors.New("the player's description is too long")
	ErrReasonTooLong      = errors.New("the reason for the roll is too long")
)

// Players keeps whom members play in a story, and rolls their dice.
type Players struct {
	Store store.Players
	// Pace limits each member's changes and rolls, which are writes that no turn pays for.
	Pace *limit.Pace
	Now  func() time.Time
}

// List returns a channel's players, even if it is no longer a story.
func (m Players) List(ctx context.Context, channel string) ([]store.Player, error) {
	return m.Store.Players(ctx, channel)
}

// Set adds or replaces a member's player, and returns the player as it is stored.
func (m Players) Set(ctx context.Context, s chat.State, player store.Player) (store.Player, error) {
	isBlank := strings.TrimSpace(player.Name) == ""
	player.Name = mark.Name(player.Name)
	player.Description = strings.TrimSpace(player.Description)
	player.Time = m.Now()
	// Any character can be called into the story by its name. A player who had the name first may keep it.
	isCharactersName := s.Cast.Find(player.Name) != nil || s.IsSpeakersName(player.Name)
	keepsName := s.PlayerOf(player.Member).Name == player.Name
	switch {
	case !s.IsStory():
		return player, ErrNotAStory
	case isBlank || utf8.RuneCountInString(player.Name) > MaxPlayerName:
		return player, ErrPlayerName
	case utf8.RuneCountInString(player.Description) > MaxPlayerDescription:
		return player, ErrDescriptionTooLong
	case isCharactersName && !keepsName:
		return player, ErrCharactersName
	}
	if allowed, _ := m.Pace.Take(player.Member); !allowed {
		return player, ErrTooFast
	}
	return player, m.Store.SavePlayer(ctx, s.Session.Place, s.Session.Epoch, player, MaxPlayers)
}

// Clear has a member play no one. What they have said keeps the player's name.
func (m Players) Clear(ctx context.Context, s chat.State, member string) error {
	return m.Store.SavePlayer(ctx, s.Session.Place, s.Session.Epoch, store.Player{Member: member}, MaxPlayers)
}

// Throw is a member's wish to roll dice.
type Throw struct {
	// Member is an id, and Name is what the member is called outside the story.
	Member, Name string
	Dice         dice.Dice
	Reason       string
	// Lang is the language in which the channel is spoken to.
	Lang string
}

// Roll throws the dice, and returns the roll as a message. In a story it stores the message first,
// so that nobody sees a roll that the characters will not.
func (m Players) Roll(ctx context.Context, s chat.State, throw Throw) (store.Message, error) {
	if s.IsStory() {
		throw.Reason = ooc.Strip(throw.Reason)
	}
	reason := strings.Join(strings.Fields(throw.Reason), " ")
	if utf8.RuneCountInString(reason) > MaxRollReason {
		return store.Message{}, ErrReasonTooLong
	}
	if allowed, _ := m.Pace.Take(throw.Member); !allowed {
		return store.Message{}, ErrTooFast
	}
	result := throw.Dice.Roll()
	roll := store.Message{
		ID: "roll:" + rand.Text(), Author: throw.Member, Speaker: s.NameOf(throw.Member, throw.Name), Time: m.Now().In(s.Zone), Fiction: true,
		Text: "🎲 " + result.Show(throw.Lang),
		Roll: &store.Roll{Dice: throw.Dice.String(), Total: result.Total, Reason: reason},
	}
	if reason != "" {
		roll.Text += " — " + reason
	}
	if !s.IsStory() || s.ReplyMode() == chat.ReplyOff {
		return roll, nil
	}
	return roll, m.Store.AddRoll(ctx, s.Session.Place, chat.LanguageOf(reason, "", throw.Lang), roll)
}
