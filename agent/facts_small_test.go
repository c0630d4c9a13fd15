package agent

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

// This file tests how facts are kept and used with a model in routed mode.

// smallModel has the stand-in propose facts, judge every doubtful pair, and answer look-ups as given.
func (r *rig) smallModel(verdict, lookedUp string, proposed ...fact) {
	r.model.Answer(func(req fake.Request) fake.Answer {
		switch {
		case isWeighing(req):
			return fake.Say("yes")
		case isExtraction(req):
			return fake.Say(lookedUp)
		case strings.HasPrefix(req.System(), "A person said one thing earlier"):
			return fake.Say(verdict)
		case strings.Contains(req.Last().Content, "<transcript>"):
			return digest("They talked.", proposed...)
		}
		return labelling("story", "{}")(req)
	})
}

func (r *rig) confide(who string, messages ...string) {
	for _, text := range messages {
		r.say(hall, who, text)
	}
	r.endAndSummarise(hall)
}

func TestARunOnFactGivesWayToTheMembersOwnWords(t *testing.T) {
	for name, newAnyRig := range map[string]func(*testing.T) *rig{
		"routed": func(t *testing.T) *rig { return newRoutedRig(t, rigOptions{}) },
		"native": func(t *testing.T) *rig { return newRig(t, rigOptions{}) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newAnyRig(t)
			r.smallModel("both", "", fact{About: "Aki", Text: "Aki has a cat and works as a nurse"})
			r.confide("Aki", "I have a cat called Mochi and I work as a nurse")
			testkit.Equal(t, r.facts(hall), []string{"I have a cat called Mochi", "I work as a nurse"})
		})
	}
}

func TestAQuestionGroundsNoFact(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "unknown", fact{About: "Aki", Text: "Aki's dog's name is Rex"})
	r.confide("Aki", "What is my dog's name?")
	testkit.Equal(t, r.facts(hall), nil)
}

func TestAStatementReplacesTheOneThatItOutdates(t *testing.T) {
	for verdict, want := range map[string][]string{
		"changed": {"妹は札幌に住んでる", "大阪に引っ越したよ", "ギターはやめた"},
		"both":    {"妹は札幌に住んでる", "ギターを弾いてる", "大阪に引っ越したよ", "ギターはやめた"},
	} {
		r := newRoutedRig(t, rigOptions{})
		r.smallModel(verdict, "")
		r.confide("春", "東京に住んでる", "妹は札幌に住んでる", "ギターを弾いてる")
		r.confide("春", "大阪に引っ越したよ", "ギターはやめた")
		testkit.Equal(t, r.facts(hall), want)
	}
}

func TestARelativeDateIsStoredAsADate(t *testing.T) {
	r := newRoutedRig(t, rigOptions{change: func(c *Config) { c.Zone = time.UTC }})
	r.smallModel("both", "")
	r.confide("Aki", "I have an interview in 10 days")
	facts, err := r.store.Facts(t.Context(), hall.Channel)
	testkit.Must(t, err)
	testkit.Equal(t, facts[0].Text, "I have an interview on "+facts[0].Time.UTC().AddDate(0, 0, 10).Format("Monday 2 January 2006"))
}

func TestDeletingAMessageTakesItsFactsAndTheReplyThatUsedThem(t *testing.T) {
	for name, text := range map[string]string{"repeated": "my cat is called Zabaglione", "translated": "猫の名前はザバイオーネです"} {
		t.Run(name, func(t *testing.T) {
			r := newRoutedRig(t, rigOptions{})
			r.smallModel("both", "")
			told := message("Aki", text)
			r.send(hall, told)
			r.confide("Aki", "I keep bees")
			r.model.Answer(func(fake.Request) fake.Answer { return fake.Say("Zabaglione") })
			r.say(hall, "Aki", "What is my cat called?")

			r.smallModel("both", "unknown")
			testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{told.ID}))
			r.Settle(t.Context())
			testkit.Equal(t, r.facts(hall), []string{"I keep bees"})
			testkit.Lacks(t, r.prompt(hall, "Aki", "hello again"), "Zabaglione")
		})
	}
}

func TestAYearOfFactsIsKeptAndChosenFromByRelevance(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.talk(hall, "Aki", "I keep bees", "ok", digest("s", fact{About: "Aki", Text: "keeps bees"}))
	var year store.Correction
	for day := range 498 {
		year.Facts.Add = append(year.Facts.Add, store.Fact{About: "id:Aki", Name: "Aki", Text: fmt.Sprint("owns item", day), Time: time.Now(), People: []string{"id:Aki"}})
	}
	session, err := r.store.Session(t.Context(), hall.Place)
	testkit.Must(t, err)
	testkit.Must(t, r.store.Correct(t.Context(), hall.Place, session.Revision, year))
	r.talk(hall, "Aki", "I play the oboe", "ok", digest("s", fact{About: "Aki", Text: "plays the oboe"}))
	testkit.Equal(t, len(r.facts(hall)), 500)

	got := r.prompt(hall, "Aki", "How are my bees?")
	testkit.Contains(t, got, "keeps bees")
	if shown := strings.Count(got, "owns item"); shown > 60 {
		t.Errorf("%d unrelated facts are in the prompt", shown)
	}

	r.talk(hall, "Aki", "I own a kite", "ok", digest("s", fact{About: "Aki", Text: "owns a kite"}))
	testkit.Equal(t, len(r.facts(hall)), 500)
	testkit.Equal(t, r.facts(hall)[0], "owns item0")
}

func TestAFactThatAlsoTellsSomethingElseOutlastsAChange(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("changed", "")
	r.confide("Aki", "I live in Leeds with my cat Mochi")
	r.confide("Aki", "I moved to York")
	testkit.Equal(t, r.facts(hall), []string{"I live in Leeds with my cat Mochi", "I moved to York"})

	r.reads(map[string]float64{"Leeds": 4, "York": 0})
	r.say(hall, "Aki", "Where do I live?")
	testkit.Contains(t, r.model.Latest().Last().Content, "“York”")
	r.say(hall, "Aki", "Where did I live before?")
	testkit.Contains(t, r.model.Latest().Last().Content, "“Leeds”")
}

func TestTheClockIsReadOnlyToAMessageAboutTime(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	reading := regexp.MustCompile(`\d\d:\d\d`)
	for text, want := range map[string]bool{"hello there": false, "what time is it?": true, "こんばんは": false, "いま何時？": true} {
		r.say(hall, "Aki", text)
		if got := r.model.Latest().Last().Content; reading.MatchString(got) != want {
			t.Errorf("%q was answered from %q", text, got)
		}
		r.endAndSummarise(hall)
	}
}

func TestAShortAnswerIsKeptWithItsQuestion(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.model.Answer(fake.Script(fake.Say("You never told me. What is it?")))
	r.say(hall, "Aki", "What is my cat called?")
	r.smallModel("both", "Mochi")
	r.say(hall, "Aki", "Mochi")
	r.say(hall, "Aki", "So what is my cat called?")
	testkit.Contains(t, r.model.Latest().Last().Content, "“Mochi”")
	r.endAndSummarise(hall)
	testkit.Equal(t, r.facts(hall), []string{"What is my cat called? → Mochi"})
}

func TestWhatHappenedOnADayThatIsOverIsNotOutdated(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("changed", "")
	r.confide("Aki", "I broke a string at practice yesterday", "my practice is tomorrow", "I started at Acme yesterday")
	r.confide("Aki", "my practice moved to Sundays", "I quit Acme")
	facts := strings.Join(r.facts(hall), "\n")
	testkit.Contains(t, facts, "I broke a string")
	testkit.Lacks(t, facts, "my practice is", "I started")
}

func TestAFactStaysUnlessTheModelIsSureThatItHasChanged(t *testing.T) {
	for doubt, want := range map[float64]int{0.01: 1, 0.1: 2} {
		r := newRoutedRig(t, rigOptions{})
		r.model.Answer(func(req fake.Request) fake.Answer {
			if strings.Contains(req.Last().Content, "<transcript>") {
				return digest("They talked.")
			}
			return fake.Answer{Text: "changed", Odds: map[string]float64{"changed": 1 - doubt, "both": doubt}}
		})
		r.confide("Aki", "I drink coffee every morning")
		r.confide("Aki", "I switched to tea")
		testkit.Equal(t, len(r.facts(hall)), want)
	}
}
