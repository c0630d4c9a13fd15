package llm

import (
	"math"
	"slices"
	"unicode/utf8"
)

// size is an amount of text, by what tokenisers make of it.
type size struct {
	// narrow is the likely number of tokens in the ASCII text.
	narrow float64
	// wide counts the other characters.
	wide int
}

func measure(text string) (s size) {
	inWord := 0
	for _, r := range text {
		letter := r|0x20 >= 'a' && r|0x20 <= 'z'
		switch {
		case r >= utf8.RuneSelf:
			s.wide++
		case letter && inWord == 0:
			s.narrow++
		case letter && inWord >= 6:
			s.narrow += 0.3
		case letter || r == ' ':
		case r >= '0' && r <= '9':
			s.narrow++
		default:
			s.narrow += 0.7
		}
		inWord++
		if !letter {
			inWord = 0
		}
	}
	return s
}

func (s size) plus(other size) size { return size{s.narrow + other.narrow, s.wide + other.wide} }

// meter holds how many tokens one model's tokeniser takes for each part of a size.
type meter struct{ narrow, wide float64 }

var defaultMeter = meter{narrow: 1.1, wide: 1.1}

func (m meter) exact(s size) float64 { return m.narrow*s.narrow + m.wide*float64(s.wide) }

// tokens errs upwards by a margin.
func (m meter) tokens(s size) int { return int(math.Ceil(1.05 * m.exact(s))) }

// corrected shares the error between both weights, by how much each counted.
// Small errors are ignored, as a moving estimate would move the prompt's start.
// The floors hold against a server that leaves cached tokens out of its count.
func (m meter) corrected(s size, actual int) meter {
	ratio := float64(actual) / m.exact(s)
	isShort := s.narrow+float64(s.wide) < 100
	isClose := ratio > 0.85 && ratio < 1.02
	isImplausible := ratio < 0.5
	if isShort || isClose || isImplausible {
		return m
	}
	narrow := m.narrow * s.narrow
	wide := m.wide * float64(s.wide) * 3 // This weight is the less certain, so it moves more.
	step := (float64(actual) - m.exact(s)) / (narrow*m.narrow*s.narrow + wide*m.wide*float64(s.wide))
	return meter{
		narrow: min(max(m.narrow*(1+step*narrow), 0.9), 4),
		wide:   min(max(m.wide*(1+step*wide), 0.7), 4),
	}
}

// Room measures requests against one model's context.
type Room struct {
	// Context is the number of tokens that a request and its reply may fill.
	Context int
	// Emptied is set when the last attempt had nothing to say.
	Emptied bool
	route   Route
	traits  traits
	tools   *toolsOnOffer
}

// Route returns the provider and the model that the request is for, which may be a fallback.
func (r Room) Route() Route { return r.route }

// WritesCallsAsText reports whether the model is offered tools in its prompt, and not natively.
func (r Room) WritesCallsAsText() bool { return r.traits.quirks.has(promptTools) }

// Tokens estimates a text.
func (r Room) Tokens(text string) int { return r.traits.meter.tokens(measure(text)) }

// Size estimates a request as it would be sent, without its reply.
func (r Room) Size(req Request) int {
	return r.traits.meter.tokens(r.render(req).size())
}

// Clip returns as much of the start of a text as fits in the given tokens.
func (r Room) Clip(text string, tokens int) string {
	tokens = max(tokens, 0)
	runes := []rune(text)
	for r.Tokens(text) > tokens && len(runes) > 0 {
		runes = runes[:min(len(runes)-1, len(runes)*tokens/r.Tokens(text))]
		text = string(runes)
	}
	return text
}

// Sees reports whether the model takes images, as far as is known.
func (r Room) Sees() bool { return !r.traits.quirks.has(noImages) }

// Share fits texts into the given tokens. Short ones stay whole, and the long
// ones share what is left.
func (r Room) Share(texts []string, tokens int) []string {
	sizes := make([]int, len(texts))
	for i, text := range texts {
		sizes[i] = r.Tokens(text)
	}
	slices.Sort(sizes)
	most := tokens
	for i, size := range sizes {
		most = tokens / (len(sizes) - i)
		if size > most {
			break
		}
		tokens -= size
	}
	most = max(most, leastShare)
	fitted := slices.Clone(texts)
	for i, text := range texts {
		if r.Tokens(text) > most {
			fitted[i] = r.Clip(text, most-2) + "…"
		}
	}
	return fitted
}

const leastShare = 16

// FitResults cuts the results of the messages' calls until all fits the tokens. Reasoning
// and arguments that would leave the results no room are left out.
func (r Room) FitResults(messages []Message, tokens int) []Message {
	messages = slices.Clone(messages)
	var calls []*Call
	var results []string
	for i := range messages {
		messages[i].Calls = slices.Clone(messages[i].Calls)
		for j := range messages[i].Calls {
			call := &messages[i].Calls[j]
			calls = append(calls, call)
			results = append(results, call.Result)
			call.Result = ""
		}
	}
	if most := tokens * 3 / 4; r.Size(Request{Messages: messages}) > most {
		for _, call := range calls {
			r.lighten(call, max(most/len(calls), usualCall))
		}
	}
	// Written as text, a call takes more room than a native call.
	free := tokens - r.Size(Request{Messages: messages}) - 8*len(calls)
	for i, result := range r.Share(results, free) {
		calls[i].Result = result
	}
	return messages
}

// usualCall is the size in tokens up to which a call is never lightened.
const usualCall = 100

// lighten leaves out a call's reasoning, and then its arguments, if they exceed the tokens.
func (r Room) lighten(call *Call, tokens int) {
	arguments := r.Tokens(call.Arguments)
	if arguments+r.traits.meter.tokens(readExtra(call.Extra).Reasoning.size()) > tokens {
		call.Extra = WithoutReasoning(call.Extra)
	}
	if arguments > tokens {
		call.Arguments = "{}"
	}
}

// NewRoom returns the room of a model of which only the context is known.
func NewRoom(context int) Room {
	return Room{Context: context, traits: traits{meter: defaultMeter}, tools: &toolsOnOffer{}}
}
