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
	"omen/internal/i18n"
)

const (
	// maxReplyTokens stops a model that repeats itself for ever.
	maxReplyTokens = 4096
	minReplyTokens = 64
	// bytesPerToken is more than a token holds on average in English or Japanese, so a reply that
	// is longer than that allows has passed its limit.
	bytesPerToken = 6
	// usualBytesPerToken turns an amount of reasoning into tokens.
	usualBytesPerToken = 4
	longestRequest     = 30 * time.Minute
)

var (
	errSilent = i18n.Errorf(i18n.Text{
		EN: "the model server went silent; if it is only slow, raise its timeout in personas.yaml",
		JA: "モデルのサーバーから応答がありません。遅いだけなら、personas.yaml の timeout を延ばしてください",
	})
	errCut = i18n.Errorf(i18n.Text{EN: "the model server cut its reply short", JA: "モデルのサーバーからの返事が途中で切れました"})
)

// exchange is one HTTP request and the stream that answers it. It is also
// go-openai's HTTP client, in order to send and see what that library cannot.
type exchange struct {
	provider *Provider
	model    *model
	traits   traits
	request  Request
	rendered
	size size
	// wantedTokens is the request's limit. replyTokens adds room to reason, and fits the context.
	wantedTokens, replyTokens int
	// ownersTokens is the limit that the provider's extra_body sends instead, if any.
	ownersTokens int

	// body and its events are set once the server has taken up the request.
	body    io.Closer
	events  *events
	outcome outcome
}

func newExchange(p *Provider, m *model, room Room, req Request) *exchange {
	t := room.traits
	x := &exchange{provider: p, model: m, traits: t, request: req, rendered: room.render(req)}
	x.size = x.rendered.size()
	x.messages = x.withImages()
	free := max(t.Context-t.meter.tokens(x.size), minReplyTokens)
	x.wantedTokens = min(cmp.Or(req.MaxTokens, maxReplyTokens), free)
	x.replyTokens = min(x.wantedTokens+t.roomToReason(), free)
	x.ownersTokens = p.extraTokenLimit()
	return x
}

// replyBytes is how much text and calls are read, as a server may ignore the limit that it is sent.
func (x *exchange) replyBytes() int {
	tokens := x.wantedTokens
	if x.traits.reasonsInText || x.traits.thinks {
		tokens = x.replyTokens
	}
	return bytesPerToken * max(tokens, x.ownersTokens, minReplyTokens)
}

// switchesByTemplate reports whether reasoning is turned off through the chat template.
func (x *exchange) switchesByTemplate() bool {
	return x.model.server.kind == llamaCpp || x.model.server.kind == vLLM
}

// adaptable returns the quirks that would change this request.
func (x *exchange) adaptable() quirk {
	available := ^x.traits.quirks
	sendsNoSwitch := x.provider.setsReasoning() || x.traits.quirks.has(noReasoningSwitch)
	hasReplies := slices.ContainsFunc(x.request.Messages, func(m Message) bool { return m.FromModel })
	for q, unused := range map[quirk]bool{
		promptTools:       x.tools.native == nil || x.provider.config.ToolMode == ToolsNative,
		noTemperature:     x.request.Temperature == nil,
		lowEffort:         sendsNoSwitch || x.switchesByTemplate(),
		noReasoningSwitch: sendsNoSwitch,
		noReasoningEcho:   len(x.reasoning) == 0,
		blankReasoning:    !hasReplies,
		noImages:          len(x.images) == 0,
		noSchema:          x.request.Schema == nil,
		noOdds:            !x.request.WantsOdds,
		noSystemRole:      x.request.System == "",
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
	progress := func(isText bool) {
		if isText {
			patience = later
		}
		silence.Reset(patience)
	}

	reply, err := x.stream(ctx, show, progress)
	if err != nil && ctx.Err() != nil {
		return Reply{}, context.Cause(ctx)
	}
	return reply, err
}

// open sends the request. If it succeeds, the caller must close x.body.
func (x *exchange) open(ctx context.Context) error {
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
	if x.request.WantsOdds && !x.traits.quirks.has(noOdds) {
		req.LogProbs = true
		req.TopLogProbs = tokensWeighed
	}
	// go-openai's stream is dropped, as it holds a buffer that nothing would read.
	_, err := openai.NewClientWithConfig(config).CreateChatCompletionStream(ctx, req)
	return err
}

func (x *exchange) siftOptions() sift.Options {
	options := sift.Options{Self: x.request.Speaker, Others: x.request.Others, Thinking: x.traits.thinks, Thought: x.request.Thought}
	for _, tool := range x.request.Tools {
		options.Tools = append(options.Tools, sift.Tool{Name: tool.Name, Parameters: tool.Parameters})
	}
	return options
}

// stream sends the request and reads the reply. show may be nil.
func (x *exchange) stream(ctx context.Context, show func(string), progress func(isText bool)) (Reply, error) {
	if err := x.open(ctx); err != nil {
		return Reply{}, err
	}
	defer x.body.Close()

	if show == nil {
		show = func(string) {}
	}
	options := x.siftOptions()
	chunks := &assembler{receive: x.events.next, progress: progress, bytesLeft: x.replyBytes(), wantsOdds: x.request.WantsOdds}
	sifted := siftAndTrim(chunks.nextText, show, options, x.request.Trim)
	spend(ctx, x.usage(chunks))
	if chunks.err != nil {
		return Reply{}, chunks.err
	}
	x.outcome = x.outcomeOf(chunks, sifted)
	reply := Reply{Text: sifted.Text, Thought: sifted.Thought, Odds: chunks.odds, Usage: chunks.usage.whole()}
	if !x.request.NoCalls {
		reply.Calls = chunks.calls.finish(sifted, options)
	}
	if len(reply.Calls) > 0 && chunks.reasoning.length > 0 {
		first := &reply.Calls[0]
		first.Extra = mustJSON(callExtra{Model: x.model.name, Reasoning: chunks.reasoning.fields(), Content: first.Extra})
	}
	if reply.isEmpty() && isFilterFinish(chunks.finishReason) {
		return Reply{}, &refusal{status: http.StatusOK, message: "no text, and the finish_reason of a content filter"}
	}
	return reply, nil
}

func (x *exchange) outcomeOf(chunks *assembler, sifted sift.Result) outcome {
	o := outcome{
		ranOut:        chunks.finishReason == outOfTokens,
		isMute:        chunks.bytesLeft == x.replyBytes(),
		beside:        max(chunks.usage.reasoningTokens(), chunks.reasoning.length/usualBytesPerToken),
		inText:        sifted.Reasoned / usualBytesPerToken,
		beganThinking: sifted.BeganThinking,
	}
	if x.traits.thinks && o.ranOut && !sifted.BeganThinking { // The block that the template opened was never closed.
		o.inText = x.replyTokens
		o.beganThinking = true
	}
	return o
}

// usage returns the server's token counts, or an estimate if it gave none.
func (x *exchange) usage(chunks *assembler) Usage {
	usage := chunks.usage.whole()
	if usage.Prompt+usage.Completion > 0 {
		return usage
	}
	return Usage{Prompt: x.traits.meter.tokens(x.size), Completion: x.traits.meter.tokens(chunks.written), Cost: usage.Cost, Estimated: true}
}

// Do patches the request, and keeps the response's events for stream to read.
func (x *exchange) Do(req *http.Request) (*http.Response, error) {
	var body map[string]json.RawMessage
	if err := json.NewDecoder(req.Body).Decode(&body); err != nil {
		return nil, err
	}
	if err := x.patch(body); err != nil {
		return nil, fmt.Errorf("build the request: %w", err)
	}
	resp, err := x.provider.doWithBody(req, joinFields(body))
	if err != nil {
		return nil, x.withoutEchoes(err)
	}
	x.body = resp.Body
	x.events = newEvents(resp.Body, func(payload []byte) error {
		return x.withoutEchoes(x.provider.refusal(http.StatusOK, resp.Header, payload))
	})
	return resp, nil
}

// withoutEchoes keeps what a refusal repeats of the request from being taken for the server's
// own words. That includes the model's name, which may have a word such as "guardrail" in it.
func (x *exchange) withoutEchoes(err error) error {
	err = hideQuotes(err, x.texts())
	isCompound := strings.ContainsAny(x.model.name, "-/:") // A name of one word may well be the server's own word.
	if r, isRefusal := errors.AsType[*refusal](err); isRefusal && isCompound {
		r.message = strings.ReplaceAll(r.message, x.model.name, "…")
	}
	return err
}

// texts returns all in the request that may come from a member.
func (x *exchange) texts() []string {
	texts := []string{x.request.System}
	for _, m := range x.request.Messages {
		texts = append(texts, m.Text)
		for _, call := range m.Calls {
			texts = append(texts, call.Arguments, call.Result, string(call.Extra))
		}
	}
	if x.request.Schema != nil { // It may list members' names.
		texts = append(texts, string(mustJSON(x.request.Schema)))
	}
	return texts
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
	if x.request.AvoidsRepeats && x.model.server.kind == llamaCpp {
		// This is the DRY sampler. A name or a tic is shorter than the allowed length, which is in tokens.
		body["dry_multiplier"] = mustJSON(0.8)
		body["dry_allowed_length"] = mustJSON(8)
		body["dry_penalty_last_n"] = mustJSON(4096)
	}
	// In chat, hidden reasoning is only silence.
	switch {
	case quirks.has(noReasoningSwitch) || x.provider.setsReasoning():
	case x.switchesByTemplate():
		body["chat_template_kwargs"] = json.RawMessage(`{"enable_thinking":false}`)
	case quirks.has(lowEffort):
		body["reasoning_effort"] = mustJSON(openai.ReasoningEffortLow)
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

// encodeMessages sends each call's provider data and reasoning back with the call. Gemini,
// DeepSeek and Kimi refuse the next round otherwise.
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
		reasoningFields
	}
	messages := make([]message, len(x.messages))
	for i, m := range x.messages {
		messages[i] = message{Role: m.Role, CallID: m.ToolCallID, reasoningFields: x.reasoning[i]}
		if m.Role == openai.ChatMessageRoleAssistant && x.traits.quirks.has(blankReasoning) {
			messages[i].reasoningFields.Content = cmp.Or(x.reasoning[i].Content, " ") // DeepSeek refuses an empty string.
		}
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
