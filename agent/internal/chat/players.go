package chat

import (
	"cmp"
	"slices"
	"strings"

	"omen/agent/internal/ooc"
	"omen/store"
)

// This file says how members appear in a story: as their players, and without their asides.

// PlayerOf returns the player of a member. It has no Name if the member plays no one here.
func (s State) PlayerOf(member string) store.Player {
	if i := slices.IndexFunc(s.Players, func(p store.Player) bool { return p.Member == member }); i >= 0 {
		return s.Players[i]
	}
	return store.Player{}
}

// NameOf returns the name by which the characters know a member.
func (s State) NameOf(member, displayed string) string {
	return cmp.Or(s.PlayerOf(member).Name, displayed)
}

// SpeakerOf returns the name under which the characters hear a message. A proxy's name wins
// over the player's, as the member has chosen it for this very message.
func (s State) SpeakerOf(m Message) string {
	if m.Masked {
		return m.Name
	}
	return s.NameOf(m.Author, m.Name)
}

// InCharacter returns a message without its asides. If it has no other words, it loses all its
// text, and what came with it too.
func InCharacter(m Message) Message {
	own := OwnWords(m.Text)
	words := ooc.Strip(own)
	if words == own {
		return m
	}
	if words == "" {
		m.Text = ""
		m.Attachments = nil
		return m
	}
	// Nothing says which link a preview is of.
	if strings.Count(words, "://") < strings.Count(own, "://") {
		m.Text = WithoutPreviews(m.Text)
	}
	m.Text = strings.Join(append([]string{words}, describingLine.FindAllString(m.Text, -1)...), "\n")
	return m
}
