// Package drawing has an OpenAI-compatible image server draw a picture.
package drawing

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // These three register their formats with package image.
	_ "image/png"
	"net/http"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
	_ "golang.org/x/image/webp"

	"omen/agent/internal/media"
	"omen/internal/clip"
)

const (
	// MaxBytes is the largest file that every Discord server takes.
	MaxBytes = 10 << 20
	// maxAnswer leaves room for such a picture in base64.
	maxAnswer = MaxBytes*4/3 + 1<<20
	// patience suits a local server that has to load its model first.
	patience = 5 * time.Minute
	// longestForDallE2 is how many characters of a prompt that model takes.
	longestForDallE2 = 1000
)

// Picture is a PNG, JPEG or WebP file.
type Picture struct {
	Data []byte
	// Format is png, jpeg or webp.
	Format string
}

// Draw asks for one picture. It repeats a request only after the server has refused a
// parameter, so it never pays twice. If ctx ends, the error is that of ctx.
func Draw(ctx context.Context, service media.Service, prompt string) (Picture, error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	picture, err := fetchPicture(limited, service, prompt)
	switch {
	case err == nil:
		return picture, nil
	case ctx.Err() != nil:
		return Picture{}, ctx.Err()
	case limited.Err() != nil:
		return Picture{}, media.ErrTooSlow
	}
	return Picture{}, err
}

func fetchPicture(ctx context.Context, service media.Service, prompt string) (Picture, error) {
	answer, err := generate(ctx, service, prompt)
	if err != nil {
		return Picture{}, err
	}
	data, err := bytesOf(ctx, service, answer)
	if err != nil {
		return Picture{}, err
	}
	if len(data) > MaxBytes {
		return Picture{}, ErrTooLarge
	}
	// Only the header is read, as Omen passes the file on as it is.
	_, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return Picture{}, fmt.Errorf("%w: the file is no PNG, JPEG or WebP", ErrNoPicture)
	}
	return Picture{Data: data, Format: format}, nil
}

func generate(ctx context.Context, service media.Service, prompt string) (openai.ImageResponseDataInner, error) {
	config := openai.DefaultConfig(service.APIKey)
	config.BaseURL = service.BaseURL
	config.HTTPClient = cappedClient{}
	client := openai.NewClientWithConfig(config)

	request := firstRequest(service.Model, prompt)
	for {
		response, err := client.CreateImage(ctx, request)
		// A picture that has been paid for is used, even if another field of the answer has an odd type.
		if len(response.Data) > 0 {
			return response.Data[0], nil
		}
		if err == nil {
			return openai.ImageResponseDataInner{}, fmt.Errorf("%w: the answer lists none", ErrNoPicture)
		}
		if !adapt(&request, refusalIn(err)) {
			return openai.ImageResponseDataInner{}, explain(err, service.APIKey, request.Prompt)
		}
	}
}

// firstRequest asks for the picture's bytes, and leaves its size to the server.
func firstRequest(model, prompt string) openai.ImageRequest {
	request := openai.ImageRequest{Model: model, Prompt: prompt, N: 1}
	if !strings.Contains(model, "gpt-image") { // Those models always give bytes, and refuse the parameter.
		request.ResponseFormat = openai.CreateImageResponseFormatB64JSON
	}
	if model == openai.CreateImageModelDallE2 {
		request.Prompt = clip.To(prompt, longestForDallE2)
	}
	return request
}

// adapt changes the parameter that a refusal names, and reports whether there was one to change.
func adapt(request *openai.ImageRequest, r refusal) bool {
	switch {
	case request.ResponseFormat != "" && r.isAbout("response_format"):
		request.ResponseFormat = ""
	case request.Size == "" && r.isAbout("size"):
		request.Size = openai.CreateImageSize1024x1024
	default:
		return false
	}
	return true
}

func bytesOf(ctx context.Context, service media.Service, answer openai.ImageResponseDataInner) ([]byte, error) {
	switch {
	case answer.B64JSON != "":
		return decode(answer.B64JSON)
	case strings.HasPrefix(answer.URL, "data:"):
		return decode(answer.URL)
	case answer.URL != "":
		return download(ctx, service, answer.URL)
	}
	return nil, fmt.Errorf("%w: the answer has neither bytes nor an address", ErrNoPicture)
}

// decode takes base64, bare or as a data: address.
func decode(encoded string) ([]byte, error) {
	if _, bare, isAddress := strings.Cut(encoded, ";base64,"); isAddress {
		encoded = bare
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=\r\n"))
	if err != nil {
		return nil, fmt.Errorf("%w: its base64 is damaged", ErrNoPicture)
	}
	return data, nil
}

// cappedClient bounds the answer, which go-openai would read whole.
type cappedClient struct{}

func (cappedClient) Do(req *http.Request) (*http.Response, error) {
	resp, err := http.DefaultClient.Do(req)
	if err == nil {
		resp.Body = http.MaxBytesReader(nil, resp.Body, maxAnswer)
	}
	return resp, err
}

func isTooLarge(err error) bool {
	_, isOver := errors.AsType[*http.MaxBytesError](err)
	return isOver
}
