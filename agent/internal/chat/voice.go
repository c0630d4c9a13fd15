package chat

import (
	"cmp"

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

// VoiceIn returns the speaker's voice for a language. A persona with none, such as a server's
// own, has that of the file's default persona. "" leaves the choice to the speech service.
func (s State) VoiceIn(lang string) string {
	return cmp.Or(s.Persona.Voice.In(lang), s.Cast.Whole().Default.Voice.In(lang))
}
