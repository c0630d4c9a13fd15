package bot

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"omen/agent"
	"omen/internal/missed"
	"omen/store"
)

// These bound the reading back of one channel.
const (
	// trailLength is how many of the last stored messages are compared with Discord's.
	trailLength = 200
	pageSize    = 100
	maxPages    = 5
	// maxMissed is how many messages are answered, which is as many as may wait in a channel.
	maxMissed = 20
)

// channelHistory is a channel as the agent holds it, and as Discord shows it.
type channelHistory struct {
	agent.Trail
	// stored has the trail's messages, parked ones too, under each of their ids.
	stored map[string]store.Message
	// shown has Discord's latest messages, oldest first.
	shown []message
	// isWhole is set if shown reaches back to the channel's first message.
	isWhole bool
}

// catchUp gives the agent the deletions, edits and messages that it has missed in a channel.
// The trail must have been read first, so that a post made meanwhile does not seem deleted.
func (b *bot) catchUp(ctx context.Context, trail agent.Trail) error {
	channel := trail.Session.Channel
	if idNumber(channel) == 0 || !b.directory.mayReadHistory(channel) {
		return nil
	}
	history := &channelHistory{Trail: trail, stored: map[string]store.Message{}}
	for _, m := range slices.Concat(trail.Parked, trail.Messages) {
		if m.IsCue { // Discord has never shown it, so it would seem deleted.
			continue
		}
		for _, id := range m.IDs() {
			history.stored[id] = m
		}
		for _, drawing := range m.Drawings() {
			history.stored[drawing.Post] = m
		}
	}
	if err := b.readBack(ctx, history); err != nil {
		if isRefusal(err) {
			return nil // The channel is gone, or closed to the bot.
		}
		return err
	}

	var failed error
	if deleted := b.deletedFrom(ctx, history); deleted != nil {
		failed = b.onMessagesDeleted(ctx, eventIDs{Channel: channel, IDs: deleted})
	}
	members := b.newMemberLookup(trail.Session.Server)
	replay := func(messages []message, handler func(context.Context, message) error) {
		for _, m := range messages {
			err := members.complete(ctx, &m)
			if err == nil {
				err = handler(ctx, m)
			}
			failed = errors.Join(failed, err)
		}
	}
	replay(b.editedIn(history), b.onEdit)
	replay(b.missedIn(ctx, history), b.onMissed)
	return failed
}

// heldIDs returns the ids of the messages that the next prompt may hold.
func (h *channelHistory) heldIDs() []string {
	ids := slices.Clone(h.Overheard)
	for id, m := range h.stored {
		isParked := m.Seq == 0
		if isParked || h.Session.Conversation != 0 && m.Seq >= h.Session.Conversation {
			ids = append(ids, id)
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return idNumber(id) == 0 })
}

// readBack fills history.shown, back to the messages that are too old to answer and are not held.
func (b *bot) readBack(ctx context.Context, history *channelHistory) error {
	held := history.heldIDs()
	before := ""
	for range maxPages {
		var page []message
		if err := b.rest.do(ctx, listMessages(history.Session.Channel, before, &page)); err != nil {
			return err
		}
		slices.Reverse(page)
		history.shown = append(page, history.shown...)
		if len(page) < pageSize {
			history.isWhole = true
			return nil
		}
		oldest := page[0]
		holdsOlder := slices.ContainsFunc(held, func(id string) bool { return idNumber(id) < idNumber(oldest.ID) })
		if !holdsOlder && time.Since(oldest.sent()) > missed.AnswerWithin {
			return nil
		}
		before = "&before=" + oldest.ID
	}
	return nil
}

// deletedFrom returns the ids of the held messages that Discord no longer shows.
func (b *bot) deletedFrom(ctx context.Context, history *channelHistory) (deleted []string) {
	for _, id := range history.heldIDs() {
		wasRead := history.isWhole || idNumber(id) > idNumber(history.shown[0].ID)
		if wasRead && !slices.ContainsFunc(history.shown, func(m message) bool { return m.ID == id }) {
			deleted = append(deleted, id)
		}
	}
	if deleted != nil && len(history.shown) == 0 {
		// Discord also shows nothing to a bot without Read Message History.
		_, err := b.fetchMessage(ctx, history.Session.Channel, deleted[0])
		if errorCode(err) != codeUnknownMessage {
			return nil
		}
	}
	return deleted
}

// listMessages returns the call that reads a page of a channel, newest first. anchor is
// "&before=" or "&after=" with an id, or empty for the latest messages.
func listMessages(channel, anchor string, page *[]message) call {
	path := fmt.Sprintf("/channels/%s/messages?limit=%d%s", channel, pageSize, anchor)
	return call{method: http.MethodGet, path: path, result: page}
}

func (b *bot) fetchMessage(ctx context.Context, channel, id string) (m message, _ error) {
	err := b.rest.do(ctx, call{method: http.MethodGet, path: "/channels/" + channel + "/messages/" + id, result: &m})
	return m, err
}

// editedIn returns the messages that have been edited, of those that the agent or this
// process knows. An edit that the agent has had already changes nothing.
func (b *bot) editedIn(history *channelHistory) (edited []message) {
	for _, m := range history.shown {
		stored, isStored := history.stored[m.ID]
		_, wasSeen := b.sightings.get(m.ID)
		lostAttachment := strings.Count(stored.Text, attachmentTag) > len(m.allAttachments())
		isKnown := isStored || wasSeen && time.Since(m.changed()) < missed.AnswerWithin
		if isKnown && !stored.IsReply() && (m.Edited != "" || lostAttachment) {
			edited = append(edited, m)
		}
	}
	return edited
}

// missedIn returns the recent messages that call for an answer and have had none. Parked
// messages are among them, which gives them their attachments back. Other talk is not
// overheard, as nothing tells whether its author has since asked to be forgotten.
func (b *bot) missedIn(ctx context.Context, history *channelHistory) (unheard []message) {
	settled := b.settledUpTo(history)
	refused := b.refusedIn(history)
	for i, m := range history.shown {
		stored, isStored := history.stored[m.ID]
		_, wasSeen := b.sightings.get(m.ID)
		wasHandled := wasSeen || stored.Seq != 0 || refused[m.ID] || slices.Contains(history.Session.Erased, m.ID)
		if !m.fromPerson() || wasHandled {
			continue
		}
		if !isStored && !b.mayCallForAnswer(ctx, history, i) {
			b.sightings.put(m.ID, sighting{isUnjudged: true, attachments: len(m.Attachments)})
			continue
		}
		// An edit since the last stored message may be what added the mention.
		wasEditedSince := !history.Session.Active.IsZero() && m.changed().After(history.Session.Active) && m.Edited != ""
		isNew := isStored || idNumber(m.ID) > settled || wasEditedSince
		if isNew && time.Since(m.changed()) < missed.AnswerWithin {
			unheard = append(unheard, m)
		}
	}
	return unheard[max(len(unheard)-maxMissed, 0):]
}

// mayCallForAnswer reports whether the message at an index of history.shown may be meant for the bot.
func (b *bot) mayCallForAnswer(ctx context.Context, history *channelHistory, i int) bool {
	m := history.shown[i]
	m.Guild = history.Session.Server
	quotesCharacter := m.RepliesTo != nil && (b.isCharacter(*m.RepliesTo) || history.stored[m.RepliesTo.ID].IsReply())
	if m.Guild == "" || history.Reply == agent.ReplyAlways || quotesCharacter || b.isAddressed(m) {
		return true
	}
	if history.Reply != agent.ReplyNatural || time.Since(m.changed()) > missed.AnswerWithin {
		return false
	}
	// Any later follow-up could be told only from the talk in between, which is not overheard.
	return b.followsReply(history, i) || b.agent.NamesPersona(ctx, history.Session.Place, m.Content)
}

// followsReply reports whether at most a reply's audio stands between it and the message at an index.
func (b *bot) followsReply(history *channelHistory, i int) bool {
	for _, earlier := range slices.Backward(history.shown[:i]) {
		if history.stored[earlier.ID].IsReply() {
			return true
		}
		isBotsFile := len(earlier.Attachments) > 0 && (b.isOwnPost(earlier) || b.isCharacter(earlier))
		if !isBotsFile {
			return false
		}
	}
	return false
}

// settledUpTo returns the id up to which every message has been answered, refused or erased.
// A channel's messages are stored in order, so each that has been stored vouches for all
// before it. A parked message, a cue or a reply does not, as each can overtake an unstored message.
func (b *bot) settledUpTo(history *channelHistory) (settled uint64) {
	session := history.Session
	newestSeq := int64(0)
	for _, m := range history.Messages {
		if !m.IsCue {
			settled = max(settled, idNumber(m.ID))
		}
		newestSeq = m.Seq
	}
	// A session keeps only the last erased ids, but Active outlasts the messages that set it.
	if newestSeq < session.Last && !session.Active.IsZero() {
		settled = max(settled, idNumber(firstIDAt(session.Active)))
	}
	if !history.ReplySet.IsZero() {
		settled = max(settled, idNumber(firstIDAt(history.ReplySet)))
	}
	for _, m := range history.shown {
		wasErased := m.fromPerson() && slices.Contains(session.Erased, m.ID)
		// A store with no history may be new, and then the replies are the only record.
		isOnlyRecord := session.Active.IsZero() && (b.isOwnPost(m) || b.isCharacter(m))
		if wasErased || isOnlyRecord {
			settled = max(settled, idNumber(m.ID))
		}
	}
	return settled
}

// refusedIn returns the messages that got a notice in place of a turn, and so were not stored.
// A notice that is not a reply is taken to follow its message.
func (b *bot) refusedIn(history *channelHistory) map[string]bool {
	refused := map[string]bool{}
	lastSaid := ""
	for _, m := range history.shown {
		switch {
		case m.fromPerson():
			lastSaid = m.ID
		case !b.isOwnPost(m) || !strings.HasPrefix(m.Content, failureMark):
		case m.Reference.Message != "":
			refused[m.Reference.Message] = true
		default:
			refused[lastSaid] = true
		}
	}
	return refused
}

// isOwnPost reports whether the bot posted a message under its own name, and not to answer a command.
func (b *bot) isOwnPost(m message) bool {
	return m.Author.ID == b.directory.selfUser().ID && m.Webhook == ""
}
