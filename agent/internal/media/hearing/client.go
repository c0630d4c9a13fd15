package hearing

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"omen/agent/internal/media"
	"omen/internal/clip"
)

// The request is made without go-openai, which would take whisper.cpp's errors for silence,
// as they come with status 200.

const (
	// patience is how long a server may take, beyond the length of the clip.
	patience = 2 * time.Minute
	// maxAnswer is in bytes, and maxReason in characters.
	maxAnswer = 1 << 20
	maxReason = 200
)

// These say why a service gave no transcript. Only after ErrNoAnswer may it have charged for one.
var (
	ErrDown      = errors.New("the transcription service is down or busy")
	ErrRefused   = errors.New("the transcription service refused the request")
	ErrKey       = errors.New("the transcription service does not accept the key, or the account has no credit")
	ErrNotFound  = errors.New("the transcription service has no such address or model")
	ErrNoAnswer  = errors.New("the transcription service's answer did not arrive")
	ErrOddAnswer = errors.New("the answer is not that of a transcription service")
)

// Transcribe returns the words of a clip on one line, or ErrSilent. It never asks twice.
func Transcribe(ctx context.Context, service media.Service, audio Clip) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience+audio.Length)
	defer cancel()
	text, err := post(ctx, service, audio.WAV)
	if err != nil {
		return "", err
	}
	words := wordsOf(text)
	if words == "" {
		return "", ErrSilent
	}
	return words, nil
}

// post leaves the file out of the form if wav is nil.
func post(ctx context.Context, service media.Service, wav []byte) (text string, _ error) {
	form, contentType := newForm(service.Model, wav)
	req, err := newRequest(ctx, service, http.MethodPost, "/audio/transcriptions", form)
	if err != nil {
		return "", err
	}
	req.Header.Set("Content-Type", contentType)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", networkFailure(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswer))
	if err != nil {
		return "", networkFailure(err)
	}
	return readAnswer(resp.StatusCode, body, service.APIKey)
}

func newRequest(ctx context.Context, service media.Service, method, path string, body io.Reader) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(service.BaseURL, "/")+path, body)
	if err != nil {
		return nil, ErrNotFound // The error would quote the address, which may hold a password.
	}
	if service.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+service.APIKey)
	}
	return req, nil
}

// newForm checks no errors, as writing to a buffer has none.
func newForm(model string, wav []byte) (_ *bytes.Buffer, contentType string) {
	const roomForFields = 1024
	body := bytes.NewBuffer(make([]byte, 0, len(wav)+roomForFields))
	form := multipart.NewWriter(body)
	form.WriteField("model", model)
	form.WriteField("response_format", "json")
	if wav != nil {
		file, _ := form.CreatePart(map[string][]string{
			"Content-Disposition": {multipart.FileContentDisposition("file", "voice.wav")},
			"Content-Type":        {"audio/wav"},
		})
		file.Write(wav)
	}
	form.Close()
	return body, form.FormDataContentType()
}

// networkFailure leaves out the request's address.
func networkFailure(err error) error {
	if inRequest, ok := errors.AsType[*url.Error](err); ok {
		err = inRequest.Err
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return fmt.Errorf("%w: %w", ErrDown, err)
	}
	return fmt.Errorf("%w: %w", ErrNoAnswer, err)
}

// readAnswer keeps the key out of its errors, as a server may echo it.
func readAnswer(status int, body []byte, key string) (text string, _ error) {
	var answer struct {
		Text  *string
		Error failure
	}
	json.Unmarshal(body, &answer) // An answer that is not JSON is judged by its status.
	reason := answer.Error.Message
	if key != "" {
		reason = strings.ReplaceAll(reason, key, "[secret]")
	}
	cause := ErrRefused
	switch {
	case status == http.StatusOK && answer.Text != nil && reason == "":
		return *answer.Text, nil
	case status == http.StatusOK && reason == "":
		return "", ErrOddAnswer
	case status == http.StatusUnauthorized || status == http.StatusPaymentRequired || status == http.StatusForbidden,
		answer.Error.Code == "insufficient_quota":
		cause = ErrKey
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status == http.StatusNotImplemented,
		answer.Error.Code == "model_not_found":
		cause = ErrNotFound
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		cause = ErrDown
	}
	return "", fmt.Errorf("%w: status %d %q", cause, status, clip.To(reason, maxReason))
}

// failure is OpenAI's error object, or whisper.cpp's bare message.
type failure struct{ Message, Code string }

func (f *failure) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &f.Message) != nil {
		type object failure
		json.Unmarshal(data, (*object)(f)) // Some servers give a number as the code, and the message is still read.
	}
	return nil
}
