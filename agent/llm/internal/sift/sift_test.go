package sift

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"omen/internal/testkit"
)

// tool declares parameters as name or name:type. The first is required.
func tool(name string, parameters ...string) Tool {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, parameter := range parameters {
		key, kind, typed := strings.Cut(parameter, ":")
		if !typed {
			kind = "string"
		}
		schema.Properties[key] = &jsonschema.Schema{Type: kind}
		schema.PropertyOrder = append(schema.PropertyOrder, key)
	}
	schema.Required = schema.PropertyOrder[:min(1, len(parameters))]
	return Tool{name, schema}
}

var options = Options{
	Tools:  []Tool{tool("get_tide", "port", "day"), tool("draw_lot"), tool("turn", "side", "degrees:integer", "fast:boolean")},
	Self:   "Nagi",
	Others: []string{"Aki", "春"},
}

// run sifts the chunks and returns the result with each text that was shown.
func run(options Options, chunks ...string) (result Result, shown []string) {
	next := func() (chunk string, ok bool) {
		if len(chunks) == 0 {
			return "", false
		}
		chunk, chunks = chunks[0], chunks[1:]
		return chunk, true
	}
	result = Stream(next, func(text string) { shown = append(shown, text) }, options)
	return result, shown
}

func byRune(text string) []string { return strings.Split(text, "") }

func written(calls []Call) string {
	var all []string
	for _, call := range calls {
		all = append(all, call.Name+call.Arguments)
	}
	return strings.Join(all, " ")
}

const kure = `get_tide{"port":"呉"}`

var forms = []struct{ in, text, calls string }{
	// Objects, as small models mistype them.
	{`｛‘function’：‘get_tide’，‘parameter’：‘呉’｝`, "", kure},
	{`{function: get_tide, parameter: 呉}`, "", kure},
	{`{"function":"get_tide","parameter1":"呉"}`, "", kure},
	{`{"function":"get_tide","parameter":{"port":"呉"}}`, "", kure},
	{`{"tool":"get_tide","port":"呉"}`, "", kure},
	{`{"get_tide":{"port":"呉"}}`, "", kure},
	{`{"name":"get_tide" "arguments":{"port":"呉" /* near */}}}`, "", kure},
	{"{\"name\":\"get_tide\",\"arguments\":{\"port\":\"呉\"}\n見てくるね。", "見てくるね。", kure},
	{`{"name":"get_tide","arguments":["呉"]}`, "", kure},
	{`{"name":"draw_lot"}`, "", "draw_lot{}"},
	{`はい。 [{"arguments": {"port": "呉"}}]`, "はい。", ""},
	{`{"arguments": {"for": "tea"}}`, `{"arguments": {"for": "tea"}}`, ""},
	{`{"name":"draw_lot","arguments":{"type":"object","properties":{}}}`, "", `draw_lot{"type":"object","properties":{}}`},
	{`{"name":"draw_lot","arguments":""}`, "", "draw_lot{}"},
	{`{'function':'get_tide','parameter':'Land's End, west','parameter1':None}`, "", `get_tide{"port":"Land's End, west"}`},
	{`{"function":"get_tide","parameter":"the "old", small one"}`, "", `get_tide{"port":"the \"old\", small one"}`},
	{`{"function":"get_tide","parameter":"\ud83c\udf0a C:\dock","parameter1":3.50}`, "", `get_tide{"port":"🌊 C:\\dock","day":"3.50"}`},
	{`{"name":"turn","arguments":{"side":"左","degrees":"90","fast":True}}`, "", `turn{"side":"左","degrees":90,"fast":true}`},
	{`{"name":"functions.Get-Tide","arguments":{"port":"呉"}}`, "", kure},
	{`{"name":"get_tdie","arguments":{"port":"呉"}}`, "", kure},
	{`{"function":null} やあ`, "やあ", ""},
	{`OK {'function':'get_tide','parameter':'Por`, "OK", ""},
	{`{"name":"get_tide","arguments":{"port":"呉",`, "", ""},
	{`{"name":"turn","arguments":{"side":"左","degrees":9`, "", ""},

	// Tags and special tokens.
	{`Sure. <tool_call>{{"name":"get_tide","parameters":{{"port":"呉"}}}}</tool_call>`, "Sure.", kure},
	{`<tool_call>[{"name":"get_tide","arguments":{"port":"呉"}},{"name":"draw_lot","arguments":{}}]</tool_call>`, "", kure + " draw_lot{}"},
	{"<tool_call>\n```json\n{\"name\":\"draw_lot\"}\n```\n</tool_call>", "", "draw_lot{}"},
	{`<tool_call>{"name":"draw_lot","arguments":{}</tool_call>`, "", "draw_lot{}"},
	{"</tool_call\nどうぞ\n</tool_call", "どうぞ", ""},
	{`<tool_call>[]</tool_call>Hello.`, "Hello.", ""},
	{`<tool_call>no idea</tool_call>Hello.`, "Hello.", ""},
	{`<tool_call>{"name":"set_tide","arguments":{}}</tool_call>`, "", ""},
	{`<tool_call>{"name":"get_tide","arguments":{"port":"</tool_call>"}}</tool_call>`, "", `get_tide{"port":"</tool_call>"}`},
	{`<function=get_tide>{"port":"呉"}</function>`, "", kure},
	{"<function=get_tide>\n<parameter=port>\n呉", "", ""},
	{"<function=draw_lot>\n</function>", "", "draw_lot{}"},
	{`<function_calls><invoke name="turn"><parameter name="side">左</parameter><parameter name="degrees">5</parameter></invoke></function_calls>`, "", `turn{"side":"左","degrees":5}`},
	{"<tool_call>get_tide\n<arg_key>port</arg_key>\n<arg_value>呉</arg_value>\n</tool_call>", "", kure},
	{`<|tool_calls_section_begin|><|tool_call_begin|>functions.get_tide:0<|tool_call_argument_begin|>{"port":"呉"}<|tool_call_end|><|tool_calls_section_end|>`, "", kure},
	{`<start_function_call>call:get_tide{port:<escape>呉<escape>}<end_function_call>`, "", kure},
	{`[TOOL_REQUEST]{"name":"get_tide","arguments":{"port":"呉"}}[END_TOOL_REQUEST]`, "", kure},
	{`[TOOL_CALLS]draw_lot{}`, "", "draw_lot{}"},
	{`functools[{"name":"draw_lot","arguments":{}}]`, "", "draw_lot{}"},
	{`<|start|>assistant to=functions.get_tide<|channel|>commentary json<|message|>{"port":"呉"}<|call|>`, "", kure},
	{`analysisA greeting.assistantfinalこんにちは`, "こんにちは", ""},
	{"<tool_call>{\"name\":\"draw_lot\"}</tool_call>\n<tool_response>大吉</tool_response>大吉です", "", "draw_lot{}"},

	{`[TOOL_CALLS]draw_lot[CALL_ID]a1b2c3d4e[ARGS]{}`, "", "draw_lot{}"},
	{"<tool_call>\n<name>get_tide</name>\n<arguments>{\"port\":\"呉\"}</arguments>\n</tool_call>", "", kure},

	// Code and lines.
	{"```tool_code\nresult = api.get_tide(port='呉')\nprint(result)\n```", "", kure},
	{"✿FUNCTION✿: get_tide\n✿ARGS✿: {\"port\":\"呉\"}", "", kure},
	{`{"action":"Final Answer","action_input":"こんばんは"}`, "こんばんは", ""},
	{"get_tide(port='呉')\n見てくるね。", "見てくるね。", kure},
	{`get_tide {"port":"呉"}`, "", kure},
	{"`draw_lot()`", "", "draw_lot{}"},
	{"```python\nget_tide('呉')\n```", "", kure},
	{"```tool_code\ndefault_api.get_tide(port='呉')\ndraw_lot()\n```", "", kure + " draw_lot{}"},
	{"Wait.\n```tool_code\nget_tide(port='く", "Wait.", ""},
	{"Thought: hmm\nstill hmm\nAction: get_tide\nAction Input: port=\"呉\"", "", kure},
	{"Action:\n```json\n{\"action\":\"get_tide\",\"action_input\":\"呉\"}\n```", "", kure},
	{"Thought: luck\nAction: draw_lot\nAction Input: None\nObservation: 凶", "", "draw_lot{}"},
	{"(´･ω･`) {\"name\":\"draw_lot\"}", "(´･ω･`)", "draw_lot{}"},

	// Reasoning, and other people's turns.
	{"[THINK]考え中[/THINK]どうも", "どうも", ""},
	{"<|channel>thought\nhmm<channel|>Hi", "Hi", ""},
	{"<think>I may write `</think>` later</think>Hi", "Hi", ""},
	{"Nagi: こんにちは\n春：ありがとう", "こんにちは", ""},
	{"Aki: ようこそ", "ようこそ", ""},
	{"Good luck.\n\n**Aki:** thanks", "Good luck.", ""},
	{`<message from="Nagi">Hi</message><message from="Aki">Hello</message>`, "Hi", ""},
	{`<memory from="Aki" to="Nagi">Friday</memory>Hi`, "Hi", ""},
	{"<response>いらっしゃい</response>", "いらっしゃい", ""},
	{"Hi<|im_end|>\n<|im_start|>user\nmore", "Hi", ""},
}

var plainTexts = []string{
	`{"name":"turn","seconds":3}`,
	`{"name":"resize","parameters":{"width":3}}`,
	`{"name":"none","price":0}`,
	`{"function": "sin", "parameter": "x"} is a wave`,
	`{"action":"turn","side":"left"}`,
	`{"type":"function","function":{"name":"get_tide","description":"潮","parameters":{}}}`,
	"Models write <think> before they reason, or <tool_call> to act.",
	"turn(around) and get_tide('呉') are both fine",
	"Scores:\nAki: three\n春: two",
	"いい勝負！\nAki: 3勝",
	"Thought: I am late\nFeeling: worried\nAction: run",
	"analysis shows that 1 < 2 and <b>3</b> > 2, x |> f <| y",
	"Like so:\n```python\nget_tide('呉')\n```",
	"例:\n```xml\n<tool_call>x</tool_call>\n<think>\n```\nおしまい",
	"[TODO] [OK] [1, 2] [] {} <3",
	"this <message>XML element</message> stays",
}

func TestForms(t *testing.T) {
	for _, form := range forms {
		got, _ := run(options, byRune(form.in)...)
		if got.Text != form.text || written(got.Calls) != form.calls {
			t.Errorf("%s\n got %q and %s\nwant %q and %s", form.in, got.Text, written(got.Calls), form.text, form.calls)
		}
	}
}

func TestAReplyThatLoopsIsEnded(t *testing.T) {
	long := "ごめんなさい、今日の運勢は凶です。でも、明日からまた新しい一日が始まります。今夜は早めにお休みなさい。"
	round := long + "\n\nおはよう！\n"
	got, _ := run(options, byRune(strings.Repeat(round, 50))...)
	testkit.Equal(t, got.Text, round+round+long)
	testkit.Equal(t, got.Stopped, true)

	refrain := strings.Repeat("Row, row, row your boat, gently down the stream\n", 8) + "Fin"
	code := "```\n" + strings.Repeat(long+"\n", 8) + "```"
	for _, text := range []string{refrain, code} {
		got, _ := run(options, byRune(text)...)
		testkit.Equal(t, got.Text, text)
	}
}

func TestPlainTextPassesUnchanged(t *testing.T) {
	for _, text := range plainTexts {
		if got, _ := run(options, byRune(text)...); got.Text != text || len(got.Calls)+len(got.Unknown) > 0 {
			t.Errorf("%s\n got %+v", text, got)
		}
	}
}

func TestPlainTextIsShownAtOnce(t *testing.T) {
	_, shown := run(options, "Good", " evening", "。今夜は", "<tool", "_call>{\"name\":\"draw_lot\"}")
	if diff := cmp.Diff([]string{"Good", "Good evening", "Good evening。今夜は"}, shown); diff != "" {
		t.Error(diff)
	}
}

func TestUnknownToolIsReported(t *testing.T) {
	got, _ := run(options, `<tool_call>{"name":"fly","arguments":{"to":"月"}}</tool_call>`)
	if want := `fly{"to":"月"}`; written(got.Unknown) != want {
		t.Errorf("got %s, want %s", written(got.Unknown), want)
	}
}

func TestReasoningOpenedByTheTemplateIsHeldBackOnceKnown(t *testing.T) {
	chunks := []string{"秘密の", "考え</think>", "やあ", "！"}
	first, _ := run(options, chunks...)
	thinking := options
	thinking.Thinking = first.BeganThinking
	_, shown := run(thinking, chunks...)
	if all := strings.Join(shown, "|"); first.Text != "やあ！" || strings.Contains(all, "秘密") || !strings.Contains(all, "やあ") {
		t.Errorf("got %q after showing %q", first.Text, shown)
	}
}

func TestAnOpeningThatReadsAsReasoningIsHeldBackTheFirstTimeToo(t *testing.T) {
	_, shown := run(options, "Okay, the user greets me. ", "A secret.", "</think>", "Hi", "!")
	testkit.Lacks(t, strings.Join(shown, ""), "greets", "secret")
}

// check holds for any input at all.
func check(t interface{ Fatalf(string, ...any) }, text string) {
	whole, _ := run(options, text)
	bytewise := make([]string, len(text))
	for i := range bytewise {
		bytewise[i] = text[i : i+1]
	}
	split, shown := run(options, bytewise...)
	if diff := cmp.Diff(whole, split); diff != "" {
		t.Fatalf("%q depends on the split:\n%s", text, diff)
	}
	for _, call := range append(whole.Calls, whole.Unknown...) {
		if !json.Valid([]byte(call.Arguments)) {
			t.Fatalf("%q gave arguments %s", text, call.Arguments)
		}
	}
	for _, call := range whole.Calls {
		if !slices.ContainsFunc(options.Tools, func(tool Tool) bool { return tool.Name == call.Name }) {
			t.Fatalf("%q called %s, which is not on offer", text, call.Name)
		}
	}
	for _, part := range shown {
		if !whole.BeganThinking && !strings.HasPrefix(whole.Text, part) || utf8.ValidString(text) && !utf8.ValidString(part) {
			t.Fatalf("%q showed %q on the way to %q", text, part, whole.Text)
		}
	}
}

func TestAnyMixOfFormsIsSiftedAlikeAtEverySplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		for range rapid.IntRange(1, 4).Draw(t, "parts") {
			part := rapid.SampledFrom(forms).Draw(t, "form").in + rapid.SampledFrom(plainTexts).Draw(t, "text")
			from := rapid.IntRange(0, len(part)).Draw(t, "from")
			text.WriteString(part[from:rapid.IntRange(from, len(part)).Draw(t, "to")] + part)
		}
		check(t, text.String())
	})
}

func TestValuesArriveAsWrittenAndNeverHalf(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		port := rapid.StringOf(rapid.SampledFrom([]rune("a 呉'\"“」{}[],:，：<>/\\\n`None"))).Draw(t, "port")
		head := `<tool_call>{"name":"get_tide","arguments":{"port":`
		got, _ := run(options, head+quote(port)+"}}</tool_call>")
		if want := `get_tide{"port":` + quote(port) + "}"; written(got.Calls) != want || got.Text != "" {
			t.Fatalf("got %+v, want %s", got, want)
		}
		cut, _ := run(options, head+quote(port)[:rapid.IntRange(0, len(quote(port))-1).Draw(t, "cut")])
		if len(cut.Calls) > 0 || cut.Text != "" {
			t.Fatalf("a cut call gave %+v", cut)
		}
	})
}

func FuzzStream(f *testing.F) {
	for _, form := range forms {
		f.Add(form.in)
	}
	for _, text := range plainTexts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { check(t, text) })
}

// The time per byte must not grow with the size, whatever is repeated.
func BenchmarkStream(b *testing.B) {
	for _, unit := range []string{
		"こんにちは。Hello there. ", "{", "[", `{"a":"`, `{"a":`, "a <think> ", "a <tool_call> ", "`", "```json\n{", " ", "a\n\n", "<",
		"Thought: a\n", "a\nAction: {\"a\":\"", "turn('\n", `["a", `, `{"a":"b", c(`, "analysisA\n", "{/*",
	} {
		for _, size := range []int{1 << 14, 1 << 17} {
			chunks := byRune(strings.Repeat(unit, size/len(unit)))
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					run(options, append([]string{"x"}, chunks...)...)
				}
			})
		}
	}
}
