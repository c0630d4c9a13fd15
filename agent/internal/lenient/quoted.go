package lenient

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// This file reads strings, in whatever quotes a model has chosen.

// quotePairs gives each opening quote the marks that may close it.
var quotePairs = []struct {
	open    string
	closers []string
	raw     bool // The closer is unmistakable, and backslashes are plain text.
}{
	{open: `"""`, closers: []string{`"""`}, raw: true},
	{open: `<|"|>`, closers: []string{`<|"|>`}, raw: true},
	{open: "<escape>", closers: []string{"<escape>"}, raw: true},
	{open: `"`, closers: []string{`"`}},
	{open: "'", closers: []string{"'"}},
	{open: "“", closers: []string{"”", "“", `"`}},
	{open: "”", closers: []string{"”", "“", `"`}},
	{open: "‘", closers: []string{"’", "‘", "'"}},
	{open: "’", closers: []string{"’", "'"}},
	{open: "＂", closers: []string{"＂"}},
	{open: "＇", closers: []string{"＇"}},
	{open: "「", closers: []string{"」"}},
	{open: "『", closers: []string{"』"}},
}

// quoted reports false if no quote comes next.
func (s *Scanner) quoted() (Value, bool) {
	for _, pair := range quotePairs {
		if s.Take(pair.open) {
			return s.restOfString(pair.closers, pair.raw), true
		}
	}
	return Value{}, false
}

func (s *Scanner) restOfString(closers []string, raw bool) Value {
	var text strings.Builder
	for !s.AtEnd() {
		start := s.Pos
		switch {
		case s.Take(closers...):
			if raw || s.Ahead(s.endsString) {
				return Value{Kind: Quoted, Text: text.String()}
			}
			text.WriteString(s.Since(start))
		case !raw && s.Take(`\`):
			text.WriteString(s.escape())
		default:
			s.Skip()
			text.WriteString(s.Since(start))
		}
	}
	return Value{Kind: Quoted, Text: text.String(), Broken: true}
}

// endsString tells a closing quote from the apostrophe in John's by what follows it.
func (s *Scanner) endsString() bool {
	if s.AtLineEnd() || s.SeesAny("}｝])）") {
		return true
	}
	if s.Sees("</") || s.Sees("<|") || s.Sees("//") || s.Sees("/*") {
		return true
	}
	if s.TakeAny(commas) {
		s.SkipSpace()
		if !unicode.IsLetter(s.Peek()) || s.Ahead(s.takeLiteralOrCall) {
			return true
		}
	} else if !s.SeesAny(quoteMarks) {
		return false
	}
	_, isKey := s.key()
	return isKey
}

func (s *Scanner) takeLiteralOrCall() bool { return s.word(maxDepth).Kind != Bare }

var escapes = map[rune]string{'n': "\n", 't': "\t", 'r': "\r", 'b': "\b", 'f': "\f", '"': `"`, '\'': "'", '\\': `\`, '/': "/"}

// escape reads what follows a backslash. A backslash that escapes nothing is kept.
func (s *Scanner) escape() string {
	if text, ok := escapes[s.Peek()]; ok {
		s.Skip()
		return text
	}
	r, ok := s.codeUnit("u")
	if !ok {
		return `\`
	}
	if utf16.IsSurrogate(r) {
		if low, ok := s.codeUnit(`\u`); ok {
			return string(utf16.DecodeRune(r, low))
		}
	}
	return string(r)
}

// codeUnit consumes the prefix and four hexadecimal digits, or else nothing.
func (s *Scanner) codeUnit(prefix string) (rune, bool) {
	start := s.Pos
	if !s.Take(prefix) {
		return 0, false
	}
	digits := s.Span(4, IsWord)
	n, err := strconv.ParseUint(digits, 16, 16)
	if err != nil || len(digits) != 4 {
		s.Pos = start
		return 0, false
	}
	return rune(n), true
}
