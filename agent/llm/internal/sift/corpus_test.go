package sift

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"omen/internal/testkit"
)

type corpusCall struct {
	Name      string
	Arguments map[string]string
}

func TestCorpusAtEverySplit(t *testing.T) {
	var declared []struct {
		Name       string
		Parameters json.RawMessage
	}
	if err := json.Unmarshal(testkit.Shared(t, "toolcalls/tools.json"), &declared); err != nil {
		t.Fatal(err)
	}
	var corpus Options
	for _, d := range declared {
		corpus.Tools = append(corpus.Tools, Tool{d.Name, testkit.Schema(t, d.Parameters)})
	}
	type example struct {
		ID, Output    string
		Calls         []corpusCall
		Shown, Hidden []string
	}
	examples := testkit.Lines[example](t, testkit.Shared(t, "toolcalls/replies.jsonl"))
	for _, e := range examples {
		got, shown := run(corpus, byRune(e.Output)...)
		for i := range len(e.Output) {
			if split, _ := run(corpus, e.Output[:i], e.Output[i:]); !cmp.Equal(got, split) {
				t.Fatalf("%s differs when split at %d", e.ID, i)
			}
		}
		var calls []corpusCall
		for _, call := range got.Calls {
			calls = append(calls, corpusCall{Name: call.Name})
			if err := json.Unmarshal([]byte(call.Arguments), &calls[len(calls)-1].Arguments); err != nil {
				t.Errorf("%s: %v", e.ID, err)
			}
		}
		if diff := cmp.Diff(e.Calls, calls, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s: %s", e.ID, diff)
		}
		if got.BeganThinking { // only known in hindsight, the first time
			shown = nil
		}
		for _, want := range e.Shown {
			if !strings.Contains(got.Text, want) {
				t.Errorf("%s: %q lacks %q", e.ID, got.Text, want)
			}
		}
		for _, unwanted := range e.Hidden {
			if seen := strings.Join(append(shown, got.Text), "\x00"); strings.Contains(seen, unwanted) {
				t.Errorf("%s showed %q", e.ID, unwanted)
			}
		}
	}
	t.Logf("%d cases", len(examples))
}
