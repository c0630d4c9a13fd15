package erase

import (
	"slices"
	"sync"
)

// gate keeps a channel's erasures apart from the writes that draw on that channel. No other
// channel waits. Its zero value is ready.
type gate struct {
	mu      sync.Mutex
	changed sync.Cond
	// erasures and writes count what is under way, by channel.
	erasures, writes map[string]int
}

func (g *gate) lock() {
	g.mu.Lock()
	if g.changed.L == nil {
		g.changed.L = &g.mu
		g.erasures = map[string]int{}
		g.writes = map[string]int{}
	}
}

// beginErasure waits for the channel's writes, and holds back any more until end is called.
func (g *gate) beginErasure(channel string) (end func()) {
	g.lock()
	defer g.mu.Unlock()
	g.erasures[channel]++
	for g.writes[channel] > 0 {
		g.changed.Wait()
	}
	return func() { g.end(g.erasures, channel) }
}

// beginWrite waits until none of the channels is being erased.
func (g *gate) beginWrite(channels []string) (end func()) {
	g.lock()
	defer g.mu.Unlock()
	for slices.ContainsFunc(channels, func(channel string) bool { return g.erasures[channel] > 0 }) {
		g.changed.Wait()
	}
	for _, channel := range channels {
		g.writes[channel]++
	}
	return func() { g.end(g.writes, channels...) }
}

func (g *gate) end(counts map[string]int, channels ...string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, channel := range channels {
		counts[channel]--
		if counts[channel] == 0 {
			delete(counts, channel)
		}
	}
	g.changed.Broadcast()
}
