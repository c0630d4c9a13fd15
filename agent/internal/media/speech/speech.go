// Package speech turns a reply into audio, through an OpenAI-compatible speech server or a
// VOICEVOX engine.
package speech

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"

	"omen/agent/internal/media"
	"omen/internal/i18n"
)

// maxAnswerSize bounds whatever a service sends, in bytes. Discord takes no larger file.
const maxAnswerSize = 10 << 20

// These say why there is no audio. No error of this package quotes a service's answer or a
// request's address, as those may hold a key or the reply's words.
var (
	ErrUnreachable = i18n.Errorf(i18n.Text{EN: "the speech service is down or busy", JA: "音声合成サービスが停止しているか、混み合っています"})
	ErrKey         = i18n.Errorf(i18n.Text{EN: "the speech service does not accept the key", JA: "音声合成サービスが API キーを受け付けません"})
	ErrRefused     = i18n.Errorf(i18n.Text{EN: "the speech service refused the request", JA: "音声合成サービスがリクエストを受け付けませんでした"})
	ErrNoSuchVoice = i18n.Errorf(i18n.Text{EN: "the speech engine has no such voice", JA: "音声合成エンジンに、その声がありません"})
	ErrDamaged     = i18n.Errorf(i18n.Text{EN: "the speech service's answer cannot be read", JA: "音声合成サービスの応答を読み取れません"})
	ErrSilent      = errors.New("the speech service sent only silence")
	ErrTooLong     = errors.New("the speech service sent more than 10 MiB or 3 minutes of audio")
)

// Service is safe for concurrent use.
type Service interface {
	// Speak makes audio of a Script's text. An empty voice means the service's default.
	Speak(ctx context.Context, text, voice string) (Audio, error)
	// Check tries the service without making audio, and returns those of the voices that it is known to lack.
	Check(ctx context.Context, voices []string) (lacking []string, _ error)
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

// statusError is an answer other than a success.
type statusError int

func (s statusError) Error() string { return s.explained().Error() }
func (s statusError) Unwrap() error { return s.explained() }

func (s statusError) explained() error {
	cause := ErrRefused
	switch {
	case s == http.StatusUnauthorized:
		cause = ErrKey
	case s == http.StatusTooManyRequests || s >= http.StatusInternalServerError:
		cause = ErrUnreachable
	}
	return i18n.Errorf(i18n.Text{EN: "%w (HTTP %d)", JA: "%w（HTTP %d）"}, cause, int(s))
}

// discreetClient is an HTTP client whose errors are safe to log. Any answer that it returns is a success.
type discreetClient struct{}

func (discreetClient) Do(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultClient.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, i18n.Errorf(i18n.Text{EN: "%w: %w", JA: "%w：%w"}, ErrUnreachable, failed.Err)
	}
	if err == nil && response.StatusCode/100 != 2 {
		response.Body.Close()
		return nil, statusError(response.StatusCode)
	}
	return response, err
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
