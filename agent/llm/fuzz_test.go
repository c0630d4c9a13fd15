package llm

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"omen/agent/llm/internal/sift"
	"omen/internal/testkit"
)

// streamRead is all that comes of reading a response's body.
type streamRead struct {
	Text, Err string
	Calls     []Call
	Reasoning reasoningFields
	Usage     Usage
}

func readStream(body io.Reader, limit int) (streamRead, *assembler) {
	provider := NewProvider(Config{}, slog.New(slog.DiscardHandler))
	events := newEvents(body, func(payload []byte) error {
		return hideQuotes(provider.refusal(http.StatusOK, nil, payload), []string{"妊娠 pregnant"})
	})
	chunks := &assembler{receive: events.next, progress: func(bool) {}, bytesLeft: limit}
	var text strings.Builder
	for piece, more := chunks.nextText(); more; piece, more = chunks.nextText() {
		text.WriteString(piece)
	}
	read := streamRead{Text: text.String(), Calls: chunks.calls.native(), Reasoning: chunks.reasoning.fields(), Usage: chunks.usage.whole()}
	if chunks.err != nil {
		read.Err = chunks.err.Error()
	}
	return read, chunks
}

func FuzzEvents(f *testing.F) {
	for _, seed := range []string{
		sse(half, finished, `{"choices":[],"usage":{"prompt_tokens":9,"total_tokens":20}}`, "[DONE]").Body,
		sse(deltaOf(`"reasoning_content":"考え","reasoning_details":[{"type":"t","text":"考え"}]`), half, "[DONE]").Body,
		sse(deltaOf(`"tool_calls":[{"index":0,"id":"a","function":{"name":"潮","arguments":"{\"port\":"}}]`),
			deltaOf(`"tool_calls":[{"function":{"arguments":"\"呉\"}"},"extra_content":{"s":1}}]`), finished).Body,
		sse(deltaOf(`"content":[{"thinking":[{"text":"秘密"}]},{"text":"` + strings.Repeat("やあ", 50) + `"}]`)).Body,
		": ping\r\nevent: x\r\ndata:" + half + "\r\n\r\nerror: {\"message\":\"妊娠 'pregnant'\",\"code\":400}\r\n",
		"{\n\"choices\":[{\"message\":{\"content\":\"途中\"}}]\n}",
		`[{"error":{"message":"Budget 0 is invalid."}}]`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		const limit = 200
		read, chunks := readStream(strings.NewReader(body), limit)
		split, _ := readStream(iotest.OneByteReader(strings.NewReader(body)), limit)
		testkit.Equal(t, split, read)
		testkit.Lacks(t, read.Err, "妊", "pregnant")
		length := len(read.Text)
		for _, call := range read.Calls {
			length += len(call.Arguments)
		}
		if length > limit+1 || len(read.Calls) > maxCalls || !utf8.ValidString(read.Text) || min(read.Usage.Prompt, read.Usage.Completion) < 0 {
			t.Fatalf("got %+v", read)
		}
		if read.Err == "" && !chunks.isWhole && !chunks.isStopped && !strings.Contains(body, "[DONE]") {
			t.Fatal("a stream that broke off was taken for whole")
		}
		// Whatever came must be fit to go back to the server.
		ids := map[string]bool{"": true}
		for _, call := range chunks.calls.finish(sift.Result{}, sift.Options{}) {
			if ids[call.ID] || call.Name != ToolName(call.Name) || call.Extra != nil && !json.Valid(call.Extra) {
				t.Fatalf("got the call %+v", call)
			}
			ids[call.ID] = true
		}
	})
}

func TestAnEventOfAnyShapeTakesLittleMemory(t *testing.T) {
	const n = maxEvent/3 - 100
	for name, event := range map[string]string{
		"choices": `{"choices":[` + strings.Repeat("{},", n) + "{}]}",
		"calls":   deltaOf(`"tool_calls":[` + strings.Repeat("{},", n) + "{}]"),
		"parts":   deltaOf(`"content":[` + strings.Repeat("{},", n) + "{}]"),
		"details": deltaOf(`"reasoning_details":[` + strings.Repeat("{},", n) + "{}]"),
		"nesting": `{"x":` + strings.Repeat("[", 3*n),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		readStream(strings.NewReader(sse(event).Body), 1000)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc + max(after.StackSys, before.StackSys) - before.StackSys; used > 32<<20 {
			t.Errorf("%s took %d MB", name, used>>20)
		}
	}
}
