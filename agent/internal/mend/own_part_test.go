package mend

import (
	"strings"
	"testing"

	"omen/agent/persona"
	"omen/internal/i18n"
)

func miosPart() *OwnPart {
	cast := []*persona.Persona{
		{ID: "mio", Name: i18n.Text{EN: "Mio", JA: "ミオ"}},
		{ID: "ren", Name: i18n.Text{EN: "Ren Sato", JA: "レン"}, Examples: []i18n.Text{
			{EN: "Hoist the sail, matey!", JA: "出発するメカ！"}, {EN: "Not now, matey.", JA: "あとでメカ。"},
		}},
	}
	return NewOwnPart(Scene{Speaker: cast[0], Cast: cast, Shown: []string{"Aki", "春", "(^_^)["}, BorrowsTics: true})
}

// labelled has replies of which nothing wrong may show, even while they stream.
var labelled = map[string]string{
	"Mio: Hello.\nRen: Hi.\nMio: Bye.":             "Hello.",
	"**Mio:** *waves* Hello.\n\n**Ren Sato:** Hi.": "*waves* Hello.",
	"**Mio**\nHello.\n**Ren**\nHi.":                "Hello.",
	"Mio (smiling): Hello. REN (softly): Hi.":      "Hello.",
	"\"Hello.\" **Ren**: \"Hi.\"":                  `"Hello."`,
	"Hello.\n[Aki]: Hi.":                           "Hello.",
	"Hello.\nMio: Anyone?":                         "Hello.\nAnyone?",
	"Aki: Are you there?\nYes, I am.":              "Yes, I am.",
	"Ren: I am here.\nAnd hungry.\nMio: So am I.":  "So am I.",
	"Ren: I am here.\n\nAnd hungry.":               "",
	"ミオ「こんにちは。」レン「やあ。」":                            "「こんにちは。」",
	"ミオ：こんにちは\n春：やあ":                               "こんにちは",
	"こんにちは！\n【レン】やあ":                               "こんにちは！",
	"レン（小声で）「やあ」\nミオ「なに？」":                         "「なに？」",
	"Ren, wait! Render it down. Aki is right: go.": "Ren, wait! Render it down. Aki is right: go.",
	"レン、待って。春の「あれ」を見た？":                            "レン、待って。春の「あれ」を見た？",
	"Who goes there? Ren":                          "Who goes there? Ren",
	"*Ren is asleep, so she whispers.* \"Hush.\"":  `*Ren is asleep, so she whispers.* "Hush."`,
	"Ren said that we must go. \"Now,\" Mio says.": `Ren said that we must go. "Now," Mio says.`,
}

func TestASpeechKeepsToItsOwnPartWhileItStreams(t *testing.T) {
	part := miosPart()
	for reply, want := range labelled {
		if got, _ := part.Trim(reply, false); got != want {
			t.Errorf("%q is trimmed to %q, want %q", reply, got, want)
		}
		for end := range reply {
			if draft, _ := part.Trim(reply[:end], true); !strings.HasPrefix(want, draft) {
				t.Errorf("the draft %q shows as %q", reply[:end], draft)
			}
		}
	}
}

func TestNarratedLinesAndBorrowedTicsAreTrimmed(t *testing.T) {
	part := miosPart()
	for reply, want := range map[string]string{
		`"Ready?" Ren nods and says, "Always."`: `"Ready?"`,
		`Ready? "Always," Ren replies.`:         "Ready?",
		"「行くよ」「うん」とレンが答えた。":                     "「行くよ」",
		"「行くよ」レンは小さく答えた。「うん」":                   "「行くよ」",
		"The rolls:\nAki: 14\nRen: 3":           "The rolls:\nAki: 14\nRen: 3",
		"Soup is ready, matey! Eat up, matey":   "Soup is ready! Eat up",
		"メカ！火を消すよ。":                             "火を消すよ。",
		"スープができたよメカ！メカの修理は？":                    "スープができたよ！メカの修理は？",
	} {
		if got, _ := part.Trim(reply, false); got != want {
			t.Errorf("%q is trimmed to %q, want %q", reply, got, want)
		}
	}
}

func FuzzOwnPart(f *testing.F) {
	for reply := range labelled {
		f.Add(reply, true)
	}
	part := miosPart()
	f.Fuzz(func(t *testing.T, reply string, isDraft bool) {
		if own, _ := part.Trim(reply, isDraft); len(own) > len(reply) {
			t.Errorf("%q has grown to %q", reply, own)
		}
	})
}
