package prompt

import (
	"maps"
	"slices"
	"sync"
)

// Asides has what was told before each message of a conversation, by the message's Seq.
type Asides map[int64]Aside

// Notebook keeps each open conversation's asides. They retell what is remembered, so
// they are never stored, and hold only for one version of the memory. It is safe
// for concurrent use.
type Notebook struct {
	mu    sync.Mutex
	pages map[Reader]page
}

// Reader is who has been told a page's asides.
type Reader struct {
	Channel string
	// Persona is set in a scene, where each of the cast has a prompt of its own to keep steady.
	Persona string
}

type page struct {
	version string
	asides  Asides
}

// Read returns a reader's asides, or none if they were written at another version.
func (n *Notebook) Read(reader Reader, version string) Asides {
	n.mu.Lock()
	defer n.mu.Unlock()
	asides := Asides{}
	if p := n.pages[reader]; p.version == version {
		maps.Copy(asides, p.asides)
	}
	return asides
}

// Write replaces a reader's asides.
func (n *Notebook) Write(reader Reader, version string, asides Asides) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.pages == nil {
		n.pages = map[Reader]page{}
	}
	n.pages[reader] = page{version, maps.Clone(asides)}
}

// DropRetelling forgets the asides of a channel, and of any other that retells its memory.
func (n *Notebook) DropRetelling(channel string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.pages, func(reader Reader, p page) bool { return reader.Channel == channel || p.asides.retell(channel) })
}

func (a Asides) retell(channel string) bool {
	for _, aside := range a {
		if slices.ContainsFunc(aside, func(item Item) bool { return item.Source != nil && item.Source.Source.Channel == channel }) {
			return true
		}
	}
	return false
}

// Drop forgets a channel's asides.
func (n *Notebook) Drop(channel string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.pages, func(reader Reader, _ page) bool { return reader.Channel == channel })
}
