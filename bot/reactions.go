package bot

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
	"omen/internal/emoji"
)

// This file passes on members' reactions, and makes the bot's own.

// reactionEvent is the adding or the removal of reactions. A removal of many has no user, and
// perhaps no emoji.
type reactionEvent struct {
	User    string `json:"user_id"`
	Message string `json:"message_id"`
	Channel string `json:"channel_id"`
	Guild   string `json:"guild_id"`
	// Member is set only on a reaction that is added in a server.
	Member *member
	Emoji  emojiInfo
}

func (e reactionEvent) where() (guild, channel string) { return e.Guild, e.Channel }

func (e reactionEvent) forAgent() agent.Reaction {
	reaction := agent.Reaction{Post: e.Message, Author: e.User, Emoji: e.Emoji.Name}
	if e.Emoji.ID != "" && e.Emoji.Name != "" {
		reaction.Emoji = ":" + e.Emoji.Name + ":"
	}
	if e.Member != nil && e.Member.User != nil {
		reaction.Name = e.Member.User.displayName(e.Member)
		reaction.Roles = e.Member.Roles
	}
	return reaction
}

func (b *bot) onReactionAdded(ctx context.Context, e reactionEvent) error {
	isByBot := e.Member != nil && e.Member.User != nil && e.Member.User.Bot
	if isByBot || e.User == b.directory.selfUser().ID || e.Emoji.Name == "" {
		return nil
	}
	b.directory.noteEmojiIn(e.Guild, b.directory.emoji(e.Guild).find(e.Emoji.Name))
	// Most reactions are to members' messages, and need no read of the store.
	if _, isOnMembersMessage := b.sightings.get(e.Message); isOnMembersMessage {
		return nil
	}
	return b.agent.Reacted(ctx, b.placeOf(ctx, e.Guild, e.Channel), e.forAgent())
}

func (b *bot) onReactionRemoved(_ context.Context, e reactionEvent) error {
	b.agent.Unreacted(e.Channel, e.forAgent())
	return nil
}

var (
	errUnknownEmoji = errors.New("there is no such emoji here")
	errMayNotReact  = errors.New("you may not add reactions in this channel")
	errNoReaction   = errors.New("the reaction could not be added")
)

// React implements agent.Reactor.
func (a audience) React(ctx context.Context, message, emoji string) error {
	const needed = discordgo.PermissionAddReactions | discordgo.PermissionReadMessageHistory
	if a.IsSilenced() || !a.bot.directory.ownPermissions(a.place.Channel).has(needed) {
		return errMayNotReact
	}
	err := a.changeReaction(ctx, http.MethodPut, message, emoji)
	switch {
	case err == nil || errors.Is(err, errUnknownEmoji):
		return err
	case errorCode(err) == codeUnknownEmoji:
		return errUnknownEmoji
	case httpStatus(err) == http.StatusForbidden:
		return errMayNotReact
	}
	a.bot.Log.Warn("could not add a reaction", "channel", a.place.Channel, "error", err)
	return errNoReaction
}

// Unreact implements agent.Reactor. A message or an emoji that is gone has taken the reaction with it.
func (a audience) Unreact(ctx context.Context, message, emoji string) error {
	err := a.changeReaction(ctx, http.MethodDelete, message, emoji)
	if errorCode(err) == codeUnknownMessage || errors.Is(err, errUnknownEmoji) {
		return nil
	}
	return err
}

func (a audience) changeReaction(ctx context.Context, method, message, chosen string) error {
	if name, isNamed := emoji.Name(chosen); isNamed {
		// The route takes a server's emoji as name:id.
		_, chosen, _ = strings.Cut(strings.TrimSuffix(a.bot.directory.emoji(a.place.Server).find(name), ">"), ":")
	}
	if chosen == "" {
		return errUnknownEmoji
	}
	path := "/channels/" + a.place.Channel + "/messages/" + message + "/reactions/" + url.PathEscape(chosen) + "/@me"
	return a.bot.rest.do(ctx, call{method: method, path: path, bucket: "reactions" + a.place.Channel})
}
