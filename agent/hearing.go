package agent

import (
	"context"

	"omen/agent/internal/chat"
	"omen/agent/internal/media/hearing"
)

// These let a venue pass on voice messages.
type (
	// VoiceMessage is the spoken part of a Message.
	VoiceMessage = chat.VoiceMessage
	// VoiceAudience is an Audience whose members can send voice messages.
	VoiceAudience = chat.VoiceAudience
)

// CheckTranscription tries a transcription service's address and key, at no cost. isUnlisted is set
// if the server lists its models, and the service's is not among them.
func CheckTranscription(ctx context.Context, service MediaService) (isUnlisted bool, _ error) {
	return hearing.Check(ctx, service)
}
