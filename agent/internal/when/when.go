// Package when reads the time at which someone wants something done, from their own
// words in English or Japanese.
package when

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"omen/internal/i18n"
)

// Every error of this package wraps one of these, and adds the cause in plain words.
var (
	ErrUnclear = errors.New("the time is unclear")
	ErrPast    = errors.New("the time has passed")
)

// Parse returns the one future time that a text names. now must be in the zone in
// which the text is meant.
func Parse(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if span, ok := i18n.ParseSpan(strings.TrimSuffix(strings.TrimPrefix(text, "in "), "後")); ok {
		return now.Add(span), nil
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return time.Time{}, fmt.Errorf("%w: no time was given", ErrUnclear)
	}
	if !t.After(now) {
		return time.Time{}, ErrPast
	}
	return t.In(now.Location()), nil
}
