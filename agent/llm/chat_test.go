package llm

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

var tide = Tool{Name: "get_tide", Description: "Look up the tide.", Parameters: &jsonschema.Schema{
	Type: "object", Required: []string{"port"}, PropertyOrder: []string{"port", "days"},
	Properties: map[string]*jsonschema.Schema{"port": {Type: "string", Description: "A harbour."}, "days": {Type: "integer"}},
}}

func greeting() Request {
	return Request{System: "You are Nagi.", Messages: []Message{{Text: "こんにちは"}}, Tools: []Tool{tide}, Temperature: new(0.5)}
}

// rig is a provider on a stand-in.
type rig struct {
	*testing.T
	*fake.Server
	provider *Provider
	log      *testkit.Log
	shown    []string
}

func newRig(t *testing.T, config Config, answers ...fake.Answer) *rig {
	r := &rig{T: t, Server: fake.New(t, fake.Script(append(answers, fake.Say("やあ"))...)), log: &testkit.Log{}}
	config.BaseURL = r.URL
	r.provider = NewProvider(config, r.log.Logger())
	return r
}

func (r *rig) chat(req Request) Chat {
	return Chat{Routes: []Route{{Provider: r.provider}}, Build: func(Room) Request { return req }}
}

func (r *rig) try(req Request) (Reply, error) {
	chat := r.chat(req)
	chat.Show = func(text string) { r.shown = append(r.shown, text) }
	return chat.Run(r.Context())
}

func (r *rig) ask(req Request) Reply {
	r.Helper()
	reply, err := r.try(req)
	testkit.Must(r.T, err)
	return reply
}

func (r *rig) count() int { return len(r.Requests()) }

func sse(chunks ...string) fake.Answer {
	return fake.Answer{Body: "data: " + strings.Join(chunks, "\n\ndata: ") + "\n\n"}
}

const (
	half     = `{"choices":[{"delta":{"content":"途中"}}]}`
	finished = `{"choices":[{"delta":{},"finish_reason":"stop"}]}`
)

func TestTemperatureZeroIsSentAndNoneIsNot(t *testing.T) {
	r := newRig(t, Config{Model: "gpt-5-anything"})
	req := greeting()
	for _, temperature := range []*float64{new(0.0), nil, new(0.3)} {
		req.Temperature = temperature
		r.ask(req)
		testkit.Equal(t, r.Latest().Temperature, temperature)
	}
}

func TestExtraBodyWins(t *testing.T) {
	r := newRig(t, Config{ExtraBody: `{"top_k":5,"reasoning":{"effort":"high"}}`, APIKey: "key"})
	r.ask(greeting())
	testkit.Contains(t, string(r.Latest().Raw), `"top_k":5`, `"effort":"high"`)
	testkit.Equal(t, r.Latest().Has("reasoning_effort"), false)
	testkit.Equal(t, r.Latest().Header.Get("Authorization"), "Bearer key")
}

func TestOddButWholeResponses(t *testing.T) {
	for name, answer := range map[string]fake.Answer{
		"plain JSON":        {Body: "{\n\"choices\":[{\"message\":{\"content\":\"途中\"}}]\n}"},
		"400 comments":      {Body: strings.Repeat(": OPENROUTER PROCESSING\n\n", 400) + sse(half, finished).Body},
		"no DONE, no break": {Body: "event: x\r\ndata:" + half + "\r\n\r\ndata:" + finished},
		"usage alone":       sse(half, finished, `{"choices":[],"usage":{"prompt_tokens":9},"error":null}`, "[DONE]"),
		"reasoning fields":  sse(`{"choices":[{"delta":{"reasoning":"秘密","reasoning_content":"秘密"}}]}`, half, finished),
		"content in parts":  sse(`{"choices":[{"delta":{"content":[{"type":"thinking","thinking":[{"text":"秘密"}]},{"type":"text","text":"途中"}]}}]}`, finished),
		"think tags":        fake.Say("<think>秘密</think>途中"),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Config{}, answer)
			testkit.Equal(t, r.ask(greeting()).Text, "途中")
			testkit.Lacks(t, strings.Join(r.shown, ""), "秘密")
		})
	}
}

func TestPassingFaultsAreRetried(t *testing.T) {
	for name, answer := range map[string]fake.Answer{
		"503":                    fake.Refuse(503, "overloaded"),
		"an HTML page":           {Status: 502, Body: "<html>Bad Gateway</html>"},
		"cut cleanly":            sse(half),
		"error under 200":        {Body: `{"error":"model crashed"}`},
		"error after a comment":  {Body: ": ping\n\n" + sse(half, `{"error":{"message":"lost","code":502}}`).Body},
		"error not at the start": sse(half, `{"id":"x","choices":[{"finish_reason":"error"}],"error":{"message":"lost"}}`),
		"empty":                  fake.Say("<think>only this</think>"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, Config{}, answer)
			testkit.Equal(t, r.ask(greeting()).Text, "やあ")
			testkit.Equal(t, r.count(), 2)
		})
	}
}

// inMemory answers chat requests with no socket, which would stop synctest's clock.
type inMemory func(*http.Request) *http.Response

func (answer inMemory) RoundTrip(req *http.Request) (*http.Response, error) {
	if strings.HasSuffix(req.URL.Path, "/chat/completions") {
		return answer(req), nil
	}
	return &http.Response{StatusCode: http.StatusNotFound, Body: http.NoBody}, nil
}

// greetInMemory replaces the package's HTTP client, so its test must not be parallel.
func greetInMemory(t *testing.T, answer inMemory) (Reply, error) {
	usual := httpClient
	defer func() { httpClient = usual }()
	httpClient = &http.Client{Transport: answer}
	provider := NewProvider(Config{BaseURL: "http://localhost/v1", Model: "m"}, slog.New(slog.DiscardHandler))
	return Chat{Routes: []Route{{Provider: provider}}, Build: func(Room) Request { return greeting() }}.Run(t.Context())
}

func TestRetryAfterIsObeyed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		var arrivals []time.Duration
		_, err := greetInMemory(t, func(*http.Request) *http.Response {
			arrivals = append(arrivals, time.Since(start))
			if len(arrivals) == 1 {
				return &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"20"}}, Body: http.NoBody}
			}
			return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(sse(half, finished).Body))}
		})
		testkit.Must(t, err)
		testkit.Equal(t, arrivals, []time.Duration{0, 20 * time.Second})
	})
}

func TestLastingFaultsAreNotRetried(t *testing.T) {
	for want, answer := range map[string]fake.Answer{
		"check the API key":    fake.Refuse(401, "bad key sk-0123456789"),
		"out of credit":        sse(`{"error":{"message":"Insufficient credits","code":402}}`),
		"insufficient_quota":   {Status: 429, Body: `{"error":{"message":"You exceeded your quota","type":"insufficient_quota"}}`},
		"come back tomorrow":   {Status: 429, Body: `[{"error":{"message":"come back tomorrow"}}]`, Header: http.Header{"Retry-After": {"3600"}}},
		"image input":          fake.Refuse(500, "image input is not supported - hint: provide the mmproj"),
		"does not exist":       {Status: 404, Body: `{"object":"error","message":"The model does not exist"}`},
		"raise its timeout in": {Body: sse(half).Body, Hold: make(chan struct{})},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, Config{APIKey: "sk-0123456789", Timeout: time.Second}, answer)
			_, err := r.try(greeting())
			if err == nil || r.count() != 1 {
				t.Fatalf("got %v after %d requests", err, r.count())
			}
			testkit.Contains(t, err.Error(), want)
			testkit.Lacks(t, err.Error(), "sk-0123456789")
		})
	}
}

func TestEmptyRepliesAreRetriedOnce(t *testing.T) {
	r := newRig(t, Config{}, fake.Say(" "), fake.Say(""))
	if _, err := r.try(greeting()); !errors.Is(err, ErrEmpty) || r.count() != 2 {
		t.Errorf("got %v after %d requests", err, r.count())
	}
}

func TestALocalModelsFirstTokenIsWaitedFor(t *testing.T) {
	for address, want := range map[string]time.Duration{"http://localhost:1/v1": 10 * time.Minute, "http://gpu-box/v1": 10 * time.Minute, OpenAI: 2 * time.Minute} {
		first, _ := NewProvider(Config{BaseURL: address}, nil).patience(&server{})
		testkit.Equal(t, first, want)
	}
}

func TestFallbackTakesOverAndTheFailedProviderRests(t *testing.T) {
	first := newRig(t, Config{}, fake.Refuse(402, "no credit"))
	second := newRig(t, Config{Context: 1000})
	var rooms []int
	chat := Chat{Routes: []Route{{Provider: first.provider}, {Provider: second.provider}}, Build: func(room Room) Request {
		rooms = append(rooms, room.Context)
		return greeting()
	}}
	for range 2 {
		_, err := chat.Run(t.Context())
		testkit.Must(t, err)
	}
	testkit.Equal(t, rooms, []int{defaultContext, 1000, 1000})

	first.provider.failedAt.Add(-int64(restAfterFailure))
	chat.Run(t.Context())
	testkit.Equal(t, first.count(), 2)
}

func TestBackgroundWorkGivesItsSlotToAPerson(t *testing.T) {
	r := newRig(t, Config{Concurrency: 1}, fake.Answer{Text: "long summary", Hold: make(chan struct{})})
	background := r.chat(greeting())
	background.Background = true
	failed := make(chan error)
	go func() {
		_, err := background.Run(t.Context())
		failed <- err
	}()
	testkit.Eventually(t, "the background request", func() bool { return r.count() == 1 })
	r.ask(greeting())
	if err := <-failed; !errors.Is(err, ErrYielded) {
		t.Errorf("got %v", err)
	}
}

func TestGateAdmitsPeopleFirstAndInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := &gate{slots: 1}
		_, leave, _ := g.enter(t.Context(), false)
		impatient, giveUp := context.WithCancel(t.Context())
		var order []string
		for _, name := range []string{"background", "first", "impatient", "second"} {
			ctx := t.Context()
			if name == "impatient" {
				ctx = impatient
			}
			go func() {
				if _, leave, err := g.enter(ctx, name == "background"); err == nil {
					order = append(order, name)
					leave()
				}
			}()
			synctest.Wait()
		}
		giveUp()
		synctest.Wait()
		leave()
		synctest.Wait()
		testkit.Equal(t, order, []string{"first", "second", "background"})
	})
}

func TestParseBaseURL(t *testing.T) {
	for address, want := range map[string]string{
		"http://localhost:11434":                "http://localhost:11434/v1",
		"localhost:11434/v1/":                   "http://localhost:11434/v1",
		"models.example/api":                    "https://models.example/api/v1",
		"https://x.example/v1beta/openai/":      "https://x.example/v1beta/openai",
		"https://x.example/v1/chat/completions": "https://x.example/v1",
		"ftp://x.example":                       "",
		"http://":                               "",
	} {
		got, _ := ParseBaseURL(address)
		testkit.Equal(t, got, want)
	}
}
