package sift

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// This file reads JSON and Python literals as small models write them.

const maxDepth = 24

const (
	commas = ",，、"
	colons = ":：="
)

type kind int

const (
	invalid kind = iota
	null
	literal // a number or boolean, as written
	quoted
	bare // an unquoted word or phrase
	list
	object
	invoke // name(arguments)
)

type value struct {
	kind   kind
	text   string  // of a scalar, or the name invoked
	fields []field // unnamed in a list and for positional arguments
	// broken marks a value that was cut off or could not be read to its end.
	broken bool
}

type field struct {
	key string
	value
}

func (v value) isText() bool { return v.kind == quoted || v.kind == bare }

// get returns the first field that has one of the keys.
func (v value) get(keys ...string) (field, bool) {
	for _, key := range keys {
		for _, f := range v.fields {
			if strings.EqualFold(f.key, key) {
				return f, true
			}
		}
	}
	return field{}, false
}

// parse reads text that holds exactly one value.
func parse(text string) (value, bool) {
	s := source{ended: true}
	s.buf.WriteString(text)
	if !strings.ContainsAny(text, "{[(") {
		s.buf.WriteByte('\n') // a lone word is whole; one inside brackets may be cut
	}
	v := s.value(0)
	s.skipSpace()
	return v, !v.broken && s.atEnd()
}

func (s *source) value(depth int) value {
	s.skipFiller()
	switch {
	case depth > maxDepth:
		return value{broken: true}
	case s.takeAny("{｛"):
		return s.object(depth)
	case s.takeAny("["):
		return s.items(value{kind: list}, "]", depth)
	case s.takeAny("("):
		return s.items(value{kind: list}, ")", depth)
	}
	if v, ok := s.quoted(); ok {
		return v
	}
	return s.word(depth)
}

// skipFiller skips space and comments.
func (s *source) skipFiller() {
	for s.skipSpace(); s.sees("//") || s.sees("/*"); s.skipSpace() {
		if s.take("//") {
			s.line()
		} else {
			s.until("*/")
			s.take("*/")
		}
	}
}

func (s *source) object(depth int) value {
	if s.seesAny("{｛") { // braces doubled, as in a format string
		v := s.value(depth + 1)
		s.takeAny("}｝")
		return v
	}
	v := value{kind: object}
	for comma := false; ; {
		end := s.pos
		if s.skipFiller(); s.takeAny("}｝") {
			return v
		}
		start := s.pos
		key, ok := s.key()
		if !ok {
			// After a whole field only the brace is missing, unless another
			// field was on its way.
			s.pos = start
			v.broken = len(v.fields) == 0 || comma || s.seesAny(`"'“`)
			s.pos = end
			return v
		}
		item := s.value(depth + 1)
		v.fields = append(v.fields, field{key, item})
		if v.broken = item.broken; v.broken {
			return v
		}
		comma = s.comma()
	}
}

func (s *source) comma() bool {
	end := s.pos
	if s.skipSpace(); s.takeAny(commas) {
		return true
	}
	s.pos = end
	return false
}

const quoteMarks = `"'“”‘’「」＂＇`

// key reads a field's name and colon. Names are short words, so that prose
// after a brace is given up at once.
func (s *source) key() (string, bool) {
	marked := s.takeAny(quoteMarks)
	key := s.span(96, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-.$", r) || marked && r == ' '
	})
	s.takeAny(quoteMarks)
	s.skipBlanks()
	return key, key != "" && s.takeAny(colons)
}

// items reads a list or the arguments of a call, up to the closing mark.
func (s *source) items(v value, closer string, depth int) value {
	for comma := true; ; {
		end := s.pos
		if s.skipFiller(); s.takeAny(closer) {
			return v
		}
		if !comma || s.atEnd() {
			v.broken = comma || !s.atEnd() && !s.seesAny("<`}")
			s.pos = end
			return v
		}
		var item field
		if start := s.pos; v.kind == invoke {
			var named bool
			if item.key, named = s.key(); !named {
				item.key, s.pos = "", start
			}
		}
		item.value = s.value(depth + 1)
		v.fields = append(v.fields, item)
		if v.broken = item.broken; v.broken {
			return v
		}
		comma = s.comma()
	}
}

// word reads what has no quotes: a literal, a call or a bare phrase.
func (s *source) word(depth int) value {
	start := s.pos
	if name := s.name(); name != "" && s.takeAny("(（") {
		return s.items(value{kind: invoke, text: name}, ")）", depth)
	}
	s.pos = start
	text := strings.TrimSpace(s.span(256, func(r rune) bool { return !strings.ContainsRune(",，{}｛｝[])）<\n\"", r) }))
	v := value{kind: bare, text: text, broken: text == "" || !s.seesAny(",，}｝])）<\n")}
	switch lower := strings.ToLower(text); {
	case lower == "null" || lower == "none" || lower == "nil":
		v.kind = null
	case lower == "true" || lower == "false" || isNumber(text):
		v.kind = literal
	}
	return v
}

func isNumber(text string) bool {
	return text != "" && strings.ContainsRune("-0123456789", rune(text[0])) && json.Valid([]byte(text))
}

// quotePairs gives each opening quote the marks that may close it.
var quotePairs = []struct {
	open    string
	closers []string
	raw     bool // the closer is unmistakable, and backslashes are plain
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

func (s *source) quoted() (value, bool) {
	for _, pair := range quotePairs {
		if !s.take(pair.open) {
			continue
		}
		var text strings.Builder
		for !s.atEnd() {
			start := s.pos
			switch {
			case s.take(pair.closers...):
				if pair.raw || s.ahead(s.endsString) {
					return value{kind: quoted, text: text.String()}, true
				}
				text.WriteString(s.since(start))
			case !pair.raw && s.take(`\`):
				text.WriteString(s.escape())
			default:
				s.skip()
				text.WriteString(s.since(start))
			}
		}
		return value{kind: quoted, text: text.String(), broken: true}, true
	}
	return value{}, false
}

// endsString tells a closing quote from the one in John's by what follows it.
func (s *source) endsString() bool {
	if s.atLineEnd() || s.seesAny("}｝])）") || s.sees("</") || s.sees("<|") || s.sees("//") || s.sees("/*") {
		return true
	}
	if s.takeAny(commas) {
		if s.skipSpace(); !unicode.IsLetter(s.peek()) || s.ahead(func() bool { return s.word(maxDepth).kind != bare }) {
			return true
		}
	} else if !s.seesAny(quoteMarks) {
		return false
	}
	_, isKey := s.key()
	return isKey
}

var escapes = map[rune]string{'n': "\n", 't': "\t", 'r': "\r", 'b': "\b", 'f': "\f", '"': `"`, '\'': "'", '\\': `\`, '/': "/"}

// escape reads what follows a backslash. One that escapes nothing is kept.
func (s *source) escape() string {
	if text, ok := escapes[s.peek()]; ok {
		s.skip()
		return text
	}
	start := s.pos
	r, ok := s.codeUnit("u")
	if !ok {
		s.pos = start
		return `\`
	}
	if start = s.pos; utf16.IsSurrogate(r) {
		if low, ok := s.codeUnit(`\u`); ok {
			return string(utf16.DecodeRune(r, low))
		}
		s.pos = start
	}
	return string(r)
}

func (s *source) codeUnit(prefix string) (rune, bool) {
	if !s.take(prefix) {
		return 0, false
	}
	digits := s.span(4, isWord)
	n, err := strconv.ParseUint(digits, 16, 16)
	return rune(n), err == nil && len(digits) == 4
}
