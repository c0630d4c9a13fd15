package eval

import (
	"strings"
	"testing"

	"omen/agent/llm"
	"omen/agent/persona"
	"omen/internal/testkit"
)

func TestAReminderIsScoredByItsTime(t *testing.T) {
	got := notation([]llm.Call{{Name: "set_reminder", Arguments: `{"when": "30分後", "text": "tea"}`}}, &persona.Set{})
	for want, agrees := range map[string]bool{
		"set_reminder": true, "set_reminder:in half an hour": true, "set_reminder:in an hour": false, "set_reminder:later": false, "research_later": false,
	} {
		if agree([]string{want}, got) != agrees {
			t.Errorf("%v against %s is not %t", got, want, agrees)
		}
	}
}

func TestAnEarlierReminderWithNoTimeHasFailed(t *testing.T) {
	made := Exchange{Calls: []string{"set_reminder", "set_reminder:in 5 minutes"}}.Made()
	testkit.Equal(t, strings.HasPrefix(made[0].Result, "Error: "), true)
	testkit.Equal(t, made[1].Result, "Done.")
}

func TestAReactionIsPlainTalk(t *testing.T) {
	testkit.Equal(t, notation([]llm.Call{{Name: "react", Arguments: `{"emoji": "👍"}`}}, &persona.Set{}), []string{})
}
