package main

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"omen/internal/fakediscord"
	"omen/internal/testkit"
)

// tap stands between the program and a real model, and measures a turn.
type tap struct {
	mu        sync.Mutex
	inFlight  int
	quietAt   time.Time
	read      int
	firstWord time.Time
}

func newTap(in *install, address string) *tap {
	target, err := url.Parse(strings.TrimSuffix(address, "/v1"))
	testkit.Must(in.TB, err)
	t := &tap{}
	// llama.cpp closes the connection after a stream, which would race with its reuse.
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, Transport: &http.Transport{DisableKeepAlives: true}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var request struct {
			Temperature *float64
			MaxTokens   int `json:"max_tokens"`
		}
		isJSON := json.Unmarshal(body, &request) == nil // A probe has no body.
		if isJSON && request.MaxTokens == 0 {
			// The released program sets no limit, and a small model may then write for an hour.
			body = append([]byte(`{"max_tokens":120,`), body[1:]...)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		r.ContentLength = int64(len(body))
		t.update(func() { t.inFlight++ })
		defer t.update(func() {
			t.inFlight--
			t.quietAt = time.Now()
		})
		isRouter := request.Temperature != nil && *request.Temperature == 0
		proxy.ServeHTTP(tappedResponse{w, t, isRouter}, r)
	}))
	in.Cleanup(server.Close)
	in.set("OPENAI_BASE_URL=" + server.URL)
	return t
}

func (t *tap) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
}

// settle waits until the model has been left alone for a second.
func (t *tap) settle(tb testing.TB) {
	began := time.Now()
	testkit.Eventually(tb, "the model to finish", func() (quiet bool) {
		t.update(func() { quiet = t.inFlight == 0 && min(time.Since(began), time.Since(t.quietAt)) > time.Second })
		return quiet
	})
}

type tappedResponse struct {
	http.ResponseWriter
	tap      *tap
	isRouter bool
}

var (
	tokensRead  = regexp.MustCompile(`"prompt_n":(\d+)`) // Only llama.cpp reports this.
	someContent = regexp.MustCompile(`"content":"[^"\\]`)
)

func (r tappedResponse) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (r tappedResponse) Write(data []byte) (int, error) {
	r.tap.update(func() {
		if count := tokensRead.FindSubmatch(data); count != nil {
			read, _ := strconv.Atoi(string(count[1]))
			r.tap.read += read
		}
		if !r.isRouter && r.tap.firstWord.IsZero() && someContent.Match(data) {
			r.tap.firstWord = time.Now()
		}
	})
	return r.ResponseWriter.Write(data)
}

// speed is what a talk's turns took. The first turn is the cold one.
type speed struct {
	read  []int
	waits []time.Duration
}

func (s speed) warmWait() time.Duration {
	waits := slices.Sorted(slices.Values(s.waits[1:]))
	return waits[len(waits)/2]
}

// measureTalk has a member write as soon as the bot is online. An empty program is this one.
func measureTalk(t *testing.T, program, persona string, lines []string) (s speed) {
	address, _ := testkit.Live(t)
	in := liveInstall(t)
	in.program = program
	tap := newTap(in, address)
	bot := in.start()
	defer bot.kill()
	in.discord.Command(admin, general, "mode persona:"+persona)
	for _, line := range lines {
		tap.update(func() { tap.read, tap.firstWord = 0, time.Time{} })
		began := time.Now()
		in.discord.Say(aki, general, fakediscord.Mention+line)
		// A post is no sign of a reply, as the first may only say that the character is waking.
		testkit.Eventually(t, "a first word", func() (begun bool) {
			tap.update(func() { begun = !tap.firstWord.IsZero() })
			return begun
		})
		tap.settle(t)
		tap.update(func() {
			s.read = append(s.read, tap.read)
			s.waits = append(s.waits, tap.firstWord.Sub(began).Round(100*time.Millisecond))
		})
	}
	return s
}

func TestLiveSpeed(t *testing.T) {
	released := liveSetting(t, "LIVE_RELEASED")
	for _, talk := range []struct {
		persona string
		lines   []string
	}{
		{"fortune_teller", []string{"Good evening.", "I had a long day at work.", "Which season do you like best?", "Tell my fortune, please.", "I will try that.", "My cat is asleep."}},
		{"masaru", smallTalk[1].lines[:6]},
	} {
		t.Run(talk.persona, func(t *testing.T) {
			now := measureTalk(t, "", talk.persona, talk.lines)
			t.Logf("this program: tokens read %v, first words after %v", now.read, now.waits)
			before := measureTalk(t, released, talk.persona, talk.lines)
			t.Logf("the released one: tokens read %v, first words after %v", before.read, before.waits)
			if now.read[0] == 0 {
				t.Log("the server does not say how many tokens it read, so only the wait is judged")
			}
			if most := slices.Max(now.read[1:]); most > 150 {
				t.Errorf("a warm turn read %d tokens, want at most 150", most)
			}
			if now.warmWait() > before.warmWait() {
				t.Errorf("the median wait for the first word is %v, and was %v", now.warmWait(), before.warmWait())
			}
		})
	}
}
