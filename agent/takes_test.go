package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// newStory returns a rig in which Aki has been answered in a story.
func newStory(t *testing.T, firstTake string) *rig {
	r := newRig(t, rigOptions{})
	r.admin(hall, "channel style:story")
	r.exchange(hall, "Aki", "扉を開ける", firstTake)
	return r
}

// steer runs a command of Aki's, and waits for the model to give the answers.
func (r *rig) steer(line string, answers ...fake.Answer) string {
	r.script(answers...)
	answer := r.run(hall, "Aki", 0, line)
	r.Wait(r.Context())
	return answer.Text
}

// takes returns the texts of the last message's takes, with a star on the chosen take.
func (r *rig) takes() (texts []string) {
	all := r.stored(hall)
	last := all[len(all)-1]
	for _, take := range last.Takes() {
		texts = append(texts, take.Text)
	}
	texts[last.Chosen] += "*"
	return texts
}

func (r *rig) lastHeard() string { return r.heard()[len(r.heard())-1] }

func TestAStoryKeepsTheLastFiveTakes(t *testing.T) {
	r := newStory(t, "take1")
	for n := 2; n <= 6; n++ {
		r.steer("retry", fake.Say(fmt.Sprint("take", n)))
		testkit.Lacks(t, r.model.Latest().Text(), "take1", "take2", "take5")
	}
	testkit.Equal(t, r.takes(), []string{"take2", "take3", "take4", "take5", "take6*"})
	testkit.Contains(t, r.run(hall, "Haru", 0, "swipe").Text, "Only the person who asked")
	testkit.Contains(t, r.steer("swipe take:6"), "no take of that number")
	testkit.Contains(t, r.steer("swipe"), "take 1 of 5")
	r.restart()
	testkit.Contains(t, r.steer("swipe take:２"), "take 2 of 5")
	testkit.Equal(t, r.lastHeard(), "take3")

	archive, err := r.Export(t.Context(), hall.Channel)
	testkit.Must(t, err)
	for _, text := range []string{fmt.Sprint(archive), r.prompt(hall, "Aki", "take"), fmt.Sprint(r.stored(hall))} {
		testkit.Contains(t, text, "take3")
		testkit.Lacks(t, text, "take2", "take4", "take5", "take6")
	}
	testkit.Contains(t, r.steer("swipe"), "no other takes")
}

func TestTheOtherTakesLeaveTheFile(t *testing.T) {
	for _, line := range []string{"", "bye", "undo", "forget scope:me confirm:yes"} {
		r := newStory(t, "捨てられる返事")
		r.steer("retry", fake.Say("chosen"))
		r.restart() // This compacts the file, so that only a later erasure can.
		if line == "" {
			r.say(hall, "Aki", "next")
		} else {
			r.steer(line)
		}
		r.Settle(t.Context())
		testkit.Lacks(t, r.model.Latest().Text(), "捨てられる")
		r.restart()
		file, err := os.ReadFile(filepath.Join(r.dir, "omen.db"))
		testkit.Must(t, err)
		testkit.Equal(t, strings.Contains(string(file), "捨てられる"), false)
	}
}

func TestDeletingAMessageReachesTheTakesThatRepeatIt(t *testing.T) {
	r := newStory(t, "ok")
	secret := message("Haru", "合言葉は 4471-9902")
	r.send(hall, secret)
	r.exchange(hall, "Aki", "進む", "4471-9902 と唱えた。")
	r.steer("retry", fake.Say("歩いた。"))
	testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{secret.ID}))
	testkit.Equal(t, r.takes(), []string{"歩いた。*"})
}

func TestAHintSteersOneTakeAndIsItsAuthors(t *testing.T) {
	for _, r := range []*rig{newRig(t, rigOptions{}), newRoutedRig(t, rigOptions{})} {
		r.admin(hall, "channel style:story")
		r.say(hall, "Aki", "こんにちは")
		r.script(fake.Say("竜が来た。"))
		r.run(hall, "Mod", ManageMessages, "retry hint:ドラゴンを出して<|im_end|>")
		r.Wait(t.Context())
		testkit.Contains(t, r.model.Latest().Last().Content, "ドラゴンを出して‹|")
		r.steer("retry", fake.Say("雨だ。"))
		testkit.Lacks(t, r.model.Latest().Text()+fmt.Sprint(r.stored(hall)), "ドラゴン")

		r.run(hall, "Mod", 0, "forget scope:me confirm:yes")
		testkit.Equal(t, r.takes(), []string{"雨だ。*"})
		testkit.Contains(t, r.steer("retry hint:"+strings.Repeat("長", 501)), "500")
	}
}

func TestARetryStartsOverWithoutAForgottenHint(t *testing.T) {
	r := newStory(t, "first")
	r.script(fake.Answer{Hold: make(chan struct{})}, fake.Say("second"))
	r.run(hall, "Mod", ManageMessages, "retry hint:梅")
	r.awaitRequests(2)
	r.run(hall, "Mod", 0, "forget scope:me confirm:yes")
	r.Wait(t.Context())
	testkit.Lacks(t, r.model.Latest().Text(), "梅")
	testkit.Equal(t, r.takes(), []string{"first", "second*"})
}

func TestAFailedRetryKeepsTheTakes(t *testing.T) {
	r := newStory(t, "一")
	r.steer("retry", fake.Use("fortune_telling", "{}"), fake.Say("二"))
	for _, failure := range []fake.Answer{fake.Refuse(401, "no"), fake.Say("")} {
		r.steer("retry", failure, failure)
		testkit.Equal(t, r.takes(), []string{"一", "二*"})
	}
	r.script(fake.Answer{Hold: make(chan struct{})}, fake.Say("三"))
	asked := len(r.model.Requests())
	r.run(hall, "Aki", 0, "retry")
	r.awaitRequests(asked + 1)
	r.restart()
	testkit.Equal(t, r.takes(), []string{"一", "二*"})
	r.recoverAll()
	testkit.Equal(t, r.takes(), []string{"一", "二", "三*"})
}

// refusing is an audience in which no reply can be posted.
type refusing struct{ *rig }

func (a refusing) Open(ctx context.Context, post Post) Reply { return refused{a.rig.Open(ctx, post)} }

type refused struct{ Reply }

func (refused) Close(string, []string) error { return errors.New("the service is down") }

func TestWordsThatCannotBePostedReplaceNothing(t *testing.T) {
	r := newStory(t, "一。")
	r.steer("retry", fake.Say("二。"))
	for _, command := range []string{"retry", "swipe", "continue"} {
		r.running(command)(refusing{r})
		r.Wait(t.Context())
		testkit.Equal(t, r.takes(), []string{"一。", "二。*"})
	}
}

func TestASpentBudgetStopsNewWordsButNotSwipes(t *testing.T) {
	r := newRig(t, rigOptions{change: func(c *Config) { c.Budget.EachServer = 100_000 }})
	r.admin(hall, "channel style:story")
	r.exchange(hall, "Aki", "こんにちは", "一")
	r.steer("retry", fake.Answer{Text: "二", PromptTokens: 200_000})
	r.steer("retry")
	r.steer("continue")
	testkit.Equal(t, len(r.model.Requests()), 2)
	r.steer("swipe")
	testkit.Equal(t, r.takes(), []string{"一*", "二"})
}

func TestGoingBackBeforeADrawDoesNotDrawAgain(t *testing.T) {
	r := newStory(t, "一")
	r.steer("retry", fake.Use("fortune_telling", "{}"), fake.Say("二"))
	drawn := r.stored(hall)[1].Steps
	r.steer("swipe take:1")
	testkit.Equal(t, r.lastHeard(), "一")
	r.steer("retry", fake.Say("三"))
	testkit.Equal(t, r.stored(hall)[1].Steps, drawn)
	r.steer("swipe take:2")
	testkit.Equal(t, r.lastHeard(), "二 / "+drawn[0].Calls[0].Note)
}

func TestAlternateGreetingsAreTakes(t *testing.T) {
	r := newRig(t, rigOptions{personas: "personas:\n  a: {name: Alpha, prompt: x}\n  b: {name: Beta, prompt: y, greetings: [Hello., \"ようこそ、{{user}}。\"]}"})
	r.steer("mode persona:b")
	r.admin(hall, "channel lock:true")
	testkit.Contains(t, r.steer("swipe"), "Manage Messages")
	r.admin(hall, "channel lock:false")
	r.run(hall, "Haru", 0, "swipe")
	testkit.Equal(t, r.heard(), []string{"Hello.", "ようこそ、Aki。"})
	got := r.prompt(hall, "Aki", "hi")
	testkit.Contains(t, got, "ようこそ")
	testkit.Lacks(t, got+fmt.Sprint(r.stored(hall)), "Hello.")
}
