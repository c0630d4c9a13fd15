package sift

import (
	"slices"
	"strings"
	"unicode"

	"omen/agent/internal/lenient"
	"omen/internal/lazyregexp"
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
	afterBold := s.Pos
	for _, name := range names {
		if name != "" && s.Take(name) && s.labelEnd(bold) {
			s.SkipBlanks()
			return true
		}
		s.Pos = afterBold
	}
	s.Pos = start
	return false
}

func (s *sifter) labelEnd(bold bool) bool {
	if bold {
		return s.Take(":**", "**:", "：**", "**：")
	}
	return s.TakeAny(":：")
}

var labelled = lazyregexp.New(`^[\pL *]{1,24}[:：]`)

// thought hides a thought that opens the reply or leads to an action.
func (s *sifter) thought() bool {
	if !s.label("Thought", "思考") {
		return false
	}
	s.SkipSpace()
	thought := s.Line()
	end := s.Pos
	labels := 0
	for range 8 {
		s.Skip()
		if s.AtLineEnd() {
			s.SkipSpace()
			if s.Ahead(s.reactStep) {
				end = s.Pos
			}
			break
		}
		if s.Ahead(s.reactStep) {
			s.inReAct = true
			return true
		}
		if labelled.MatchString(s.Line()) {
			labels++
		}
	}
	s.Pos = end
	// Several labels in a row are a form or a list.
	opensReply := s.hasNoText() && labels <= 1
	if !s.Ahead(s.reactStep) && !opensReply {
		return false
	}
	s.inReAct = true
	s.think(thought)
	return true
}

// reactStep consumes an action or the label of the answer, and records nothing.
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
		s.inReAct = true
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
	s.SkipSpace()
	isName := identifier.MatchString(name)
	if isName && s.label("Action Input", "Action input", "Action_Input", "✿ARGS✿") {
		return []invocation{invocationOf(name, s.actionInput())}, true
	}
	s.Pos = end
	callsNothing := s.inReAct && strings.EqualFold(name, "none")
	needsNoInput := isName && strings.Contains(name, "_") && s.fits(name, nil)
	if callsNothing || needsNoInput {
		return []invocation{{name: name}}, true
	}
	s.Pos = start
	return s.invocations(s.fencedValue(), false)
}

func (s *sifter) actionInput() lenient.Value {
	opensObject := s.Ahead(func() bool {
		s.SkipSpace()
		return s.SeesAny("{｛`")
	})
	if opensObject {
		return s.fencedValue()
	}
	text := strings.TrimSpace(s.Line())
	v, whole := lenient.Parse(text)
	if v.Kind == lenient.Null {
		return v
	}
	// A string counts if it fills the line, or if the reply was cut off inside it.
	if v.Kind == lenient.Quoted && (whole || v.Broken && s.AtEnd()) {
		return v
	}
	if fields := keywordArguments(text); fields != nil {
		return lenient.Value{Kind: lenient.Object, Fields: fields}
	}
	return lenient.Value{Kind: lenient.Bare, Text: text}
}

// keywordArguments reads a text such as port="Kure", days=2. It returns nil for any other text.
func keywordArguments(text string) []lenient.Field {
	call, whole := lenient.Parse("f(" + text + ")")
	if !whole || len(call.Fields) == 0 {
		return nil
	}
	if key := call.Fields[0].Key; key == "" || !strings.HasPrefix(text, key+"=") {
		return nil
	}
	return call.Fields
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

// reactLabel drops the label of an answer. It ends the reply at an observation,
// which the model has made up.
func (s *sifter) reactLabel() bool {
	if len(s.result.Calls)+len(s.result.Unknown) > 0 && s.label("Observation", "✿RESULT✿") {
		return s.stop()
	}
	return s.inReAct && s.label("Final Answer", "Answer", "Response", "Reply")
}

func (s *sifter) isOther(name string) bool { return slices.Contains(s.Others, name) }

// speaker drops a name that opens the reply, and ends the reply at another's. A
// name that heads a score or stands in a list is not a speaker's.
func (s *sifter) speaker() bool {
	if s.hasNoText() {
		return s.label(s.Self) || !s.KeepsOthersOpening && s.label(s.Others...)
	}
	if !s.label(s.Others...) && !s.label("User", "Human", "ユーザー") {
		return false
	}
	text := s.text()
	above := text[max(len(text)-400, 0):]
	above = above[strings.LastIndexByte(above, '\n')+1:]
	opensList := strings.HasSuffix(above, ":") || strings.HasSuffix(above, "：")
	continuesList := len(above) < len(text) && labelled.MatchString(above)
	if opensList || continuesList || unicode.IsDigit(s.Peek()) {
		return false
	}
	return s.stop()
}

// lineCall reads name(arguments) or name{…} when that is all the line holds.
func (s *sifter) lineCall() bool {
	if s.Take("functools") { // Phi puts this before a list of calls.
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
	s.Take(name)
	if s.TakeAny("(（") {
		found, ok = s.invocations(s.Arguments(name, ")）"), false)
	} else if s.seesObject() {
		arguments := s.Value()
		found = []invocation{{name, arguments.Fields, arguments.Broken}}
		ok = s.fits(name, arguments.Fields)
	}
	s.plainUntil = s.Pos
	s.skipLeftovers()
	if !ok || !s.AtLineEnd() {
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
