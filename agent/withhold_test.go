package agent

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

var filter = fake.Filter("禁句", plainAnswers)

// staysOpen checks that a channel is answered, and that no request has the word any more.
func (r *rig) staysOpen() {
	r.Helper()
	asked := len(r.model.Requests())
	testkit.Equal(r, r.say(hall, "Haru", "何の話？"), "ok")
	r.endAndSummarise(hall)
	r.restart()
	testkit.Equal(r, r.say(hall, "Haru", "猫の話は？"), "ok")
	for _, req := range r.model.Requests()[asked:] {
		testkit.Lacks(r, req.Text(), "禁句")
	}
}

func TestAFilteredMessageFailsAlone(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.model.Answer(filter)
	r.say(hall, "Haru", "猫の話をしよう")
	testkit.Contains(t, r.say(hall, "Aki", "猫の禁句"), "! ")
	r.staysOpen()
	testkit.Contains(t, r.model.Latest().Text(), "猫の話をしよう")
}

func TestAFilteredMessageSparesThoseThatWaitedWithIt(t *testing.T) {
	r := newRig(t, rigOptions{})
	hold := make(chan struct{})
	r.script(fake.Answer{Text: "first", Hold: hold})
	r.Hear(hall, message("Haru", "first"), r)
	r.awaitRequests(1)
	r.model.Answer(filter)
	r.Hear(hall, message("Aki", "猫の禁句"), r)
	r.Hear(hall, message("Mio", "a harmless line"), r)
	close(hold)
	r.Wait(t.Context())
	testkit.Equal(t, []any{len(r.heard()), r.heard()[2]}, []any{3, "ok"})
	testkit.Contains(t, r.model.Latest().Text(), "a harmless line")
}

func TestAFilteredWordIsFoundWhereverItIsKept(t *testing.T) {
	for name, plant := range map[string]func(*rig){
		"overheard":  func(r *rig) { r.Overhear(hall.Channel, message("Aki", "猫の禁句")) },
		"the window": func(r *rig) { r.say(hall, "Aki", "猫の禁句") },
		"memory": func(r *rig) {
			r.talk(hall, "Haru", "猫の禁句が好き", "ok", digest("禁句の話", fact{About: "Haru", Text: "猫の禁句が好き"}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, rigOptions{})
			plant(r)
			r.model.Answer(filter)
			testkit.Equal(t, r.say(hall, "Haru", "猫はどう？"), "ok")
			r.staysOpen()
		})
	}
}

func TestARefusalOfEverythingBlamesNoLine(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.model.Answer(fake.Script(fake.Refuse(400, "Bad request")))
	testkit.Contains(t, r.say(hall, "Aki", "猫の話"), "! ")
	r.model.Answer(plainAnswers)
	testkit.Contains(t, r.prompt(hall, "Aki", "again"), "猫の話")
}

func TestAFilteredResultFailsItsTurnAlone(t *testing.T) {
	for _, words := range []string{"Bad request", "The content filter stopped this"} {
		t.Run(words, func(t *testing.T) {
			site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "news: 禁句") }))
			t.Cleanup(site.Close)
			r := newRig(t, rigOptions{personas: `
personas: {bot: {name: Bot, prompt: P, skills: [news]}}
skills: {news: {description: News., http: {url: "` + site.URL + `"}, allow: [everyone]}}`})
			r.model.Answer(func(req fake.Request) fake.Answer {
				switch {
				case strings.Contains(req.Text(), "禁句"):
					return fake.Refuse(400, words)
				case req.Offers("news") && strings.Contains(req.Last().Content, "headlines"):
					return fake.Use("news", "{}")
				}
				return plainAnswers(req)
			})
			testkit.Contains(t, r.say(hall, "Aki", "headlines please"), "! ")
			var got []string
			for i := range 5 {
				if i == 3 {
					r.restart()
				}
				got = append(got, r.say(hall, fmt.Sprint("N", i), "good morning"))
			}
			testkit.Equal(t, got, []string{"ok", "ok", "ok", "ok", "ok"})
		})
	}
}

func TestAFilteredResultInTheWindowIsFound(t *testing.T) {
	r, _ := walkingRig(t, func() {})
	r.model.Answer(walker("park", fake.Say("done")))
	r.say(hall, "Aki", "take a stroll")
	r.model.Answer(fake.Filter("walk number", plainAnswers))
	var got []string
	for i := range 3 {
		got = append(got, r.say(hall, fmt.Sprint("N", i), "good morning"))
		r.restart()
	}
	testkit.Equal(t, got, []string{"ok", "ok", "ok"})
}

func TestAFilteredRetryCanBeRetried(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.exchange(hall, "Aki", "Tell me a ghost story", "first")
	r.script(fake.Answer{FinishReason: "content_filter"})
	r.run(hall, "Aki", 0, "retry")
	r.Wait(t.Context())
	before := len(r.heard())
	r.script(fake.Say("second"))
	r.run(hall, "Aki", 0, "retry")
	r.Wait(t.Context())
	testkit.Equal(t, r.heard()[before:], []string{"second"})
}

func TestAFilteredPersonaBlamesNoLine(t *testing.T) {
	r := newRig(t, rigOptions{personas: "personas: {a: {name: A, prompt: 禁句}}"})
	r.model.Answer(fake.Filter("禁句", plainAnswers))
	r.say(hall, "Haru", "My cat is Mochi")
	testkit.Equal(t, r.stored(hall)[0].Withheld, false)
}

func TestAFilteredMessageFailsAloneInRoutedMode(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.model.Answer(fake.Filter("禁句", labelling("story", "{}")))
	r.say(hall, "Haru", "猫の話")
	testkit.Contains(t, r.say(hall, "Aki", "猫の禁句"), "! ")
	r.staysOpen()
	testkit.Lacks(t, r.log.String(), "禁句")
}

func TestAWithheldLineIsNotReviewed(t *testing.T) {
	r := newRig(t, rigOptions{personas: "personas: {a: {name: A, prompt: P, reflect: true}}"})
	r.model.Answer(filter)
	r.say(hall, "Aki", "猫の禁句")
	asked := len(r.model.Requests())
	r.say(hall, "Haru", "hello")
	r.Settle(t.Context())
	for _, req := range r.model.Requests()[asked:] {
		testkit.Lacks(t, req.Text(), "禁句")
	}
}
