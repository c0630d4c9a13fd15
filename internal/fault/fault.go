// Package fault describes what is wrong with a file that someone has written.
package fault

import (
	"strings"

	"omen/internal/i18n"
)

// Fault is one thing that is wrong with a file.
type Fault struct {
	File string
	// Line is counted from 1.
	Line  int
	Cause i18n.Text
}

var placedCause = i18n.Text{EN: "%s, line %d: %s", JA: "%s の %d 行目: %s"}

// Text is the fault with its place, in both languages.
func (f Fault) Text() i18n.Text { return placedCause.With(f.File, f.Line, f.Cause) }

// In words the fault with its place.
func (f Fault) In(lang string) string { return f.Text().In(lang) }

// List is an error with one fault or more.
type List []Fault

// In words the faults, a line each.
func (l List) In(lang string) string {
	lines := make([]string, len(l))
	for i, f := range l {
		lines[i] = f.In(lang)
	}
	return strings.Join(lines, "\n")
}

func (l List) Error() string { return l.In(i18n.English) }
