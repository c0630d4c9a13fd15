package sift

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const eof = -1

// source is a cursor over a stream that it reads only as far as it must.
type source struct {
	next  func() (string, bool)
	buf   strings.Builder
	pos   int
	ended bool
	// absent records the terminators that the rest of the stream is known to
	// lack, so that no search for one is repeated.
	absent map[string]bool
}

// more reads another chunk and reports whether there was one.
func (s *source) more() bool {
	if s.ended {
		return false
	}
	chunk, ok := s.next()
	s.buf.WriteString(chunk)
	s.ended = !ok
	return ok
}

func (s *source) rest() string           { return s.buf.String()[s.pos:] }
func (s *source) since(start int) string { return s.buf.String()[start:s.pos] }
func (s *source) atEnd() bool            { return s.peek() == eof }

func (s *source) peek() rune {
	for !utf8.FullRuneInString(s.rest()) && s.more() {
	}
	if s.rest() == "" {
		return eof
	}
	r, _ := utf8.DecodeRuneInString(s.rest())
	return r
}

// skip consumes one character and returns it.
func (s *source) skip() rune {
	r := s.peek()
	_, size := utf8.DecodeRuneInString(s.rest())
	s.pos += size
	return r
}

// sees reports whether text comes next. It waits only while that is possible.
func (s *source) sees(text string) bool {
	for len(s.rest()) < len(text) && strings.HasPrefix(text, s.rest()) && s.more() {
	}
	return strings.HasPrefix(s.rest(), text)
}

// take consumes the first of the texts that comes next.
func (s *source) take(texts ...string) bool {
	for _, text := range texts {
		if s.sees(text) {
			s.pos += len(text)
			return true
		}
	}
	return false
}

func (s *source) seesAny(chars string) bool { return strings.ContainsRune(chars, s.peek()) }

func (s *source) takeAny(chars string) bool {
	if !s.seesAny(chars) {
		return false
	}
	s.skip()
	return true
}

// span consumes up to limit bytes of the characters that pass the test.
func (s *source) span(limit int, test func(rune) bool) string {
	start := s.pos
	for s.pos-start < limit && !s.atEnd() && test(s.peek()) {
		s.skip()
	}
	return s.since(start)
}

// Runs of space are skipped only this far, which bounds every look ahead.
const maxSpace = 256

func (s *source) skipSpace()  { s.span(maxSpace, unicode.IsSpace) }
func (s *source) skipBlanks() { s.span(maxSpace, isBlank) }

func (s *source) atLineEnd() bool {
	s.skipBlanks()
	return s.atEnd() || s.peek() == '\n'
}

// line consumes the rest of the line, without its break.
func (s *source) line() string {
	start := s.pos
	for !s.atEnd() && s.peek() != '\n' {
		s.skip()
	}
	return s.since(start)
}

// until consumes the text before the first of the terminators, or all that is
// left if there is none.
func (s *source) until(terminators ...string) (text string, found bool) {
	start, key := s.pos, strings.Join(terminators, "\x00")
	if s.absent[key] {
		s.pos = s.buf.Len()
	}
	for ; !s.atEnd(); s.skip() {
		for _, terminator := range terminators {
			if s.sees(terminator) {
				return s.since(start), true
			}
		}
	}
	s.markAbsent(key)
	return s.since(start), false
}

func (s *source) markAbsent(key string) {
	if s.absent == nil {
		s.absent = map[string]bool{}
	}
	s.absent[key] = true
}

// ahead runs a test and rewinds.
func (s *source) ahead(test func() bool) bool {
	start := s.pos
	defer func() { s.pos = start }()
	return test()
}

// name consumes an identifier, which may have a dotted namespace.
func (s *source) name() string {
	if r := s.peek(); !isWord(r) || unicode.IsDigit(r) {
		return ""
	}
	return s.span(128, func(r rune) bool { return isWord(r) || r == '.' || r == '-' })
}

func isWord(r rune) bool {
	return r == '_' || r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

func isBlank(r rune) bool { return r != '\n' && unicode.IsSpace(r) }
