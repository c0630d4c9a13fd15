package bot

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	messageLimit = 2000
	// zeroWidthSpace parts an added marker from a character that would merge with it.
	zeroWidthSpace = "\u200b"
	// closingRoom is enough to close a span of every kind, with a zeroWidthSpace at each end of the text.
	closingRoom = len("\n```"+"||**__~~*_") + 2
)

// split cuts a text into messages. A span that crosses a cut, such as a spoiler or a code
// block, is closed there and opened again in the next message.
func split(text string) []string { return splitAt(text, messageLimit) }

func splitAt(text string, limit int) (parts []string) {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if fits(text, limit) {
		return []string{text}
	}
	s := &splitter{text: text, marks: slices.DeleteFunc(scanSpans(text), func(m mark) bool { return !m.isClosed })}
	for s.skipToWords(); s.at < len(text); s.skipToWords() {
		if part := s.nextPart(limit); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// splitter walks through a text. Each part begins and ends with words, and takes the markers
// around them from the spans that are open there. So no part has an empty span, or a space
// between a marker and its words.
type splitter struct {
	text string
	// at is the byte offset that has been reached.
	at int
	// marks are those from at on, and open has the spans that are open there, outermost first.
	marks []mark
	open  []*span
}

// moveTo passes the marks that begin before an offset.
func (s *splitter) moveTo(offset int) {
	for len(s.marks) > 0 && s.marks[0].from < offset {
		s.passMark()
	}
	s.at = max(s.at, offset)
}

func (s *splitter) passMark() {
	m := s.marks[0]
	s.marks = s.marks[1:]
	s.at = max(s.at, m.to)
	if m.opens {
		s.open = append(s.open, m.span)
	} else {
		s.open = slices.DeleteFunc(s.open, func(open *span) bool { return open == m.span })
	}
}

// skipToWords passes markers and white space, except the indent of a line of code.
func (s *splitter) skipToWords() {
	for s.at < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[s.at:])
		switch {
		case len(s.marks) > 0 && s.marks[0].from <= s.at:
			s.passMark()
		case r == '\n' || unicode.IsSpace(r) && !slices.ContainsFunc(s.open, (*span).isCodeBlock):
			s.at += size
		default:
			return
		}
	}
}

// nextPart returns "" if all that fits is white space.
func (s *splitter) nextPart(limit int) string {
	opening := s.openers()
	cut := s.cutWithin(limit - len(opening) - closingRoom)
	words := s.text[s.at:s.endOfWords(cut)]
	s.moveTo(s.at + len(words))
	closing := s.closers()
	s.moveTo(cut)
	if words == "" {
		return ""
	}
	if strings.HasSuffix(opening, words[:1]) {
		opening += zeroWidthSpace
	}
	if last := words[len(words)-1]; closing != "" && closing[0] != '\n' && (last == closing[0] || last == '\\') {
		closing = zeroWidthSpace + closing
	}
	return opening + words + closing
}

func (s *splitter) cutWithin(room int) int {
	rest := s.text[s.at:]
	if fits(rest, room) {
		return len(s.text)
	}
	cut := cutPoint(rest, room)
	backslashes := cut - len(strings.TrimRight(rest[:cut], `\`))
	if backslashes%2 == 1 { // The last one stays with the character that it escapes.
		if cut > 1 {
			return s.at + cut - 1
		}
		_, size := utf8.DecodeRuneInString(rest[cut:])
		cut += size
	}
	return s.at + cut
}

// endOfWords goes back from a cut over markers and white space.
func (s *splitter) endOfWords(cut int) int {
	before := 0
	for before < len(s.marks) && s.marks[before].from < cut {
		before++
	}
	for end := cut; ; before-- {
		end = s.at + len(strings.TrimRightFunc(s.text[s.at:end], unicode.IsSpace))
		if before == 0 || s.marks[before-1].to < end {
			return end
		}
		end = min(end, s.marks[before-1].from)
	}
}

func (s *splitter) openers() string {
	var linePrefixes, others string
	for _, open := range s.open {
		if open.isLinePrefix() {
			linePrefixes += open.opener
		} else {
			others += open.opener
		}
	}
	return linePrefixes + others
}

func (s *splitter) closers() (closing string) {
	for _, open := range slices.Backward(s.open) {
		closing += open.closer
	}
	return closing
}
