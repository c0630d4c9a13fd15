package bot

import (
	"context"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"

	"omen/internal/lazyregexp"
)

// Discord sends a message at once, and its links' previews in an update. A message that is to
// be answered waits for that update in its channel's lane, so the update must reach it from outside.

// previewWait counts from a message's arrival, so that the waits of several do not add up.
const previewWait = time.Second

// previews has the messages whose preview may yet come. Its zero value is ready.
type previews struct {
	// awaited has a *preview under each message's id.
	awaited sync.Map
}

type preview struct {
	// settled is closed once embeds may be read.
	settled chan struct{}
	embeds  []embed
}

// previewedLink matches an address that is not in angle brackets.
var previewedLink = lazyregexp.New(`(?i)(?:^|[^<])https?://[^\s<>]`)

func (m message) lacksPreview() bool {
	suppressesEmbeds := m.Flags&discordgo.MessageFlagsSuppressEmbeds != 0
	if len(m.Embeds) > 0 || suppressesEmbeds || !previewedLink.MatchString(m.Content) {
		return false
	}
	hasLink := false
	outsideCode(m.Content, func(prose string) string {
		hasLink = hasLink || previewedLink.MatchString(prose)
		return prose
	})
	return hasLink
}

// expect begins the wait for a message's preview. It returns nil for a message that will get none.
func (p *previews) expect(m message) *preview {
	if !m.fromPerson() || !m.lacksPreview() {
		return nil
	}
	expected := &preview{settled: make(chan struct{})}
	if _, isReplay := p.awaited.LoadOrStore(m.ID, expected); isReplay {
		return nil
	}
	time.AfterFunc(previewWait, func() { p.settle(m.ID, nil) })
	return expected
}

// settle ends a message's wait, if it has one.
func (p *previews) settle(id string, embeds []embed) {
	if found, isAwaited := p.awaited.LoadAndDelete(id); isAwaited {
		expected := found.(*preview)
		expected.embeds = embeds
		close(expected.settled)
	}
}

// awaitPreview gives the message its embeds, if they are expected and come in time.
func (m *message) awaitPreview(ctx context.Context) {
	if m.preview == nil {
		return
	}
	select {
	case <-m.preview.settled:
		m.Embeds = m.preview.embeds
	case <-ctx.Done():
	}
}

// onPreview gives a preview to a message that was overheard, or that awaits its repost.
func (b *bot) onPreview(m message) {
	b.originals.change(m.Channel, []string{m.ID}, func(o *original) { o.Embeds = m.Embeds })
	if heard := b.translate(m, m.Guild); heard.Text != "" {
		b.agent.Previewed(m.Channel, heard)
	}
}
