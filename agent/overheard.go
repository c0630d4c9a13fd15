package agent

import (
	"maps"
	"slices"
	"sync"
	"time"

	"omen/internal/clip"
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
	// addressed marks a message to the bot, held only for a second look at its pictures.
	addressed bool
}

// Overhear notes a message that was not meant for the bot.
func (a *Agent) Overhear(channel string, message Message) {
	message = Message{ID: message.ID, Author: message.Author, Name: message.Name, Text: clip.To(message.Text, overheardLength)}
	a.overheard.add(channel, overheardLine{Message: message, time: time.Now()})
}

// keepPictures holds the way to a message's pictures, not their bytes.
func (o *overheard) keepPictures(channel string, m Message) {
	pictures := slices.DeleteFunc(slices.Clone(m.Attachments), func(f Attachment) bool { return !f.isPicture() })
	if len(pictures) > 0 {
		o.add(channel, overheardLine{Message{ID: m.ID, Author: m.Author, Attachments: pictures[:min(len(pictures), maxAttachments)]}, time.Now(), true})
	}
}

func (o *overheard) add(channel string, line overheardLine) {
	o.mu.Lock()
	defer o.mu.Unlock()
	lines, known := o.lines[channel]
	if !known && len(o.lines) >= overheardChannels || slices.ContainsFunc(lines, func(l overheardLine) bool { return l.ID == line.ID }) {
		return
	}
	if o.lines == nil {
		o.lines = map[string][]overheardLine{}
	}
	o.lines[channel] = append(lines[max(len(lines)+1-overheardLines, 0):], line)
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
			o.lines[channel][i].Text = clip.To(edited.Text, overheardLength)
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
