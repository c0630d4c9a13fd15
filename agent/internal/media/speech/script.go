package speech

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"omen/internal/emoji"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

// This file works out what of a reply is read aloud.

// A Script takes at most about a minute: 1,000 characters of English, or 400 of Japanese.
const (
	maxScript    = time.Minute
	letterTime   = 60 * time.Millisecond
	syllableTime = 150 * time.Millisecond
)

// Script is the words to read aloud.
type Script struct {
	Text string
	// Lang is the language of Text, by which a voice is chosen.
	Lang string
	// Estimate is about how long they take.
	Estimate time.Duration
}

var (
	// code has a group for an escaped character, so as to pass over an escaped backtick.
	code = lazyregexp.New("(?s)(\\\\.)|```.*?(?:```|$)|``.+?``|`[^`]+`")
	// spoiler runs to the end if it is not closed, unless it looks like the operator "or".
	spoiler = lazyregexp.New(`(?s)(\\.)|\|\|(?:\\.|[^\\])*?\|\||\|\|\S.*`)
)

// rewrites apply in order. A group is what stays.
var rewrites = []struct {
	pattern *lazyregexp.Regexp
	with    string
}{
	{code, "$1"},
	{spoiler, "$1"},
	{lazyregexp.New(`(?m)^[ \t>]*-# .*$`), ""},                                                // small print
	{lazyregexp.New(`!?\[([^\[\]]*)\]\(<?\w+:(?:[^\s()]|\([^\s()]*\))*\)`), "$1"},             // a link's label
	{lazyregexp.New(`<?(?:https?://|\bwww\.)[!-~]*[\w/=>#]|\b[\w.+-]+@[\w-]+\.[\w.]*\w`), ""}, // addresses
	{lazyregexp.New(`<(?:@[!&]?\d+|#\d+|t:[^<>\s]+|/[^<>]+:\d+|a?:\w+:?\w*)>`), ""},           // Discord's notation
	{lazyregexp.New(`@(?:everyone|here)\b|@(\pL)`), "$1"},                                     // mentions in words
	{lazyregexp.New(`(\d+(?::\d\d)+\b)|:\w+:`), "$1"},                                         // emoji codes, but not times
	{lazyregexp.New(`(?m)^[ \t]*(?:(?:>>>|>|#{1,6}|[-*+•])[ \t]+|・)+`), ""},                   // quotes, headings and bullets
	{lazyregexp.New(`(?m)^[ \t]*\||\|[ \t]*$`), ""},                                           // a table's edges
	{lazyregexp.New(` *\|+ *`), ", "},                                                         // a table's columns
	{lazyregexp.New(`([A-Za-z0-9])_([A-Za-z0-9])`), "$1 $2"},                                  // snake_case
	{lazyregexp.New("(\\d ?\\* ?\\d)|[*_`\\\\]|~~"), "$1"},                                    // emphasis and escapes, but not products
	{lazyregexp.New(`\(\s*\)|（\s*）`), ""},                                                     // brackets that are left empty
}

// ScriptOf returns the start of a reply as plain sentences. Its Text is empty if there is nothing to say.
func ScriptOf(reply string) Script {
	for _, rewrite := range rewrites {
		reply = rewrite.pattern.ReplaceAllString(reply, rewrite.with)
	}
	text := withinLimit(asSentences(withoutEmoji(reply)))
	script := Script{Text: text, Lang: languageOf(text)}
	for _, r := range text {
		script.Estimate += timeToSay(r)
	}
	return script
}

func withoutEmoji(text string) string {
	var kept strings.Builder
	for clusters := graphemes.FromString(text); clusters.Next(); {
		cluster := clusters.Value()
		if isUnit := strings.ContainsAny(cluster, "°℃℉"); isUnit || emoji.Only(cluster) == "" {
			kept.WriteString(cluster)
		}
	}
	return kept.String()
}

// asSentences drops the lines that have no words. It ends the others with a full stop where
// they lack one, as some engines make no pause at a line break.
func asSentences(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if strings.ContainsFunc(line, isSpoken) {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
	}
	for i := range max(len(lines)-1, 0) {
		last, _ := utf8.DecodeLastRuneInString(lines[i])
		switch {
		case !isSpoken(last):
		case i18n.IsJapanese(lines[i]):
			lines[i] += "。"
		default:
			lines[i] += "."
		}
	}
	return strings.Join(lines, "\n")
}

func isSpoken(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func timeToSay(r rune) time.Duration {
	if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
		return syllableTime
	}
	return letterTime
}

// breaks match the places at which to stop reading, best first.
var breaks = []*lazyregexp.Regexp{lazyregexp.New(`[。！？\n]+[」』）]*|[.!?]["')”]*\s`), lazyregexp.New(`[、，\s]`)}

func withinLimit(text string) string {
	var taken time.Duration
	for i, r := range text {
		taken += timeToSay(r)
		if taken > maxScript {
			return upToLastBreak(text[:i])
		}
	}
	return text
}

// upToLastBreak gives up at most half of a text.
func upToLastBreak(text string) string {
	for _, pattern := range breaks {
		if found := pattern.FindAllStringIndex(text, -1); found != nil && found[len(found)-1][1] > len(text)/2 {
			return strings.TrimSpace(text[:found[len(found)-1][1]])
		}
	}
	return text
}
