package bot

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// PluralKit and Tupperbox repost a member's message by webhook, less its proxy
// tags, and delete the original. Where that is expected, a message waits a moment
// for its repost.

const (
	repostWait = 2 * time.Second
	// lateRepost is how long a slow proxy may take.
	lateRepost = 15 * time.Second
)

type proxies struct {
	mu        sync.Mutex
	originals map[string][]*original // by channel
}

type original struct {
	arrival
	// settled is set once it has been passed on, deleted or reposted.
	settled, deleted bool
}

func (b *bot) awaitRepost(ctx context.Context, a arrival) {
	p, o := &b.proxies, &original{arrival: a}
	p.mu.Lock()
	defer p.mu.Unlock()
	if slices.ContainsFunc(p.originals[a.Channel], func(other *original) bool { return other.ID == a.ID }) {
		return
	}
	p.originals[a.Channel] = append(p.originals[a.Channel], o)
	time.AfterFunc(repostWait, func() {
		defer b.survive("passing a message on")
		p.mu.Lock()
		defer p.mu.Unlock()
		if !o.settled && ctx.Err() == nil {
			o.settled = true
			b.pass(o.arrival)
		}
	})
	time.AfterFunc(lateRepost, func() { p.take(a.Channel, func(other *original) bool { return other == o }) })
}

// take removes the oldest original that passes the test, and returns it as it was.
func (p *proxies) take(channel string, test func(*original) bool) (original, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.originals[channel], test)
	if i < 0 {
		return original{}, false
	}
	o := *p.originals[channel][i]
	p.originals[channel][i].settled = true
	if p.originals[channel] = slices.Delete(p.originals[channel], i, i+1); len(p.originals[channel]) == 0 {
		delete(p.originals, channel)
	}
	return o, true
}

// change reaches the originals with the given ids.
func (p *proxies) change(channel string, ids []string, apply func(*original)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, o := range p.originals[channel] {
		if slices.Contains(ids, o.ID) {
			apply(o)
		}
	}
}

// replyQuote is what Tupperbox puts before the words of a reply.
var replyQuote = regexp.MustCompile(`\A(?:>.*\n)+`)

// onRepost passes over a webhook's message that no member's stands behind.
func (b *bot) onRepost(ctx context.Context, repost message) error {
	var words string
	o, found := b.proxies.take(repost.Channel, func(o *original) bool {
		if words = strings.TrimSpace(repost.Content); !strings.Contains(o.Content, words) {
			words = strings.TrimSpace(replyQuote.ReplaceAllString(words, ""))
		}
		if words == "" {
			return len(repost.Attachments) > 0 && len(o.Attachments) > 0
		}
		return strings.Contains(o.Content, words)
	})
	if !found {
		return nil
	}
	if o.settled && !o.deleted {
		if o.wanted() && !b.agent.IsAnswering(o.Channel, o.ID) { // it has had its answer
			return nil
		}
		if err := b.agent.Deleted(ctx, o.Channel, []string{o.ID}); err != nil {
			return err
		}
	}
	o.ID, o.Content, o.Attachments, o.mask = repost.ID, words, repost.Attachments, repost.Author.Username
	b.pass(o.arrival)
	return nil
}
