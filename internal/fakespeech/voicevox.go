package fakespeech

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"time"
)

// This file has the engine's two steps. Its last character has a number like those of AivisSpeech.

const speakers = `[
	{"name": "四国めたん", "styles": [{"name": "ノーマル", "id": 2, "type": "talk"}]},
	{"name": "ずんだもん", "styles": [{"name": "ノーマル", "id": 3, "type": "talk"}, {"name": "あまあま", "id": 1, "type": "talk"}]},
	{"name": "Anneli", "styles": [{"name": "ノーマル", "id": 888753760, "type": "talk"}]}
]`

func hasKnownStyle(r *http.Request) bool {
	return slices.Contains([]string{"1", "2", "3", "888753760"}, r.URL.Query().Get("speaker"))
}

// query has a few of the fields of an engine's query. AivisSpeech reads the text back from Kana.
type query struct {
	Kana       string  `json:"kana"`
	SpeedScale float64 `json:"speedScale"`
}

func audioQuery(w http.ResponseWriter, r *http.Request) {
	if !hasKnownStyle(r) || !r.URL.Query().Has("text") {
		http.Error(w, `{"detail":"invalid parameters"}`, http.StatusUnprocessableEntity)
		return
	}
	json.NewEncoder(w).Encode(query{Kana: r.URL.Query().Get("text"), SpeedScale: 1})
}

func (s *Server) synthesis(w http.ResponseWriter, r *http.Request) {
	raw, _ := io.ReadAll(r.Body)
	var q query
	isQuery := r.Header.Get("Content-Type") == "application/json" && json.Unmarshal(raw, &q) == nil && q.SpeedScale != 0
	if !isQuery || !hasKnownStyle(r) {
		http.Error(w, `{"detail":"invalid query"}`, http.StatusUnprocessableEntity)
		return
	}
	faults := s.admit(r, Request{Text: q.Kana, Voice: r.URL.Query().Get("speaker"), Format: "wav", Raw: raw})
	faults.answer(w, q.Kana, WAV(time.Second))
}
