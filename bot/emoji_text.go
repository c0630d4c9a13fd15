package bot

import (
	"cmp"
	"strings"

	"omen/internal/lazyregexp"
)

// This file turns the emoji that a model writes into those that Discord shows.

var (
	// writtenEmoji matches Discord's notation with any id or none, or :name:. Its groups are
	// the names. It also matches what only looks like that, so as to pass over it: an address,
	// a timestamp, a time of day, an escaped colon and a path such as std::vector::size.
	writtenEmoji = lazyregexp.New(`<a?:(\w+)(?::\w*)?>|:(\w+):|https?://[!-~]+|<t:[^<>\s]*>|\d+(?::\d\d)+\b|\\:|\w+(?:::\w+)+`)
	// These match the end of a draft that may become an emoji.
	unfinishedTag  = lazyregexp.New(`<a?(?::[\w:]*)?$`)
	unfinishedName = lazyregexp.New(`:\w*$`)
)

// render gives a finished text the server's emoji. If the text has nothing but made-up
// emoji, their names are left.
func (s emojiSet) render(text string) string {
	if rendered := s.replaceIn(text); strings.TrimSpace(rendered) != "" {
		return rendered
	}
	return writtenEmoji.ReplaceAllString(text, ":$1:")
}

// renderDraft is render for a text that is still growing. It holds back a half-written emoji.
func (s emojiSet) renderDraft(text string) string {
	text = s.replaceIn(unfinishedTag.ReplaceAllString(text, ""))
	begun := unfinishedName.FindString(text)
	if begun != "" && strings.Contains(strings.ToLower(string(s)), strings.ToLower(begun)) {
		return strings.TrimSuffix(text, begun)
	}
	return text
}

// replaceIn drops the notation for an emoji that is not in the set. A model is shown no ids,
// so it can only have made that up.
func (s emojiSet) replaceIn(text string) string {
	if !strings.Contains(text, ":") {
		return text
	}
	return outsideCode(text, func(prose string) string {
		return writtenEmoji.ReplaceAllStringFunc(prose, func(written string) string {
			match := writtenEmoji.FindStringSubmatch(written)
			if match[1] != "" {
				return s.find(match[1])
			}
			return cmp.Or(s.find(match[2]), written)
		})
	})
}

// outsideCode rewrites the stretches of a text that are not code. An unclosed block runs to the end.
func outsideCode(text string, rewrite func(prose string) string) string {
	var result strings.Builder
	done := 0
	for _, m := range scanSpans(text + "\n" + fence) {
		switch {
		case !strings.HasPrefix(m.opener, "`"):
		case m.opens:
			result.WriteString(rewrite(text[done:m.from]))
			done = m.from
		default:
			end := min(m.to, len(text))
			result.WriteString(text[done:end])
			done = end
		}
	}
	return result.String() + rewrite(text[done:])
}
