package bot

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omen/internal/lazyregexp"
)

// This file finds the spans of Discord's Markdown, in one pass over a text.

const (
	fence         = "```"
	spoilerMarker = "||"
)

// span is a stretch of text in one style, such as a spoiler, a code block or a quoted line.
type span struct {
	// opener and closer begin and end the style in a message of its own.
	opener, closer string
	// isClosed stays false for a marker without a partner, which Discord shows as it is.
	isClosed bool
}

// isLinePrefix reports whether the opener works only at the start of a line.
func (s *span) isLinePrefix() bool { return s.closer == "" }

func (s *span) isCodeBlock() bool { return strings.HasPrefix(s.opener, fence) }

// mark is the place at which a span opens or closes. from and to are byte offsets.
type mark struct {
	*span
	from, to int
	opens    bool
}

var (
	// linePrefixes match what makes a line a quote, and then a heading or small print.
	linePrefixes = []*lazyregexp.Regexp{lazyregexp.New(`^(?:>>>|>) `), lazyregexp.New(`^(?:#{1,3}|-#) `)}
	// fenceLine matches the rest of an opening fence's line, if that is at most a language's name.
	fenceLine = lazyregexp.New(`^[\w+#-]{0,20}\n`)
)

// quoteToEnd quotes all the rest of a message.
const quoteToEnd = ">>> "

type spanScanner struct {
	text  string
	marks []mark
	// open has the spans that await their closing marker, by that marker.
	open map[string]*span
	// ofLine has the spans that end with the present line.
	ofLine []*span
	// quotesToEnd is set once quoteToEnd has been met.
	quotesToEnd bool
}

// scanSpans returns the marks of a text in order, those of unclosed spans included.
func scanSpans(text string) []mark {
	s := &spanScanner{text: text, open: map[string]*span{}}
	for i := s.beginLine(0); i < len(text); {
		i = s.step(i)
	}
	return s.marks
}

// step reads what begins at an offset, and returns the offset after it. So do the methods that it calls.
func (s *spanScanner) step(i int) int {
	rest := s.text[i:]
	switch {
	case rest[0] == '\n':
		for _, line := range s.ofLine {
			s.marks = append(s.marks, mark{span: line, from: i, to: i})
		}
		s.ofLine = nil
		return s.beginLine(i + 1)
	case rest[0] == '\\' && len(rest) > 1 && rest[1] != '\n':
		return i + 2
	case strings.HasPrefix(rest, fence):
		return s.codeBlock(i)
	case rest[0] == '`':
		return s.inlineCode(i)
	case strings.HasPrefix(rest, spoilerMarker) || strings.HasPrefix(rest, "~~"):
		return s.toggle(i, 2, true, true)
	case rest[0] == '*' || rest[0] == '_':
		return s.emphasis(i)
	}
	return i + 1
}

func (s *spanScanner) beginLine(i int) int {
	for _, pattern := range linePrefixes {
		prefix := pattern.FindString(s.text[i:min(i+len(quoteToEnd), len(s.text))])
		if prefix == "" || s.quotesToEnd && prefix[0] == '>' {
			continue
		}
		line := &span{opener: prefix, isClosed: true}
		s.marks = append(s.marks, mark{span: line, from: i, to: i + len(prefix), opens: true})
		if prefix == quoteToEnd {
			s.quotesToEnd = true
		} else {
			s.ofLine = append(s.ofLine, line)
		}
		i += len(prefix)
	}
	return i
}

// runAt returns how often the byte at an offset is repeated from there.
func (s *spanScanner) runAt(i int) int {
	return len(s.text) - i - len(strings.TrimLeft(s.text[i:], s.text[i:i+1]))
}

func (s *spanScanner) codeBlock(i int) int {
	code := i + len(fence)
	length := strings.Index(s.text[code:], fence)
	if length < 0 {
		return i + s.runAt(i)
	}
	firstLine := fenceLine.FindString(s.text[code : code+length])
	block := &span{opener: fence + firstLine, closer: "\n" + fence}
	if firstLine == "" { // A line break at a cut could turn the first word into a language's name.
		block = &span{opener: fence + "\n", closer: fence}
	}
	return s.addCode(block, i, code+len(firstLine), code+length, code+length+len(fence))
}

// inlineCode looks for a run of as many backticks, up to the next fence.
func (s *spanScanner) inlineCode(i int) int {
	code := i + s.runAt(i)
	marker := s.text[i:code]
	for at := code; ; {
		skipped := strings.IndexByte(s.text[at:], '`')
		if skipped < 0 || strings.HasPrefix(s.text[at+skipped:], fence) {
			return code
		}
		closer := at + skipped
		at = closer + s.runAt(closer)
		if s.text[closer:at] == marker {
			return s.addCode(&span{opener: marker, closer: marker}, i, code, closer, at)
		}
	}
}

// addCode takes the offsets of the opener, the code, the closer, and what follows.
func (s *spanScanner) addCode(code *span, opener, inner, closer, end int) int {
	code.isClosed = true
	s.marks = append(s.marks, mark{span: code, from: opener, to: inner, opens: true}, mark{span: code, from: closer, to: end})
	return end
}

// emphasis reads a run of asterisks or underscores. A single one counts only beside a
// word, and a single underscore not within one.
func (s *spanScanner) emphasis(i int) int {
	end := i + s.runAt(i)
	before, _ := utf8.DecodeLastRuneInString(s.text[:i])
	after, _ := utf8.DecodeRuneInString(s.text[end:])
	for end-i >= 2 {
		i = s.toggle(i, 2, true, true)
	}
	if i == end {
		return end
	}
	isUnderscore := s.text[i] == '_'
	mayOpen := !unicode.IsSpace(after) && !(isUnderscore && isASCIIWord(before))
	mayClose := !unicode.IsSpace(before) && !(isUnderscore && isASCIIWord(after))
	return s.toggle(i, 1, mayOpen, mayClose)
}

func isASCIIWord(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// toggle closes the span that awaits the marker at an offset, or else opens one.
func (s *spanScanner) toggle(i, width int, mayOpen, mayClose bool) int {
	marker := s.text[i : i+width]
	switch awaiting := s.open[marker]; {
	case awaiting != nil && mayClose:
		awaiting.isClosed = true
		delete(s.open, marker)
		s.marks = append(s.marks, mark{span: awaiting, from: i, to: i + width})
	case mayOpen:
		s.open[marker] = &span{opener: marker, closer: marker}
		s.marks = append(s.marks, mark{span: s.open[marker], from: i, to: i + width, opens: true})
	}
	return i + width
}

// closeSpoiler hides the rest of a text in which a spoiler has begun and not ended. In a
// finished text, a lone marker before a space is taken for the operator "or".
func closeSpoiler(text string, isDraft bool) string {
	marks := scanSpans(text)
	i := slices.IndexFunc(marks, func(m mark) bool { return m.opener == spoilerMarker && !m.isClosed })
	if i < 0 {
		return text
	}
	hidden := text[marks[i].to:]
	if strings.TrimSpace(hidden) == "" || !isDraft && hidden[0] == ' ' {
		return text
	}
	return strings.TrimRightFunc(text, func(r rune) bool { return r == '\\' || unicode.IsSpace(r) }) + spoilerMarker
}
