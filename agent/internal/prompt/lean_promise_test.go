package prompt

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"omen/agent/internal/when"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/testkit"
	"omen/store"
)

func TestAPromiseOrAQuestionHasItsFirstWords(t *testing.T) {
	now := time.Date(2026, 12, 29, 14, 10, 0, 0, time.UTC)
	promise := func(_ context.Context, request skill.Request) (store.Reminder, error) {
		due, err := when.Parse(request.When, now)
		return store.Reminder{Due: due, Text: request.Text}, err
	}
	speaker := &persona.Persona{Skills: []string{skill.SetReminder}}
	library := skill.NewLibrary(skill.Services{}, slog.New(slog.DiscardHandler))
	for _, c := range []struct{ lang, time, want string }{
		{"en", "at 6", "“Today at 18:00, I'll remind you”"},
		{"en", "tomorrow", "“Tomorrow at 09:00, I'll remind you”"},
		{"en", "Jan 5 at 10", "“On Tue 5 Jan at 10:00, I'll remind you”"},
		{"ja", "明日の朝", "「明日の8:00、了解」"},
		{"en", "later", "What day and time"},
		{"ja", "あとで", "いつの何時"},
		{"en", "yesterday", "already passed"},
		{"ja", "昨日", "もう過ぎて"},
	} {
		scene := skill.Scene{Persona: speaker, Personas: &persona.Set{}, Lang: c.lang, Now: now, Promise: promise}
		result := library.For(t.Context(), scene)[0].Run(t.Context(), `{"when": "`+c.time+`", "text": "today at 11:11: tea"}`)
		call := store.Call{Name: skill.SetReminder, Result: result.Text, Note: result.Note}
		testkit.Contains(t, outcomes(llm.NewRoom(8192), c.lang, []store.Step{{Calls: []store.Call{call}}}), c.want)
	}
}
