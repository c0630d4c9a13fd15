package sift

import (
	"regexp"
	"strings"
	"unicode"
)

// This file reads harmony, in which a header says whom each message is for.

var recipient = regexp.MustCompile(`to=([\w.-]+)`)

// channel reads a harmony header, and its message unless that is for people.
func (s *sifter) channel(t tag) {
	if t.closing {
		return
	}
	if s.take("thought") { // Gemma's one channel
		s.skipThrough(func(t tag) bool { return t.role == channel }, "channel")
		return
	}
	header, _ := s.until("<|message|>")
	s.take("<|message|>")
	if to := recipient.FindStringSubmatch(header); to != nil {
		s.addressedCall(to[1])
	} else if strings.Contains(header, "analysis") {
		s.until("<|end|>", "<|start|>", "<|channel|>")
	}
}

// addressedCall reads the arguments of a call whose name came in a header.
func (s *sifter) addressedCall(name string) {
	arguments := s.value(0)
	s.record([]invocation{{name, argumentsIn(arguments), arguments.broken}})
}

// strippedHarmony reads harmony from a server that removed its tokens and so
// ran the words together.
func (s *sifter) strippedHarmony() bool {
	headers := []string{"assistantfinal", "assistantcommentary", "assistantanalysis", "assistant to="}
	if s.silent() && s.take("analysis") {
		if r := s.peek(); unicode.IsLower(r) || !unicode.IsLetter(r) {
			return false
		}
		if _, ok := s.until(headers...); !ok {
			return false
		}
	}
	if s.take("assistantfinal") {
		return true
	}
	headed := s.take("assistantcommentary", "assistantanalysis", "assistant to=functions.")
	if !headed {
		s.take("commentary")
	}
	if s.skipBlanks(); !s.take("to=functions.") && !strings.HasSuffix(s.since(0), "functions.") {
		return headed
	}
	name := strings.TrimSuffix(strings.TrimSuffix(s.name(), "json"), "commentary")
	s.until("{")
	s.addressedCall(name)
	return true
}
