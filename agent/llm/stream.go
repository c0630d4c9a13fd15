package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	fastjson "github.com/segmentio/encoding/json"

	"omen/internal/i18n"
)

// outOfTokens is the finish_reason of a reply that has reached its limit.
const outOfTokens = "length"

// errUnreadable stands for the decoder's error, which would quote the chunk.
var errUnreadable = i18n.Errorf(i18n.Text{EN: "a chunk is not the JSON of a reply", JA: "届いたデータを、返事の JSON として読めません"})

type chunk struct {
	Choices []choice
	Usage   *reportedUsage
}

type choice struct {
	Delta        delta
	Message      *delta // A server that did not stream sends this.
	FinishReason string `json:"finish_reason"`
	Logprobs     json.RawMessage
}

type reportedUsage struct {
	Usage
	Total   int `json:"total_tokens"`
	Details struct {
		Reasoning int `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
}

// whole adds the tokens that some servers count only in the total: those of reasoning.
func (u reportedUsage) whole() Usage {
	prompt := max(u.Prompt, 0)
	return Usage{Prompt: prompt, Completion: max(u.Completion, max(u.Total, 0)-prompt, 0), Cost: max(u.Cost, 0)}
}

func (u reportedUsage) reasoningTokens() int {
	return max(u.Details.Reasoning, u.whole().Completion-u.Completion)
}

type delta struct {
	Content   content
	Refusal   string
	ToolCalls []callDelta `json:"tool_calls"`

	ReasoningContent textOrNothing   `json:"reasoning_content"`
	Reasoning        textOrNothing   `json:"reasoning"`
	ReasoningDetails json.RawMessage `json:"reasoning_details"`
}

// textOrNothing passes over a value that is not a string.
type textOrNothing string

func (t *textOrNothing) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return nil
	}
	return fastjson.Unmarshal(data, (*string)(t))
}

// content is a string, or a list of parts.
type content struct {
	text string
	// thinking is the length of the parts in which Mistral sends reasoning.
	thinking int
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return fastjson.Unmarshal(data, &c.text)
	}
	var parts []struct {
		Text     textOrNothing
		Thinking []struct{ Text textOrNothing }
	}
	json.Unmarshal(data, &parts) // The parts that do fit are kept.
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(string(part.Text))
		for _, thought := range part.Thinking {
			c.thinking += len(thought.Text)
		}
	}
	c.text = text.String()
	return nil
}

// assembler turns chunks into text, and collects the calls and the reasoning on the way.
type assembler struct {
	receive func() ([]byte, error)
	// progress is called for each chunk that adds to the reply, with true if it adds text.
	progress func(isText bool)
	// bytesLeft is how much more text and calls may come, whatever the server would send.
	bytesLeft int
	wantsOdds bool

	calls     callList
	reasoning streamedReasoning
	usage     reportedUsage
	odds      Odds
	// written is the size of the text and the reasoning.
	written size
	// finishReason is the server's word for why the reply ended.
	finishReason string
	// isWhole is set once nothing but the token count can still come.
	isWhole bool
	// isStopped is set once the reply has passed one of Omen's own limits.
	isStopped bool
	err       error
}

func (a *assembler) nextText() (string, bool) {
	for !a.isStopped {
		data, err := a.receive()
		c := chunk{Choices: make([]choice, 0, 1)}              // The decoder would make room for ten.
		if err == nil && fastjson.Unmarshal(data, &c) != nil { // There is a chunk for every token, so speed counts.
			err = errUnreadable
		}
		if err != nil {
			a.end(err)
			break
		}
		if text := a.add(c); text != "" {
			return text, true
		}
	}
	return "", false
}

// add takes in a chunk, and returns its text.
func (a *assembler) add(c chunk) string {
	if c.Usage != nil {
		a.usage = *c.Usage
	}
	if len(c.Choices) == 0 {
		return ""
	}
	choice := &c.Choices[0]
	a.finishReason = cmp.Or(choice.FinishReason, a.finishReason)
	if choice.Message != nil || choice.FinishReason != "" && choice.FinishReason != "error" {
		a.isWhole = true
	}
	if a.wantsOdds && a.odds == nil {
		a.odds = readOdds(choice.Logprobs)
	}
	d := cmp.Or(choice.Message, &choice.Delta)
	a.addReasoning(d)
	text := a.addText(d.Content.text + d.Refusal)
	for _, part := range d.ToolCalls {
		if !a.isStopped {
			a.addToCall(part)
		}
	}
	return text
}

func (a *assembler) addReasoning(d *delta) {
	text := string(cmp.Or(d.ReasoningContent, d.Reasoning))
	a.written = a.written.plus(measure(text))
	grown := a.reasoning.add(d)
	isBlank := text != "" && strings.TrimSpace(text) == ""
	if grown > 0 && !isBlank {
		a.progress(false)
	}
	if a.reasoning.length > maxReasoning {
		a.isStopped = true
	}
}

// addText returns as much of the text as the limit leaves room for.
func (a *assembler) addText(text string) string {
	if len(text) > a.bytesLeft {
		text = strings.ToValidUTF8(text[:a.bytesLeft], "")
		a.stopAtLimit()
	}
	a.bytesLeft -= len(text)
	a.written = a.written.plus(measure(text))
	if strings.TrimSpace(text) != "" {
		a.progress(true)
	}
	return text
}

func (a *assembler) addToCall(part callDelta) {
	call, grown := a.calls.merge(part)
	switch {
	case call == nil:
		a.isStopped = true
	case grown > a.bytesLeft:
		call.cutOff()
		a.written.narrow += float64(a.bytesLeft) / bytesPerToken
		a.stopAtLimit()
	case grown > 0:
		a.bytesLeft -= grown
		a.written = a.written.plus(measure(part.Function.Name + part.arguments()))
		a.progress(false)
	}
}

func (a *assembler) stopAtLimit() {
	a.isStopped = true
	a.finishReason = outOfTokens
}

// end records why the stream ended. Once the reply is whole, only its token count can
// still be lost, which is no error.
func (a *assembler) end(err error) {
	_, isRefusal := errors.AsType[*refusal](err)
	switch {
	case a.isWhole || err == errDone && a.finishReason != "error":
	case isRefusal || err == errTooLong:
		a.err = err
	default:
		a.err = fmt.Errorf("%w: %w", errCut, err)
	}
}
