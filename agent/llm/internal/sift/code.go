package sift

import (
	"slices"
	"strings"

	"omen/agent/internal/lenient"
)

// This file reads Markdown code. Inside it nothing is markup, but a block may
// as a whole be a call.

// code consumes a fenced block, an inline span or a stray backtick.
func (s *sifter) code() {
	start := s.Pos
	ticks := s.Span(8, func(r rune) bool { return r == '`' })
	if len(ticks) >= 3 {
		if !s.attempt(s.fencedCalls) {
			s.copyBlock(start, ticks)
		}
		return
	}
	closesLine := func() bool { return s.Take(ticks) && s.AtLineEnd() }
	inlineCalls := func() bool { return s.codeCalls(false, closesLine) }
	if s.hasNoText() && s.attempt(inlineCalls) {
		return
	}
	// Without a partner close by, the backtick belongs to a kaomoji.
	end := s.Pos
	s.Span(400, func(r rune) bool { return r != '`' && r != '\n' })
	if !s.Take(ticks) {
		s.Pos = end
	}
	s.emit(start)
}

func (s *sifter) fencedCalls() bool {
	language := strings.ToLower(s.Span(24, lenient.IsWord))
	if strings.HasPrefix(language, "tool") || strings.HasPrefix(language, "function") {
		body := s.Pos
		if !s.codeCalls(true, s.closeFence) {
			s.Pos = body
			s.Until("```")
			s.Take("```")
		}
		return true
	}
	// After an introduction, program code is an example.
	if slices.Contains([]string{"", "json", "json5", "jsonc"}, language) || s.hasNoText() {
		return s.codeCalls(false, s.closeFence)
	}
	return false
}

// codeCalls reads calls up to the end of the code, and keeps them only if the
// code holds nothing else.
func (s *sifter) codeCalls(marked bool, closed func() bool) bool {
	if s.Pos < s.plainUntil {
		return false
	}
	var all []invocation
	for {
		s.SkipSpace()
		start := s.Pos
		if t, ok := s.tag(); ok && t.role == calling {
			marked = true
		} else {
			s.Pos = start
			// A tool block may assign a call's result, and print that result.
			if marked {
				s.skipAssignment()
			}
			v := s.Value()
			found, ok := s.invocations(v, marked)
			printsResult := marked && v.Text == "print" && all != nil
			if !ok && !printsResult {
				s.plainUntil = s.Pos
				return false
			}
			all = append(all, found...)
			s.skipLeftovers()
		}
		if len(all) > 0 && closed() {
			s.record(all)
			return true
		}
	}
}

// skipAssignment consumes the "result = " before a call, if it is there.
func (s *sifter) skipAssignment() {
	start := s.Pos
	if s.Name() == "" || !s.Take(" = ") {
		s.Pos = start
	}
}

// closeFence consumes a closing fence. The end of the reply counts as a fence.
func (s *sifter) closeFence() bool {
	end := s.Pos
	s.SkipSpace()
	if s.AtEnd() || s.Take("```") && !lenient.IsWord(s.Peek()) {
		return true
	}
	s.Pos = end
	return false
}

// copyBlock shows a code block as it arrives.
func (s *sifter) copyBlock(start int, fence string) {
	s.emit(start)
	for !s.AtEnd() {
		start = s.Pos
		if s.Take(fence) {
			s.emit(start)
			return
		}
		// Reasoning that the template opened may end inside an unclosed block.
		if s.Thinking && s.Sees("</think>") {
			return
		}
		s.Skip()
		s.emit(start)
	}
}
