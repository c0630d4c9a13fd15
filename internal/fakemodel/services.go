package fakemodel

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
)

// This file has the habits of particular services, for a test to put on.

// Filter refuses every prompt that has the word, and quotes the prompt's newest message.
func Filter(word string, otherwise func(Request) Answer) func(Request) Answer {
	return func(req Request) Answer {
		if strings.Contains(req.Text(), word) {
			return Refuse(http.StatusBadRequest, "The content filter stopped this input: "+req.Last().Content)
		}
		return otherwise(req)
	}
}

// AlwaysReason is a model that refuses to turn its reasoning off, and spends so many tokens
// of each reply's limit on reasoning that it does not show.
func AlwaysReason(tokens int, then func(Request) Answer) func(Request) Answer {
	return func(req Request) Answer {
		if string(req.Fields["reasoning_effort"]) == `"none"` {
			return Refuse(http.StatusBadRequest, "Unsupported value: 'reasoning_effort' does not support 'none' with this model.")
		}
		if limit := cmp.Or(req.MaxTokens, req.MaxCompletionTokens); limit > 0 && limit <= tokens {
			return Answer{FinishReason: "length"}
		}
		return then(req)
	}
}

// ShareContext is llama.cpp with four slots in one context, which has room for one request.
// It refuses a request that arrives while answer is at work on another.
func (s *Server) ShareContext(answer func(Request) Answer) {
	s.Serve("/props", `{"total_slots":4,"default_generation_settings":{"n_ctx":4096},"chat_template":"tools"}`)
	var busy atomic.Bool
	s.Answer(func(req Request) Answer {
		if !busy.CompareAndSwap(false, true) {
			return Refuse(http.StatusInternalServerError, "Context size has been exceeded.")
		}
		defer busy.Store(false)
		return answer(req)
	})
}

// ListLikeAnthropic lists the model only for a request with Anthropic's own two headers.
func (s *Server) ListLikeAnthropic(key string) {
	s.Handle("/v1/models", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("X-Api-Key") != key:
			http.Error(w, `{"type":"error","error":{"type":"authentication_error","message":"Invalid bearer token"}}`, http.StatusUnauthorized)
		case r.Header.Get("Anthropic-Version") == "":
			http.Error(w, Refuse(0, "anthropic-version: header is required").Body, http.StatusBadRequest)
		default:
			io.WriteString(w, `{"data":[{"type":"model","id":"`+Name+`"}]}`)
		}
	})
}

// FilterEmbeddings has the server refuse, and quote, every batch in which a text has the word.
// It must come after Embed.
func (s *Server) FilterEmbeddings(word string) {
	s.mu.Lock()
	embed := s.routes["/v1/embeddings"]
	s.mu.Unlock()
	s.Handle("/v1/embeddings", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var req struct{ Input []string }
		json.Unmarshal(body, &req)
		if input := strings.Join(req.Input, "\n"); strings.Contains(input, word) {
			http.Error(w, Refuse(0, "The content filter stopped this input: "+input).Body, http.StatusBadRequest)
			return
		}
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		embed(w, r)
	})
}

// lacksReasoning applies DeepSeek's and Kimi's rule: once the model has reasoned before a
// call, every message with calls must come with reasoning. The caller holds s.mu.
func (s *Server) lacksReasoning(req Request) bool {
	for _, m := range req.Messages {
		if s.hasReasoned && len(m.ToolCalls) > 0 && m.Reasoning == "" {
			return true
		}
	}
	return false
}
