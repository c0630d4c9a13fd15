package llm

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func deltaOf(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

// endless is a response that repeats an event until its request ends.
type endless struct {
	req   *http.Request
	event string
	pause time.Duration
	left  string
	sent  int
}

func (e *endless) Read(p []byte) (int, error) {
	if e.left == "" {
		if e.pause > 0 {
			time.Sleep(e.pause)
		}
		e.left = e.event
	}
	if err := e.req.Context().Err(); err != nil {
		return 0, err
	}
	n := copy(p, e.left)
	e.left = e.left[n:]
	e.sent += n
	return n, nil
}

func (e *endless) answer(req *http.Request) *http.Response {
	e.req = req
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(e)}
}

func TestAReplyIsWholeAtDoneWithoutAFinishReason(t *testing.T) {
	r := newRig(t, Config{}, sse(half, "[DONE]"))
	testkit.Equal(t, r.ask(greeting()).Text, "途中")
	testkit.Equal(t, r.count(), 1)
}

func TestAReplyIsCutAtItsLimitThoughTheServerGoesOn(t *testing.T) {
	for name, answer := range map[string]fake.Answer{
		"streamed":     fake.Say(strings.Repeat("まだ続く。", 5000)),
		"in one piece": {Body: `{"choices":[{"message":{"content":"` + strings.Repeat("まだ続く。", 5000) + `"}}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			req := greeting()
			req.MaxTokens = 100
			text := newRig(t, Config{}, answer).ask(req).Text
			if len(text) < 500 || len(text) > 700 || !strings.HasPrefix(strings.Repeat("まだ続く。", 100), text) {
				t.Errorf("got %d bytes: %.900s", len(text), text)
			}
		})
	}
}

func TestALimitInTheExtraBodyIsNotUndercut(t *testing.T) {
	long := strings.Repeat("まだ続く。", 100)
	req := greeting()
	req.MaxTokens = 10
	testkit.Equal(t, newRig(t, Config{ExtraBody: `{"max_tokens":1000}`}, fake.Say(long)).ask(req).Text, long)
}

func TestOversizedArgumentsNeitherRunNorFillThePrompt(t *testing.T) {
	r := newRig(t, Config{}, fake.Use("get_tide", `{"port":"`+strings.Repeat("呉", 40000)+`"}`))
	reply := r.ask(greeting())
	testkit.Equal(t, len(reply.Calls), 1)
	testkit.Equal(t, r.secondRound(reply).Messages[2].ToolCalls[0].Function.Arguments, "{}")
}

func TestArgumentsThatDoNotFitAreLeftOutOfThePrompt(t *testing.T) {
	room := NewRoom(4096)
	calls := []Call{{Name: "a", Arguments: `{"port":"呉"}`}, {Name: "b", Arguments: `{"n":"` + strings.Repeat("1", 9000) + `"}`}}
	fitted := room.FitResults([]Message{{FromModel: true, Calls: calls}}, 1000)
	testkit.Equal(t, fitted[0].Calls[0].Arguments, calls[0].Arguments)
	if size := room.Size(Request{Messages: fitted}); size > 1000 {
		t.Errorf("%d tokens", size)
	}
}

func TestChunksThatSayNothingDoNotPutOffTheTimeout(t *testing.T) {
	for _, fields := range []string{``, `"content":""`, `"content":"\n"`, `"reasoning_content":""`, `"tool_calls":[{"index":0,"function":{"name":"a"}}]`} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			server := &endless{event: sse(deltaOf(fields)).Body, pause: time.Second / 2}
			_, err := greetInMemory(t, server.answer)
			if !errors.Is(err, errSilent) || time.Since(start) > 11*time.Minute {
				t.Errorf("{%s} gave %v after %v", fields, err, time.Since(start))
			}
		})
	}
}

func TestAStreamWithoutEndIsLeftEarly(t *testing.T) {
	for name, test := range map[string]struct {
		event string
		most  int
	}{
		"text":      {sse(half).Body, 1 << 20},
		"blanks":    {sse(deltaOf(`"content":"      "`)).Body, 2 << 20},
		"reasoning": {sse(deltaOf(`"reasoning_content":"` + strings.Repeat("考え", 50) + `"`)).Body, 4 << 20},
		"arguments": {sse(deltaOf(`"tool_calls":[{"index":0,"function":{"name":"a","arguments":"[1,"}}]`)).Body, 2 << 20},
		"calls":     {sse(deltaOf(`"tool_calls":[{"function":{"name":"a","arguments":"{}"}}]`)).Body, 1 << 20},
		"one line":  {strings.Repeat("x", 4096), 2 << 20},
		"comments":  {": " + strings.Repeat("x", 4096) + "\n", 17 << 20},
	} {
		t.Run(name, func(t *testing.T) {
			server := &endless{event: test.event}
			allocated := testkit.Allocated(t, func() { greetInMemory(t, server.answer) })
			if server.sent > test.most || allocated > 64<<20 {
				t.Errorf("read %d bytes and allocated %d", server.sent, allocated)
			}
		})
	}
}

func TestEveryTokenCountsAgainstTheBudget(t *testing.T) {
	var spent []int
	hasRoom := true
	ctx := WithBudget(t.Context(), Budget{
		HasRoom: func() bool { return hasRoom },
		Spend:   func(u Usage) { spent = append(spent, u.Prompt+u.Completion) },
	})
	usage := func(prompt, completion, total int) fake.Answer {
		return sse(half, finished, fmt.Sprintf(`{"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}}`, prompt, completion, total))
	}
	r := newRig(t, Config{}, usage(10, 5, 900), usage(10, 5, 0), usage(10, -500, 0), fake.Answer{Text: "やあ", Reasoning: strings.Repeat("考", 2000)})
	for range 4 {
		_, err := r.chat(greeting()).Run(ctx)
		testkit.Must(t, err)
	}
	texts := r.Embed(sameVector)
	embedder := Route{Provider: r.provider, Model: "e"}
	_, err := embedder.Embed(ctx, []string{"猫", "dog"})
	testkit.Must(t, err)
	if len(spent) != 5 || spent[3] < 2000 {
		t.Fatalf("spent %v", spent)
	}
	testkit.Equal(t, spent, []int{900, 15, 10, spent[3], 2 * fake.EmbeddingTokens})

	hasRoom = false
	if _, err := embedder.Embed(ctx, []string{"more"}); !errors.Is(err, ErrBudget) || len(texts()) != 2 {
		t.Errorf("got %v after embedding %q", err, texts())
	}
}

func TestAResponseThatTricklesOnIsEndedInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		_, err := greetInMemory(t, (&endless{event: sse(deltaOf(`"reasoning_content":"考"`)).Body, pause: 10 * time.Second}).answer)
		if !errors.Is(err, errSilent) || time.Since(start) > longestRequest+time.Minute {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

func TestAnEventOfTooManyPartsIsNotDecoded(t *testing.T) {
	r := newRig(t, Config{}, sse(`{"choices":[`+strings.Repeat("{},", 10*maxEventParts)+`{}]}`))
	var err error
	allocated := testkit.Allocated(t, func() { _, err = r.try(greeting()) })
	if !errors.Is(err, errTooLong) || allocated > 8<<20 {
		t.Errorf("got %v after allocating %d bytes", err, allocated)
	}
}
