package sequel

import (
	"strings"
	"testing"

	"omen/internal/testkit"
)

var joins = []struct{ name, before, more, want string }{
	{"a new sentence", "She smiles.", "Then she leaves.", "She smiles. Then she leaves."},
	{"the whole again", `"Run!" *She turns.* It is dark.`, `"Run!" She turns. It is dark! A wolf howls.`, `"Run!" *She turns.* It is dark. A wolf howls.`},
	{"the last sentence again", "Night falls. We wait.", "We wait. Dawn comes.", "Night falls. We wait. Dawn comes."},
	{"the quoted end again", "We wait beside the old stone bridge.", "…beside the old stone bridge. Dawn comes.", "We wait beside the old stone bridge. Dawn comes."},
	{"nothing new", "Night falls. We wait.", "Night falls. We wait.", "Night falls. We wait."},
	{"a name that only recurs", "It was Aki.", "Aki turned.", "It was Aki. Aki turned."},
	{"a short sentence inside a word", "We go north.", "No. We stay.", "We go north. No. We stay."},
	{"a broken sentence", "She opened the", "...door.", "She opened the door."},
	{"a broken sentence again", "It rains. She ope", "It rains. She opened the door.", "It rains. She opened the door."},
	{"its last word again", "She opened the", "The door.", "She opened the door."},
	{"paragraphs", "One.\n\nTwo.", "Three.", "One.\n\nTwo.\n\nThree."},
	{"no words before", "", "Hello.", "Hello."},
	{"新しい文", "夜になった。", "狼が鳴く。", "夜になった。狼が鳴く。"},
	{"全文の繰り返し", "「行こう。」彼女は言った。", "「行こう」彼女は言った。扉が開く。", "「行こう。」彼女は言った。扉が開く。"},
	{"途切れた文", "彼女は扉を", "扉を開けた。", "彼女は扉を開けた。"},
	{"一文字の一致", "そこには", "はしごがある。", "そこにははしごがある。"},
}

func TestJoinDropsTheOverlap(t *testing.T) {
	for _, c := range joins {
		t.Run(c.name, func(t *testing.T) { testkit.Equal(t, Join(c.before, c.more), c.want) })
	}
}

func TestADraftOnlyGrows(t *testing.T) {
	for _, c := range joins {
		for end := range c.more {
			if draft := JoinDraft(c.before, c.more[:end]); !strings.HasPrefix(c.want, draft) {
				t.Errorf("%s: %q does not lead to %q", c.name, draft, c.want)
			}
		}
	}
}
