package chat

import (
	"slices"
	"sync"
	"time"
)

// These bound the reactions that are held: how many in a channel, in how many channels, and for how long.
const (
	heldReactions   = 10
	reactedChannels = 2000
	reactionsFor    = 24 * time.Hour
)

// Reaction is an emoji that a member has put on a post.
type Reaction struct {
	// Post is the id of the post.
	Post string
	// Author, Name and Roles are the member's, as in a Message.
	Author, Name string
	Roles        []string
	// Emoji is Unicode, or a server's own as :name:.
	Emoji string
}

// AsMessage returns the reaction as something that its member said, under the post's id.
func (r Reaction) AsMessage() Message {
	return Message{ID: r.Post, Author: r.Author, Name: r.Name, Roles: r.Roles, Text: r.Emoji}
}

// Covers reports whether removing r removes another. An empty Author or Emoji stands for any.
func (r Reaction) Covers(other Reaction) bool {
	coversAuthor := r.Author == "" || r.Author == other.Author
	coversEmoji := r.Emoji == "" || r.Emoji == other.Emoji
	return r.Post == other.Post && coversAuthor && coversEmoji
}

// Reactions holds members' reactions to the characters' posts until a prompt has told of
// them. They are never stored. It is safe for concurrent use.
type Reactions struct {
	Now func() time.Time

	mu        sync.Mutex
	byChannel map[string][]heldReaction
}

type heldReaction struct {
	Reaction
	since time.Time
}

// Add notes a reaction. Past the limits, a channel's oldest reaction or some other channel gives way.
func (r *Reactions) Add(channel string, added Reaction) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byChannel == nil {
		r.byChannel = map[string][]heldReaction{}
	}
	held := slices.DeleteFunc(r.byChannel[channel], func(h heldReaction) bool { return added.Covers(h.Reaction) })
	delete(r.byChannel, channel)
	for other := range r.byChannel {
		if len(r.byChannel) < reactedChannels {
			break
		}
		delete(r.byChannel, other)
	}
	added.Roles = nil
	r.byChannel[channel] = append(held[max(len(held)+1-heldReactions, 0):], heldReaction{added, r.Now()})
}

// In returns a channel's reactions, oldest first.
func (r *Reactions) In(channel string) (reactions []Reaction) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, h := range r.byChannel[channel] {
		reactions = append(reactions, h.Reaction)
	}
	return reactions
}

// ChannelsOf lists the channels that hold a reaction of a person's.
func (r *Reactions) ChannelsOf(person string) (channels []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for channel, held := range r.byChannel {
		if slices.ContainsFunc(held, func(h heldReaction) bool { return h.Author == person }) {
			channels = append(channels, channel)
		}
	}
	return channels
}

// Drop removes those of a channel's reactions for which isUnwanted reports true.
func (r *Reactions) Drop(channel string, isUnwanted func(Reaction) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.drop(channel, func(h heldReaction) bool { return isUnwanted(h.Reaction) })
}

// DropOld removes the reactions that are no longer news.
func (r *Reactions) DropOld() {
	oldest := r.Now().Add(-reactionsFor)
	r.mu.Lock()
	defer r.mu.Unlock()
	for channel := range r.byChannel {
		r.drop(channel, func(h heldReaction) bool { return h.since.Before(oldest) })
	}
}

// DropAll removes every reaction.
func (r *Reactions) DropAll() {
	r.mu.Lock()
	defer r.mu.Unlock()
	clear(r.byChannel)
}

func (r *Reactions) drop(channel string, isUnwanted func(heldReaction) bool) {
	if kept := slices.DeleteFunc(r.byChannel[channel], isUnwanted); len(kept) > 0 {
		r.byChannel[channel] = kept
	} else {
		delete(r.byChannel, channel)
	}
}
