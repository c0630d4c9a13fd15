package chat

import (
	"maps"
	"slices"
	"sync"
	"time"

	"omen/internal/clip"
	"omen/store"
)

const (
	// overheardLines are kept for each of overheardChannels, for overheardFor.
	overheardLines    = 10
	overheardChannels = 2000
	overheardFor      = 10 * time.Minute
	// overheardLength is in characters.
	overheardLength = 300
)

// Overheard holds the last lines that people said among themselves. They give a
// mention its context, and are never stored. It is safe for concurrent use.
type Overheard struct {
	Now func() time.Time

	mu        sync.Mutex
	byChannel map[string][]OverheardLine
}

// OverheardLine is a message that is held only in RAM.
type OverheardLine struct {
	Message
	Time time.Time
	// ToBot marks a message to the bot, which is held only for a second look at its pictures.
	ToBot bool
	// inCharacter is the Text without its asides, which cannot be told once the Text is cut short.
	inCharacter string
	// server is empty if it is not known.
	server string
}

func (l *OverheardLine) setContent(m Message) {
	l.Text = clip.To(m.Text, overheardLength)
	l.inCharacter = clip.To(InCharacter(m).Text, overheardLength)
	l.Attachments = picturesOf(m)
}

// Add notes a message that was not meant for the bot.
func (o *Overheard) Add(place store.Place, m Message) {
	line := OverheardLine{Message: Message{ID: m.ID, Author: m.Author, Name: m.Name, Masked: m.Masked}, Time: o.Now(), server: place.Server}
	line.setContent(m)
	o.add(place.Channel, line)
}

// KeepPictures takes a message to the bot. If that was overheard before an edit added its
// mention, it is overheard no longer.
func (o *Overheard) KeepPictures(channel string, m Message) {
	o.mu.Lock()
	if lines, known := o.byChannel[channel]; known {
		o.byChannel[channel] = slices.DeleteFunc(lines, func(l OverheardLine) bool { return l.ID == m.ID && !l.ToBot })
	}
	o.mu.Unlock()
	if pictures := picturesOf(m); pictures != nil {
		o.add(channel, OverheardLine{Message: Message{ID: m.ID, Author: m.Author, Attachments: pictures}, Time: o.Now(), ToBot: true})
	}
}

// picturesOf returns the way to a message's pictures, and not their bytes.
func picturesOf(m Message) (pictures []Attachment) {
	for _, f := range m.Attachments {
		if IsPicture(f) && len(pictures) < MaxAttachments {
			pictures = append(pictures, f)
		}
	}
	return pictures
}

func (o *Overheard) add(channel string, line OverheardLine) {
	o.mu.Lock()
	defer o.mu.Unlock()
	lines, known := o.byChannel[channel]
	isFull := !known && len(o.byChannel) >= overheardChannels
	if isFull || slices.ContainsFunc(lines, func(l OverheardLine) bool { return l.ID == line.ID }) {
		return
	}
	if o.byChannel == nil {
		o.byChannel = map[string][]OverheardLine{}
	}
	o.byChannel[channel] = append(lines[max(len(lines)+1-overheardLines, 0):], line)
}

// In returns a channel's lines, oldest first.
func (o *Overheard) In(channel string) []OverheardLine {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.byChannel[channel])
}

// HeardIn returns a channel's lines as its characters hear them. In a story they have the players'
// names, and no asides.
func (o *Overheard) HeardIn(s State) []OverheardLine {
	lines := o.In(s.Session.Channel)
	if !s.IsStory() {
		return lines
	}
	lines = slices.DeleteFunc(lines, func(l OverheardLine) bool { return l.Text != "" && l.inCharacter == "" })
	for i, line := range lines {
		lines[i].Text = line.inCharacter
		lines[i].Name = s.SpeakerOf(line.Message)
	}
	return lines
}

// ChannelsOf lists the channels that hold a line of a person's.
func (o *Overheard) ChannelsOf(person string) []string {
	return o.channelsWith(func(l OverheardLine) bool { return l.Author == person })
}

// ChannelsIn lists the channels of a server in which something was overheard.
func (o *Overheard) ChannelsIn(server string) []string {
	return o.channelsWith(func(l OverheardLine) bool { return l.server == server })
}

func (o *Overheard) channelsWith(isWanted func(OverheardLine) bool) (channels []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for channel, lines := range o.byChannel {
		if slices.ContainsFunc(lines, isWanted) {
			channels = append(channels, channel)
		}
	}
	return channels
}

// Edit gives a line its edited text, and the pictures that remain.
func (o *Overheard) Edit(channel string, edited Message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for i, line := range o.byChannel[channel] {
		if line.ID == edited.ID {
			o.byChannel[channel][i].setContent(edited)
		}
	}
}

// Drop removes the lines for which isUnwanted reports true.
func (o *Overheard) Drop(isUnwanted func(channel string, line OverheardLine) bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for channel, lines := range o.byChannel {
		o.byChannel[channel] = slices.DeleteFunc(lines, func(l OverheardLine) bool { return isUnwanted(channel, l) })
	}
	maps.DeleteFunc(o.byChannel, func(_ string, lines []OverheardLine) bool { return len(lines) == 0 })
}

// DropOld removes the lines that are too old to give a mention any context.
func (o *Overheard) DropOld() {
	now := o.Now()
	o.Drop(func(_ string, line OverheardLine) bool { return now.Sub(line.Time) > overheardFor })
}
