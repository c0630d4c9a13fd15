package bot

import (
	"slices"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"omen/internal/clip"
	"omen/internal/lazyregexp"
)

// This file measures texts, and finds where to cut one that is too long.

// head returns a start of the text that is longer than limit if the whole text is. Work on
// it does not grow with the text.
func head(text string, limit int) string { return text[:min(len(text), utf8.UTFMax*(limit+2))] }

func fits(text string, limit int) bool { return clip.UTF16Length(head(text, limit)) <= limit }

// shorten fits a text to one of Discord's limits.
func shorten(text string, limit int) string {
	if fits(text, limit) {
		return text
	}
	return text[:cutPoint(text, limit-1)] + "…"
}

// breaks match the places to end a message, best first: a paragraph, a line, a
// sentence, and a clause or word.
var breaks = []*lazyregexp.Regexp{
	lazyregexp.New(`\n\n`),
	lazyregexp.New(`\n`),
	lazyregexp.New(`[。！？]+[」』）]*|[.!?]["')]* `),
	lazyregexp.New(`[、， ]`),
}

// unbreakable matches a masked link, a web address, and Discord's notation in angle brackets.
var unbreakable = lazyregexp.New(`\[[^\[\]\n]+\]\([^\s()]+\)|https?://[!-~]+|<[^<>\s]+>`)

// cutPoint returns the best byte offset at which to cut a text that is longer
// than limit. A break is used only if it lies in the second half of what fits.
func cutPoint(text string, limit int) int {
	text = head(text, limit)
	safe, last := safeCuts(text, limit)
	if last == 0 { // One grapheme, or one run of backticks, fills a whole message.
		for range limit / 2 {
			_, size := utf8.DecodeRuneInString(text[last:])
			last += size
		}
		return last
	}
	for _, pattern := range breaks {
		for _, match := range slices.Backward(pattern.FindAllStringIndex(text[:last], -1)) {
			if end := match[1]; end > last/2 && safe[end] {
				return end
			}
		}
	}
	return last
}

// safeCuts marks the byte offsets within limit that split no grapheme, no run of
// backticks and no short link. It also returns the last such offset.
func safeCuts(text string, limit int) (safe []bool, last int) {
	inLink := make([]bool, len(text))
	for _, link := range unbreakable.FindAllStringIndex(text, -1) {
		for i := link[0] + 1; i < link[1] && link[1]-link[0] <= limit/2; i++ {
			inLink[i] = true
		}
	}
	safe = make([]bool, len(text))
	length := 0
	clusters := graphemes.FromString(text)
	for clusters.Next() {
		length += clip.UTF16Length(clusters.Value())
		if length > limit {
			break
		}
		if end := clusters.End(); !inLink[end] && text[end-1:end+1] != "``" {
			safe[end] = true
			last = end
		}
	}
	return safe, last
}
