package chat

import (
	"cmp"

	"omen/internal/i18n"
	"omen/store"
)

// These say when replies are read aloud in a channel.
const (
	VoiceOff = "off"
	// VoiceMatch speaks in answer to a voice message.
	VoiceMatch  = "match"
	VoiceAlways = "always"
)

// VoiceMode returns when a channel's replies are read aloud.
func VoiceMode(session store.Session) string { return cmp.Or(session.Voice, VoiceOff) }

// Voice returns the speaker's voice. A persona with none, such as a server's own, has that of
// the file's default persona. An empty one leaves the choice to the speech service.
func (s State) Voice() i18n.Text {
	return cmp.Or(s.Persona.Voice, s.Cast.Whole().Default.Voice)
}
