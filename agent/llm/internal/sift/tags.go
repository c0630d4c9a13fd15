package sift

import (
	"slices"
	"strings"
	"unicode"

	"omen/internal/lazyregexp"
	"omen/internal/spelling"
)

// This file reads forms that tags or special tokens announce. Model families
// spell the same few tags in many ways, so a tag is known by its letters.

type role int

const (
	ordinary  role = iota // no markup of ours: HTML, a mention, [waves]
	token                 // a special token that carries nothing
	reasoning             // encloses hidden text
	calling               // encloses calls
	function              // names one call
	parameter             // names one argument
	channel               // starts a harmony header
	turn                  // starts or ends someone's turn
	response              // encloses what only Omen may write
)

var roles = []struct {
	role    role
	letters *lazyregexp.Regexp
}{
	{reasoning, lazyregexp.New(`^(start|end|beginof|endof|seed)?(think|thinking|thought|reasoning)$`)},
	{response, lazyregexp.New(`^(tool(response|results?|outputs?)(begin|start)?|observation)$`)},
	{calling, lazyregexp.New(`^(start|end|seed|minimax)?(tools|(tool|function)(calls?|use|request)(section)?|pythontag)(begin|start|end)?$`)},
	{turn, lazyregexp.New(`^(im(start|end)|(start|end)ofturn|eotid|endoftext|user|endofsentence|startheaderid)$`)},
}

type tag struct {
	role role
	// letters is the name of the tag, folded and without its punctuation.
	letters string
	closing bool
	// special marks a tag written with bars, as only a tokeniser's tokens are.
	special bool
	// subject is the x in <function=x> and <invoke name="x">.
	subject string
}

var tagParts = lazyregexp.New(`^([^= ]+)(?:(?:=| name=| from=)["']?([^"']*)["']?(?: .*)?)?$`)

// tag reads anything shaped like a tag. It does not rewind if it fails.
func (s *sifter) tag() (tag, bool) {
	closer := closerOf(s.Peek())
	if closer == 0 {
		return tag{}, false
	}
	s.Skip()
	if unicode.IsSpace(s.Peek()) {
		return tag{}, false
	}
	inside := s.Span(160, func(r rune) bool {
		if closer == ']' {
			return r >= 'A' && r <= 'Z' || r == '_' || r == '/'
		}
		return r != closer && r != '\n' && r != '<'
	})
	parts := tagParts.FindStringSubmatch(inside)
	isClosed := s.TakeAny(string(closer))
	if parts == nil {
		return tag{}, false
	}
	if isClosed {
		return newTag(parts[1], parts[2], closer), true
	}
	// A model may drop the last > of a call's tag at the end of a line.
	endsLine := s.AtEnd() || s.Peek() == '\n'
	if closer != '>' || !endsLine {
		return tag{}, false
	}
	t := newTag(parts[1], parts[2], closer)
	return t, t.role == calling && t.letters != "tools"
}

// closerOf returns zero for a character that opens no tag.
func closerOf(opener rune) rune {
	switch opener {
	case '<':
		return '>'
	case '[':
		return ']'
	case '◁':
		return '▷'
	}
	return 0
}

func newTag(name, subject string, closer rune) tag {
	t := tag{letters: spelling.Fold(name), subject: subject, special: strings.ContainsAny(name, "|｜")}
	saysEnd := strings.HasPrefix(t.letters, "end") || strings.HasSuffix(t.letters, "end")
	hasOnlyLastBar := name[0] != '|' && strings.HasSuffix(name, "|")
	t.closing = name[0] == '/' || saysEnd || hasOnlyLastBar
	t.role = roleOf(t, closer == ']')
	return t
}

func roleOf(t tag, inSquareBrackets bool) role {
	isElement := t.subject != "" || t.closing
	switch {
	case isElement && (t.letters == "function" || t.letters == "invoke"):
		return function
	case isElement && (t.letters == "parameter" || t.letters == "param"):
		return parameter
	case t.special && (t.letters == "channel" || t.letters == "start"):
		return channel
	case t.special && strings.Contains(t.letters, "action"):
		return calling
	case t.letters == "user" && !t.special, t.letters == "tools" && inSquareBrackets:
		return ordinary
	}
	for _, known := range roles {
		if known.letters.MatchString(t.letters) {
			return known.role
		}
	}
	if t.special && len(t.letters) > 2 || inSquareBrackets && t.letters == "args" {
		return token
	}
	return ordinary
}

// tagForm reads a tag that is markup, with whatever that tag announces.
func (s *sifter) tagForm() bool {
	t, ok := s.tag()
	switch {
	case !ok:
		return false
	case slices.Contains(wrappers, t.letters) && !t.special:
		return s.wrapper(t)
	case (t.letters == "note" || t.letters == "memory") && !t.closing && !s.midLine:
		// Small models are prone to echo these parts of the prompt.
		return s.skipThrough(func(end tag) bool { return end.letters == t.letters }, t.letters) || s.hasNoText()
	}
	switch t.role {
	case reasoning:
		if t.closing {
			s.retract()
			return true
		}
		return s.reasoning(t)
	case calling:
		return t.closing || s.markedCalls(t)
	case function:
		if t.closing {
			return s.afterGap
		}
		s.functionElement(t.subject)
	case channel:
		s.channel(t)
	case turn:
		if !s.hasNoText() || len(s.result.Calls) > 0 {
			return s.stop()
		}
		s.Take("assistant", "model")
	case response:
		return (s.afterGap || !s.midLine) && s.stop()
	case ordinary, parameter:
		return false
	}
	return true
}

// reasoning hides a block. A block that is never closed was cut off, unless the tag
// stands in the middle of a line, where a sentence only mentions it.
func (s *sifter) reasoning(opening tag) bool {
	start := s.Pos
	isAskedFor := s.Thought && opening.letters == "thought"
	isClosed := s.skipThrough(func(t tag) bool { return t.role == reasoning }, "reasoning")
	block := s.Since(start)
	isHidden := isClosed || !s.midLine
	if isHidden && !isAskedFor {
		s.result.Reasoned += len(block)
	}
	if isClosed {
		s.keepThought(block[:max(strings.LastIndexAny(block, "<[◁"), 0)])
	} else if isAskedFor && s.hasNoText() {
		s.Pos = start
		s.SkipSpace()
		s.keepThought(s.Line())
	}
	return isHidden
}

// wrappers are what a model that has seen tags puts around its own words.
var wrappers = []string{"message", "response", "reply", "answer"}

// wrapper hides a tag around the reply. The reply ends where that tag closes, or where
// another message starts.
func (s *sifter) wrapper(t tag) bool {
	switch {
	case t.closing:
		return t.letters == s.wrappedIn && s.stop()
	case t.subject != "" && (!s.hasNoText() || s.isOther(t.subject)):
		return t.letters == "message" && s.stop()
	case s.hasNoText():
		s.wrappedIn = t.letters
	}
	return s.hasNoText()
}

// skipThrough consumes text up to and including the closing tag that passes
// the test, and reports whether there is such a tag. key names the test.
func (s *sifter) skipThrough(closes func(tag) bool, key string) bool {
	return s.Search(key, func() bool {
		start := s.Pos
		if s.Skip() == '`' { // A tag in backticks is only mentioned.
			if _, ok := s.tag(); ok && s.Take("`") {
				return false
			}
		}
		s.Pos = start
		if t, ok := s.tag(); ok && t.closing && closes(t) {
			return true
		}
		s.Pos = start
		s.Skip()
		return false
	})
}
