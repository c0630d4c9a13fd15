package llm

import (
	"math"
	"slices"
	"unicode/utf8"
)

// size is an amount of text, by what tokenisers make of it.
type size struct {
	narrow float64 // likely tokens of ASCII text
	wide   int     // other characters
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
		if inWord++; !letter {
			inWord = 0
		}
	}
	return s
}

func (s size) plus(other size) size { return size{s.narrow + other.narrow, s.wide + other.wide} }

// meter holds what a model's tokeniser makes of a size.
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
	if s.narrow+float64(s.wide) < 100 || ratio > 0.85 && ratio < 1.02 || ratio < 0.5 {
		return m
	}
	narrow, wide := m.narrow*s.narrow, m.wide*float64(s.wide)*3 // the less certain of the two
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
	traits  traits
	tools   *toolsOnOffer
}

// Tokens estimates a text.
func (r Room) Tokens(text string) int { return r.traits.meter.tokens(measure(text)) }

// Size estimates a request as it would be sent, without its reply.
func (r Room) Size(req Request) int {
	return r.traits.meter.tokens(r.render(req).size())
}

// Clip returns as much of the start of a text as fits in the given tokens.
func (r Room) Clip(text string, tokens int) string {
	for runes := []rune(text); r.Tokens(text) > max(tokens, 0) && len(runes) > 0; {
		runes = runes[:min(len(runes)-1, len(runes)*max(tokens, 0)/r.Tokens(text))]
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
		if most = tokens / (len(sizes) - i); size > most {
			break
		}
		tokens -= size
	}
	fitted := slices.Clone(texts)
	for i, text := range texts {
		if r.Tokens(text) > max(most, leastShare) {
			fitted[i] = r.Clip(text, max(most, leastShare)-2) + "…"
		}
	}
	return fitted
}

const leastShare = 16

// FitResults cuts the results of the messages' calls until all fits the tokens.
func (r Room) FitResults(messages []Message, tokens int) []Message {
	messages = slices.Clone(messages)
	var calls []*Call
	var results []string
	for i := range messages {
		messages[i].Calls = slices.Clone(messages[i].Calls)
		for j := range messages[i].Calls {
			call := &messages[i].Calls[j]
			calls, results, call.Result = append(calls, call), append(results, call.Result), ""
		}
	}
	// Written as text, a call takes more room than a native one.
	for i, result := range r.Share(results, tokens-r.Size(Request{Messages: messages})-8*len(calls)) {
		calls[i].Result = result
	}
	return messages
}

// NewRoom returns the room of a model of which only the context is known.
func NewRoom(context int) Room {
	return Room{Context: context, traits: traits{meter: defaultMeter}, tools: &toolsOnOffer{}}
}
