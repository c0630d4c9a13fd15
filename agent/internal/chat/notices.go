package chat

import (
	"errors"

	"omen/internal/i18n"
)

// Notice is what members are told of an error.
type Notice struct {
	Cause error
	Text  i18n.Text
}

// Notices words some errors. The first that matches counts.
type Notices []Notice

// For returns the words for an error, or for any error that it wraps.
func (notices Notices) For(err error) (_ i18n.Text, found bool) {
	for _, notice := range notices {
		if errors.Is(err, notice.Cause) {
			return notice.Text, true
		}
	}
	return i18n.Text{}, false
}
