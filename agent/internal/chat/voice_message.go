package chat

import (
	"context"

	"omen/store"
)

// VoiceMessage is the spoken part of a Message. Once it is transcribed, the message's Text is the transcript.
// It is replaced and never changed, as copies of the message share it.
type VoiceMessage struct {
	// Clip is the Ogg Opus audio, and all that a venue fills in. It is empty after a restart.
	Clip    Attachment
	Hearing store.Hearing
	// Posts are the ids under which the transcript has been shown.
	Posts []string
}

// VoiceAudience is an Audience whose members can send voice messages.
type VoiceAudience interface {
	// ShowTranscript shows a message's author what was heard, and returns the ids of the posts.
	ShowTranscript(ctx context.Context, m Message) ([]string, error)
	// FindClip returns the audio of a voice message that was sent earlier.
	FindClip(ctx context.Context, id string) (Attachment, error)
}

// IsUnheard reports whether the message is a voice message whose transcript has yet to be made or shown.
func (m Message) IsUnheard() bool { return m.Voice != nil && m.Voice.Hearing != "" }

// AddTo notes the voice message in its message's record. It does nothing for nil.
func (v *VoiceMessage) AddTo(record *store.Message) {
	if v == nil {
		return
	}
	record.IsVoice = v.Hearing == "" || v.Hearing == store.ClipTranscribed
	record.Hearing = v.Hearing
	record.TranscriptPosts = v.Posts
}

// VoiceMessageOf returns nil unless the record is that of a voice message.
func VoiceMessageOf(record store.Message) *VoiceMessage {
	if !record.IsVoice && record.Hearing == "" {
		return nil
	}
	return &VoiceMessage{Hearing: record.Hearing, Posts: record.TranscriptPosts}
}
