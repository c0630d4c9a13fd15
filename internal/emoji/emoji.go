// Package emoji recognises an emoji in what a model has written.
package emoji

import (
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"omen/internal/lazyregexp"
)

// named matches a server's own emoji as :name:, or in Discord's notation with any id.
var named = lazyregexp.New(`^(?::(\w{2,32}):|<a?:(\w{2,32}):\d*>)$`)

// Only returns the emoji that is all of a text, or "". A server's own is returned as :name:.
// Some symbols pass that are no emoji, which is left for Discord to say.
func Only(text string) string {
	text = strings.TrimSpace(text)
	if match := named.FindStringSubmatch(text); match != nil {
		return ":" + match[1] + match[2] + ":"
	}
	clusters := graphemes.FromString(text)
	if clusters.Next() && clusters.Value() == text && strings.ContainsFunc(text, isPictorial) {
		return text
	}
	return ""
}

func isPictorial(r rune) bool {
	const asPicture, keycap = '\uFE0F', '\u20E3'
	inEmojiBlocks := r >= 0x1F000 && r <= 0x1FAFF // Go's tables lack the newest emoji.
	return inEmojiBlocks || r == asPicture || r == keycap || unicode.Is(unicode.So, r)
}

// Name returns the name in :name:, and reports false for a Unicode emoji.
func Name(emoji string) (name string, isNamed bool) {
	return strings.Trim(emoji, ":"), strings.HasPrefix(emoji, ":")
}

var begun = lazyregexp.New(`^\s*(?::\w*|<a?(?::[\w:]*)?)$`)

// MayBecomeOnly reports whether a text that is still being written may end as one emoji.
func MayBecomeOnly(draft string) bool { return Only(draft) != "" || begun.MatchString(draft) }
