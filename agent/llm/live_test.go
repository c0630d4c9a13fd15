package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"omen/internal/i18n"
	"omen/internal/testkit"
)

// These tests measure a real model. They log its score, and fail only if a
// request does.

type declaredTool struct {
	Name, Description string
	Parameters        json.RawMessage
}

// exam is one question, and the judge of the calls that answer it.
type exam struct {
	group, system, text string
	tools               []declaredTool
	right               func([]Call) bool
}

func sit(t *testing.T, exams []exam) {
	address, model := testkit.Live(t)
	groups := map[string][]exam{}
	for _, e := range exams {
		groups[e.group] = append(groups[e.group], e)
	}
	for _, mode := range []string{ToolsNative, ToolsPrompt} {
		route := Route{Provider: NewProvider(Config{BaseURL: address, Model: model, ToolMode: mode}, slog.Default())}
		for _, group := range slices.Sorted(maps.Keys(groups)) {
			t.Run(mode+"/"+group, func(t *testing.T) { grade(t, route, groups[group]) })
		}
	}
}

func grade(t *testing.T, route Route, exams []exam) {
	right := 0
	for _, e := range exams {
		req := Request{System: e.system, Messages: []Message{{Text: e.text}}, Temperature: new(0.0), MaxTokens: 96}
		for _, tool := range e.tools {
			req.Tools = append(req.Tools, Tool{tool.Name, tool.Description, testkit.Schema(t, tool.Parameters)})
		}
		reply, err := Chat{Routes: []Route{route}, Build: func(Room) Request { return req }}.Run(t.Context())
		if err != nil && !errors.Is(err, ErrEmpty) {
			t.Fatal(err)
		}
		if e.right(reply.Calls) {
			right++
		} else {
			t.Logf("wrong: %.60q → %.80q %s", e.text, reply.Text, written(reply.Calls))
		}
	}
	t.Logf("score: %s: %d of %d", t.Name(), right, len(exams))
}

func argumentsOf(call Call) (arguments map[string]any) {
	json.Unmarshal([]byte(call.Arguments), &arguments)
	return arguments
}

func TestLiveCasualRequests(t *testing.T) {
	var file struct {
		System   string
		Tools    []declaredTool
		Requests []struct {
			Text, Call string
			Arguments  map[string][]string
		}
	}
	data, err := os.ReadFile("testdata/casual.json")
	testkit.Must(t, errors.Join(err, json.Unmarshal(data, &file)))
	var exams []exam
	for _, r := range file.Requests {
		group := map[bool]string{true: "Japanese", false: "English"}[i18n.IsJapanese(r.Text)]
		group += map[bool]string{true: ", no skill", false: ", a skill"}[r.Call == ""]
		exams = append(exams, exam{group, file.System, r.Text, file.Tools, func(calls []Call) bool {
			if r.Call == "" || len(calls) != 1 || calls[0].Name != r.Call {
				return r.Call == "" && len(calls) == 0
			}
			for name, fragments := range r.Arguments {
				value := strings.ToLower(fmt.Sprint(argumentsOf(calls[0])[name]))
				if !slices.ContainsFunc(fragments, func(f string) bool { return strings.Contains(value, f) }) {
					return false
				}
			}
			return true
		}})
	}
	sit(t, exams)
}

var bfclPunctuation = regexp.MustCompile(`[ ,./\-_*^]`)

// accepted compares as the benchmark does: text without case or punctuation, and
// an object by the accepted values of each field, where "" means absent.
func accepted(got any, wanted []any) bool {
	return slices.ContainsFunc(wanted, func(want any) bool {
		switch want := want.(type) {
		case string:
			text, ok := got.(string)
			fold := func(s string) string { return bfclPunctuation.ReplaceAllString(strings.ToLower(s), "") }
			return got == nil && want == "" || ok && fold(text) == fold(want)
		case []any:
			list, ok := got.([]any)
			return ok && slices.EqualFunc(list, want, func(g, w any) bool { return accepted(g, []any{w}) })
		case map[string]any:
			object, ok := got.(map[string]any)
			for name := range object {
				ok = ok && want[name] != nil
			}
			for name, values := range want {
				list, _ := values.([]any)
				ok = ok && accepted(object[name], list)
			}
			return ok
		}
		return got == want
	})
}

func TestLiveBFCL(t *testing.T) {
	type question struct {
		Category    string
		Question    [][]struct{ Content string }
		Function    []declaredTool
		GroundTruth []map[string]any `json:"ground_truth"`
	}
	toJSONSchema := strings.NewReplacer(`"type": "dict"`, `"type": "object"`, `"type": "float"`, `"type": "number"`, `"type": "tuple"`, `"type": "array"`, `"type": "any"`, `"type": "string"`)
	legal := strings.NewReplacer(".", "_").Replace
	var exams []exam
	for _, q := range testkit.Lines[question](t, []byte(toJSONSchema.Replace(string(testkit.Shared(t, "toolcalls/bfcl.jsonl"))))) {
		for i := range q.Function {
			q.Function[i].Name = legal(q.Function[i].Name)
		}
		exams = append(exams, exam{q.Category, "You are a helpful assistant.", q.Question[0][0].Content, q.Function, func(calls []Call) bool {
			return slices.EqualFunc(calls, q.GroundTruth, func(call Call, truth map[string]any) bool {
				name := slices.Collect(maps.Keys(truth))[0]
				return call.Name == legal(name) && accepted(argumentsOf(call), []any{truth[name]})
			})
		}})
	}
	sit(t, exams)
}
