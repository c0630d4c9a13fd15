package memory

import (
	"strconv"
	"time"

	"omen/store"
)

// Kind tells the layers of memory apart.
type Kind uint8

// The kinds of Line.
const (
	Said Kind = iota
	Replied
	Summarised
	Known
)

// Line is one thing that is remembered.
type Line struct {
	Kind Kind
	// Seq is the Seq of a message or of a summary's last message, or a fact's id.
	Seq int64
	// Who is the entity that spoke, or that a fact is about. For a fact about the room,
	// it is the member who said it.
	Who     string
	Speaker string
	Time    time.Time
	Text    string
	// Fiction marks a line from a story, which no other channel may recall.
	Fiction bool
	// Relevance says how much a fact in Recollection.Facts bears on the message. Zero means not at all.
	Relevance float32
	// Message is all of the message that a fact in Recollection.Facts was cut from, if that may still be recalled.
	Message string
	// Meaning is that of the line, or of the message in which a fact was told.
	Meaning Meaning

	// Source is where the line comes from.
	Source store.Origin
	// Echoes are the origins of what the line repeats from elsewhere.
	Echoes []store.Origin
}

// IsPinned reports whether a line is a fact that a person has written.
func (l Line) IsPinned() bool { return l.Kind == Known && l.Source.Person != "" }

// IsOwnWords reports whether a line is a fact in the words of one message.
func (l Line) IsOwnWords() bool {
	return l.Kind == Known && !l.IsPinned() && l.Source.First != 0 && l.Source.First == l.Source.Last
}

// SummaryLine returns a channel's summary as a line.
func SummaryLine(channel string, s store.Summary) Line {
	source := store.Origin{Channel: channel, First: s.First, Last: s.Last}
	return Line{Kind: Summarised, Seq: s.Last, Time: s.Time, Text: s.Text, Fiction: s.Personas != nil, Source: source, Echoes: s.Echoes}
}

// FactLine returns a channel's fact as a line.
func FactLine(channel string, f store.Fact) Line {
	source := store.Origin{Channel: channel, First: f.First, Last: f.Last}
	if f.Pinned {
		source.Person = f.People[0]
		source.ID = "fact:" + strconv.FormatInt(f.ID, 10)
	}
	return Line{Kind: Known, Seq: f.ID, Who: tellerOf(f), Speaker: f.Name, Time: f.Time, Text: f.Text, Source: source, Echoes: f.Echoes}
}

// tellerOf returns the entity on whose words a fact rests.
func tellerOf(f store.Fact) string {
	if f.About == store.RoomEntity {
		return f.People[0]
	}
	return f.About
}
