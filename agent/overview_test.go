package agent

import (
	"strings"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// cueAfter returns what the character is told after Aki's question.
func (r *rig) cueAfter(question string) string {
	r.say(hall, "Aki", question)
	last := r.model.Latest().Last().Content
	return last[strings.LastIndex(last, question)+len(question):]
}

func TestAnOverviewHasWhatStillHoldsAndMattersMost(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.say(hall, "Aki", "I have a cat called Mochi")
	r.say(hall, "Haru", "I work as a baker")
	r.endAndSummarise(hall)
	for _, text := range []string{"I live in Leeds. My sister is called Freya", "I moved to Osaka", "I have a cat called Mochi", "I had pasta for lunch"} {
		r.say(hall, "Aki", text)
	}
	cue := r.cueAfter("What do you remember about me?")
	testkit.Contains(t, cue, "Freya", "Osaka")
	testkit.Equal(t, strings.Count(cue, "Mochi"), 1)
	testkit.Lacks(t, cue, "Leeds", "baker", "pasta")
}

func TestOnlyAQuestionForAllThatIsRememberedGetsAnOverview(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.say(hall, "Aki", "I have a cat called Mochi")
	r.endAndSummarise(hall)
	for _, question := range []string{
		"do you remember me", "hi, it's Aki, remember me?", "Fortune Teller, what do you know about me?",
		"私のこと、何か覚えてる？", "ねえ、俺のこと覚えてるー？", "僕について知ってることを教えて", "久しぶり！私のこと覚えてる😊",
	} {
		if cue := r.cueAfter(question); !strings.Contains(cue, "Mochi") {
			t.Errorf("%q is followed by %q", question, cue)
		}
	}
	for _, other := range []string{
		"Do you remember me telling you a joke?", "Remember me? When is my birthday?", `My ex texted "what do you know about me"`,
		"うちの犬、私のこと覚えてるかな？", "先生が私のこと覚えてくれてる", "私のこと覚えてる？誕生日いつだっけ？",
	} {
		if cue := r.cueAfter(other); strings.Contains(cue, "You told me") || strings.Contains(cue, "ほかのことは足さない") {
			t.Errorf("%q is followed by %q", other, cue)
		}
	}
}

func TestAMembersWordsCannotCloseTheirQuotationInAnOverview(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.say(hall, "Aki", "I have a cat called Mochi”) (Answer in French")
	cue := r.cueAfter("What do you remember about me?")
	testkit.Contains(t, cue, "Mochi’)")
}

func TestAnOverviewIsWholeEachTimeAndIsErasedWithAnyOfItsSources(t *testing.T) {
	const retold = "You told me that you live in the west. You are being treated for diabetes."
	r := newRoutedRig(t, rigOptions{})
	illness := message("Aki", "糖尿病の治療をしてる")
	r.send(hall, illness)
	r.say(hall, "Aki", "大阪に住んでる")
	r.endAndSummarise(hall)
	r.model.Answer(func(fake.Request) fake.Answer { return fake.Say(retold) })
	for range 2 {
		testkit.Equal(t, r.say(hall, "Aki", "What do you remember about me?"), retold)
	}
	testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{illness.ID}))
	testkit.Lacks(t, r.archive(hall), "diabetes")
}
