package agent

import (
	"context"

	"omen/agent/internal/media/hearing"
	"omen/agent/internal/media/speech"
)

// ErrNoTranscriptions is CheckTranscription's error for a server that answers, but transcribes nothing there.
var ErrNoTranscriptions = hearing.ErrOddAnswer

// CheckTranscription tries a transcription service with a request that has no audio, and so costs nothing.
func CheckTranscription(ctx context.Context, service MediaService) error {
	return hearing.Check(ctx, service)
}

// CheckVoices returns those of the voices that a VOICEVOX or AivisSpeech engine lacks.
func CheckVoices(ctx context.Context, engineURL string, voices []string) (lacking []string, _ error) {
	return speech.LackingVoices(ctx, engineURL, voices)
}
