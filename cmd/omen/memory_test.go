package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omen/internal/testkit"
)

const past = `{"id":"a","speaker":"Aki","time":"2026-03-01T21:00:00+09:00","text":"うちの猫はモチです","mood":"glad"}

{"id":2,"speaker":"Haru","time":"2026-03-09 10:00:00z","text":"I keep bees"}
`

type searched struct {
	Query   string
	Results []struct{ ID, Speaker, Time, Text string }
}

func TestImportSearchExportAndChat(t *testing.T) {
	in := newInstall(t)
	in.set("OMEN_KEY=" + strings.Repeat("A", 43) + "=")
	in.write("past.jsonl", past)
	testkit.Contains(t, in.expect(0, "", "memory", "import", "--channel", "c", "past.jsonl").stdout, "imported 2")
	testkit.Contains(t, in.expect(0, "", "memory", "import", "past.jsonl", "--channel", "c").stdout, "imported 0", "2 were there")

	got := in.expect(0, "猫\nhello\n", "memory", "search", "--channel", "c", "--json").stdout
	testkit.Equal(t, got, `{"query":"猫","results":[{"id":"a","speaker":"Aki","time":"2026-03-01T21:00:00+09:00","text":"うちの猫はモチです"}]}`+"\n"+`{"query":"hello","results":[]}`+"\n")
	testkit.Equal(t, in.expect(0, "", "memory", "search", "--channel", "c", "who", "keeps", "bees").stdout, "2026-03-09  Haru: I keep bees\n")
	testkit.Equal(t, in.expect(0, "", "memory", "search", "--channel", "c", "--budget", "16", "bees").stdout, "")
	testkit.Equal(t, len(in.model.Requests()), 0)

	file, err := os.ReadFile(filepath.Join(in.dir, "omen.db"))
	testkit.Must(t, err)
	testkit.Lacks(t, string(file), "モチ", "Haru")
	in.expect(0, "私の猫の名前は？\n/forget me\n", "chat", "--channel", "c", "--user", "Aki")
	testkit.Contains(t, in.model.Requests()[0].Text(), "2026-03-01 Aki: うちの猫はモチです")
	exported := in.expect(0, "", "memory", "export", "--channel", "c").stdout
	testkit.Contains(t, exported, "I keep bees")
	testkit.Lacks(t, exported, "モチ")

	in.set("OMEN_KEY=")
	testkit.Contains(t, in.expect(1, "", "memory", "export", "--channel", "c").stderr, "OMEN_KEY is not set")
}

func TestABadLineImportsNothing(t *testing.T) {
	in := newInstall(t)
	for line, want := range map[string]string{
		`{"id":"c","speaker":"Aki","time":"2026-03-01 21:00","text":""}`:      "RFC 3339",
		`{"id":"c","time":"2026-03-01T21:00:00Z","text":""}`:                  `"speaker" is missing`,
		`{"id":"c","speaker":"Aki","time":"2026-03-01T21:00:00Z","text":[1]}`: `"text" must be text`,
		`{"id":"a","speaker":"Aki","time":"2026-03-01T21:00:00Z","text":""}`:  "line 1 too",
		`{"id":"c",`: "one JSON object",
	} {
		in.write("past.jsonl", past+line)
		testkit.Contains(t, in.expect(1, "", "memory", "import", "--channel", "c", "past.jsonl").stderr, "line 4: ", want)
	}
	testkit.Contains(t, in.expect(0, "", "memory", "export", "--channel", "c").stdout, `"messages": []`)
}

func TestRetentionAppliesBeforeTheFirstPrompt(t *testing.T) {
	in := newInstall(t)
	in.write("past.jsonl", strings.ReplaceAll(past, "2026", "2020"))
	in.expect(0, "", "memory", "import", "--channel", "terminal", "past.jsonl")
	in.set("OMEN_RETENTION=180d")
	in.expect(0, "who keeps bees?\n", "chat")
	testkit.Lacks(t, in.model.Requests()[0].Text(), "I keep bees")
}

// recall returns the mean share of questions' evidence that a search finds
// within the budget, and how many of the greetings recall nothing anywhere.
func (in *install) recall(data string, budget int) (mean float64, silent int) {
	type history struct {
		ID        string
		Messages  []json.RawMessage
		Questions []struct {
			Question string
			Evidence []string
		}
	}
	greetings := strings.Split(testkit.SmallTalk, "\n")
	noisy := map[string]bool{}
	asked := 0
	for _, h := range testkit.Lines[history](in.TB, testkit.Shared(in.TB, "memory/"+data)) {
		var messages, queries strings.Builder
		for _, m := range h.Messages {
			fmt.Fprintf(&messages, "%s\n", m)
		}
		for _, q := range h.Questions {
			fmt.Fprintln(&queries, q.Question)
		}
		in.write("past.jsonl", messages.String())
		in.expect(0, "", "memory", "import", "--channel", h.ID, "past.jsonl")
		output := in.expect(0, queries.String()+testkit.SmallTalk, "memory", "search", "--channel", h.ID, "--json", "--budget", fmt.Sprint(budget))
		testkit.Equal(in.TB, output.stderr, "")
		for i, s := range testkit.Lines[searched](in.TB, []byte(output.stdout)) {
			if i >= len(h.Questions) {
				noisy[s.Query] = noisy[s.Query] || len(s.Results) > 0
				continue
			}
			asked++
			spent := 0
			for _, r := range s.Results {
				spent += len([]rune(r.Speaker + ": " + r.Text))
				if spent <= budget && slices.Contains(h.Questions[i].Evidence, r.ID) {
					mean += 1 / float64(len(h.Questions[i].Evidence))
				}
			}
		}
	}
	return mean / float64(asked), len(slices.DeleteFunc(greetings, func(g string) bool { return noisy[g] }))
}

var benchmarks = []struct {
	data   string
	budget int
	least  float64
}{{"locomo.jsonl", 6000, 0.89}, {"ja.jsonl", 2000, 0.86}}

func TestRecallByWords(t *testing.T) {
	for _, b := range benchmarks {
		t.Run(b.data, func(t *testing.T) {
			mean, silent := newInstall(t).recall(b.data, b.budget)
			t.Logf("recall %.3f; %d of 40 greetings recall nothing", mean, silent)
			if mean < b.least || silent < 36 {
				t.Errorf("want at least %v and 36", b.least)
			}
		})
	}
}

func TestLiveRecallByMeaning(t *testing.T) {
	weights := liveSetting(t, "LIVE_GGUF")
	model := filepath.Base(weights)
	for _, b := range benchmarks {
		t.Run(b.data, func(t *testing.T) {
			in := newInstall(t)
			byWords, _ := in.recall(b.data, b.budget)
			in.set("OMEN_LLAMA_SERVER="+filepath.Join(liveSetting(t, "LIVE_ENGINE"), "llama-server"), "OMEN_EMBEDDING_MODEL="+weights, "OPENAI_BASE_URL=")
			mean, _ := in.recall(b.data, b.budget)
			t.Logf("%s: recall %.3f; by words alone %.3f", model, mean, byWords)
			if mean < byWords || strings.Contains(model, "multilingual") && mean < 0.95 {
				t.Error("want no less than by words alone, and 0.95 of a multilingual model")
			}
		})
	}
}
