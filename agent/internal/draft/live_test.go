package draft

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"omen/agent/llm"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/testkit"
)

// liveIdeas have, for each sentence, a pattern that a draft about it is sure to match.
var liveIdeas = map[string][]struct{ sentence, subject string }{
	"en": {{"a grumpy lighthouse cat", `(?i)lighthouse|\bcat\b|feline`}, {"a cheerful dragon who bakes bread", `(?i)dragon|bak|bread`}},
	"ja": {{"方言で話す宇宙飛行士", `宇宙|飛行士`}, {"パンを焼くのが好きな陽気なドラゴン", `ドラゴン|竜|龍|パン`}},
}

var liveKeeper = &persona.Persona{
	Name: i18n.Text{EN: "Barnacle", JA: "フジツボ"},
	Prompt: i18n.Text{
		EN: "You are a grumpy old cat who keeps a lighthouse. You love fish and cannot stand gulls.",
		JA: "あなたは灯台を守る、気難しい年寄りの猫です。魚が大好きで、カモメが嫌いです。",
	},
}

func TestLiveDrafts(t *testing.T) {
	routes := routesTo(testkit.Live(t))
	for _, lang := range []string{"en", "ja"} {
		for _, idea := range liveIdeas[lang] {
			t.Run(lang+"/character", func(t *testing.T) {
				c, err := Character(t.Context(), routes, lang, idea.sentence)
				testkit.Must(t, err)
				t.Logf("%s:\n%+v", idea.sentence, c)
				if !regexp.MustCompile(idea.subject).MatchString(c.Prompt) {
					t.Error("the draft is about someone else")
				}
				if c.Dialogues[0].Reply == c.Dialogues[1].Reply || c.Dialogues[0].Reply == c.Dialogues[0].User {
					t.Error("the dialogues only repeat themselves")
				}
				checkNoExampleIn(t, characterForm, lang, c.Prompt+c.Greeting)
			})
		}
		t.Run(lang+"/life", func(t *testing.T) { checkLiveLife(t, routes, lang) })
	}
}

func checkLiveLife(t *testing.T, routes []llm.Route, lang string) {
	drafted, err := Life(t.Context(), routes, lang, liveKeeper)
	testkit.Must(t, err)
	t.Log("\n" + drafted.YAML[strings.Index(drafted.YAML, "actions:"):])
	var names string
	for _, action := range drafted.Rules.Actions {
		names += action.Name.In(lang) + "\n"
	}
	if !regexp.MustCompile(`(?i)light|lamp|fish|gull|灯|魚|カモメ`).MatchString(names) {
		t.Error("the life is someone else's")
	}
	if i18n.IsJapanese(names) != (lang == "ja") {
		t.Error("the life is in another language")
	}
	checkNoExampleIn(t, lifeForm, lang, names)
	testkit.Must(t, checkMonth(drafted.Rules, time.Date(2026, 4, 6, 7, 0, 0, 0, time.UTC), 1))
}

func checkNoExampleIn(t *testing.T, f form, lang, text string) {
	for _, field := range f.fields {
		if example := field.example.In(lang); strings.Contains(text, example) {
			t.Errorf("%q is copied from the example", example)
		}
	}
}
