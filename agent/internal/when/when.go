// Package when reads the time at which someone wants something done, from their own
// words in English or Japanese.
//
// A text is cut into pieces, such as a day, a part of the day and an hour. Parse works out
// the time that they name together, and Find picks them out of a whole message.
package when

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Every error of this package wraps one of these, and adds the cause in plain words.
var (
	ErrUnclear = errors.New("the time is unclear")
	ErrPast    = errors.New("the time has passed")
)

// Waking may follow a time that someone wants to be woken at, so that a bare "at 6" is in the morning.
const Waking = " (waking)"

// longestText is far more bytes than any time takes.
const longestText = 300

// Parse returns the one future time that a text names. The text must hold nothing but
// the time. now must be in the zone in which the text is meant.
func Parse(text string, now time.Time) (time.Time, error) {
	text, isWaking := strings.CutSuffix(text, Waking)
	if len(text) > longestText {
		return time.Time{}, unclear(notUnderstood)
	}
	s := scan(text)
	switch {
	case strings.TrimSpace(text) == "":
		return time.Time{}, unclear(noTime)
	case len(s.pieces) == 0 || !isGlue(s.rest):
		return time.Time{}, unclear(notUnderstood)
	}
	t, err := reading{pieces: s.pieces, now: now, isWaking: isWaking}.resolve()
	if err != nil {
		return time.Time{}, err
	}
	if !t.After(now) {
		return time.Time{}, past()
	}
	return t.In(now.Location()), nil
}

// These are the causes of ErrUnclear.
const (
	noTime        = "no time was given"
	notUnderstood = "these words name no time that can be read"
	noHour        = "the hour is missing"
	noDay         = "the day is missing"
	noSuchTime    = "there is no such date or hour"
	severalTimes  = "more than one time was given"
	repeats       = "it repeats, and only a single time can be set"
	eitherHalf    = "it could be a.m. or p.m."
	otherZone     = "it is in another time zone than the server's"
)

func unclear(cause string) error { return fmt.Errorf("%w: %s", ErrUnclear, cause) }

func past() error { return fmt.Errorf("%w: a time in the future is needed", ErrPast) }
