package fakemodel

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// ImageRequest is a request for a picture.
type ImageRequest struct {
	Model, Prompt, Size string
	ResponseFormat      string `json:"response_format"`
	// Raw is the request's body.
	Raw []byte `json:"-"`
}

// Painter is the stand-in for an image server. By the model's name, it behaves as GPT Image or as DALL·E does.
type Painter struct {
	mu     sync.Mutex
	answer func(ImageRequest) Answer
	// accepted has the requests that passed validation.
	accepted []ImageRequest
}

// SmallPNG returns the picture that a Painter draws.
func SmallPNG() []byte {
	var file bytes.Buffer
	png.Encode(&file, image.NewGray(image.Rect(0, 0, 8, 8)))
	return file.Bytes()
}

// Paint has the server draw pictures too.
func (s *Server) Paint() *Painter {
	p := &Painter{answer: func(ImageRequest) Answer { return Answer{} }}
	s.Handle("/v1/files/picture.png", func(w http.ResponseWriter, _ *http.Request) { w.Write(SmallPNG()) })
	s.Handle("/v1/images/generations", func(w http.ResponseWriter, r *http.Request) { p.generate(w, r, s.URL+"/files/picture.png") })
	return p
}

// Answer sets what comes of valid requests. Hold, Body and Status count. With no Body, a picture is drawn.
func (p *Painter) Answer(answer func(ImageRequest) Answer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.answer = answer
}

// Requests returns the valid requests so far.
func (p *Painter) Requests() []ImageRequest {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.accepted)
}

func (p *Painter) generate(w http.ResponseWriter, r *http.Request, address string) {
	var req ImageRequest
	req.Raw, _ = io.ReadAll(r.Body)
	json.Unmarshal(req.Raw, &req) // A body that cannot be read has no prompt.
	if fault := req.fault(); fault != "" {
		http.Error(w, Refuse(0, fault).Body, http.StatusBadRequest)
		return
	}
	p.mu.Lock()
	p.accepted = append(p.accepted, req)
	answerTo := p.answer
	p.mu.Unlock()

	answer := answerTo(req)
	if answer.Hold != nil {
		select {
		case <-answer.Hold:
		case <-r.Context().Done():
			return
		}
	}
	switch {
	case answer.Body != "":
		w.WriteHeader(max(answer.Status, http.StatusOK))
		io.WriteString(w, answer.Body)
	case req.isGPTImage() || req.ResponseFormat == "b64_json":
		fmt.Fprintf(w, `{"created":1,"data":[{"b64_json":%q}]}`, base64.StdEncoding.EncodeToString(SmallPNG()))
	default:
		fmt.Fprintf(w, `{"created":1,"data":[{"url":%q}]}`, address)
	}
}

func (r ImageRequest) isGPTImage() bool { return strings.HasPrefix(r.Model, "gpt-image") }

// fault returns why OpenAI would refuse the request, or "".
func (r ImageRequest) fault() string {
	longest := map[string]int{"dall-e-2": 1000, "dall-e-3": 4000}[r.Model]
	switch {
	case r.Prompt == "":
		return "Missing required parameter: 'prompt'."
	case longest > 0 && utf8.RuneCountInString(r.Prompt) > longest:
		return "Invalid 'prompt': string too long."
	case r.isGPTImage() && r.ResponseFormat != "":
		return "Unknown parameter: 'response_format'."
	}
	return ""
}
