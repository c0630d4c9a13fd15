// Package sift separates a model's streamed text into what people should read,
// skill calls, and markup or reasoning to throw away.
//
// The parser pulls the stream and waits whenever it needs to see further, so
// its result cannot depend on where the chunks were split. Each kind of form
// has a file: tags.go, marked.go, harmony.go, react.go, lines.go, code.go, and
// call.go for the JSON and Python values that package lenient reads.
package sift

import (
	"slices"
	"strings"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"

	"omen/agent/internal/lenient"
	"omen/internal/lazyregexp"
)

// Tool is what a call may name. ParameterOrder places its unnamed arguments.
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
	// KeepsOthersOpening leaves a name of Others in place where it labels the reply.
	KeepsOthersOpening bool
	// Thinking holds all text back until reasoning has been closed, for a
	// model whose template opens it.
	Thinking bool
	// Thought means that a thought of one line was asked for, so a thought that
	// is never closed ends with its line.
	Thought bool
}

// Result is a whole reply, sifted.
type Result struct {
	Text  string
	Calls []Call
	// Thought is the first hidden thought, if Options.Thought asked for it.
	Thought string
	// Unknown are evident calls that name none of the tools.
	Unknown []Call
	// BeganThinking reports that the reply closed reasoning that it had not
	// opened.
	BeganThinking bool
	// Reasoned is how many bytes of reasoning were hidden, not counting a thought that was asked for.
	Reasoned int
	// Stopped reports that the parser wanted no more of the stream.
	Stopped bool
}

// reasoningWords mark an opening that is likely reasoning whose tag the template wrote.
// Such a reply is held back, and shown at the end if it was not reasoning after all.
var reasoningWords = lazyregexp.New(`(?i)\b(?:the user|user's|they asked|we need to)\b|ユーザー(?:は|が|から)`)

// reasoningHints spare most chunks the pattern, which is slow.
var reasoningHints = []string{"user", "they asked", "we need to", "ユーザー"}

func opensLikeReasoning(text string) bool {
	opening := strings.ToLower(text[:min(len(text), 160)])
	hasHint := slices.ContainsFunc(reasoningHints, func(hint string) bool { return strings.Contains(opening, hint) })
	return hasHint && reasoningWords.MatchString(opening)
}

// Stream sifts the chunks that next returns until it reports false. show gets
// all the text so far whenever that has changed; it shrinks only if it turns
// out to have been reasoning.
func Stream(next func() (string, bool), show func(string), options Options) Result {
	s := &sifter{Options: options}
	shown := ""
	s.Next = func() (string, bool) {
		text := s.text()
		hasChanged := len(text) != len(shown) || s.retracted
		if hasChanged && s.mayShow(text) {
			shown = text
			s.retracted = false
			show(text)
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
	out strings.Builder
	// trimmedLength is the length of out without its trailing space.
	trimmedLength int
	result        Result

	retracted bool   // The text was dropped since it was last shown.
	midLine   bool   // The line has visible text.
	afterGap  bool   // Something was hidden since the last visible text.
	inReAct   bool   // A ReAct thought or action has been seen.
	wrappedIn string // The model put this tag around its reply.
	// plainUntil is how far a failed attempt at a value has read. Not trying
	// again before that position keeps the parser linear.
	plainUntil int
	// longLines counts how often each long line has been shown.
	longLines map[string]int
}

// mayShow reports false while the text may yet turn out to be reasoning.
func (s *sifter) mayShow(text string) bool {
	return s.result.BeganThinking || (!s.Thinking && !opensLikeReasoning(text))
}

func (s *sifter) text() string { return s.out.String()[:s.trimmedLength] }

func (s *sifter) hasNoText() bool { return s.out.Len() == 0 }

// step consumes one form, or one character of plain text.
func (s *sifter) step() {
	start := s.Pos
	r := s.Peek()
	if unicode.IsSpace(r) {
		if r == '\n' && s.midLine && s.isLooping() {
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

// emit shows the stream from start to the cursor.
func (s *sifter) emit(start int) { s.write(s.Since(start)) }

func (s *sifter) write(text string) {
	if trimmed := strings.TrimRightFunc(text, unicode.IsSpace); trimmed != "" {
		s.trimmedLength = s.out.Len() + len(trimmed)
	}
	s.out.WriteString(text)
	s.midLine = true
	s.afterGap = false
}

// emitSpace leaves out the space that only set a hidden form apart.
func (s *sifter) emitSpace(r rune) {
	out := s.out.String()
	isSetApart := strings.HasSuffix(out, "\n") || strings.HasSuffix(out, " ") && r != '\n'
	isRedundant := out == "" || s.afterGap && isSetApart
	if !isRedundant {
		s.out.WriteRune(r)
	}
	if r == '\n' {
		s.midLine = false
	}
}

// retract drops everything so far, which has turned out to be reasoning.
func (s *sifter) retract() {
	thought := s.text()
	s.out.Reset()
	s.trimmedLength = 0
	// A thought that only lacks its opening tag says nothing of the template.
	s.result = Result{BeganThinking: !s.Thought || s.Thinking}
	if s.result.BeganThinking {
		s.result.Reasoned = s.Pos
	}
	s.midLine = false
	s.retracted = true
	s.longLines = nil
	s.keepThought(thought)
}

// keepThought records the first thought, if one was asked for.
func (s *sifter) keepThought(thought string) {
	if s.Thought && s.result.Thought == "" {
		s.result.Thought = strings.TrimSpace(thought)
	}
}

// isLooping counts the line just ended, and reports whether the model is stuck on it and
// would go on until its tokens run out. A line of verse is shorter, so a refrain passes.
func (s *sifter) isLooping() bool {
	const longLine = 120
	const mostTimes = 3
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

// stop ends the reply here. It returns true, so that a form can end with it.
func (s *sifter) stop() bool {
	s.result.Stopped = true
	return true
}
