package memory

import (
	"testing"

	"omen/internal/testkit"
)

func TestWhatIsWholeInADigestIsKept(t *testing.T) {
	cat := proposedFact{About: "Aki", Text: "猫が好き"}
	for _, c := range []struct {
		reply, summary string
		facts          []proposedFact
	}{
		{"Aki drew {a cat}.", "Aki drew {a cat}.", nil},
		{`Notes: {"summary": ["One.", "Two."], "facts": null}`, "One. Two.", nil},
		{`{"summary": "猫の話。", "facts": [{"about": "Aki", "text": "猫が好き", "replaces": "none"}]}`, "猫の話。", []proposedFact{cat}},
		{`{"summary": "猫の話。", "facts": [{"about": "Aki", "text": "猫が好き"}, {"about": "Ha`, "猫の話。", []proposedFact{cat}},
		{`{"summary": "猫の`, "", nil},
	} {
		summary, facts := readDigest(c.reply)
		testkit.Equal(t, summary, c.summary)
		testkit.Equal(t, facts, c.facts)
	}
}
