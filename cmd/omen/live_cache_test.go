package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// reading is what llama.cpp did with one prompt.
type reading struct {
	cached, read int
	firstWord    time.Duration
}

func readPrompt(t *testing.T, address string, messages []chatMessage) (r reading) {
	body, _ := json.Marshal(struct {
		Messages  []chatMessage `json:"messages"`
		Stream    bool          `json:"stream"`
		MaxTokens int           `json:"max_tokens"`
	}{messages, true, 2})
	// llama.cpp closes the connection after a stream, which would race with its reuse.
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	began := time.Now()
	resp, err := client.Post(address+"/chat/completions", "application/json", bytes.NewReader(body))
	testkit.Must(t, err)
	defer resp.Body.Close()
	for lines := bufio.NewScanner(resp.Body); lines.Scan(); {
		var chunk struct {
			Choices []struct{ Delta struct{ Content string } }
			Timings *struct {
				Cached int `json:"cache_n"`
				Read   int `json:"prompt_n"`
			}
		}
		json.Unmarshal(bytes.TrimPrefix(lines.Bytes(), []byte("data: ")), &chunk) // some lines are no chunks
		if r.firstWord == 0 && (chunk.Timings != nil || len(chunk.Choices) > 0 && chunk.Choices[0].Delta.Content != "") {
			r.firstWord = time.Since(began)
		}
		if chunk.Timings != nil {
			r.cached, r.read = chunk.Timings.Cached, chunk.Timings.Read
		}
	}
	return r
}

// TestLiveCache has llama.cpp read the prompts that the program builds for 40 turns,
// and those of a window that slides. The replies are fixed, so both have the same talk.
func TestLiveCache(t *testing.T) {
	address, _ := testkit.Live(t)
	in := installFor(t)
	in.set("OMEN_CONTEXT=4096", "OMEN_TOOL_MODE=prompt")
	const reply, slidingTurns = "The stars are in no hurry tonight, and neither should you be. Have some tea, and tell me more.", 12
	in.model.Answer(fakemodel.Script(fakemodel.Say(reply)))
	questions := slices.Concat(smallQuestions, smallQuestions[:10])
	in.expect(0, strings.Join(questions, "\n"), "chat", "--user", "Aki")

	var own, sliding [][]chatMessage
	var talk []chatMessage
	requests := in.model.Requests()
	for _, req := range requests[:len(requests)-1] { // the last is the closing summary
		var prompt []chatMessage
		for _, m := range req.Messages {
			prompt = append(prompt, chatMessage{m.Role, m.Content})
		}
		if own = append(own, prompt); !isSummary(req) {
			sliding = append(sliding, slices.Concat(own[0][:1], talk[max(len(talk)-2*slidingTurns, 0):], prompt[len(prompt)-1:]))
			talk = append(talk, chatMessage{"user", "Aki: " + questions[len(talk)/2]}, chatMessage{"assistant", reply})
		}
	}
	var shares []float64
	for i, prompts := range [][][]chatMessage{own, sliding} {
		var total reading
		var waits []time.Duration
		for _, prompt := range prompts {
			r := readPrompt(t, address, prompt)
			total.cached, total.read, waits = total.cached+r.cached, total.read+r.read, append(waits, r.firstWord)
		}
		slices.Sort(waits)
		shares = append(shares, float64(total.cached)/float64(total.cached+total.read))
		t.Logf("%s: %d requests, %d tokens cached and %d read; first word after %v at the median, %v at worst",
			[]string{"Omen", "sliding"}[i], len(prompts), total.cached, total.read, waits[len(waits)/2], waits[len(waits)-1])
	}
	if shares[0] <= shares[1] {
		t.Errorf("the shares cached are %v", shares)
	}
}
