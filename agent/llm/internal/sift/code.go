package sift

import (
	"slices"
	"strings"
)

// This file reads Markdown code. Inside it nothing is markup, but a block may
// as a whole be a call.

// code consumes a fenced block, an inline span or a stray backtick.
func (s *sifter) code() {
	start := s.pos
	ticks := s.span(8, func(r rune) bool { return r == '`' })
	if len(ticks) >= 3 {
		if !s.attempt(s.fencedCalls) {
			s.copyBlock(start, ticks)
		}
		return
	}
	if s.silent() && s.attempt(func() bool { return s.codeCalls(false, func() bool { return s.take(ticks) && s.atLineEnd() }) }) {
		return
	}
	// Without a partner close by, the backtick belongs to a kaomoji.
	end := s.pos
	s.span(400, func(r rune) bool { return r != '`' && r != '\n' })
	if !s.take(ticks) {
		s.pos = end
	}
	s.emit(start)
}

func (s *sifter) fencedCalls() bool {
	language := strings.ToLower(s.span(24, isWord))
	if strings.HasPrefix(language, "tool") || strings.HasPrefix(language, "function") {
		body := s.pos
		if !s.codeCalls(true, s.closeFence) {
			s.pos = body
			s.until("```")
			s.take("```")
		}
		return true
	}
	// After an introduction, program code is an example.
	if slices.Contains([]string{"", "json", "json5", "jsonc"}, language) || s.silent() {
		return s.codeCalls(false, s.closeFence)
	}
	return false
}

// codeCalls reads calls up to the end of the code, and keeps them only if the
// code holds nothing else.
func (s *sifter) codeCalls(marked bool, closed func() bool) bool {
	if s.pos < s.plainUntil {
		return false
	}
	var all []invocation
	for {
		s.skipSpace()
		start := s.pos
		if t, ok := s.tag(); ok && t.role == calling {
			marked = true
		} else {
			// A tool block may assign a call's result, and print that.
			if s.pos = start; !marked || s.name() == "" || !s.take(" = ") {
				s.pos = start
			}
			v := s.value(0)
			found, ok := s.invocations(v, marked)
			if !ok && (!marked || v.text != "print" || all == nil) {
				s.plainUntil = s.pos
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

// closeFence consumes a closing fence. The end of the reply serves as one.
func (s *sifter) closeFence() bool {
	end := s.pos
	if s.skipSpace(); s.atEnd() || s.take("```") && !isWord(s.peek()) {
		return true
	}
	s.pos = end
	return false
}

// copyBlock shows a code block as it arrives.
func (s *sifter) copyBlock(start int, fence string) {
	for s.emit(start); !s.atEnd(); s.emit(start) {
		start = s.pos
		if s.take(fence) {
			s.emit(start)
			return
		}
		// Reasoning that the template opened may end inside an unclosed block.
		if s.Thinking && s.sees("</think>") {
			return
		}
		s.skip()
	}
}
