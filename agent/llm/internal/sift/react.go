package sift

import (
	"strings"

	"omen/agent/internal/lenient"
)

// This file reads ReAct, in which labelled lines give a thought, an action and its input.

// thought hides a thought that opens the reply or leads to an action.
func (s *sifter) thought() bool {
	if !s.label("Thought", "思考") {
		return false
	}
	s.SkipSpace()
	thought := s.Line()
	end := s.Pos
	// The thought may run on for some lines, if an action or the answer follows them.
	const mostLines = 8
	labels := 0
	for range mostLines {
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
	s.keepThought(thought)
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
