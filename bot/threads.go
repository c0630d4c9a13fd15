package bot

import (
	"context"
	"time"

	"omen/agent"
)

// starterTimeout is how long a message waits for the first message of its thread.
const starterTimeout = 2 * time.Second

// starterOf returns the message that members see at the top of a thread, as a quote for the
// message that opens a conversation there. It returns nil if there is none to give.
func (b *bot) starterOf(ctx context.Context, a arrival) *agent.Message {
	if a.place.Parent == "" || a.ID == a.Channel || b.agent.IsTalking(ctx, a.place.Place) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, starterTimeout)
	defer cancel()
	// A thread has its first message's id. A forum post holds that message itself.
	home := b.placeOf(ctx, a.Guild, a.place.Parent)
	if !b.directory.channel(home.Channel).holdsMessages() {
		home = a.place
	}
	if !b.directory.mayReadHistory(home.Channel) {
		return nil
	}
	starter, err := b.fetchMessage(ctx, home.Channel, a.Channel)
	if err != nil || b.newMemberLookup(a.Guild).complete(ctx, &starter) != nil {
		return nil
	}
	starter.RepliesTo = nil
	quote := b.translate(starter, a.Guild)
	if quote.Text == "" || b.isWithheld(ctx, home, a.place, starter, quote) {
		return nil
	}
	return &quote
}

// isWithheld reports whether a thread's first message is by someone whom the bot ignores, or
// was talk with the bot that has been forgotten. home is the channel that holds the message.
func (b *bot) isWithheld(ctx context.Context, home, thread agent.Place, starter message, quote agent.Message) bool {
	wasWithBot := b.isOwnPost(starter) || b.isCharacter(starter)
	if starter.fromPerson() {
		inThread, errThread := b.agent.Listening(ctx, thread, quote)
		atHome, errHome := b.agent.Listening(ctx, home, quote)
		if errThread != nil || errHome != nil || inThread.Reply == agent.ReplyOff {
			return true
		}
		wasWithBot = b.wasSaidToBot(ctx, home.Channel, starter, atHome)
	}
	return wasWithBot && !b.agent.Remembers(ctx, home.Channel, starter.ID)
}
