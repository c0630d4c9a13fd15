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
	// Rewrite does the same for a reply.
	Rewrite *Rewrite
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
	// Files has the attachments that remain. If it is nil, they all do.
	Files []File
}

// Applied returns a message as it is after the edit.
func (e Edit) Applied(m Message) Message {
	m.Text = e.Text
	if e.Files == nil {
		return m
	}
	if m.FileParts == nil {
		if e.lacksAHeadingOf(m.Files) {
			m.Files = ""
		}
		return m
	}
	// Of files that look alike, nothing says which has been removed. So they all go.
	missing := map[File]int{}
	for _, part := range m.FileParts {
		missing[part.File]++
	}
	for _, file := range e.Files {
		missing[file]--
	}
	var texts []string
	var parts []FilePart
	start := 0
	for _, part := range m.FileParts {
		if missing[part.File] <= 0 {
			texts = append(texts, m.Files[start:start+part.Bytes])
			parts = append(parts, part)
		}
		start += part.Bytes + len("\n")
	}
	m.Files = strings.Join(texts, "\n")
	m.FileParts = parts
	return m
}

// lacksAHeadingOf is for a record that does not say where each file's text ends. Each begins
// with its name in brackets.
func (e Edit) lacksAHeadingOf(files string) bool {
	for line := range strings.Lines(files) {
		line = strings.TrimSpace(line)
		isHeading := strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]")
		if isHeading && !slices.ContainsFunc(e.Files, func(f File) bool { return strings.HasPrefix(line, "["+f.Name) }) {
			return true
		}
	}
	return false
}
