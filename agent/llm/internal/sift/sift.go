// Package sift separates a model's streamed text into what people should read,
// skill calls, and markup or reasoning to throw away.
//
// The parser pulls the stream and waits whenever it needs to see further, so
// its result cannot depend on where the chunks were split. Each kind of form
// has a file: tags.go, harmony.go, lines.go, code.go, and call.go for the JSON
// and Python values that package lenient reads.
package sift

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"

	"omen/agent/internal/lenient"
)

// Tool is what a call may name. The schema's PropertyOrder places unnamed
// arguments.
type Tool struct {
	Name       string
	Parameters *jsonschema.Schema
}

// Call is a call found in text. Arguments is a JSON object.
type Call struct {
	Name      string
	Arguments string
}

// Options tell the parser what to look for.
type Options struct {
	Tools []Tool
	// Self is the speaker's name, dropped where it labels the reply.
	Self string
	// Others are the names of those for whom the model must not speak.
	Others []string
	// Thinking holds all text back until reasoning has been closed, for a
	// model whose template opens it.
	Thinking bool
	// Thought means that a thought of one line was asked for, so one that is
	// never closed ends with its line.
	Thought bool
}

// Result is a whole reply, sifted.
type Result struct {
	Text  string
	Calls []Call
	// Thought is the first one that was hidden, if one was asked for.
	Thought string
	// Unknown are evident calls that name none of the tools.
	Unknown []Call
	// BeganThinking reports that the reply closed reasoning that it had not
	// opened.
	BeganThinking bool
	// Stopped reports that the parser wanted no more of the stream.
	Stopped bool
}

// musing marks an opening that is likely reasoning whose tag the template wrote.
// It is held back, and shown at the end if it was not.
var musing = regexp.MustCompile(`(?i)\b(?:the user|user's|they asked|we need to)\b|ユーザー(?:は|が|から)`)

// muses spares most chunks the pattern, which is slow.
func muses(text string) bool {
	opening := strings.ToLower(text[:min(len(text), 160)])
	return slices.ContainsFunc([]string{"user", "they asked", "we need to", "ユーザー"}, func(part string) bool { return strings.Contains(opening, part) }) && musing.MatchString(opening)
}

// Stream sifts the chunks that next returns until it reports false. show gets
// all the text so far whenever that has changed; it shrinks only if it turns
// out to have been reasoning.
func Stream(next func() (string, bool), show func(string), options Options) Result {
	s := &sifter{Options: options}
	shown := ""
	s.Next = func() (string, bool) {
		if text := s.text(); len(text) != len(shown) || s.retracted {
			if s.result.BeganThinking || !s.Thinking && !muses(text) {
				shown, s.retracted = text, false
				show(text)
			}
		}
		return next()
	}
	for !s.result.Stopped && !s.AtEnd() {
		s.step()
	}
	s.result.Text = s.text()
	return s.result
}

type sifter struct {
	Options
	lenient.Scanner
	out    strings.Builder
	solid  int // the length of out without its trailing space
	result Result

	retracted bool
	midLine   bool   // the line has visible text
	afterGap  bool   // something was hidden since the last visible text
	reacting  bool   // a ReAct thought or action has been seen
	wrappedIn string // the tag that the model put around its reply
	// plainUntil is how far a failed attempt at a value has read. Not trying
	// again before it keeps the parser linear.
	plainUntil int
	longLines  map[string]int // how often each has been shown
}

func (s *sifter) text() string { return s.out.String()[:s.solid] }

func (s *sifter) silent() bool { return s.out.Len() == 0 }

// step consumes one form, or one character of plain text.
func (s *sifter) step() {
	start, r := s.Pos, s.Peek()
	if unicode.IsSpace(r) {
		if r == '\n' && s.midLine && s.loops() {
			s.stop()
			return
		}
		s.Skip()
		s.emitSpace(r)
		return
	}
	if !s.midLine && s.attempt(s.lineForm) {
		return
	}
	switch r {
	case '`':
		s.code()
		return
	case '<', '[', '◁':
		if s.attempt(s.tagForm) {
			return
		}
	}
	if strings.ContainsRune("{｛[", r) && s.attempt(s.bareCalls) {
		return
	}
	s.Skip()
	s.emit(start)
}

// attempt runs a form, which hides what it consumes, and rewinds if it fails.
func (s *sifter) attempt(form func() bool) bool {
	start := s.Pos
	if !form() {
		s.Pos = start
		return false
	}
	s.afterGap = true
	return true
}

// emit shows the source from start to the cursor.
func (s *sifter) emit(start int) { s.write(s.Since(start)) }

func (s *sifter) write(text string) {
	if trimmed := strings.TrimRightFunc(text, unicode.IsSpace); trimmed != "" {
		s.solid = s.out.Len() + len(trimmed)
	}
	s.out.WriteString(text)
	s.midLine, s.afterGap = true, false
}

// emitSpace leaves out the space that only set a hidden form apart.
func (s *sifter) emitSpace(r rune) {
	out := s.out.String()
	redundant := out == "" || s.afterGap && (out[len(out)-1] == '\n' || out[len(out)-1] == ' ' && r != '\n')
	if !redundant {
		s.out.WriteRune(r)
	}
	if r == '\n' {
		s.midLine = false
	}
}

// retract drops everything so far: it was reasoning.
func (s *sifter) retract() {
	thought := s.text()
	// A thought that only lacks its opening tag says nothing of the template.
	s.out, s.solid, s.result = strings.Builder{}, 0, Result{BeganThinking: !s.Thought || s.Thinking}
	s.midLine, s.retracted, s.longLines = false, true, nil
	s.think(thought)
}

func (s *sifter) think(thought string) {
	if s.Thought && s.result.Thought == "" {
		s.result.Thought = strings.TrimSpace(thought)
	}
}

// loops counts the line just ended, and reports whether the model is stuck on it and
// would go on until its tokens run out. A line of verse is shorter, so a refrain passes.
func (s *sifter) loops() bool {
	const longLine, mostTimes = 120, 3
	text := s.text()
	line := text[strings.LastIndexByte(text, '\n')+1:]
	if len(line) < longLine {
		return false
	}
	if s.longLines == nil {
		s.longLines = map[string]int{}
	}
	s.longLines[line]++
	return s.longLines[line] == mostTimes
}

// stop ends the reply here.
func (s *sifter) stop() bool {
	s.result.Stopped = true
	return true
}

// bareCalls reads a JSON or Python value that is nothing but calls.
func (s *sifter) bareCalls() bool {
	if s.Pos < s.plainUntil {
		return false
	}
	v := s.Value()
	if action, _ := v.Get("action"); action.Text == "Final Answer" { // ReAct, written as JSON
		answer, _ := v.Get("action_input")
		s.write(answer.Text)
		return true
	}
	found, ok := s.invocations(v, false)
	if !ok {
		s.plainUntil = s.Pos
		return false
	}
	s.record(found)
	s.skipLeftovers()
	return true
}

// skipLeftovers drops surplus closing braces and a separator after a call.
func (s *sifter) skipLeftovers() {
	for s.TakeAny("}｝") {
	}
	end := s.Pos
	s.SkipBlanks()
	if !s.TakeAny(";,，") {
		s.Pos = end
	}
}
