package agent

import (
	"maps"
	"slices"
)

// This file reaches the messages that a channel's owner holds.

// Interrupt abandons whatever is running or waiting in a channel.
func (a *Agent) Interrupt(channel string) {
	if a.withdraw(channel, func(Message) bool { return true }) {
		a.stop(errDismissed, func(t *task) bool { return t.place.Channel == channel })
	}
}

// withdraw takes the named messages, and quotes of them, from a channel's owner.
// It reports whether the running turn had any.
func (a *Agent) withdraw(channel string, named func(Message) bool) (running bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	o := a.owners[channel]
	if o == nil {
		return false
	}
	without := func(list []waiting) (kept []waiting, changed bool) {
		for _, w := range list {
			if !w.isChore() && named(w.message) {
				changed = true
				continue
			}
			if w.message.Quote != nil && named(*w.message.Quote) {
				w.message.Quote, changed = nil, true
			}
			kept = append(kept, w)
		}
		return kept, changed
	}
	o.queue, _ = without(o.queue)
	o.running, running = without(o.running)
	return running
}

// reword gives a message that is still waiting its edited text.
func (a *Agent) reword(channel string, edited Message) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if o := a.owners[channel]; o != nil {
		for i := range o.queue {
			if m := &o.queue[i].message; m.ID == edited.ID {
				m.Text = edited.Text
			}
		}
	}
}

// channelsInRAM lists the channels that may hold a person's unstored words.
func (a *Agent) channelsInRAM(person string) []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.AppendSeq(a.overheard.channelsOf(person), maps.Keys(a.owners))
}
