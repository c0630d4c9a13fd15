package llm

import (
	"bytes"
	"encoding/json"
	"strings"
)

// This file has what a model that reasons needs: its reasoning back, and room for more.

const (
	// maxReasoning is in bytes. Not every server counts reasoning towards a reply's limit.
	maxReasoning = 128 << 10
	// firstReasoningRoom is in tokens. It grows fourfold each time that it proves too small.
	firstReasoningRoom = 1024
	maxReasoningRoom   = 16384
	// leastReasoning is in tokens. Less than this is an empty block, or a request that wants no reply.
	leastReasoning = 16
)

// reasoningFields are the fields of a message in which servers send reasoning, and want it back.
type reasoningFields struct {
	Content string            `json:"reasoning_content,omitempty"`
	Text    string            `json:"reasoning,omitempty"`
	Details []reasoningDetail `json:"reasoning_details,omitempty"`
}

// reasoningDetail is OpenRouter's wrapping of another provider's reasoning.
type reasoningDetail struct {
	Type      string `json:"type"`
	ID        string `json:"id,omitempty"`
	Format    string `json:"format,omitempty"`
	Index     int    `json:"index"`
	Text      string `json:"text,omitempty"`
	Summary   string `json:"summary,omitempty"`
	Data      string `json:"data,omitempty"`
	Signature string `json:"signature,omitempty"`
}

func (d reasoningDetail) length() int {
	return len(d.Text) + len(d.Summary) + len(d.Data) + len(d.Signature)
}

// isContinuedBy reports whether two streamed parts belong to one block. Encrypted data comes whole.
func (d reasoningDetail) isContinuedBy(next reasoningDetail) bool {
	return d.Type == next.Type && d.Index == next.Index && d.Data == "" && next.Data == ""
}

// size leaves out signatures and encrypted data, which are not read as text.
func (f reasoningFields) size() size {
	if f.Content != "" {
		return measure(f.Content)
	}
	return measure(f.Text)
}

// streamedReasoning collects the reasoning that comes beside a reply's text.
type streamedReasoning struct {
	content, text strings.Builder
	details       []reasoningDetail
	// length is in bytes, and counts only once what comes in several fields.
	length int
}

// add returns how many bytes of reasoning the delta has.
func (s *streamedReasoning) add(d *delta) int {
	s.content.WriteString(string(d.ReasoningContent))
	s.text.WriteString(string(d.Reasoning))
	inDetails := 0
	if len(d.ReasoningDetails) > 0 {
		var details []reasoningDetail
		json.Unmarshal(d.ReasoningDetails, &details) // The fields that do fit are kept.
		for _, detail := range details {
			if detail.length() > 0 {
				s.details = append(s.details, detail)
				inDetails += detail.length()
			}
		}
	}
	grown := max(len(d.ReasoningContent), len(d.Reasoning), inDetails, d.Content.thinking)
	s.length += grown
	return grown
}

func (s *streamedReasoning) fields() reasoningFields {
	fields := reasoningFields{Content: s.content.String(), Text: s.text.String()}
	for parts := s.details; len(parts) > 0; {
		n := 1
		for n < len(parts) && parts[0].isContinuedBy(parts[n]) {
			n++
		}
		fields.Details = append(fields.Details, joinDetails(parts[:n]))
		parts = parts[n:]
	}
	return fields
}

func joinDetails(parts []reasoningDetail) reasoningDetail {
	var text, summary, signature strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text)
		summary.WriteString(part.Summary)
		signature.WriteString(part.Signature)
	}
	whole := parts[0]
	whole.Text = text.String()
	whole.Summary = summary.String()
	whole.Signature = signature.String()
	return whole
}

// callExtra is what a Call's Extra holds. Without reasoning, Extra is the Content alone.
type callExtra struct {
	// Model wrote the Reasoning, and no other model is sent it.
	Model     string          `json:"reasoned_by"`
	Reasoning reasoningFields `json:"reasoning"`
	// Content is the server's extra_content.
	Content json.RawMessage `json:"content,omitempty"`
}

func readExtra(extra json.RawMessage) callExtra {
	var wrapped callExtra
	if bytes.HasPrefix(extra, []byte(`{"reasoned_by":`)) && json.Unmarshal(extra, &wrapped) == nil {
		return wrapped
	}
	return callExtra{Content: extra}
}

// WithoutReasoning returns a Call's Extra less the reasoning that led to the call. Reasoning
// is needed only until the turn ends, and may retell anything that the prompt had.
func WithoutReasoning(extra json.RawMessage) json.RawMessage { return readExtra(extra).Content }

// roomToReason is how many tokens a reply gets beyond those that its request asks for.
func (t traits) roomToReason() int {
	if t.quirks.has(lowEffort) && !t.quirks.has(noReasoningSwitch) {
		return max(t.reasoningRoom, firstReasoningRoom)
	}
	return t.reasoningRoom
}

// outcome is what a stream has shown of the model's reasoning.
type outcome struct {
	ranOut bool
	// isMute means that the server sent neither text nor calls.
	isMute bool
	// beside and inText are the tokens of reasoning that came outside the text, and in it.
	beside, inText int
	beganThinking  bool
}

// wasStarved reports whether reasoning took the tokens that the reply needed.
func (x *exchange) wasStarved(reply Reply) bool {
	if !x.outcome.ranOut || x.wantedTokens < leastReasoning {
		return false
	}
	reasoned := x.outcome.beside + x.outcome.inText
	if reply.isEmpty() {
		return x.outcome.isMute || reasoned >= leastReasoning
	}
	return reasoned >= max(leastReasoning, x.replyTokens/4) && reasoned > x.traits.roomToReason()
}

// widenReasoningRoom reports false if there is no more room to give.
func (x *exchange) widenReasoningRoom() bool {
	had := x.traits.roomToReason()
	if had >= min(maxReasoningRoom, x.traits.Context) {
		return false
	}
	room := max(4*had, firstReasoningRoom)
	x.model.learn(func(t *traits) {
		t.reasoningRoom = max(t.reasoningRoom, room)
		t.reasonsInText = t.reasonsInText || x.outcome.inText > 0
	})
	x.provider.log.Info("the model spent its reply on reasoning, so it gets more room for that", "model", x.model.name, "tokens", room)
	return true
}
