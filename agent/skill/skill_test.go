package skill

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/testkit"
)

// outcomes returns each distinct note of many runs.
func outcomes(t *testing.T, skill Skill, arguments string) []string {
	notes := map[string]bool{}
	for range 300 {
		notes[skill.Run(t.Context(), arguments).Note] = true
	}
	return slices.Sorted(maps.Keys(notes))
}

func TestEveryFortuneIsDrawn(t *testing.T) {
	testkit.Equal(t, outcomes(t, fortuneTelling(Scene{Lang: "ja"}), `{"unasked":1}`), []string{"🔮 中吉", "🔮 凶", "🔮 大吉", "🔮 小吉", "🔮 末吉"})
}

func TestJankenNamesTheRightWinnerForEverySpelling(t *testing.T) {
	janken := rockPaperScissors(Scene{Lang: "en", Persona: &persona.Persona{Name: i18n.Text{EN: "Boy"}}})
	for spellings, want := range map[string][]string{
		"グー ぐー ｸﾞｰ Rock ✊":     {"rock · ✊ Boy: rock · Draw", "rock · ✋ Boy: paper · You lose", "rock · ✌ Boy: scissors · You win"},
		"チョキ ちょき！ scissors ✌️": {"scissors · ✊ Boy: rock · You lose", "scissors · ✋ Boy: paper · You win", "scissors · ✌ Boy: scissors · Draw"},
		"パー PAPER":             {"paper · ✊ Boy: rock · You win", "paper · ✋ Boy: paper · Draw", "paper · ✌ Boy: scissors · You lose"},
	} {
		for spelling := range strings.FieldsSeq(spellings) {
			notes := outcomes(t, janken, `{"user_hand":"`+spelling+`"}`)
			for i := range notes {
				_, notes[i], _ = strings.Cut(notes[i], "You: ")
			}
			testkit.Equal(t, notes, want)
		}
	}
	for arguments, want := range map[string]string{`{"user_hand":"lizard"}`: "rock, paper or scissors", `{}`: "user_hand", `{"user_hand":3}`: "string", `{"user_`: "whole JSON"} {
		testkit.Contains(t, janken.Run(t.Context(), arguments).Text, "Error: ", want)
	}
}
