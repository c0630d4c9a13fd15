package store

import (
	"slices"
	"strings"
	"time"
)

// Erasure names what to forget. Its fields add up.
//
// A reply that is still being written loses its words, but keeps its record. See Message.Turn.
type Erasure struct {
	All bool
	// Session removes the persona and settings too, for a channel that is gone.
	Session bool
	// Person erases what the person said, the replies in their conversations, the replies
	// elsewhere that drew on those, and the facts about them or written by them.
	Person string
	// IDs erases messages, their own replies, and the replies that repeat them.
	IDs []string
	// Edit changes a member's message, and erases the replies that repeat what it removes.
	Edit *Edit
	// Before erases what is older.
	Before time.Time
	// From erases the messages from this Seq on.
	From int64
	// Replies erases the replies with these Seqs.
	Replies []int64
}

// MessageIDs returns the ids of the messages that are deleted or edited.
func (e Erasure) MessageIDs() []string {
	if e.Edit == nil {
		return e.IDs
	}
	return append(slices.Clone(e.IDs), e.Edit.ID)
}

// Edit is a member's change to their message.
type Edit struct {
	ID, Text string
	// Files names the attachments that remain. If it is nil, they all do.
	Files []string
}

// Applied returns a message as it is after the edit.
func (e Edit) Applied(m Message) Message {
	m.Text = e.Text
	if e.Files == nil || m.FileParts == nil && len(e.Files) > 0 {
		return m
	}
	var texts []string
	var parts []FilePart
	remaining := slices.Clone(e.Files)
	start := 0
	for _, part := range m.FileParts {
		if i := slices.Index(remaining, part.Name); i >= 0 {
			remaining = slices.Delete(remaining, i, i+1)
			texts = append(texts, m.Files[start:start+part.Bytes])
			parts = append(parts, part)
		}
		start += part.Bytes + len("\n")
	}
	m.Files = strings.Join(texts, "\n")
	m.FileParts = parts
	return m
}
