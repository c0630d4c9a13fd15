package fakediscord

import "encoding/base64"

// SayAloud posts a member's voice message, with any extra fields, and returns its id. The
// attachment claims to last one second, whatever the clip holds, as Discord takes the sender's word.
func (s *Server) SayAloud(from Person, channel string, ogg []byte, extra ...Object) string {
	const isVoiceMessage = 1 << 13
	unlock := s.lock()
	name := s.newID() + ".ogg"
	unlock()
	clip := s.Upload(name, ogg)
	clip["filename"] = "voice-message.ogg"
	clip["content_type"] = "audio/ogg"
	clip["duration_secs"] = 1.0
	clip["waveform"] = base64.StdEncoding.EncodeToString([]byte{0, 90, 200, 120, 0})
	fields := Object{"flags": isVoiceMessage, "attachments": []Object{clip}}
	return s.Say(from, channel, "", append([]Object{fields}, extra...)...)
}
