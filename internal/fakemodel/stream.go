package fakemodel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"
)

// chunkLength is how many characters of text or arguments one chunk carries.
const chunkLength = 4

// answerWriter sends one answer to one request.
type answerWriter struct {
	http.ResponseWriter
	req    Request
	answer Answer
}

func writeAnswer(to http.ResponseWriter, req Request, answer Answer) {
	w := answerWriter{ResponseWriter: to, req: req, answer: answer}
	maps.Copy(w.Header(), answer.Header)
	if answer.Body == "" {
		w.stream()
		return
	}
	w.WriteHeader(cmp.Or(answer.Status, http.StatusOK))
	io.WriteString(w, answer.Body)
	w.hold()
}

// stream sends the answer as server-sent events.
func (w answerWriter) stream() {
	w.Header().Set("Content-Type", "text/event-stream")
	w.sendDelta(`"role":"assistant","content":""`)
	for piece := range slices.Chunk([]rune(w.answer.Reasoning), chunkLength) {
		w.sendDelta(`"reasoning_content":` + quote(string(piece)))
	}
	if w.answer.Odds != nil && w.req.Has("logprobs") {
		w.sendOdds()
	}
	for piece := range slices.Chunk([]rune(w.answer.Text), chunkLength) {
		w.sendDelta(`"content":` + quote(string(piece)))
	}
	for i, call := range w.answer.Calls {
		w.sendCall(i, call)
	}
	w.hold()

	finishReason := "stop"
	if len(w.answer.Calls) > 0 {
		finishReason = "tool_calls"
	}
	w.sendChunk("", quote(cmp.Or(w.answer.FinishReason, finishReason)))
	if w.answer.PromptTokens > 0 && w.req.Has("stream_options") {
		const usage = `data: {"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}` + "\n\n"
		fmt.Fprintf(w, usage, w.answer.PromptTokens, len(w.answer.Text))
	}
	io.WriteString(w, "data: [DONE]\n\n")
}

func (w answerWriter) sendOdds() {
	const chunk = `data: {"choices":[{"index":0,"delta":{},"logprobs":{"content":[{"token":%s,"top_logprobs":[%s]}]}}]}` + "\n\n"
	var rivals []string
	for token, chance := range w.answer.Odds {
		rivals = append(rivals, fmt.Sprintf(`{"token":%s,"logprob":%g}`, quote(token), math.Log(chance)))
	}
	fmt.Fprintf(w, chunk, quote(w.answer.Text), strings.Join(rivals, ","))
}

func (w answerWriter) sendCall(index int, call Call) {
	const (
		opening   = `"tool_calls":[{"index":%d,"id":"%s","type":"function","function":{"name":%s,"arguments":""}}]`
		arguments = `"tool_calls":[{"index":%d,"function":{"arguments":%s}}]`
	)
	id := fmt.Sprintf("call_%d_%d", len(w.req.Messages), index)
	w.sendDelta(fmt.Sprintf(opening, index, id, quote(call.Name)))
	for piece := range slices.Chunk([]rune(call.Arguments), chunkLength) {
		w.sendDelta(fmt.Sprintf(arguments, index, quote(string(piece))))
	}
}

func (w answerWriter) sendDelta(fields string) { w.sendChunk(fields, "null") }

// sendChunk sends one event and then pauses. Both arguments are JSON.
func (w answerWriter) sendChunk(deltaFields, finishReason string) {
	const chunk = `data: {"object":"chat.completion.chunk","choices":[{"index":0,"delta":{%s},"finish_reason":%s}]}` + "\n\n"
	fmt.Fprintf(w, chunk, deltaFields, finishReason)
	w.flush()
	if w.answer.Pause > 0 {
		select {
		case <-time.After(w.answer.Pause):
		case <-w.req.Context.Done():
		}
	}
}

// hold waits for the answer's Hold to be closed, or for the client to leave.
func (w answerWriter) hold() {
	if w.answer.Hold == nil {
		return
	}
	w.flush()
	select {
	case <-w.answer.Hold:
	case <-w.req.Context.Done():
	}
}

func (w answerWriter) flush() { w.ResponseWriter.(http.Flusher).Flush() }

// quote returns a text as a JSON string.
func quote(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}
