package agent

import (
	"context"

	"omen/agent/internal/media/speech"
)

// CheckSpeech tries the speech service, if one is set, without having it make audio. It returns
// those of the voices that the service lacks, which only a VOICEVOX engine tells.
func CheckSpeech(ctx context.Context, services Media, voices []string) (lacking []string, _ error) {
	service := speech.New(services)
	if service == nil {
		return nil, nil
	}
	return service.Check(ctx, voices)
}
