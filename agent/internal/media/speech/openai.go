package speech

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/sashabaranov/go-openai"

	"omen/agent/internal/media"
)

// defaultVoice is one of OpenAI's, which many compatible servers also answer to.
const defaultVoice = openai.VoiceAlloy

// openAI is a server with OpenAI's /audio/speech.
type openAI struct {
	client *openai.Client
	model  openai.SpeechModel
	// lacksOpus is set once the server has refused Opus, and then made WAV of the same text.
	lacksOpus atomic.Bool
}

func newOpenAI(service media.Service) *openAI {
	config := openai.DefaultConfig(service.APIKey)
	config.BaseURL = service.BaseURL
	config.HTTPClient = discreetClient{}
	return &openAI{client: openai.NewClientWithConfig(config), model: openai.SpeechModel(service.Model)}
}

// Speak asks for Opus, which alone can be a voice message. It repeats only a request that was
// refused, as any other may have been billed.
func (o *openAI) Speak(ctx context.Context, text, voice string) (Audio, error) {
	request := openai.CreateSpeechRequest{Model: o.model, Input: inOneLanguage(text), Voice: cmp.Or(openai.SpeechVoice(voice), defaultVoice)}
	if !o.lacksOpus.Load() {
		audio, err := o.speakAs(ctx, request, openai.SpeechResponseFormatOpus)
		if !mayBeAboutFormat(err) {
			return audio, err
		}
	}
	audio, err := o.speakAs(ctx, request, openai.SpeechResponseFormatWav)
	if err == nil {
		o.lacksOpus.Store(true)
	}
	return audio, err
}

func mayBeAboutFormat(err error) bool {
	refused, _ := errors.AsType[refusal](err)
	return slices.Contains([]int{http.StatusBadRequest, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity}, refused.status)
}

func (o *openAI) speakAs(ctx context.Context, request openai.CreateSpeechRequest, format openai.SpeechResponseFormat) (Audio, error) {
	request.ResponseFormat = format
	response, err := o.client.CreateSpeech(ctx, request)
	if err != nil {
		return Audio{}, err
	}
	data, err := readAnswer(response)
	if err != nil {
		return Audio{}, err
	}
	return readAudio(data)
}
