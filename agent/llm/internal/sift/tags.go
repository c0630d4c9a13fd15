package sift

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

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
	letters *regexp.Regexp
}{
	{reasoning, regexp.MustCompile(`^(start|end|beginof|endof|seed)?(think|thinking|thought|reasoning)$`)},
	{response, regexp.MustCompile(`^(tool(response|results?|outputs?)(begin|start)?|observation)$`)},
	{calling, regexp.MustCompile(`^(start|end|seed|minimax)?(tools|(tool|function)(calls?|use|request)(section)?|pythontag)(begin|start|end)?$`)},
	{turn, regexp.MustCompile(`^(im(start|end)|(start|end)ofturn|eotid|endoftext|user|endofsentence|startheaderid)$`)},
}

type tag struct {
	role    role
	letters string
	closing bool
	special bool   // written with bars, as only a tokeniser's tokens are
	subject string // x in <function=x> and <invoke name="x">
}

var tagParts = regexp.MustCompile(`^([^= ]+)(?:(?:=| name=| from=)["']?([^"']*)["']?(?: .*)?)?$`)

// tag reads anything shaped like a tag.
func (s *source) tag() (t tag, ok bool) {
	closer := map[rune]rune{'<': '>', '[': ']', '◁': '▷'}[s.peek()]
	if closer == 0 {
		return t, false
	}
	s.skip()
	if unicode.IsSpace(s.peek()) {
		return t, false
	}
	inside := s.span(160, func(r rune) bool {
		if closer == ']' {
			return r >= 'A' && r <= 'Z' || r == '_' || r == '/'
		}
		return r != closer && r != '\n' && r != '<'
	})
	parts := tagParts.FindStringSubmatch(inside)
	whole := s.takeAny(string(closer))
	if parts == nil || !whole && (closer != '>' || !s.atEnd() && s.peek() != '\n') {
		return t, false
	}
	name := parts[1]
	t = tag{letters: spelling.Fold(name), subject: parts[2], special: strings.ContainsAny(name, "|｜")}
	t.closing = name[0] == '/' || strings.HasPrefix(t.letters, "end") || strings.HasSuffix(t.letters, "end") ||
		name[0] != '|' && strings.HasSuffix(name, "|")

	for _, known := range roles {
		if known.letters.MatchString(t.letters) {
			t.role = known.role
		}
	}
	switch named := t.subject != "" || t.closing; {
	case named && (t.letters == "function" || t.letters == "invoke"):
		t.role = function
	case named && (t.letters == "parameter" || t.letters == "param"):
		t.role = parameter
	case t.special && (t.letters == "channel" || t.letters == "start"):
		t.role = channel
	case t.special && strings.Contains(t.letters, "action"):
		t.role = calling
	case t.letters == "user" && !t.special, t.letters == "tools" && closer == ']':
		t.role = ordinary
	case t.role == ordinary && (t.special && len(t.letters) > 2 || closer == ']' && t.letters == "args"):
		t.role = token
	}
	// A model may drop the last > of a call's tag.
	return t, whole || t.role == calling && t.letters != "tools"
}

func (s *sifter) tagForm() bool {
	t, ok := s.tag()
	switch {
	case !ok:
		return false
	case slices.Contains(wrappers, t.letters) && !t.special:
		return s.wrapper(t)
	case (t.letters == "note" || t.letters == "memory") && !t.closing && !s.midLine:
		// An echo of the prompt, which small models are prone to.
		return s.skipThrough(func(end tag) bool { return end.letters == t.letters }, t.letters) || s.silent()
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
		if !s.silent() || len(s.result.Calls) > 0 {
			return s.stop()
		}
		s.take("assistant", "model")
	case response:
		return (s.afterGap || !s.midLine) && s.stop()
	case ordinary, parameter:
		return false
	}
	return true
}

// reasoning hides a block. Unclosed, it was cut off, unless a sentence only
// mentions the tag.
func (s *sifter) reasoning(opening tag) bool {
	start := s.pos
	if s.skipThrough(func(t tag) bool { return t.role == reasoning }, "reasoning") {
		block := s.since(start)
		s.think(block[:max(strings.LastIndexAny(block, "<[◁"), 0)])
		return true
	}
	if s.Thought && opening.letters == "thought" && s.silent() {
		s.pos = start
		s.skipSpace()
		s.think(s.line())
	}
	return !s.midLine
}

// wrappers are what a model that has seen tags puts around its own words.
var wrappers = []string{"message", "response", "reply", "answer"}

func (s *sifter) wrapper(t tag) bool {
	switch {
	case t.closing:
		return t.letters == s.wrappedIn && s.stop()
	case t.subject != "" && (!s.silent() || s.isOther(t.subject)):
		return t.letters == "message" && s.stop()
	case s.silent():
		s.wrappedIn = t.letters
	}
	return s.silent()
}

// skipThrough consumes text up to and including the closing tag that passes
// the test, and reports whether there is one. key names the test.
func (s *source) skipThrough(closes func(tag) bool, key string) bool {
	if s.absent[key] {
		s.pos = s.buf.Len()
	}
	for !s.atEnd() {
		start := s.pos
		if s.skip() == '`' { // a tag in backticks is only mentioned
			if _, ok := s.tag(); ok && s.take("`") {
				continue
			}
		}
		s.pos = start
		if t, ok := s.tag(); ok && t.closing && closes(t) {
			return true
		}
		s.pos = start
		s.skip()
	}
	s.markAbsent(key)
	return false
}

// markedCalls reads what follows a tag that announces calls.
func (s *sifter) markedCalls(opener tag) bool {
	if s.pos < s.plainUntil {
		return false
	}
	closes := func(t tag) bool { return t.role == calling }
	for found := false; ; found = true {
		end := s.pos
		s.skipTokens()
		start := s.pos
		if t, ok := s.tag(); ok && t.closing && closes(t) {
			return true
		}
		s.pos = start
		calls, ok := s.markedCall()
		switch {
		case ok && len(calls) > 0 && calls[len(calls)-1].broken:
			s.record(calls)
			s.skipThrough(closes, "calling")
			return true
		case ok:
			s.record(calls)
			s.skipLeftovers()
			continue
		case found:
			s.pos = end
			s.closeFence()
			return true
		}
		// Nothing here reads as a call. It is hidden all the same, unless a
		// sentence only mentions the tag.
		s.plainUntil, s.pos = s.pos, start
		begun := s.atEnd() || s.seesAny("{[")
		return s.skipThrough(closes, "calling") || begun || opener.special
	}
}

// skipTokens skips all that may stand between a call's tag, name and arguments.
func (s *sifter) skipTokens() {
	for {
		s.skipSpace()
		start := s.pos
		if s.take("```") {
			s.name()
			continue
		}
		if t, ok := s.tag(); !ok || t.role != token && (t.role != calling || t.closing) {
			s.pos = start
			return
		}
	}
}

// markedCall reads one call in any syntax, where markup has announced it.
func (s *sifter) markedCall() ([]invocation, bool) {
	start := s.pos
	if t, ok := s.tag(); ok && t.role == function && !t.closing {
		s.functionElement(t.subject)
		return nil, true
	}
	if s.pos = start; s.seesAny("{｛[") {
		return s.invocations(s.value(0), true)
	}

	if s.take("<name>") {
		name, _ := s.until("</name>")
		s.take("</name>")
		s.skipSpace()
		arguments := value{kind: object}
		if s.take("<arguments>", "<parameters>") {
			arguments = s.value(0)
			s.skipSpace()
			s.take("</arguments>", "</parameters>")
		}
		return []invocation{{name, argumentsIn(arguments), arguments.broken}}, true
	}

	s.take("call:")
	name := s.name()
	if name == "" {
		return nil, false
	}
	if s.take("(") {
		return s.invocations(s.items(value{kind: invoke, text: name}, ")", 0), true)
	}
	if s.take(":") { // functions.name:0
		s.span(8, unicode.IsDigit)
	}
	if s.take("[CALL_ID]") {
		s.span(64, isWord)
	}
	if s.skipTokens(); name == "function" && isWord(s.peek()) {
		name = s.name()
		s.skipTokens()
	}
	switch {
	case s.seesAny("{｛"):
		arguments := s.value(0)
		return []invocation{{name, arguments.fields, arguments.broken}}, true
	case s.sees("<arg_key>"):
		return []invocation{s.keyedElements(name)}, true
	case s.sees("</") && s.tool(name) != nil:
		return []invocation{{name: name}}, true
	}
	return nil, false
}

// functionElement reads the body of <function=name>: parameter elements, or JSON.
func (s *sifter) functionElement(name string) {
	call := invocation{name: name}
	for !call.broken {
		end := s.pos
		if s.skipSpace(); s.seesAny("{") && call.arguments == nil {
			arguments := s.value(0)
			call.arguments, call.broken = append([]field{}, arguments.fields...), arguments.broken
			continue
		}
		opened := s.sees("<")
		t, ok := s.tag()
		if ok && t.role == parameter && !t.closing {
			text, whole := s.until("</param", "<parameter", "</function", "</invoke")
			call.arguments, call.broken = append(call.arguments, element(t.subject, text)), !whole
		} else if !ok || t.role != parameter {
			if call.broken = !ok && s.atEnd() && (opened || call.arguments == nil); !call.broken && (t.role != function || !t.closing) {
				s.pos = end
			}
			break
		}
	}
	s.record([]invocation{call})
}

// keyedElements reads pairs of <arg_key> and <arg_value>.
func (s *source) keyedElements(name string) invocation {
	call := invocation{name: name}
	for s.take("<arg_key>") {
		key, _ := s.until("</arg_key>")
		s.until("<arg_value>")
		s.take("<arg_value>")
		text, whole := s.until("</arg_value>")
		s.take("</arg_value>")
		call.arguments, call.broken = append(call.arguments, element(key, text)), !whole
		s.skipSpace()
	}
	return call
}

// element makes an argument of an element's text, less the line breaks that
// set it apart from its tags.
func element(key, text string) field {
	text = strings.TrimRight(text, " \t")
	f := field{strings.TrimSpace(key), value{kind: quoted, text: strings.TrimSuffix(strings.TrimPrefix(text, "\n"), "\n")}}
	if f.text == "null" || f.text == "None" {
		f.kind = null
	}
	return f
}
