package drawing

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"omen/internal/clip"
)

// After these, the server has drawn nothing.
var (
	ErrFiltered    = errors.New("the image server's content filter refused the picture")
	ErrRejected    = errors.New("the image server refused the request; check OMEN_IMAGE_MODEL, OMEN_IMAGE_URL, OMEN_IMAGE_KEY and the account's credit")
	ErrUnavailable = errors.New("the image server is down or busy")
)

// After these, the server may have drawn the picture and charged for it.
var (
	ErrTooSlow   = errors.New("the image server took too long")
	ErrTooLarge  = errors.New("the picture is larger than 10 MiB")
	ErrNoPicture = errors.New("the image server gave no picture")
)

// WasFree reports whether an error of Draw shows that nothing was drawn.
func WasFree(err error) bool {
	return errors.Is(err, ErrFiltered) || errors.Is(err, ErrRejected) || errors.Is(err, ErrUnavailable)
}

// refusal is an answer with an error status. It is zero for any other failure.
type refusal struct {
	status int
	// text has the error's code, parameter and message.
	text string
}

func refusalIn(err error) refusal {
	if plain, ok := errors.AsType[*openai.RequestError](err); ok {
		return refusal{plain.HTTPStatusCode, string(plain.Body)}
	}
	typed, ok := errors.AsType[*openai.APIError](err)
	if !ok {
		return refusal{}
	}
	text := typed.Message
	if typed.Param != nil {
		text += " " + *typed.Param
	}
	if code, isWord := typed.Code.(string); isWord {
		text += " " + code
	}
	return refusal{typed.HTTPStatusCode, text}
}

// isAbout reports whether the server objects to a parameter.
func (r refusal) isAbout(parameter string) bool {
	isInvalid := r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity
	return isInvalid && r.cause() == ErrRejected && strings.Contains(r.text, parameter)
}

func (r refusal) cause() error {
	// A refusal is rare, so the patterns are not kept in RAM.
	has := func(pattern string) bool { return regexp.MustCompile(`(?i)` + pattern).MatchString(r.text) }
	switch {
	case r.status == http.StatusGatewayTimeout: // The server behind the gateway may still be drawing.
		return ErrTooSlow
	case r.status >= http.StatusInternalServerError:
		return ErrUnavailable
	case r.status == http.StatusTooManyRequests && !has(`insufficient|billing|credit`):
		return ErrUnavailable
	case has(`moderation|content[ _-]?(?:policy|filter)|safety|nsfw`):
		return ErrFiltered
	}
	return ErrRejected
}

// explain returns an error for the owner's log, with neither the key nor the prompt.
func explain(err error, key, prompt string) error {
	const longestQuote = 300
	r := refusalIn(err)
	network, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case r.status != 0 && r.cause() == ErrFiltered: // A filter may quote any part of the prompt.
		return ErrFiltered
	case r.status != 0:
		text := strings.ReplaceAll(r.text, prompt, "[prompt]")
		if key != "" {
			text = strings.ReplaceAll(text, key, "[secret]")
		}
		return fmt.Errorf("%w: status %d: %s", r.cause(), r.status, clip.To(text, longestQuote))
	case isTooLarge(err):
		return ErrTooLarge
	case isNetwork && network.Op == "dial":
		return fmt.Errorf("%w: %w", ErrUnavailable, network)
	}
	return fmt.Errorf("%w: %w", ErrNoPicture, withoutAddress(err))
}

// withoutAddress drops the address from an error, as it may hold a password or a signature.
func withoutAddress(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
