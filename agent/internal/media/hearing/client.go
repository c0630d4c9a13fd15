package hearing

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"time"

	"omen/agent/internal/media"
	"omen/internal/clip"
	"omen/internal/i18n"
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

// ErrOddAnswer is for a server that is no transcription service. Other failures are those of package media.
var ErrOddAnswer = errors.New("the answer is not that of a transcription service")

var textRefusal = i18n.Text{EN: "%w (HTTP %d %q)", JA: "%w（HTTP %d %q）"}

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

// Check tries a service's address and key with a request that has no audio.
func Check(ctx context.Context, service media.Service) error {
	_, err := post(ctx, service, nil)
	switch {
	case errors.Is(err, media.ErrRefused): // A sound server asks for the file.
		return nil
	case errors.Is(err, media.ErrNotFound):
		return ErrOddAnswer
	}
	return err
}

// post leaves the file out of the form if wav is nil.
func post(ctx context.Context, service media.Service, wav []byte) (text string, _ error) {
	form, contentType := newForm(service.Model, wav)
	req, err := media.NewRequest(ctx, service, http.MethodPost, "/audio/transcriptions", form)
	if err != nil {
		return "", err
	}
	req.Header.Set("Content-Type", contentType)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", media.NetworkFailure(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswer))
	if err != nil {
		return "", media.NetworkFailure(err)
	}
	return readAnswer(resp.StatusCode, body, service.APIKey)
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
	switch {
	case status != http.StatusOK || reason != "":
		return "", i18n.Errorf(textRefusal, media.CauseOf(status, answer.Error.Code), status, clip.To(reason, maxReason))
	case answer.Text == nil:
		return "", ErrOddAnswer
	}
	return *answer.Text, nil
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
