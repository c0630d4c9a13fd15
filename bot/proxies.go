package bot

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"omen/internal/lazyregexp"
)

// Proxy bots, such as PluralKit and Tupperbox, repost a member's message through
// a webhook, without its proxy tags, and delete the original. In a channel that
// expects proxies, each message waits a moment for its repost.

const (
	// repostWait is how long a message is held back from the agent.
	repostWait = 2 * time.Second
	// lateRepost is how long a message is remembered, for a slow proxy.
	lateRepost = 15 * time.Second
)

// originalMessages holds the recent messages that a proxy may yet repost.
type originalMessages struct {
	mu        sync.Mutex
	byChannel map[string][]*original
}

type original struct {
	arrival
	// handled is set once the message has been passed to the agent, deleted or reposted.
	handled bool
	deleted bool
}

// awaitRepost passes a message to the agent after repostWait, unless the message
// has been reposted or deleted by then.
func (b *bot) awaitRepost(ctx context.Context, a arrival) {
	originals := &b.originals
	originals.mu.Lock()
	defer originals.mu.Unlock()
	replayed := slices.ContainsFunc(originals.byChannel[a.Channel], func(other *original) bool { return other.ID == a.ID })
	if replayed {
		return
	}
	o := &original{arrival: a}
	originals.byChannel[a.Channel] = append(originals.byChannel[a.Channel], o)
	time.AfterFunc(repostWait, func() {
		defer b.recoverPanic("passing a message on")
		originals.mu.Lock()
		defer originals.mu.Unlock()
		if !o.handled && ctx.Err() == nil {
			o.handled = true
			b.passToAgent(o.arrival)
		}
	})
	time.AfterFunc(lateRepost, func() {
		originals.take(a.Channel, func(other *original) bool { return other == o })
	})
}

// take removes a channel's oldest original that matches, and marks it as handled.
// It returns a copy from before the marking.
func (m *originalMessages) take(channel string, matches func(*original) bool) (original, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	originals := m.byChannel[channel]
	i := slices.IndexFunc(originals, matches)
	if i < 0 {
		return original{}, false
	}
	taken := *originals[i]
	originals[i].handled = true
	m.byChannel[channel] = slices.Delete(originals, i, i+1)
	if len(m.byChannel[channel]) == 0 {
		delete(m.byChannel, channel)
	}
	return taken, true
}

// change calls apply, under the lock, on each original that has one of the ids.
func (m *originalMessages) change(channel string, ids []string, apply func(*original)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, o := range m.byChannel[channel] {
		if slices.Contains(ids, o.ID) {
			apply(o)
		}
	}
}

// replyQuote is what Tupperbox puts before the words of a reply.
var replyQuote = lazyregexp.New(`\A(?:>.*\n)+`)

// repostedText returns the part of a repost that should have come from the original.
func (o *original) repostedText(repost message) string {
	text := strings.TrimSpace(repost.Content)
	if strings.Contains(o.Content, text) {
		return text
	}
	return strings.TrimSpace(replyQuote.ReplaceAllString(text, ""))
}

func (o *original) isSourceOf(repost message) bool {
	text := o.repostedText(repost)
	if text == "" {
		return len(repost.Attachments) > 0 && len(o.Attachments) > 0
	}
	return strings.Contains(o.Content, text)
}

// onRepost gives the agent a proxy's repost in place of the original. It ignores
// a webhook's message that repeats no member's message.
func (b *bot) onRepost(ctx context.Context, repost message) error {
	o, found := b.originals.take(repost.Channel, func(o *original) bool { return o.isSourceOf(repost) })
	if !found {
		return nil
	}
	if agentHasOriginal := o.handled && !o.deleted; agentHasOriginal {
		alreadyAnswered := o.wantsAnswer() && !b.agent.IsAnswering(o.Channel, o.ID)
		if alreadyAnswered {
			return nil
		}
		if err := b.agent.Deleted(ctx, o.Channel, []string{o.ID}); err != nil {
			return err
		}
	}
	b.sightings.put(repost.ID, sighting{wasForBot: o.wantsAnswer(), attachments: len(repost.Attachments)})
	o.ID = repost.ID
	o.Content = o.repostedText(repost)
	o.Attachments = repost.Attachments
	o.proxyName = repost.Author.Username
	b.passToAgent(o.arrival)
	return nil
}
