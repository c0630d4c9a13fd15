// Package speech turns a reply into audio, through an OpenAI-compatible speech server or a
// VOICEVOX engine.
package speech

import (
	"context"
	"errors"
	"io"
	"net/http"

	"omen/agent/internal/media"
	"omen/internal/i18n"
)

// maxAnswerSize bounds whatever a service sends, in bytes. Discord takes no larger file.
const maxAnswerSize = 10 << 20

// maxRefusalSize is how much of a refusal is read for its cause.
const maxRefusalSize = 4 << 10

// These, and those of package media, say why there is no audio. No error of this package quotes a
// service's answer or a request's address, as those may hold a key or the reply's words.
var (
	ErrNoSuchVoice = i18n.Errorf(i18n.Text{EN: "the speech engine has no such voice", JA: "音声合成エンジンに、その声がありません"})
	ErrDamaged     = i18n.Errorf(i18n.Text{EN: "the speech service's answer cannot be read", JA: "音声合成サービスの応答を読み取れません"})
	ErrSilent      = errors.New("the speech service sent only silence")
	ErrTooLong     = errors.New("the speech service sent more than 10 MiB or 3 minutes of audio")
)

// Service is safe for concurrent use.
type Service interface {
	// Speak makes audio of a Script's text. An empty voice means the service's default.
	Speak(ctx context.Context, text, voice string) (Audio, error)
}

// New returns the service that the owner has set, or nil.
func New(config media.Config) Service {
	switch {
	case config.VoicevoxURL != "":
		return voicevox{address: config.VoicevoxURL}
	case config.Speech.IsOn():
		return newOpenAI(config.Speech)
	}
	return nil
}

// refusal is an answer other than a success.
type refusal struct {
	status int
	cause  error
}

func (r refusal) Error() string { return r.Unwrap().Error() }

func (r refusal) Unwrap() error {
	return i18n.Errorf(i18n.Text{EN: "%w (HTTP %d)", JA: "%w（HTTP %d）"}, r.cause, r.status)
}

// discreetClient is an HTTP client whose errors are safe to log. Any answer that it returns is a success.
type discreetClient struct{}

func (discreetClient) Do(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, media.NetworkFailure(err)
	}
	if response.StatusCode/100 == 2 {
		return response, nil
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusalSize)) // The status is enough to go by.
	return nil, refusal{response.StatusCode, media.CauseOf(response.StatusCode, string(answer))}
}

// readAnswer closes the body.
func readAnswer(body io.ReadCloser) ([]byte, error) {
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, maxAnswerSize+1))
	switch {
	case err != nil:
		return nil, errors.Join(ErrDamaged, err)
	case len(data) > maxAnswerSize:
		return nil, ErrTooLong
	}
	return data, nil
}
