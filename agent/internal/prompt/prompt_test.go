package prompt

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"omen/agent/internal/chat"
	"omen/agent/internal/report"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/i18n"
	_ "omen/internal/testkit" // It seeds the property tests.
	"omen/store"
)

func tokensTaken(r Report) (tokens int) {
	for _, part := range r.Parts {
		if part.Outcome != report.Cut {
			tokens += part.Tokens
		}
	}
	return tokens
}

func TestEveryPromptFitsAndKeepsWholeTurns(t *testing.T) {
	text := func(t *rapid.T, most int) string {
		return "x" + strings.Repeat(rapid.SampledFrom([]string{"潮", "tide ", "1,"}).Draw(t, "unit"), rapid.IntRange(0, most).Draw(t, "length"))
	}
	rapid.Check(t, func(t *rapid.T) {
		who := &persona.Persona{ID: "p", Name: i18n.Text{EN: "P"}, Prompt: i18n.Text{EN: text(t, 4000)}, Examples: []i18n.Text{{EN: text(t, 500)}}, Skills: []string{"fortune_telling"}}
		cast := &chat.Cast{Set: &persona.Set{Personas: []*persona.Persona{who}}}
		p := &Input{State: chat.State{Persona: who, Zone: time.UTC, Cast: cast}}
		for _, s := range skill.NewLibrary(skill.Services{}, nil).For(t.Context(), skill.Scene{Persona: who, Personas: cast.Set}) {
			p.Tools = append(p.Tools, s.Tool)
		}
		for range rapid.IntRange(0, 5).Draw(t, "summaries") {
			p.Summaries = append(p.Summaries, store.Summary{Text: text(t, 600)})
		}
		for i := range rapid.IntRange(0, 30).Draw(t, "turns") {
			p.Window = append(p.Window,
				store.Message{Seq: int64(2*i + 1), Author: "a", Speaker: "Aki", Text: text(t, 300)},
				store.Message{Seq: int64(2*i + 2), Persona: "p", Text: text(t, 300), Steps: []store.Step{{Calls: []store.Call{{ID: "c", Name: "n", Arguments: "{}", Result: "r"}}}}})
		}
		for range rapid.IntRange(1, 4).Draw(t, "fresh") {
			p.Fresh = append(p.Fresh, store.Message{Seq: 99, Author: "a", Speaker: "Aki", Text: "newest" + text(t, 4000)})
		}
		for range rapid.IntRange(0, 40).Draw(t, "remembered") {
			line := memory.Line{Who: "a", Speaker: "Aki", Text: text(t, 150)}
			p.Recalled.Lines = append(p.Recalled.Lines, line)
			p.Recalled.Facts = append(p.Recalled.Facts, line)
		}
		for range rapid.IntRange(0, 4).Draw(t, "rounds") {
			p.Rounds = append(p.Rounds, Round{who, store.Step{Calls: []store.Call{{ID: "c", Name: "n", Arguments: "{}", Result: text(t, 4000)}}}})
		}
		p.Pictures = make([]llm.Image, rapid.IntRange(0, 4).Draw(t, "pictures"))
		room := llm.NewRoom(rapid.IntRange(2048, 16384).Draw(t, "context"))
		req, report := Build(room, p)
		if again, reportAgain := Build(room, p); !reflect.DeepEqual(req, again) || !reflect.DeepEqual(report, reportAgain) {
			t.Fatal("the same input gave another request")
		}
		if size := room.Size(req); size > room.Context-room.Context/16+8 {
			t.Fatalf("%d tokens leave no room for a reply in %d", size, room.Context)
		}
		if counted, size := tokensTaken(report), room.Size(req); counted < size*9/10-64 || counted > size*11/10 {
			t.Fatalf("the report counts %d of %d tokens: %+v", counted, size, report.Parts)
		}
		if req.Messages[0].FromModel || !strings.Contains(req.Messages[len(req.Messages)-1-len(p.Rounds)].Text, "newest") || report.FoldThrough%2 != 0 {
			t.Fatalf("a turn was cut in two, or the newest message lost; folding through %d", report.FoldThrough)
		}
	})
}
