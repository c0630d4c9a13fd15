package lexicon

import "omen/internal/lazyregexp"

// shown matches a forward, which runs to the end of its message, a quoted line, and a line
// that describes what came with a message.
var shown = lazyregexp.New(`(?m)^\[forwarded\](?s:.*)|^> .*$|^\[(?:attachment|sticker|embed|poll): .*\]$`)

// WithoutShown returns a chat message less what its author only shows, and does not say.
func WithoutShown(message string) string { return shown.ReplaceAllString(message, "") }
