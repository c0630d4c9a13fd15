package llm

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// rule refuses the requests that break it.
type rule struct {
	broken func(fake.Request) bool
	answer fake.Answer
}

func having(field string) func(fake.Request) bool {
	return func(req fake.Request) bool { return req.Has(field) }
}

func enforce(rules ...rule) func(fake.Request) fake.Answer {
	return func(req fake.Request) fake.Answer {
		for _, r := range rules {
			if r.broken(req) {
				return r.answer
			}
		}
		return fake.Say("やあ")
	}
}

func TestARefusedParameterIsAdaptedOnceAndRemembered(t *testing.T) {
	maxTokens := rule{having("max_tokens"), fake.Refuse(400, "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")}
	for name, test := range map[string]struct {
		rules []rule
		kept  []string
	}{
		"OpenAI, a model that cannot stop reasoning": {[]rule{
			maxTokens,
			{having("reasoning_effort"), fake.Refuse(400, "Unsupported value: 'reasoning_effort' does not support 'none' with this model.")},
			{having("temperature"), fake.Refuse(400, "Unsupported value: 'temperature' does not support 0.5 with this model.")},
			{having("tools"), fake.Refuse(400, "Function tools with reasoning_effort are not supported in /v1/chat/completions.")},
		}, []string{"max_completion_tokens", "To call a tool"}},
		"OpenAI, a model that takes tools only without reasoning": {[]rule{
			maxTokens,
			{func(r fake.Request) bool { return string(r.Fields["reasoning_effort"]) != `"none"` }, fake.Refuse(400, "set reasoning_effort to 'none' to use function tools")},
		}, []string{`"tools":`, `"temperature":`}},
		"OpenAI, a plain model": {[]rule{{having("reasoning_effort"), fake.Refuse(400, "Unrecognized request argument supplied: reasoning_effort")}}, []string{`"tools":`}},
		"Anthropic":             {[]rule{{having("temperature"), fake.Refuse(400, "`temperature` is deprecated for this model.")}}, []string{`"tools":`}},
		"OpenRouter":            {[]rule{{having("tools"), fake.Refuse(404, "No endpoints found that support tool use.")}}, []string{"To call a tool"}},
		"Ollama":                {[]rule{{having("tools"), fake.Refuse(400, "registry.ollama.ai/library/x:latest does not support tools")}}, []string{"To call a tool", "reasoning_effort"}},
		"vLLM": {[]rule{{having("tools"), fake.Answer{Status: 400,
			Body: `{"object":"error","message":"\"auto\" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set"}`}}}, []string{"To call a tool"}},
		"LM Studio": {[]rule{{having("response_format"), fake.Answer{Status: 400, Body: `{"error":"'response_format.type' must be 'text'"}`}}}, []string{`"tools":`}},
		"Gemini": {[]rule{{having("reasoning_effort"), fake.Answer{Status: 400,
			Body: `[{"error":{"code":400,"message":"Budget 0 is invalid. This model only works in thinking mode."}}]`}}}, []string{`"tools":`}},
		"a template with no system role": {[]rule{{func(r fake.Request) bool { return r.System() != "" }, fake.Refuse(500, "System role not supported")}}, []string{"You are Nagi."}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Config{})
			req := greeting()
			req.Schema = &jsonschema.Schema{Type: "object"}
			r.Answer(enforce(test.rules...))
			r.ask(req)
			requests := r.count()
			logged := r.log.String()
			r.ask(req)
			testkit.Equal(t, r.count(), requests+1)
			testkit.Contains(t, string(r.Latest().Raw), test.kept...)
			if logged == "" || r.log.String() != logged {
				t.Errorf("the log should tell of it once:\n%s", r.log)
			}
		})
	}
}

func TestNothingIsLearntFromARefusalThatNoChangeMends(t *testing.T) {
	r := newRig(t, Config{})
	r.Answer(fake.Script(fake.Refuse(400, "this content is against our policy on tools")))
	if _, err := r.try(greeting()); err == nil {
		t.Fatal("no error")
	}
	r.Answer(enforce())
	r.ask(greeting())
	testkit.Equal(t, r.Latest().Offers(tide.Name) && r.Latest().Has("stream_options"), true)
}

func TestAMishapWithToolsIsNotTakenForALackOfThem(t *testing.T) {
	r := newRig(t, Config{}, fake.Refuse(500, "Failed to parse tool call"))
	r.ask(greeting())
	r.ask(greeting())
	testkit.Equal(t, r.Latest().Offers(tide.Name), true)
}

func TestNativeModeNeverFallsBack(t *testing.T) {
	r := newRig(t, Config{ToolMode: ToolsNative})
	r.Answer(enforce(rule{having("tools"), fake.Refuse(400, "x does not support tools")}))
	if _, err := r.try(greeting()); err == nil {
		t.Error("no error")
	}
}

// secondRound answers the reply's calls and asks again.
func (r *rig) secondRound(reply Reply) fake.Request {
	req := greeting()
	for i := range reply.Calls {
		reply.Calls[i].Result = "満潮"
	}
	req.Messages = append(req.Messages, Message{FromModel: true, Text: reply.Text, Calls: reply.Calls})
	r.ask(req)
	return r.Latest()
}

func written(calls []Call) string {
	var all []string
	for _, call := range calls {
		all = append(all, call.Name+call.Arguments)
	}
	return strings.Join(all, " ")
}

func TestNativeCallsAreAssembledHoweverTheyArrive(t *testing.T) {
	deltas := func(calls ...string) fake.Answer {
		for i, call := range calls {
			calls[i] = `{"choices":[{"delta":{"tool_calls":[` + call + `]}}]}`
		}
		return sse(append(calls, finished)...)
	}
	const kure = `"function":{"name":"get_tide","arguments":"{\"port\":\"呉\"}"}`
	const tosa = `"function":{"name":"get_tide","arguments":"{\"port\":\"土佐\"}"}`
	for name, answer := range map[string]fake.Answer{
		"in pieces":         {Calls: []fake.Call{{Name: "get_tide", Arguments: `{"port":"呉"}`}, {Name: "get_tide", Arguments: `{"port":"土佐"}`}}},
		"no index, no id":   deltas("{"+kure+"}", "{"+tosa+"}"),
		"one index for all": deltas(`{"index":0,"id":"a",`+kure+"}", `{"index":0,"id":"b",`+tosa+"}"),
		"one id for all":    deltas(`{"index":0,"id":"a",`+kure+"}", `{"index":1,"id":"a",`+tosa+"}"),
		"by id alone":       deltas(`{"id":"a","function":{"name":"get_tide"}}`, `{"id":"b",`+tosa+"}", `{"id":"a","function":{"arguments":{"port":"呉"}}}`),
		"in need of repair": {Calls: []fake.Call{{Name: "functions.get_tide", Arguments: `{'port':'呉',}`}, {Name: "getTide", Arguments: `{"port":"土佐","days":null}`}}},
		"as text":           fake.Say(`<tool_call>{{"name":"get_tide","parameters":{"port":"呉"}}}</tool_call>{'function':'get_tide','parameter':'土佐'}`),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Config{}, answer)
			reply := r.ask(greeting())
			testkit.Equal(t, written(reply.Calls)+reply.Text, `get_tide{"port":"呉"} get_tide{"port":"土佐"}`)
			if reply.Calls[0].ID == reply.Calls[1].ID {
				t.Errorf("both calls have the id %q", reply.Calls[0].ID)
			}
			testkit.Equal(t, r.secondRound(reply).Last().Content, "満潮")
		})
	}
}

func TestBrokenCallsStillMakeAValidHistory(t *testing.T) {
	r := newRig(t, Config{}, fake.Answer{Calls: []fake.Call{{Name: "潮 を見る", Arguments: ""}, {Name: "get_tide", Arguments: `{"port":"く`}}})
	reply := r.ask(greeting())
	testkit.Equal(t, reply.Calls[1].Arguments, `{"port":"く`)
	testkit.Equal(t, len(r.secondRound(reply).Messages), 5) // the stand-in has checked the rest
}

func TestGeminisSignatureGoesBackUnchanged(t *testing.T) {
	const signature = `{"google":{"thought_signature":"c2ln"}}`
	r := newRig(t, Config{}, sse(`{"choices":[{"delta":{"tool_calls":[{"extra_content":`+signature+`,"function":{"name":"get_tide","arguments":"{}"}}]},"finish_reason":"stop"}]}`))
	testkit.Equal(t, string(r.secondRound(r.ask(greeting())).Messages[2].ToolCalls[0].Extra), signature)
}

func TestPromptModeUsesOnlyPlainAlternatingRoles(t *testing.T) {
	r := newRig(t, Config{ToolMode: ToolsPrompt}, fake.Say(`見てみるね。<tool_call>{"name":"get_tide","arguments":{"port":"呉","days":"2"}}</tool_call>`))
	reply := r.ask(greeting())
	testkit.Contains(t, r.Latest().System(), "get_tide", "A harbour.")
	testkit.Equal(t, written(reply.Calls), `get_tide{"port":"呉","days":2}`)
	second := r.secondRound(reply)
	testkit.Lacks(t, string(second.Raw), `"tools"`, `"tool_calls"`, `"role":"tool"`)
	testkit.Contains(t, second.Last().Content, "満潮")
}

func TestHistoryStartsWithTheUserAndMergesNeighbours(t *testing.T) {
	r := newRig(t, Config{})
	r.ask(Request{System: "s", Messages: []Message{{FromModel: true, Text: "a"}, {FromModel: true, Text: "b"}, {Text: "c"}, {Text: "d"}}})
	testkit.Equal(t, r.Latest().Text(), "s\n…\na\nb\nc\nd\n")
}

func TestReasoningThatATemplateOpensIsLearnt(t *testing.T) {
	r := newRig(t, Config{})
	r.Answer(fake.Script(fake.Say("これは秘密の考えです。</think>やあ")))
	testkit.Equal(t, r.ask(greeting()).Text, "やあ")
	r.shown = nil
	r.ask(greeting())
	testkit.Lacks(t, strings.Join(r.shown, ""), "秘密")
}

func TestServersAreAskedWhatTheyCanDo(t *testing.T) {
	const list = `{"data":[{"id":"m",%s}]}`
	for name, test := range map[string]struct {
		paths     map[string]string
		want      Abilities
		slots     int
		reasoning string
	}{
		"Ollama": {map[string]string{
			"/api/version": `{"version":"0.24.0"}`,
			"/api/show":    `{"capabilities":["completion","vision"]}`,
			"/api/ps":      `{"models":[{"name":"other:latest","context_length":9},{"name":"m:latest","context_length":2048}]}`,
		}, Abilities{"m", 2048, false, new(true)}, 1, `"reasoning_effort":"none"`},
		"llama.cpp, whose template would ignore tools": {map[string]string{
			"/props": `{"total_slots":4,"default_generation_settings":{"n_ctx":3000},"chat_template_caps":{"supports_tools":false},"modalities":{"vision":false}}`,
		}, Abilities{"m", 3000, false, new(false)}, 4, `"enable_thinking":false`},
		"LM Studio": {map[string]string{
			"/api/version":   `{"error":"Unexpected endpoint or method."}`,
			"/props":         `{"error":"Unexpected endpoint or method."}`,
			"/api/v0/models": fmt.Sprintf(list, `"type":"vlm","max_context_length":131072,"loaded_context_length":6000,"capabilities":["tool_use"]`),
		}, Abilities{"m", 6000, true, new(true)}, 1, `"reasoning_effort":"none"`},
		"vLLM": {map[string]string{
			"/v1/models": fmt.Sprintf(list, `"owned_by":"vllm","max_model_len":5000`),
		}, Abilities{"m", 5000, true, nil}, 64, `"enable_thinking":false`},
		"OpenRouter": {map[string]string{
			"/v1/models": fmt.Sprintf(list, `"context_length":200000,"supported_parameters":["temperature"],"architecture":{"input_modalities":["text"]}`),
		}, Abilities{"m", 16384, false, new(false)}, 64, `"reasoning_effort":"none"`},
		"one that tells nothing": {map[string]string{"/v1/models": "<html>"}, Abilities{"m", 8192, true, nil}, 64, `"reasoning_effort":"none"`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Config{Model: "m"})
			for path, body := range test.paths {
				r.Serve(path, body)
			}
			r.ask(greeting())
			got, err := Route{Provider: r.provider}.Abilities(t.Context())
			testkit.Must(t, err)
			testkit.Equal(t, got, test.want)
			testkit.Equal(t, r.provider.gate.slots, test.slots)
			testkit.Equal(t, r.Latest().Offers(tide.Name), test.want.NativeTools)
			testkit.Contains(t, string(r.Requests()[0].Raw), test.reasoning, `"max_tokens":`)

			varied := greeting()
			varied.AvoidsRepeats = true
			r.ask(varied)
			testkit.Equal(t, r.Latest().Has("dry_multiplier"), strings.HasPrefix(name, "llama.cpp"))
		})
	}
}

func TestOllamaIsWeighedFirstAndItsContextOverridesALargerSetting(t *testing.T) {
	r := newRig(t, Config{Context: 32000})
	r.Serve("/api/version", `{"version":"0.24.0"}`)
	r.Serve("/api/generate", fmt.Sprintf(`{"prompt_eval_count":%d}`, 3*measure(weighingSample).wide))
	r.Serve("/api/ps", `{"models":[{"name":"`+fake.Name+`","context_length":2048}]}`)
	chat := r.chat(greeting())
	chat.Build = func(room Room) Request {
		if tokens := room.Tokens("一二三四五六七八九十"); room.Context != 2048 || tokens < 30 {
			t.Errorf("context %d, and %d tokens for ten kanji", room.Context, tokens)
		}
		return greeting()
	}
	_, err := chat.Run(t.Context())
	testkit.Must(t, err)
	testkit.Contains(t, r.log.String(), "smaller than the one set")
}

func TestAMissingOllamaModelNamesTheCommand(t *testing.T) {
	r := newRig(t, Config{Model: "absent"})
	r.Serve("/api/version", `{"version":"0.24.0"}`)
	r.Handle("/api/show", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":"model 'absent' not found"}`, 404)
	})
	_, err := r.try(greeting())
	testkit.Contains(t, fmt.Sprint(err), "ollama pull absent")
}

func TestOverflowTrimsAndRetries(t *testing.T) {
	// This tokeniser takes two tokens for a kanji, and the context is 2,000.
	tokens := func(req fake.Request) int { return 2 * strings.Count(req.Text(), "潮") }
	for name, refuse := range map[string]func(int) fake.Answer{
		"llama.cpp": func(n int) fake.Answer {
			return fake.Answer{Status: 400, Body: fmt.Sprintf(`{"error":{"message":"too big","type":"exceed_context_size_error","n_ctx":2000,"n_prompt_tokens":%d}}`, n)}
		},
		"OpenAI": func(n int) fake.Answer {
			return fake.Refuse(400, fmt.Sprintf("This model's maximum context length is 2000 tokens. However, your messages resulted in %d tokens.", n))
		},
		"Anthropic": func(n int) fake.Answer {
			return fake.Refuse(400, fmt.Sprintf("prompt is too long: %d tokens > 2000 maximum", n))
		},
		"LM Studio": func(int) fake.Answer {
			return fake.Answer{Body: `{"error":"The input is greater than the context length."}`}
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Config{})
			r.Answer(func(req fake.Request) fake.Answer {
				if tokens(req) > 2000 {
					return refuse(tokens(req))
				}
				return fake.Say("やあ")
			})
			chat := r.chat(greeting())
			chat.Build = func(room Room) Request {
				return Request{Messages: []Message{{Text: room.Clip(strings.Repeat("潮", 9000), room.Context*7/8)}}}
			}
			_, err := chat.Run(t.Context())
			testkit.Must(t, err)
			requests := r.count()
			chat.Run(t.Context())
			if r.count() != requests+1 || tokens(r.Latest()) < 800 {
				t.Errorf("%d more requests, the last of %d tokens", r.count()-requests, tokens(r.Latest()))
			}
		})
	}
}

func TestReportedUsageCorrectsTheEstimate(t *testing.T) {
	text := strings.Repeat("潮", 400)
	for _, actual := range []int{320, 1000} {
		r := newRig(t, Config{}, fake.Answer{Text: "やあ", PromptTokens: actual})
		r.ask(Request{Messages: []Message{{Text: text}}})
		m, _ := r.provider.knownModel(t.Context(), "")
		if got := m.current().meter.tokens(measure(text)); got < actual || got > actual*11/10 {
			t.Errorf("estimated %d after a count of %d", got, actual)
		}
	}
}
