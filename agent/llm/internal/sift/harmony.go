package sift

import (
	"strings"
	"unicode"

	"omen/internal/lazyregexp"
)

// This file reads gpt-oss's harmony format, in which a header says whom each message is for.

var recipient = lazyregexp.New(`to=([\w.-]+)`)

// channel reads a harmony header, and its message unless that is for people.
func (s *sifter) channel(t tag) {
	if t.closing {
		return
	}
	if s.Take("thought") { // Gemma has only this channel.
		s.skipThrough(func(t tag) bool { return t.role == channel }, "channel")
		return
	}
	header, _ := s.Until("<|message|>")
	s.Take("<|message|>")
	if to := recipient.FindStringSubmatch(header); to != nil {
		s.addressedCall(to[1])
	} else if strings.Contains(header, "analysis") {
		s.Until("<|end|>", "<|start|>", "<|channel|>")
	}
}

// addressedCall reads the arguments of a call whose name came in a header.
func (s *sifter) addressedCall(name string) {
	s.record([]invocation{invocationOf(name, s.Value())})
}

// strippedHarmony reads harmony from a server that removed its tokens and so
// ran the words together.
func (s *sifter) strippedHarmony() bool {
	headers := []string{"assistantfinal", "assistantcommentary", "assistantanalysis", "assistant to="}
	if s.hasNoText() && s.Take("analysis") {
		if r := s.Peek(); unicode.IsLower(r) || !unicode.IsLetter(r) {
			return false
		}
		if _, ok := s.Until(headers...); !ok {
			return false
		}
	}
	if s.Take("assistantfinal") {
		return true
	}
	headed := s.Take("assistantcommentary", "assistantanalysis", "assistant to=functions.")
	if !headed {
		s.Take("commentary")
	}
	s.SkipBlanks()
	if !s.Take("to=functions.") && !strings.HasSuffix(s.Since(0), "functions.") {
		return headed
	}
	name := strings.TrimSuffix(strings.TrimSuffix(s.Name(), "json"), "commentary")
	s.Until("{")
	s.addressedCall(name)
	return true
}
