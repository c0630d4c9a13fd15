package classify

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// LinkMark stands for a link in what Plain returns.
const LinkMark = '\uE100'

var (
	quotation   = lazyregexp.New(`「[^」]*」|『[^』]*』|"[^"]*"|“[^”]*”|\B'[^']*'\B`)
	link        = lazyregexp.New(`https?://[!-~]+`)
	punctuation = strings.NewReplacer("'", "", "’", "", "。", ".", "!", ".", "\n", ".", "、", ",", "\uFE0F", "")
)

// Plain removes from a message what makes no difference to what it asks.
func Plain(message string) string {
	message = norm.NFKC.String(message)
	// A quotation is someone else's words, unless it is the whole message.
	if unquoted := quotation.ReplaceAllString(message, "“"); unquoted != "“" {
		message = unquoted
	}
	return link.ReplaceAllString(Normalise(message), string(LinkMark))
}

// Normalise folds case, width, kana and punctuation. It drops the characters of Unicode's
// private use area, so that callers can use those as marks.
func Normalise(text string) string {
	text = punctuation.Replace(strings.ToLower(norm.NFKC.String(text)))
	text = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Co, r) {
			return -1
		}
		return r
	}, lexicon.ToHiragana(text))
	return unstretch(strings.Join(strings.Fields(text), " "))
}

// IsQuotation reports whether a text is one quotation and nothing else.
func IsQuotation(text string) bool { return quotation.FindString(text) == text }

// unstretch shortens three or more of the same letter to one, as in "byeee".
func unstretch(text string) string {
	var short []rune
	runes := []rune(text)
	for len(runes) > 0 {
		run := 1
		for run < len(runes) && runes[run] == runes[0] {
			run++
		}
		if run >= 3 && unicode.IsLetter(runes[0]) {
			short = append(short, runes[0])
		} else {
			short = append(short, runes[:run]...)
		}
		runes = runes[run:]
	}
	return string(short)
}
