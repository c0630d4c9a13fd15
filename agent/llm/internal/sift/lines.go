package sift

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// This file reads forms that start a line: ReAct, speakers' labels, and a
// call that has a line to itself.

func (s *sifter) lineForm() bool {
	for _, form := range []func() bool{s.thought, s.action, s.reactLabel, s.speaker, s.lineCall, s.strippedHarmony} {
		if s.attempt(form) {
			return true
		}
	}
	return false
}

// label consumes one of the names with its colon, in bold or not.
func (s *source) label(names ...string) bool {
	start := s.pos
	bold := s.take("**")
	for _, name := range names {
		afterBold := s.pos
		if name != "" && s.take(name) && (bold && s.take(":**", "**:", "：**", "**：") || !bold && s.takeAny(":：")) {
			s.skipBlanks()
			return true
		}
		s.pos = afterBold
	}
	s.pos = start
	return false
}

var labelled = regexp.MustCompile(`^[\pL *]{1,24}[:：]`)

// thought hides a thought that opens the reply or leads to an action.
func (s *sifter) thought() bool {
	if !s.label("Thought", "思考") {
		return false
	}
	s.skipSpace()
	thought := s.line()
	end, labels := s.pos, 0
	for range 8 {
		if s.skip(); s.atLineEnd() {
			s.skipSpace()
			if s.ahead(s.reactStep) {
				end = s.pos
			}
			break
		}
		if s.ahead(s.reactStep) {
			s.reacting = true
			return true
		}
		if labelled.MatchString(s.line()) {
			labels++
		}
	}
	// Several labels in a row are a form or a list.
	if !s.ahead(func() bool { s.pos = end; return s.reactStep() }) && (!s.silent() || labels > 1) {
		return false
	}
	s.pos, s.reacting = end, true
	s.think(thought)
	return true
}

func (s *sifter) reactStep() bool {
	if s.label("Final Answer") {
		return true
	}
	plainUntil := s.plainUntil
	_, ok := s.readAction()
	s.plainUntil = plainUntil
	return ok
}

func (s *sifter) action() bool {
	calls, ok := s.readAction()
	if ok {
		s.record(calls)
		s.reacting = true
	}
	return ok
}

func (s *sifter) readAction() ([]invocation, bool) {
	if !s.label("Action", "✿FUNCTION✿") || s.pos < s.plainUntil {
		return nil, false
	}
	start := s.pos
	name := strings.Trim(s.span(128, func(r rune) bool { return r != '\n' }), " \r`*[]\"'")
	end := s.pos
	if s.skipSpace(); identifier.MatchString(name) && s.label("Action Input", "Action input", "Action_Input", "✿ARGS✿") {
		arguments := s.actionInput()
		return []invocation{{name, argumentsIn(arguments), arguments.broken}}, true
	}
	if s.pos = end; s.reacting && strings.EqualFold(name, "none") || strings.Contains(name, "_") && identifier.MatchString(name) && s.fits(name, nil) {
		return []invocation{{name: name}}, true
	}
	s.pos = start
	return s.invocations(s.fencedValue(), false)
}

func (s *sifter) actionInput() value {
	if s.ahead(func() bool { s.skipSpace(); return s.seesAny("{｛`") }) {
		return s.fencedValue()
	}
	text := strings.TrimSpace(s.line())
	if v, whole := parse(text); v.kind == null || v.kind == quoted && (whole || v.broken && s.atEnd()) {
		return v
	}
	if v, whole := parse("f(" + text + ")"); whole && len(v.fields) > 0 && v.fields[0].key != "" && strings.HasPrefix(text, v.fields[0].key+"=") {
		return value{kind: object, fields: v.fields}
	}
	return value{kind: bare, text: text}
}

// fencedValue reads a value that may stand in a code block.
func (s *sifter) fencedValue() value {
	s.skipSpace()
	fenced := s.take("```")
	if fenced {
		s.name()
	}
	v := s.value(0)
	s.plainUntil = s.pos
	if fenced {
		s.closeFence()
	}
	return v
}

// reactLabel drops the label of an answer, and an observation that the model
// made up with all that it concludes from it.
func (s *sifter) reactLabel() bool {
	if len(s.result.Calls)+len(s.result.Unknown) > 0 && s.label("Observation", "✿RESULT✿") {
		return s.stop()
	}
	return s.reacting && s.label("Final Answer", "Answer", "Response", "Reply")
}

func (s *sifter) isOther(name string) bool { return slices.Contains(s.Others, name) }

// speaker drops a name that opens the reply, and ends the reply at another's. A
// name that heads a score or stands in a list is not a speaker's.
func (s *sifter) speaker() bool {
	if s.silent() {
		return s.label(s.Self) || s.label(s.Others...)
	}
	if !s.label(s.Others...) && !s.label("User", "Human", "ユーザー") {
		return false
	}
	text := s.text()
	above := text[max(len(text)-400, 0):]
	above = above[strings.LastIndexByte(above, '\n')+1:]
	listed := strings.HasSuffix(above, ":") || strings.HasSuffix(above, "：") || len(above) < len(text) && labelled.MatchString(above)
	return !listed && !unicode.IsDigit(s.peek()) && s.stop()
}

// lineCall reads name(arguments) or name{…} when that is all the line holds.
func (s *sifter) lineCall() bool {
	if s.take("functools") { // Phi's prefix to a list of calls
		return s.seesAny("[") && s.bareCalls()
	}
	start := s.pos
	s.take("call:", "functions.")
	i := slices.IndexFunc(s.Tools, func(t Tool) bool {
		return s.ahead(func() bool { return s.take(t.Name) && (s.seesAny("(（") || s.seesObject()) })
	})
	if i < 0 || start < s.plainUntil {
		return false
	}
	name := s.Tools[i].Name
	var found []invocation
	var ok bool
	if s.take(name); s.takeAny("(（") {
		found, ok = s.invocations(s.items(value{kind: invoke, text: name}, ")）", 0), false)
	} else if s.seesObject() {
		arguments := s.value(0)
		found, ok = []invocation{{name, arguments.fields, arguments.broken}}, s.fits(name, arguments.fields)
	}
	s.plainUntil = s.pos
	if s.skipLeftovers(); !ok || !s.atLineEnd() {
		return false
	}
	s.record(found)
	return true
}

// seesObject skips to the brace that follows a name.
func (s *source) seesObject() bool {
	s.take(":")
	s.skipBlanks()
	return s.seesAny("{")
}
