package drawing

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"omen/agent/internal/media"
	"omen/internal/clip"
	"omen/internal/lazyregexp"
)

// These, and those of package media, say why there is no picture. After the last two, the server
// may have drawn one and charged for it.
var (
	ErrFiltered  = fmt.Errorf("%w: its content filter stopped the picture", media.ErrRefused)
	ErrTooLarge  = errors.New("the picture is larger than 10 MiB")
	ErrNoPicture = errors.New("the image server gave no picture")
)

// aboutFilter matches the words in which servers tell of their content filter.
var aboutFilter = lazyregexp.New(`(?i)moderation|content[ _-]?(?:policy|filter)|safety|nsfw`)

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
	return isInvalid && r.cause() == media.ErrRefused && strings.Contains(r.text, parameter)
}

func (r refusal) cause() error {
	if r.status < http.StatusInternalServerError && aboutFilter.MatchString(r.text) {
		return ErrFiltered
	}
	return media.CauseOf(r.status, r.text)
}

// explain returns an error for the owner's log, with neither the key nor the prompt.
func explain(err error, key, prompt string) error {
	const longestQuote = 300
	r := refusalIn(err)
	_, hasNoAnswer := errors.AsType[*url.Error](err)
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
	case hasNoAnswer:
		return media.NetworkFailure(err)
	}
	return fmt.Errorf("%w: %w", ErrNoPicture, err)
}
