package sift

import (
	"strings"
	"unicode"

	"omen/agent/internal/lenient"
)

// This file reads the calls that a tag has announced.

// markedCalls reads what follows a tag that announces calls.
func (s *sifter) markedCalls(opener tag) bool {
	if s.Pos < s.plainUntil {
		return false
	}
	closes := func(t tag) bool { return t.role == calling }
	foundCall := false
	for {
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
			foundCall = true
			continue
		case foundCall:
			s.Pos = end
			s.closeFence()
			return true
		}
		// Nothing here reads as a call. It is hidden all the same, unless a
		// sentence only mentions the tag.
		s.plainUntil = s.Pos
		s.Pos = start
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
		t, ok := s.tag()
		opensCall := t.role == calling && !t.closing
		if !ok || t.role != token && !opensCall {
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
	s.Pos = start
	switch {
	case s.SeesAny("{｛["):
		return s.invocations(s.Value(), true)
	case s.Take("<name>"):
		return []invocation{s.nameElement()}, true
	}
	return s.nameThenArguments()
}

// nameElement reads the rest of <name>…</name>, and any <arguments> after it.
func (s *sifter) nameElement() invocation {
	name, _ := s.Until("</name>")
	s.Take("</name>")
	s.SkipSpace()
	if !s.Take("<arguments>", "<parameters>") {
		return invocation{name: name}
	}
	arguments := s.Value()
	s.SkipSpace()
	s.Take("</arguments>", "</parameters>")
	return invocationOf(name, arguments)
}

// nameThenArguments reads a call that starts with the tool's bare name.
func (s *sifter) nameThenArguments() ([]invocation, bool) {
	s.Take("call:")
	name := s.Name()
	if name == "" {
		return nil, false
	}
	if s.Take("(") {
		return s.invocations(s.Arguments(name, ")"), true)
	}
	if s.Take(":") { // An index follows, as in functions.name:0.
		s.Span(8, unicode.IsDigit)
	}
	if s.Take("[CALL_ID]") {
		s.Span(64, lenient.IsWord)
	}
	s.skipTokens()
	if name == "function" && lenient.IsWord(s.Peek()) {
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
	hasArguments := false
	for !call.broken {
		end := s.Pos
		s.SkipSpace()
		if s.SeesAny("{") && !hasArguments {
			arguments := s.Value()
			call.arguments = arguments.Fields
			call.broken = arguments.Broken
			hasArguments = true
			continue
		}
		opensTag := s.Sees("<")
		t, isTag := s.tag()
		if !isTag || t.role != parameter {
			call.broken = !isTag && s.AtEnd() && (opensTag || !hasArguments)
			closesFunction := t.role == function && t.closing
			if !call.broken && !closesFunction {
				s.Pos = end
			}
			break
		}
		if !t.closing {
			text, whole := s.Until("</param", "<parameter", "</function", "</invoke")
			call.arguments = append(call.arguments, element(t.subject, text))
			call.broken = !whole
			hasArguments = true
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
		call.arguments = append(call.arguments, element(key, text))
		call.broken = !whole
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
