package lenient

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const eof = -1

// Scanner is a cursor over a stream, which it reads only as far as it must. So what it
// finds cannot depend on where the stream's chunks were split. It must not be copied.
type Scanner struct {
	// Next returns the stream's next chunk, and false once the stream has ended.
	Next func() (string, bool)
	// Pos is the cursor's offset in bytes. Setting it to an earlier value rewinds.
	Pos int

	buf   strings.Builder
	ended bool
	// absent records the searches that ran to the end of the stream, so that none is repeated.
	absent map[string]bool
}

// readChunk reports whether there was another chunk.
func (s *Scanner) readChunk() bool {
	if s.ended {
		return false
	}
	chunk, ok := s.Next()
	s.buf.WriteString(chunk)
	s.ended = !ok
	return ok
}

func (s *Scanner) rest() string { return s.buf.String()[s.Pos:] }

// Since returns the text from an earlier position to the cursor.
func (s *Scanner) Since(start int) string { return s.buf.String()[start:s.Pos] }

// AtEnd reports whether the whole stream has been consumed.
func (s *Scanner) AtEnd() bool { return s.Peek() == eof }

// Peek returns the next character, or a negative value at the end.
func (s *Scanner) Peek() rune {
	for !utf8.FullRuneInString(s.rest()) && s.readChunk() {
	}
	if s.rest() == "" {
		return eof
	}
	r, _ := utf8.DecodeRuneInString(s.rest())
	return r
}

// Skip consumes one character and returns it.
func (s *Scanner) Skip() rune {
	r := s.Peek()
	_, size := utf8.DecodeRuneInString(s.rest())
	s.Pos += size
	return r
}

// Sees reports whether the text comes next. It waits for more only while a match is possible.
func (s *Scanner) Sees(text string) bool {
	for len(s.rest()) < len(text) && strings.HasPrefix(text, s.rest()) && s.readChunk() {
	}
	return strings.HasPrefix(s.rest(), text)
}

// Take consumes the first of the texts that comes next, and reports whether any does.
func (s *Scanner) Take(texts ...string) bool {
	for _, text := range texts {
		if s.Sees(text) {
			s.Pos += len(text)
			return true
		}
	}
	return false
}

// SeesAny reports whether one of the characters comes next.
func (s *Scanner) SeesAny(chars string) bool { return strings.ContainsRune(chars, s.Peek()) }

// TakeAny consumes one of the characters, and reports whether one came next.
func (s *Scanner) TakeAny(chars string) bool {
	if !s.SeesAny(chars) {
		return false
	}
	s.Skip()
	return true
}

// Span consumes up to limit bytes of the characters that pass the test.
func (s *Scanner) Span(limit int, test func(rune) bool) string {
	start := s.Pos
	for s.Pos-start < limit && !s.AtEnd() && test(s.Peek()) {
		s.Skip()
	}
	return s.Since(start)
}

// maxSpace is the most space that is skipped at once, which bounds every look ahead.
const maxSpace = 256

// SkipSpace consumes space, line breaks included.
func (s *Scanner) SkipSpace() { s.Span(maxSpace, unicode.IsSpace) }

// SkipBlanks consumes space within the line.
func (s *Scanner) SkipBlanks() { s.Span(maxSpace, isBlank) }

// AtLineEnd consumes blanks, and reports whether the line ends after them.
func (s *Scanner) AtLineEnd() bool {
	s.SkipBlanks()
	return s.AtEnd() || s.Peek() == '\n'
}

// Line consumes the rest of the line, without its break.
func (s *Scanner) Line() string {
	start := s.Pos
	for !s.AtEnd() && s.Peek() != '\n' {
		s.Skip()
	}
	return s.Since(start)
}

// Until consumes the text before the first of the terminators, or all that is
// left if there is none.
func (s *Scanner) Until(terminators ...string) (text string, found bool) {
	start := s.Pos
	key := strings.Join(terminators, "\x00")
	if s.absent[key] {
		s.Pos = s.buf.Len()
	}
	for !s.AtEnd() {
		for _, terminator := range terminators {
			if s.Sees(terminator) {
				return s.Since(start), true
			}
		}
		s.Skip()
	}
	s.markAbsent(key)
	return s.Since(start), false
}

// Search calls step until step reports true or the stream ends. Each step must move the
// cursor on. The key names the search: once it has failed, it skips straight to the end.
func (s *Scanner) Search(key string, step func() bool) bool {
	if s.absent[key] {
		s.Pos = s.buf.Len()
	}
	for !s.AtEnd() {
		if step() {
			return true
		}
	}
	s.markAbsent(key)
	return false
}

func (s *Scanner) markAbsent(key string) {
	if s.absent == nil {
		s.absent = map[string]bool{}
	}
	s.absent[key] = true
}

// Ahead runs a test and rewinds.
func (s *Scanner) Ahead(test func() bool) bool {
	start := s.Pos
	passed := test()
	s.Pos = start
	return passed
}

// Name consumes an identifier, which may have a dotted namespace.
func (s *Scanner) Name() string {
	if r := s.Peek(); !IsWord(r) || unicode.IsDigit(r) {
		return ""
	}
	return s.Span(128, func(r rune) bool { return IsWord(r) || r == '.' || r == '-' })
}

// IsWord reports whether a character is an ASCII letter, a digit or an underscore.
func IsWord(r rune) bool {
	return r == '_' || r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

func isBlank(r rune) bool { return r != '\n' && unicode.IsSpace(r) }
