package sift

import (
	"slices"
	"strings"
	"unicode"

	"omen/internal/lazyregexp"
)

// This file reads forms that start a line, such as a speaker's label or a call that
// has the line to itself.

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

// labelled matches a line that starts with any label.
var labelled = lazyregexp.New(`^[\pL *]{1,24}[:：]`)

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
	const longestLine = 400 // Looking no further back keeps the parser linear.
	text := s.text()
	above := text[max(len(text)-longestLine, 0):]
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
