package route

import (
	"strings"
	"testing"

	"omen"
	"omen/agent/llm"
	"omen/internal/testkit"
)

func drawingOf(description string) string {
	return `draw_picture{"description":"` + description + `"}`
}

func TestRulesFindARequestForAPicture(t *testing.T) {
	r := newRig(t, omen.Personas)
	r.CanDraw = true
	for message, description := range map[string]string{
		"draw me a cat in a spacesuit":                     "a cat in a spacesuit",
		"Tsunko, could you please draw a red fox for me?":  "a red fox",
		"hey tsunko can u paint a picture of Mt Fuji, pls": "Mt Fuji",
		"tsunko draw Masaru eating ramen":                  "Masaru eating ramen",
		"I'm bored. Generate an image of a castle!":        "a castle",
		"draw yourself as a pirate":                        "Tsunko as a pirate",
		"draw me as a knight":                              "a person as a knight",
		"draw the fortune teller":                          "the fortune teller",
		"draw two cats":                                    "two cats",
		"draw me a picture":                                anything.EN,
		"draw something":                                   anything.EN,
		"send a selfie":                                    "A selfie of Tsunko",
		"can I get a pic of you at the beach?":             "A selfie of Tsunko at the beach",
		"自撮り送って":                                           "ツン子の自撮り",
		"ねえ、海で自撮りを撮ってくれない？":                                "海でツン子の自撮り",
		"マサルの絵を描いて":                                        "マサル",
		"ツン子、ラーメンを食べるネコ描いて！":                               "ラーメンを食べるネコ",
		"あなたの似顔絵をかいてほしいな":                                  "ツン子",
		"夕焼けのイラストを作ってください。":                                "夕焼け",
		"何か絵を描いてよ":                                         anything.JA,
	} {
		if got := r.decide("tsunko", Message{Text: message}, "story"); got != drawingOf(description) {
			t.Errorf("%q: got %s, want %q", message, got, description)
		}
	}
	testkit.Equal(t, len(r.model.Requests()), 0)
}

func TestANearMissGetsNoPicture(t *testing.T) {
	r := newRig(t, omen.Personas)
	for _, message := range []string{
		"I drew a cat today", "draw a fortune", "can u draw me a fortune, new day new me", "draw me one", "Draw another one.", "it was a draw",
		"my turn, draw mine", "draw whenever you're ready",
		"Draw!", "draw again", "can you draw?", "can you draw well?", "I can't draw hands", "how do I draw a horse?", "don't draw a cat",
		"draw your own conclusions", "draw up a plan", "draw a card", "draw your sword!", "paint is expensive", "I took a selfie",
		`she said "draw me a sheep"`, "draw that", "remind me at 5pm to draw a cat", "show me your selfie stick",
		"絵を描くのが好き", "猫の絵を描いてみた", "絵を描いてる", "絵を描いてくれてありがとう", "絵を描いて、寝た", "自撮りうまくなりたい", "自撮り送ってきた",
		"手紙を書いて", "将来を思い描いてみて", "「猫を描いて」って言われた", "絵は描かないで", "おみくじ引いて",
	} {
		r.CanDraw = false
		without := r.decide(teller, Message{Text: message}, "story")
		r.CanDraw = true
		if got := r.decide(teller, Message{Text: message}, "story"); got != without {
			t.Errorf("%q: got %s, want %q", message, got, without)
		}
	}
}

func TestADrawingDependsOnTheStageAndTheExchangeBefore(t *testing.T) {
	r := newRig(t, omen.Personas)
	cat := Message{Text: "draw a cat"}
	testkit.Equal(t, r.decide("masaru", cat, "story"), "")

	r.CanDraw = true
	testkit.Equal(t, r.decide(boy, cat), `change_chat_mode{"mode":"fortune_teller"} `+drawingOf("a cat"))
	testkit.Equal(t, r.decide(boy, Message{Text: "自撮り送って"}), "")
	before := Exchange{Reply: "虹が出たメカ", Calls: []llm.Call{call("draw_picture", arguments{Description: "猫"})}}
	testkit.Equal(t, r.decide("masaru", Message{Text: "もう一枚描いて", Before: before}), drawingOf("猫"))
	testkit.Equal(t, r.decide("masaru", Message{Text: "draw another one", Before: before}), drawingOf("猫"))
	testkit.Equal(t, r.decide("masaru", Message{Text: "それを絵にして", Before: before}), drawingOf("虹が出たメカ"))

	r.IsStory = true
	testkit.Equal(t, r.decide("masaru", Message{Text: "Draw the dagger."}, "story"), "")
	testkit.Equal(t, r.decide("masaru", Message{Text: "Draw a picture of the dagger."}), drawingOf("the dagger"))
	testkit.Equal(t, r.decide("masaru", Message{Text: "draw yourself"}), drawingOf("Masaru"))
}

func TestTheSkillChangesNoRouteWhileDrawingIsOff(t *testing.T) {
	withoutSkill := strings.ReplaceAll(omen.Personas, ", draw_picture]", "]")
	testkit.Lacks(t, withoutSkill, "draw_picture")
	routesWith := func(personas string) (routes []string) {
		r := newRig(t, personas)
		for _, speaker := range r.Cast.IDs() {
			for _, message := range []string{"draw me a cat", "send a selfie", "draw my fortune", "マサルの絵を描いて", "自撮り送って", "じゃんけんしよう"} {
				routes = append(routes, r.decide(speaker, Message{Text: message}, "story"))
			}
		}
		for _, request := range r.model.Requests() {
			routes = append(routes, string(request.Raw))
		}
		return routes
	}
	testkit.Equal(t, routesWith(omen.Personas), routesWith(withoutSkill))
}
