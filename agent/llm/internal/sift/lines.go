package sift

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"omen/agent/internal/lenient"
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
func (s *sifter) label(names ...string) bool {
	start := s.Pos
	bold := s.Take("**")
	for _, name := range names {
		afterBold := s.Pos
		if name != "" && s.Take(name) && (bold && s.Take(":**", "**:", "：**", "**：") || !bold && s.TakeAny(":：")) {
			s.SkipBlanks()
			return true
		}
		s.Pos = afterBold
	}
	s.Pos = start
	return false
}

var labelled = regexp.MustCompile(`^[\pL *]{1,24}[:：]`)

// thought hides a thought that opens the reply or leads to an action.
func (s *sifter) thought() bool {
	if !s.label("Thought", "思考") {
		return false
	}
	s.SkipSpace()
	thought := s.Line()
	end, labels := s.Pos, 0
	for range 8 {
		if s.Skip(); s.AtLineEnd() {
			s.SkipSpace()
			if s.Ahead(s.reactStep) {
				end = s.Pos
			}
			break
		}
		if s.Ahead(s.reactStep) {
			s.reacting = true
			return true
		}
		if labelled.MatchString(s.Line()) {
			labels++
		}
	}
	// Several labels in a row are a form or a list.
	if !s.Ahead(func() bool { s.Pos = end; return s.reactStep() }) && (!s.silent() || labels > 1) {
		return false
	}
	s.Pos, s.reacting = end, true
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
	if !s.label("Action", "✿FUNCTION✿") || s.Pos < s.plainUntil {
		return nil, false
	}
	start := s.Pos
	name := strings.Trim(s.Span(128, func(r rune) bool { return r != '\n' }), " \r`*[]\"'")
	end := s.Pos
	if s.SkipSpace(); identifier.MatchString(name) && s.label("Action Input", "Action input", "Action_Input", "✿ARGS✿") {
		arguments := s.actionInput()
		return []invocation{{name, argumentsIn(arguments), arguments.Broken}}, true
	}
	if s.Pos = end; s.reacting && strings.EqualFold(name, "none") || strings.Contains(name, "_") && identifier.MatchString(name) && s.fits(name, nil) {
		return []invocation{{name: name}}, true
	}
	s.Pos = start
	return s.invocations(s.fencedValue(), false)
}

func (s *sifter) actionInput() lenient.Value {
	if s.Ahead(func() bool { s.SkipSpace(); return s.SeesAny("{｛`") }) {
		return s.fencedValue()
	}
	text := strings.TrimSpace(s.Line())
	if v, whole := lenient.Parse(text); v.Kind == lenient.Null || v.Kind == lenient.Quoted && (whole || v.Broken && s.AtEnd()) {
		return v
	}
	if v, whole := lenient.Parse("f(" + text + ")"); whole && len(v.Fields) > 0 && v.Fields[0].Key != "" && strings.HasPrefix(text, v.Fields[0].Key+"=") {
		return lenient.Value{Kind: lenient.Object, Fields: v.Fields}
	}
	return lenient.Value{Kind: lenient.Bare, Text: text}
}

// fencedValue reads a value that may stand in a code block.
func (s *sifter) fencedValue() lenient.Value {
	s.SkipSpace()
	fenced := s.Take("```")
	if fenced {
		s.Name()
	}
	v := s.Value()
	s.plainUntil = s.Pos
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
	return !listed && !unicode.IsDigit(s.Peek()) && s.stop()
}

// lineCall reads name(arguments) or name{…} when that is all the line holds.
func (s *sifter) lineCall() bool {
	if s.Take("functools") { // Phi's prefix to a list of calls
		return s.SeesAny("[") && s.bareCalls()
	}
	start := s.Pos
	s.Take("call:", "functions.")
	i := slices.IndexFunc(s.Tools, func(t Tool) bool {
		return s.Ahead(func() bool { return s.Take(t.Name) && (s.SeesAny("(（") || s.seesObject()) })
	})
	if i < 0 || start < s.plainUntil {
		return false
	}
	name := s.Tools[i].Name
	var found []invocation
	var ok bool
	if s.Take(name); s.TakeAny("(（") {
		found, ok = s.invocations(s.Arguments(name, ")）"), false)
	} else if s.seesObject() {
		arguments := s.Value()
		found, ok = []invocation{{name, arguments.Fields, arguments.Broken}}, s.fits(name, arguments.Fields)
	}
	s.plainUntil = s.Pos
	if s.skipLeftovers(); !ok || !s.AtLineEnd() {
		return false
	}
	s.record(found)
	return true
}

// seesObject skips to the brace that follows a name.
func (s *sifter) seesObject() bool {
	s.Take(":")
	s.SkipBlanks()
	return s.SeesAny("{")
}
