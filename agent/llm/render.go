package llm

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"omen/internal/i18n"
)

// rendered is a request in the shape that every chat template accepts: one
// leading system message, then roles that alternate from the user's.
type rendered struct {
	messages  []openai.ChatCompletionMessage
	tools     toolsOnOffer
	extras    map[string]json.RawMessage // by call id
	images    map[int][]Image            // by message
	reasoning map[int]reasoningFields    // by message
	// reasoningSize also counts where calls are written as text, as they are for measuring.
	reasoningSize size
}

func (room Room) render(req Request) (r rendered) {
	r.messages = make([]openai.ChatCompletionMessage, 0, len(req.Messages)+min(len(req.System), 1))
	quirks := room.traits.quirks
	callable := len(req.Tools) > 0 && !req.NoCalls
	native := callable && !quirks.has(promptTools)

	if callable {
		r.tools = room.tools.write(req, native)
	}
	system := req.System
	if r.tools.guide != "" {
		system = strings.TrimSpace(system + "\n\n" + r.tools.guide)
	}
	if quirks.has(noSystemRole) {
		r.say(openai.ChatMessageRoleUser, system)
	} else {
		r.say(openai.ChatMessageRoleSystem, system)
	}
	turnStart := len(req.Messages)
	for turnStart > 0 && req.Messages[turnStart-1].FromModel {
		turnStart--
	}
	for i, m := range req.Messages {
		if !m.FromModel {
			r.say(openai.ChatMessageRoleUser, m.Text)
			if m.Images != nil && !quirks.has(noImages) {
				r.attach(m.Images)
			}
			continue
		}
		if role := r.lastRole(); role == "" || role == openai.ChatMessageRoleSystem {
			r.say(openai.ChatMessageRoleUser, "…")
		}
		var reasoning *reasoningFields
		if i >= turnStart && !quirks.has(noReasoningEcho) {
			reasoning = m.reasoningOf(room.traits.Model)
		}
		if reasoning != nil {
			r.reasoningSize = r.reasoningSize.plus(reasoning.size())
		}
		if native {
			r.callNatively(m, reasoning)
		} else {
			r.callInText(m, req.Lang)
		}
	}
	return r
}

// attach adds pictures to the last message.
func (r *rendered) attach(images []Image) {
	if r.images == nil {
		r.images = map[int][]Image{}
	}
	last := len(r.messages) - 1
	r.images[last] = append(r.images[last], images...)
}

func (r *rendered) lastRole() string {
	if len(r.messages) == 0 {
		return ""
	}
	return r.messages[len(r.messages)-1].Role
}

// say adds a message, or extends the last message if the role is the same.
func (r *rendered) say(role, text string) {
	switch {
	case text == "":
	case r.lastRole() == role:
		r.messages[len(r.messages)-1].Content += "\n" + text
	default:
		r.messages = append(r.messages, openai.ChatCompletionMessage{Role: role, Content: text})
	}
}

// arguments always returns a JSON object, as servers refuse a history with anything else.
func (c Call) arguments() string {
	if !strings.HasPrefix(strings.TrimSpace(c.Arguments), "{") || !json.Valid([]byte(c.Arguments)) {
		return "{}"
	}
	return c.Arguments
}

func (c Call) result() string { return cmp.Or(c.Result, "(no result)") }

// reasoningOf returns what a model reasoned before it made the message's calls, or nil.
func (m Message) reasoningOf(model string) *reasoningFields {
	if len(m.Calls) == 0 {
		return nil
	}
	extra := readExtra(m.Calls[0].Extra)
	if extra.Model == "" || extra.Model != model {
		return nil
	}
	return &extra.Reasoning
}

// callNatively adds a message of the model's. reasoning may be nil.
func (r *rendered) callNatively(m Message, reasoning *reasoningFields) {
	r.say(openai.ChatMessageRoleAssistant, m.Text)
	if len(m.Calls) == 0 {
		return
	}
	if r.lastRole() != openai.ChatMessageRoleAssistant {
		r.messages = append(r.messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant})
	}
	caller := len(r.messages) - 1
	if reasoning != nil {
		if r.reasoning == nil {
			r.reasoning = map[int]reasoningFields{}
		}
		r.reasoning[caller] = *reasoning
	}
	for _, call := range m.Calls {
		r.messages[caller].ToolCalls = append(r.messages[caller].ToolCalls, openai.ToolCall{
			ID: call.ID, Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: call.Name, Arguments: call.arguments()},
		})
		r.messages = append(r.messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleTool, ToolCallID: call.ID, Content: call.result()})
		if extra := WithoutReasoning(call.Extra); extra != nil {
			if r.extras == nil {
				r.extras = map[string]json.RawMessage{}
			}
			r.extras[call.ID] = extra
		}
	}
}

// afterResults keeps a small model from taking the results for the start of the
// user's turn, and writing the rest of that turn.
var afterResults = i18n.Text{EN: "Now answer the message yourself, using this.", JA: "これをふまえて、先ほどのメッセージにあなたが答えてください。"}

func (r *rendered) callInText(m Message, lang string) {
	r.say(openai.ChatMessageRoleAssistant, m.Text)
	for _, call := range m.Calls {
		r.say(openai.ChatMessageRoleAssistant, fmt.Sprintf(`<tool_call>{"name": %s, "arguments": %s}</tool_call>`, mustJSON(call.Name), call.arguments()))
	}
	for _, call := range m.Calls {
		r.say(openai.ChatMessageRoleUser, "<tool_response>"+call.result()+"</tool_response>")
	}
	if len(m.Calls) > 0 {
		r.say(openai.ChatMessageRoleUser, afterResults.In(lang))
	}
}

// withImages returns the messages to send. Pictures go as data, which is all
// that local servers take.
func (r rendered) withImages() []openai.ChatCompletionMessage {
	messages := slices.Clone(r.messages)
	for i, images := range r.images {
		m := &messages[i]
		m.MultiContent = []openai.ChatMessagePart{{Type: openai.ChatMessagePartTypeText, Text: m.Content}}
		m.Content = ""
		for _, image := range images {
			address := "data:" + image.Type + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
			part := openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: address}}
			m.MultiContent = append(m.MultiContent, part)
		}
	}
	return messages
}

// Chat templates spend about this many tokens on a message's frame, and on
// explaining native tools.
const (
	messageOverhead = 6
	toolsOverhead   = 80
	imageTokens     = 600 // Models differ widely, and an overflow corrects the estimate.
)

func (r rendered) size() (s size) {
	for _, m := range r.messages {
		s = s.plus(measure(m.Content)).plus(size{narrow: messageOverhead})
		for _, call := range m.ToolCalls {
			s = s.plus(measure(call.Function.Name + call.Function.Arguments)).plus(size{narrow: 3 * messageOverhead})
		}
	}
	for _, images := range r.images {
		s.narrow += float64(len(images) * imageTokens)
	}
	return s.plus(r.tools.size).plus(r.reasoningSize)
}
