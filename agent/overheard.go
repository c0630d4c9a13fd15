package agent

import (
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	overheardLines    = 10
	overheardLength   = 300
	overheardFor      = 10 * time.Minute
	overheardChannels = 2000
)

// overheard holds the last lines that people said among themselves. They give a
// mention its context, and are never stored.
type overheard struct {
	mu    sync.Mutex
	lines map[string][]overheardLine
}

type overheardLine struct {
	Message
	time time.Time
}

// Overhear notes a message that was not meant for the bot.
func (a *Agent) Overhear(channel string, message Message) {
	message.Text, message.Quote = clip(message.Text, overheardLength), nil
	o := &a.overheard
	o.mu.Lock()
	defer o.mu.Unlock()
	lines, known := o.lines[channel]
	if !known && len(o.lines) >= overheardChannels || slices.ContainsFunc(lines, func(l overheardLine) bool { return l.ID == message.ID }) {
		return
	}
	if o.lines == nil {
		o.lines = map[string][]overheardLine{}
	}
	o.lines[channel] = append(lines[max(len(lines)+1-overheardLines, 0):], overheardLine{message, time.Now()})
}

func (o *overheard) in(channel string) []overheardLine {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.lines[channel])
}

func (o *overheard) channelsOf(person string) (channels []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for channel, lines := range o.lines {
		if slices.ContainsFunc(lines, func(l overheardLine) bool { return l.Author == person }) {
			channels = append(channels, channel)
		}
	}
	return channels
}

func (o *overheard) edit(channel string, edited Message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for i, line := range o.lines[channel] {
		if line.ID == edited.ID {
			o.lines[channel][i].Text = clip(edited.Text, overheardLength)
		}
	}
}

// drop removes the lines that pass the test.
func (o *overheard) drop(test func(channel string, line overheardLine) bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for channel, lines := range o.lines {
		o.lines[channel] = slices.DeleteFunc(lines, func(l overheardLine) bool { return test(channel, l) })
	}
	maps.DeleteFunc(o.lines, func(_ string, lines []overheardLine) bool { return len(lines) == 0 })
}

// clip shortens a text to at most limit characters.
func clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
