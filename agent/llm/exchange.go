package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"omen/agent/llm/internal/sift"
)

const (
	// maxReplyTokens stops a model that repeats itself for ever.
	maxReplyTokens = 4096
	minReplyTokens = 64
	maxResponse    = 16 << 20
	longestRequest = 30 * time.Minute
)

var (
	errSilent = errors.New("the model server went silent; if it is only slow, raise its timeout in personas.yaml")
	errCut    = errors.New("the model server cut its reply short")
)

// exchange is one HTTP request and the stream that answers it. It is also
// go-openai's HTTP client, in order to send and see what that library cannot.
type exchange struct {
	provider *Provider
	model    *model
	traits   traits
	request  Request
	rendered
	size        size
	replyTokens int

	// alive restarts the timeout. It is called for each chunk, with true once there is text.
	alive         func(token bool)
	beganThinking bool
}

func newExchange(p *Provider, m *model, room Room, req Request) *exchange {
	t := room.traits
	x := &exchange{provider: p, model: m, traits: t, request: req, rendered: room.render(req)}
	x.size = x.rendered.size()
	x.messages = x.withImages()
	free := max(t.Context-t.meter.tokens(x.size), minReplyTokens)
	x.replyTokens = min(cmp.Or(req.MaxTokens, maxReplyTokens), free)
	return x
}

// adaptable returns the quirks that would change this request.
func (x *exchange) adaptable() quirk {
	available := ^x.traits.quirks
	for q, unused := range map[quirk]bool{
		promptTools:   x.tools.native == nil || x.provider.config.ToolMode == ToolsNative,
		noTemperature: x.request.Temperature == nil,
		noImages:      len(x.images) == 0,
		noSchema:      x.request.Schema == nil,
		noSystemRole:  x.request.System == "",
	} {
		if unused {
			available &^= q
		}
	}
	return available
}

func (x *exchange) run(ctx context.Context, show func(string)) (Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience, later := x.provider.patience(x.model.server)
	silence := time.AfterFunc(patience, func() { cancel(errSilent) })
	defer silence.Stop()
	deadline := time.AfterFunc(max(longestRequest, patience), func() { cancel(errSilent) })
	defer deadline.Stop()
	x.alive = func(token bool) {
		if token {
			patience = later
		}
		silence.Reset(patience)
	}

	reply, err := x.stream(ctx, show)
	if err != nil && ctx.Err() != nil {
		return Reply{}, context.Cause(ctx)
	}
	return reply, err
}

// open sends the request.
func (x *exchange) open(ctx context.Context) (*openai.ChatCompletionStream, error) {
	config := openai.DefaultConfig(x.provider.config.APIKey)
	config.BaseURL = x.model.server.baseURL
	config.HTTPClient = x
	// The model's name goes in with the patch, as go-openai refuses requests by
	// name that the server might take. So do the messages and tools, which are
	// then encoded only once.
	var req openai.ChatCompletionRequest
	if !x.traits.quirks.has(noUsage) {
		req.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	if x.request.Schema != nil && !x.traits.quirks.has(noSchema) {
		req.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "answer", Schema: x.request.Schema, Strict: true},
		}
	}
	return openai.NewClientWithConfig(config).CreateChatCompletionStream(ctx, req)
}

func (x *exchange) siftOptions() sift.Options {
	options := sift.Options{Self: x.request.Speaker, Others: x.request.Others, Thinking: x.traits.thinks, Thought: x.request.Thought}
	for _, tool := range x.request.Tools {
		ordered := *tool.Parameters
		ordered.PropertyOrder = parameterOrder(tool.Parameters)
		options.Tools = append(options.Tools, sift.Tool{Name: tool.Name, Parameters: &ordered})
	}
	return options
}

// stream sends the request and reads the reply. show may be nil.
func (x *exchange) stream(ctx context.Context, show func(string)) (Reply, error) {
	stream, err := x.open(ctx)
	if err != nil {
		return Reply{}, err
	}
	defer stream.Close()

	if show == nil {
		show = func(string) {}
	}
	options := x.siftOptions()
	chunks := &assembler{receive: stream.RecvRaw, alive: x.alive}
	sifted := sift.Stream(chunks.nextText, show, options)
	if budget, ok := ctx.Value(budgetKey{}).(Budget); ok {
		budget.Spend(x.usage(chunks))
	}
	if chunks.err != nil {
		return Reply{}, chunks.err
	}
	x.beganThinking = sifted.BeganThinking
	reply := Reply{Text: sifted.Text, Thought: sifted.Thought, Usage: chunks.usage}
	if !x.request.NoCalls {
		reply.Calls = chunks.finishCalls(sifted, options)
	}
	if reply.Text == "" && len(reply.Calls) == 0 && strings.HasPrefix(chunks.finishReason, "content_filter") {
		return Reply{}, &refusal{status: http.StatusOK, message: "no text, and the finish_reason content_filter"}
	}
	return reply, nil
}

// usage returns the server's token counts, or an estimate if it gave none.
func (x *exchange) usage(chunks *assembler) Usage {
	if chunks.usage.Prompt+chunks.usage.Completion > 0 {
		return chunks.usage
	}
	written := chunks.written
	for _, call := range chunks.calls {
		written = written.plus(measure(call.Name + call.Arguments))
	}
	return Usage{Prompt: x.traits.meter.tokens(x.size), Completion: x.traits.meter.tokens(written), Cost: chunks.usage.Cost, Estimated: true}
}

// Do patches the request, and hands go-openai a response that has nothing but
// data lines.
func (x *exchange) Do(req *http.Request) (*http.Response, error) {
	var body map[string]json.RawMessage
	if err := json.NewDecoder(req.Body).Decode(&body); err != nil {
		return nil, err
	}
	if err := x.patch(body); err != nil {
		return nil, fmt.Errorf("build the request: %w", err)
	}
	patched, err := http.NewRequestWithContext(req.Context(), req.Method, req.URL.String(), bytes.NewReader(joinFields(body)))
	if err != nil {
		return nil, err
	}
	patched.Header = req.Header
	resp, err := x.provider.do(patched)
	if err != nil {
		return nil, err
	}
	resp.Body = struct {
		io.Reader
		io.Closer
	}{newDataLines(x, resp), resp.Body}
	return resp, nil
}

func (x *exchange) patch(body map[string]json.RawMessage) error {
	quirks := x.traits.quirks
	body["model"] = mustJSON(x.model.name)
	if x.request.Temperature != nil && !quirks.has(noTemperature) {
		body["temperature"] = mustJSON(*x.request.Temperature)
	}
	switch {
	case quirks.has(noTokenLimit):
	case quirks.has(completionTokens):
		body["max_completion_tokens"] = mustJSON(x.replyTokens)
	default:
		body["max_tokens"] = mustJSON(x.replyTokens)
	}
	// In chat, hidden reasoning is only silence.
	switch kind := x.model.server.kind; {
	case quirks.has(noReasoningSwitch) || x.provider.setsReasoning():
	case kind == llamaCpp || kind == vLLM:
		body["chat_template_kwargs"] = json.RawMessage(`{"enable_thinking":false}`)
	default:
		body["reasoning_effort"] = mustJSON(openai.ReasoningEffortNone)
	}
	body["messages"] = x.encodeMessages()
	if x.tools.native != nil {
		body["tools"] = x.tools.native
	}
	return x.provider.mergeExtra(body)
}

// joinFields writes an object without checking its values again, as json.Marshal would.
func joinFields(fields map[string]json.RawMessage) []byte {
	var parts [][]byte
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		parts = append(parts, []byte(","), mustJSON(name), []byte(":"), fields[name])
	}
	parts[0] = []byte("{")
	return bytes.Join(append(parts, []byte("}")), nil)
}

// encodeMessages sends each call's provider data back with the call. Gemini refuses
// the next round otherwise.
func (x *exchange) encodeMessages() json.RawMessage {
	type call struct {
		openai.ToolCall
		Extra json.RawMessage `json:"extra_content,omitempty"`
	}
	type message struct {
		Role string `json:"role"`
		// Content is a string, or parts if there are pictures.
		Content any    `json:"content,omitempty"`
		Calls   []call `json:"tool_calls,omitempty"`
		CallID  string `json:"tool_call_id,omitempty"`
	}
	messages := make([]message, len(x.messages))
	for i, m := range x.messages {
		messages[i] = message{Role: m.Role, CallID: m.ToolCallID}
		if m.MultiContent != nil {
			messages[i].Content = m.MultiContent
		} else if m.Content != "" {
			messages[i].Content = m.Content
		}
		for _, c := range m.ToolCalls {
			messages[i].Calls = append(messages[i].Calls, call{c, x.extras[c.ID]})
		}
	}
	return mustJSON(messages)
}
