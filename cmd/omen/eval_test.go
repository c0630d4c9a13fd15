package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"omen/agent"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

const someCases = `{"id":"draw","persona":"tsunko","lang":"ja","message":"占って","calls":["change_chat_mode:fortune_teller","fortune_telling"]}
{"id":"hand","persona":"rock_paper_scissors_boy","message":"グー","calls":["rock_paper_scissors:rock"]}

{"id":"forecast","persona":"tsunko","lang":"en","message":"What's the weather in Paris?","calls":["get_weather:Paris"]}
{"id":"hello","message":"Hello","calls":[]}
`

func TestEvalFindsTheModeThatSuitsAndRunsNothing(t *testing.T) {
	in := newInstall(t)
	in.model.Answer(func(req fakemodel.Request) fakemodel.Answer {
		if strings.HasPrefix(req.System(), "You sort chat messages") {
			return fakemodel.Say("weather Paris")
		}
		return actor(req)
	})
	in.write("cases.jsonl", "\ufeff"+strings.ReplaceAll(someCases, "\n", "\r\n"))
	got := in.expect(0, "", "eval", "cases.jsonl")
	testkit.Contains(t, got.stdout, "native mode: 3 of 4", "wanted get_weather:Paris, got plain talk", "routed mode: 4 of 4", "OMEN_TOOL_MODE=routed")
	testkit.Contains(t, got.stderr, "4 / 4")

	var report agent.Evaluation
	testkit.Must(t, json.Unmarshal([]byte(in.expect(0, "", "eval", "--json", "--mode", "Native", "cases.jsonl").stdout), &report))
	testkit.Equal(t, len(report.Scores), 1)
	testkit.Equal(t, report.Scores[0].Languages["ja"].Right, 2)

	testkit.Contains(t, in.expect(0, "", "eval", "--mode", "prompt").stdout, "of 40 right", "No tool mode")
	testkit.Equal(t, in.web.Requests(), nil)
	files, err := os.ReadDir(in.dir)
	testkit.Must(t, err)
	testkit.Equal(t, len(files), 1)
}

func TestEvalNamesTheFaultInItsCases(t *testing.T) {
	in := newInstall(t)
	for cases, want := range map[string]string{
		"":                        "there are no cases",
		someCases + "{oops":       "line 6: this is not one JSON object",
		`{"message":"やあ"}`:        `write "calls": []`,
		`{"calls":"get_weather"}`: "calls cannot be a JSON string",
		`{"message":"やあ","persona":"masaro","calls":[]}`: "did you mean masaru?",
	} {
		in.write("cases.jsonl", cases)
		testkit.Contains(t, in.expect(2, "", "eval", "cases.jsonl").stderr, "cases.jsonl", want)
	}
	testkit.Contains(t, in.expect(2, "", "eval", "--mode", "rooted").stderr, "did you mean routed?")
	testkit.Equal(t, len(in.model.Requests()), 0)
}

func TestEvalScoresMemory(t *testing.T) {
	in := newInstall(t)
	in.model.Answer(func(req fakemodel.Request) fakemodel.Answer {
		switch last := req.Last().Content; {
		case strings.Contains(last, "<transcript>"):
			return fakemodel.Say(`{"summary":"A cat.","facts":[{"about":"Aki","text":"has a cat called Mochi"}]}`)
		case strings.Contains(last, "brother"):
			return fakemodel.Say("You never told me.")
		case strings.Contains(last, "cat called?") && strings.Contains(req.Text(), "has a cat called Mochi"):
			return fakemodel.Say("Mochi!")
		}
		return fakemodel.Say("Leeds.")
	})
	in.write("told.jsonl", `{"talks":[["I have a cat called Mochi","I live in Leeds"],["I moved to Bath"]],"questions":[`+
		`{"ask":"What is my cat called?","answer":["mochi"]},{"ask":"Where do I live?","answer":["Bath"],"outdated":["Leeds"]},`+
		`{"ask":"Who is my brother?"},{"ask":"Where was I born?"}]}`)
	got := in.expect(0, "", "eval", "--memory", "told.jsonl").stdout
	testkit.Contains(t, got, "memory: 1 of 1", "new value: 0 of 1", "not made up: 1 of 2", "it gave the old value")
	testkit.Lacks(t, got, "mode")
	testkit.Contains(t, in.expect(0, "", "eval").stdout, "of 40 right", "memory: ")

	in.model.Answer(func(fakemodel.Request) fakemodel.Answer { return fakemodel.Say("I live in Bath.") })
	testkit.Contains(t, in.expect(0, "", "eval", "--memory", "told.jsonl").stdout, "it told the member's life as its own")

	in.write("told.jsonl", `{"talks":[["hi"]],"questions":[{"ask":"?","answer":[""]}]}`)
	testkit.Contains(t, in.expect(2, "", "eval", "--memory", "told.jsonl").stderr, "line 1: question 1 has an empty key word")
}
