// Package fakespeech stands in for an OpenAI-compatible speech server and for a VOICEVOX engine
// in tests. It refuses what they refuse.
package fakespeech

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"omen/internal/testkit"
)

// Key is the only key that the speech server takes.
const Key = "stand-in-speech-key"

// WAV returns a buzz as 16-bit mono at 24 kHz.
func WAV(length time.Duration) []byte {
	const rate = 24000
	sound := bytes.Repeat([]byte{0, 16, 0, 240}, int(length*rate/time.Second)/2)
	file := binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(36+len(sound)))
	file = append(file, "WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00"...)
	file = binary.LittleEndian.AppendUint32(file, rate)
	file = binary.LittleEndian.AppendUint32(file, rate*2)
	file = append(file, "\x02\x00\x10\x00data"...)
	file = binary.LittleEndian.AppendUint32(file, uint32(len(sound)))
	return append(file, sound...)
}

// Request is a request for audio.
type Request struct {
	Text, Voice, Format string
	Raw                 []byte
}

// Faults make the server misbehave.
type Faults struct {
	// Status, if set, refuses each request for audio, with an error that quotes the key and the text.
	Status int
	// NoOpus refuses that format, as some compatible servers do.
	NoOpus bool
	// Audio, if set, is sent in place of real audio.
	Audio []byte
}

// Server is a running stand-in. URL is for OMEN_SPEECH_URL, and EngineURL for OMEN_VOICEVOX_URL.
type Server struct {
	URL, EngineURL string
	t              testing.TB

	mu       sync.Mutex
	faults   Faults
	requests []Request
	// gates holds up the requests for some texts.
	gates     map[string]chan struct{}
	abandoned int
}

// New starts a server that lasts as long as the test.
func New(t testing.TB) *Server {
	s := &Server{t: t, gates: map[string]chan struct{}{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/models", withKey(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, `{"data":[]}`) }))
	mux.HandleFunc("POST /v1/audio/speech", withKey(s.speech))
	mux.HandleFunc("GET /speakers", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, speakers) })
	mux.HandleFunc("POST /audio_query", audioQuery)
	mux.HandleFunc("POST /synthesis", s.synthesis)
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL + "/v1"
	s.EngineURL = server.URL
	return s
}

// SetFaults replaces the faults in force.
func (s *Server) SetFaults(faults Faults) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = faults
}

// Hold keeps back the audio of a text until release is called.
func (s *Server) Hold(text string) (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	gate := make(chan struct{})
	s.gates[text] = gate
	return func() { close(gate) }
}

// Requests returns the requests for audio so far, refused ones too.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Texts returns the text of each request.
func (s *Server) Texts() (texts []string) {
	for _, request := range s.Requests() {
		texts = append(texts, request.Text)
	}
	return texts
}

// AwaitText waits until a text has been asked for.
func (s *Server) AwaitText(text string) {
	s.t.Helper()
	testkit.Eventually(s.t, "a request to say "+text, func() bool { return slices.Contains(s.Texts(), text) })
}

// AwaitAbandoned waits until the client has given up so many held requests in all.
func (s *Server) AwaitAbandoned(count int) {
	s.t.Helper()
	testkit.Eventually(s.t, "a request to be given up", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.abandoned >= count
	})
}

func withKey(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if given := r.Header.Get("Authorization"); given != "Bearer "+Key {
			refuse(w, http.StatusUnauthorized, "Incorrect API key provided: "+given)
			return
		}
		next(w, r)
	}
}

func refuse(w http.ResponseWriter, status int, message string) {
	http.Error(w, fmt.Sprintf(`{"error":{"message":%q}}`, message), status)
}

var voices = []string{"alloy", "ash", "ballad", "coral", "echo", "fable", "onyx", "nova", "sage", "shimmer", "verse", "marin", "cedar"}

func (s *Server) speech(w http.ResponseWriter, r *http.Request) {
	raw, _ := io.ReadAll(r.Body)
	var body struct {
		Model, Input, Voice string
		Format              string `json:"response_format"`
	}
	err := json.Unmarshal(raw, &body)
	faults := s.admit(r, Request{Text: body.Input, Voice: body.Voice, Format: body.Format, Raw: raw})
	length := utf8.RuneCountInString(body.Input)
	switch {
	case err != nil || body.Model == "" || length == 0 || length > 4096 || !slices.Contains(voices, body.Voice):
		refuse(w, http.StatusBadRequest, "Invalid request: "+string(raw))
	case body.Format == "opus" && !faults.NoOpus:
		faults.answer(w, body.Input, testkit.Clip(s.t, "tone"))
	case body.Format == "wav":
		faults.answer(w, body.Input, WAV(time.Second))
	default:
		refuse(w, http.StatusUnprocessableEntity, "Unsupported response_format")
	}
}

// admit records a request, and waits while its text is held.
func (s *Server) admit(r *http.Request, request Request) Faults {
	s.mu.Lock()
	s.requests = append(s.requests, request)
	gate := s.gates[request.Text]
	faults := s.faults
	s.mu.Unlock()
	if gate == nil {
		return faults
	}
	select {
	case <-gate:
	case <-r.Context().Done():
		s.mu.Lock()
		defer s.mu.Unlock()
		s.abandoned++
	}
	return faults
}

func (f Faults) answer(w http.ResponseWriter, text string, audio []byte) {
	switch {
	case f.Status != 0:
		refuse(w, f.Status, Key+" could not say "+text)
	case f.Audio != nil:
		w.Write(f.Audio)
	default:
		w.Write(audio)
	}
}
