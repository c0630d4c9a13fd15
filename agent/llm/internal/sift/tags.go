package sift

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"omen/agent/internal/lenient"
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
func (s *sifter) tag() (t tag, ok bool) {
	closer := map[rune]rune{'<': '>', '[': ']', '◁': '▷'}[s.Peek()]
	if closer == 0 {
		return t, false
	}
	s.Skip()
	if unicode.IsSpace(s.Peek()) {
		return t, false
	}
	inside := s.Span(160, func(r rune) bool {
		if closer == ']' {
			return r >= 'A' && r <= 'Z' || r == '_' || r == '/'
		}
		return r != closer && r != '\n' && r != '<'
	})
	parts := tagParts.FindStringSubmatch(inside)
	whole := s.TakeAny(string(closer))
	if parts == nil || !whole && (closer != '>' || !s.AtEnd() && s.Peek() != '\n') {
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
		s.Take("assistant", "model")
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
	start := s.Pos
	if s.skipThrough(func(t tag) bool { return t.role == reasoning }, "reasoning") {
		block := s.Since(start)
		s.think(block[:max(strings.LastIndexAny(block, "<[◁"), 0)])
		return true
	}
	if s.Thought && opening.letters == "thought" && s.silent() {
		s.Pos = start
		s.SkipSpace()
		s.think(s.Line())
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

// markedCalls reads what follows a tag that announces calls.
func (s *sifter) markedCalls(opener tag) bool {
	if s.Pos < s.plainUntil {
		return false
	}
	closes := func(t tag) bool { return t.role == calling }
	for found := false; ; found = true {
		end := s.Pos
		s.skipTokens()
		start := s.Pos
		if t, ok := s.tag(); ok && t.closing && closes(t) {
			return true
		}
		s.Pos = start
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
			s.Pos = end
			s.closeFence()
			return true
		}
		// Nothing here reads as a call. It is hidden all the same, unless a
		// sentence only mentions the tag.
		s.plainUntil, s.Pos = s.Pos, start
		begun := s.AtEnd() || s.SeesAny("{[")
		return s.skipThrough(closes, "calling") || begun || opener.special
	}
}

// skipTokens skips all that may stand between a call's tag, name and arguments.
func (s *sifter) skipTokens() {
	for {
		s.SkipSpace()
		start := s.Pos
		if s.Take("```") {
			s.Name()
			continue
		}
		if t, ok := s.tag(); !ok || t.role != token && (t.role != calling || t.closing) {
			s.Pos = start
			return
		}
	}
}

// markedCall reads one call in any syntax, where markup has announced it.
func (s *sifter) markedCall() ([]invocation, bool) {
	start := s.Pos
	if t, ok := s.tag(); ok && t.role == function && !t.closing {
		s.functionElement(t.subject)
		return nil, true
	}
	if s.Pos = start; s.SeesAny("{｛[") {
		return s.invocations(s.Value(), true)
	}

	if s.Take("<name>") {
		name, _ := s.Until("</name>")
		s.Take("</name>")
		s.SkipSpace()
		arguments := lenient.Value{Kind: lenient.Object}
		if s.Take("<arguments>", "<parameters>") {
			arguments = s.Value()
			s.SkipSpace()
			s.Take("</arguments>", "</parameters>")
		}
		return []invocation{{name, argumentsIn(arguments), arguments.Broken}}, true
	}

	s.Take("call:")
	name := s.Name()
	if name == "" {
		return nil, false
	}
	if s.Take("(") {
		return s.invocations(s.Arguments(name, ")"), true)
	}
	if s.Take(":") { // functions.name:0
		s.Span(8, unicode.IsDigit)
	}
	if s.Take("[CALL_ID]") {
		s.Span(64, lenient.IsWord)
	}
	if s.skipTokens(); name == "function" && lenient.IsWord(s.Peek()) {
		name = s.Name()
		s.skipTokens()
	}
	switch {
	case s.SeesAny("{｛"):
		arguments := s.Value()
		return []invocation{{name, arguments.Fields, arguments.Broken}}, true
	case s.Sees("<arg_key>"):
		return []invocation{s.keyedElements(name)}, true
	case s.Sees("</") && s.tool(name) != nil:
		return []invocation{{name: name}}, true
	}
	return nil, false
}

// functionElement reads the body of <function=name>: parameter elements, or JSON.
func (s *sifter) functionElement(name string) {
	call := invocation{name: name}
	for !call.broken {
		end := s.Pos
		if s.SkipSpace(); s.SeesAny("{") && call.arguments == nil {
			arguments := s.Value()
			call.arguments, call.broken = append([]lenient.Field{}, arguments.Fields...), arguments.Broken
			continue
		}
		opened := s.Sees("<")
		t, ok := s.tag()
		if ok && t.role == parameter && !t.closing {
			text, whole := s.Until("</param", "<parameter", "</function", "</invoke")
			call.arguments, call.broken = append(call.arguments, element(t.subject, text)), !whole
		} else if !ok || t.role != parameter {
			if call.broken = !ok && s.AtEnd() && (opened || call.arguments == nil); !call.broken && (t.role != function || !t.closing) {
				s.Pos = end
			}
			break
		}
	}
	s.record([]invocation{call})
}

// keyedElements reads pairs of <arg_key> and <arg_value>.
func (s *sifter) keyedElements(name string) invocation {
	call := invocation{name: name}
	for s.Take("<arg_key>") {
		key, _ := s.Until("</arg_key>")
		s.Until("<arg_value>")
		s.Take("<arg_value>")
		text, whole := s.Until("</arg_value>")
		s.Take("</arg_value>")
		call.arguments, call.broken = append(call.arguments, element(key, text)), !whole
		s.SkipSpace()
	}
	return call
}

// element makes an argument of an element's text, less the line breaks that
// set the text apart from its tags.
func element(key, text string) lenient.Field {
	text = strings.TrimRight(text, " \t")
	text = strings.TrimSuffix(strings.TrimPrefix(text, "\n"), "\n")
	v := lenient.Value{Kind: lenient.Quoted, Text: text}
	if text == "null" || text == "None" {
		v.Kind = lenient.Null
	}
	return lenient.Field{Key: strings.TrimSpace(key), Value: v}
}
