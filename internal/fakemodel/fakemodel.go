// Package fakemodel stands in for an OpenAI-compatible server in tests. It
// speaks real SSE on loopback and refuses what OpenAI refuses.
package fakemodel

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Name is the one model that the server lists.
const Name = "test-model"

// Request is a chat request as it arrived.
type Request struct {
	Model       string
	Messages    []Message
	Tools       []Tool
	Temperature *float64
	MaxTokens   int `json:"max_tokens"`
	// MaxCompletionTokens is OpenAI's newer name for MaxTokens.
	MaxCompletionTokens int `json:"max_completion_tokens"`

	Raw     []byte                     `json:"-"`
	Fields  map[string]json.RawMessage `json:"-"`
	Header  http.Header                `json:"-"`
	Context context.Context            `json:"-"`
	Time    time.Time                  `json:"-"`
}

// Message is one of a request's messages.
type Message struct {
	Role       string
	Content    string
	Reasoning  string   `json:"reasoning_content"`
	Images     []string `json:"-"`
	ToolCallID string   `json:"tool_call_id"`
	ToolCalls  []struct {
		ID, Type string
		Function struct{ Name, Arguments string }
		Extra    json.RawMessage `json:"extra_content"`
	} `json:"tool_calls"`
}

// UnmarshalJSON takes content as a string or in parts.
func (m *Message) UnmarshalJSON(data []byte) error {
	type plain Message
	message := struct {
		*plain
		Content json.RawMessage
	}{plain: (*plain)(m)}
	if err := json.Unmarshal(data, &message); err != nil {
		return err
	}
	if message.Content == nil {
		return nil
	}
	if err := json.Unmarshal(message.Content, &m.Content); err == nil {
		return nil
	}
	var parts []struct {
		Text  string
		Image *struct{ URL string } `json:"image_url"`
	}
	err := json.Unmarshal(message.Content, &parts)
	for _, part := range parts {
		m.Content += part.Text
		if part.Image != nil {
			m.Images = append(m.Images, part.Image.URL)
		}
	}
	return err
}

// Tool is one of a request's tools.
type Tool struct {
	Type     string
	Function struct {
		Name, Description string
		Parameters        struct{ Type string }
	}
}

// System returns the system message.
func (r Request) System() string {
	if r.Messages[0].Role != "system" {
		return ""
	}
	return r.Messages[0].Content
}

// Last returns the newest message.
func (r Request) Last() Message { return r.Messages[len(r.Messages)-1] }

// Text returns all that the messages say.
func (r Request) Text() string {
	var b strings.Builder
	for _, m := range r.Messages {
		b.WriteString(m.Content + "\n")
	}
	return b.String()
}

// Transcript returns the messages, each under its role.
func (r Request) Transcript() string {
	var b strings.Builder
	for _, m := range r.Messages {
		fmt.Fprintf(&b, "[%s]\n%s\n", m.Role, m.Content)
	}
	return b.String()
}

// Has reports whether the request has a top-level field.
func (r Request) Has(field string) bool { return r.Fields[field] != nil }

// Offers reports whether a tool is on offer natively.
func (r Request) Offers(name string) bool {
	return slices.ContainsFunc(r.Tools, func(t Tool) bool { return t.Function.Name == name })
}

// Answer is what the server does with a request.
type Answer struct {
	Text  string
	Calls []Call
	// Reasoning is streamed first, as reasoning_content. If it leads to calls, the server wants it back.
	Reasoning string
	// FinishReason, if set, takes the place of the usual one.
	FinishReason string
	// Odds has the chances of first tokens. They are sent as logprobs, if the request asks for those.
	Odds map[string]float64
	// Pause is the time between chunks.
	Pause time.Duration
	// Hold, if set, keeps the stream open until the channel is closed.
	Hold <-chan struct{}
	// PromptTokens is reported as usage if it is set.
	PromptTokens int

	// Body, if set, is sent as it is, with Status or 200.
	Body   string
	Status int
	Header http.Header
}

// Call is a native tool call.
type Call struct{ Name, Arguments string }

// Say answers in words.
func Say(text string) Answer { return Answer{Text: text} }

// Use answers with one call.
func Use(name, arguments string) Answer { return Answer{Calls: []Call{{name, arguments}}} }

// Refuse answers with an error in OpenAI's shape.
func Refuse(status int, message string) Answer {
	return Answer{Status: status, Body: `{"error":{"message":` + quote(message) + `,"type":"invalid_request_error"}}`}
}

// Script gives the answers in order, and then repeats the last.
func Script(answers ...Answer) func(Request) Answer {
	var mu sync.Mutex
	return func(Request) Answer {
		mu.Lock()
		defer mu.Unlock()
		answer := answers[0]
		if len(answers) > 1 {
			answers = answers[1:]
		}
		return answer
	}
}

// Server is a running stand-in.
type Server struct {
	// URL ends in /v1.
	URL string

	mu       sync.Mutex
	answer   func(Request) Answer
	routes   map[string]http.HandlerFunc
	requests []Request
	// hasReasoned is set once an answer has had both reasoning and calls.
	hasReasoned bool
}

// New starts a server that lasts as long as the test.
func New(t testing.TB, answer func(Request) Answer) *Server {
	s := &Server{answer: answer, routes: map[string]http.HandlerFunc{}}
	s.Serve("/v1/models", `{"object":"list","data":[{"id":"`+Name+`","object":"model","owned_by":"tests"}]}`)
	s.Handle("/v1/chat/completions", func(w http.ResponseWriter, r *http.Request) { s.chat(t, w, r) })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		handle := s.routes[r.URL.Path]
		s.mu.Unlock()
		if handle == nil {
			handle = http.NotFound
		}
		handle(w, r)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL + "/v1"
	return s
}

// Handle adds or replaces a path.
func (s *Server) Handle(path string, handle http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.routes[path] = handle
}

// Serve gives a path a fixed answer.
func (s *Server) Serve(path, body string) {
	s.Handle(path, func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, body) })
}

// Answer replaces the function that answers chat requests.
func (s *Server) Answer(answer func(Request) Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = answer
}

// Requests returns the chat requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Latest returns the newest chat request.
func (s *Server) Latest() Request {
	requests := s.Requests()
	return requests[len(requests)-1]
}

func (s *Server) chat(t testing.TB, w http.ResponseWriter, r *http.Request) {
	req := Request{Header: r.Header, Context: r.Context(), Time: time.Now()}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	if err := req.decode(body); err != nil {
		t.Errorf("the model stand-in refused a request: %v\n%s", err, req.Raw)
		writeAnswer(w, req, Refuse(http.StatusBadRequest, err.Error()))
		return
	}
	s.mu.Lock()
	s.requests = append(s.requests, req)
	answerTo := s.answer
	if s.lacksReasoning(req) {
		answerTo = Script(Refuse(http.StatusBadRequest, "thinking is enabled but reasoning_content is missing in assistant tool call message"))
	}
	if err := checkPictures(req); err != nil {
		answerTo = Script(Refuse(http.StatusBadRequest, err.Error()))
	}
	s.mu.Unlock()
	answer := answerTo(req)
	if answer.Reasoning != "" && len(answer.Calls) > 0 {
		s.mu.Lock()
		s.hasReasoned = true
		s.mu.Unlock()
	}
	writeAnswer(w, req, answer)
}

// decode fills the request from its body, and refuses an invalid request.
func (r *Request) decode(body []byte) error {
	r.Raw = body
	if err := json.Unmarshal(body, r); err != nil {
		return err
	}
	if err := json.Unmarshal(body, &r.Fields); err != nil {
		return err
	}
	return validate(*r)
}

// EmbeddingTokens is the usage that the server reports for each text that it embeds.
const EmbeddingTokens = 7

// Embed serves /v1/embeddings, and returns a function that lists the texts so far.
func (s *Server) Embed(vectorOf func(ctx context.Context, text string) []float32) (texts func() []string) {
	var seen []string
	s.Handle("/v1/embeddings", func(w http.ResponseWriter, r *http.Request) {
		var req struct{ Input []string }
		json.NewDecoder(r.Body).Decode(&req)
		io.Copy(io.Discard, r.Body) // The context follows the client only once the body is read.
		type item struct {
			Index     int       `json:"index"`
			Embedding []float32 `json:"embedding"`
		}
		var data []item
		for i, text := range req.Input {
			data = append(data, item{i, vectorOf(r.Context(), text)})
		}
		s.mu.Lock()
		seen = append(seen, req.Input...)
		s.mu.Unlock()
		json.NewEncoder(w).Encode(struct {
			Data  []item         `json:"data"`
			Usage map[string]int `json:"usage"`
		}{data, map[string]int{"total_tokens": EmbeddingTokens * len(data)}})
	})
	return func() []string {
		s.mu.Lock()
		defer s.mu.Unlock()
		return slices.Clone(seen)
	}
}
