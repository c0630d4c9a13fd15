package prompt

import (
	"maps"
	"slices"
	"sync"
)

// Briefings has what was told before each message of a conversation, by the message's Seq.
type Briefings map[int64]Briefing

// Notebook keeps each open conversation's briefings. They retell what is remembered, so
// they are never stored, and hold only for one version of the memory. It is safe
// for concurrent use.
type Notebook struct {
	mu    sync.Mutex
	pages map[Reader]page
}

// Reader is who has been told a page's briefings.
type Reader struct {
	Channel string
	// Persona is set in a scene, where each of the cast has a prompt of its own to keep steady.
	Persona string
}

type page struct {
	version   string
	briefings Briefings
}

// Read returns a reader's briefings, or none if they were written at another version.
func (n *Notebook) Read(reader Reader, version string) Briefings {
	n.mu.Lock()
	defer n.mu.Unlock()
	briefings := Briefings{}
	if p := n.pages[reader]; p.version == version {
		maps.Copy(briefings, p.briefings)
	}
	return briefings
}

// Write replaces a reader's briefings.
func (n *Notebook) Write(reader Reader, version string, briefings Briefings) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.pages == nil {
		n.pages = map[Reader]page{}
	}
	n.pages[reader] = page{version, maps.Clone(briefings)}
}

// DropRetelling forgets the briefings of a channel, and of any other that retells its memory.
func (n *Notebook) DropRetelling(channel string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.pages, func(reader Reader, p page) bool { return reader.Channel == channel || p.briefings.retell(channel) })
}

func (b Briefings) retell(channel string) bool {
	for _, briefing := range b {
		if slices.ContainsFunc(briefing, func(item Item) bool { return item.Source != nil && item.Source.Source.Channel == channel }) {
			return true
		}
	}
	return false
}

// Drop forgets a channel's briefings.
func (n *Notebook) Drop(channel string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.pages, func(reader Reader, _ page) bool { return reader.Channel == channel })
}
