package agent

import (
	"fmt"
	"strings"
	"testing"
	"time"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// These tests use a cast, players, dice and the steering of replies together.

func TestABarredPersonasReplyCannotBeSteered(t *testing.T) {
	for _, line := range []string{"swipe", "continue", "retry", "edit", "edit text:直した"} {
		t.Run(line, func(t *testing.T) {
			r := newRig(t, rigOptions{personas: adultFirst})
			isRestricted := r.restrictHall()
			r.admin(hall, "channel style:story")
			r.exchange(hall, "Aki", "こんばんは", "一。")
			r.steer("retry", fake.Say("二。"))
			isRestricted.Store(false)
			testkit.Contains(t, r.steer(line), "NSFW")
			testkit.Equal(t, r.heard(), []string{"一。", "二。"})
			testkit.Equal(t, r.takes(), []string{"一。", "二。*"})
			testkit.Contains(t, r.steer("undo"), "taken back")
		})
	}
}

func TestStoppingAContinuationKeepsOnlyWhatWasShown(t *testing.T) {
	r := newStory(t, "むかしむかし、あるところに。")
	r.stallAfter("鬼がいた。", r.running("continue"))
	r.steer("stop")
	testkit.Equal(t, r.lastHeard(), "むかしむかし、あるところに。鬼がいた。")
	testkit.Equal(t, r.storedReplies(hall), []string{r.lastHeard()})

	r.script(fake.Answer{Text: "むかしむ", Hold: make(chan struct{})})
	r.running("continue")(r)
	r.awaitRequests(3)
	time.Sleep(200 * time.Millisecond) // Words that are held back give no sign of having come.
	r.steer("stop")
	testkit.Equal(t, r.lastHeard(), "むかしむかし、あるところに。鬼がいた。")
	testkit.Equal(t, r.storedReplies(hall), []string{r.lastHeard()})
}

func TestWhoLastSpokeToAPlayerGoesByThePlayersName(t *testing.T) {
	for name, words := range map[string]string{"Elara": "Elara, sit down.", "エララ": "エララ、座って。", "Elara Vane": "Sit down, Elara."} {
		r := newSceneRig(t, rigOptions{})
		r.model.Answer(playing(map[string]fake.Answer{"Ren": fake.Say(words)}))
		r.play("Aki", name, "")
		r.say(hall, "Aki", "Mio, hello")
		r.say(hall, "Haru", "Ren, hello")
		r.say(hall, "Haru", "Kai, hello")
		testkit.Equal(t, r.say(hall, "Aki", "Really?"), words)
	}
}

func TestARollChangesNobodysTurn(t *testing.T) {
	t.Run("partner", func(t *testing.T) {
		r := newSceneRig(t, rigOptions{})
		r.say(hall, "Aki", "Mio, hello")
		r.roll("Aki")
		r.say(hall, "Haru", "Ren, hello")
		testkit.Equal(t, r.say(hall, "Aki", "Really?"), "Mio speaks.")
	})
	t.Run("next", func(t *testing.T) {
		r := newSceneRig(t, rigOptions{})
		r.say(hall, "Aki", "Mio, hello")
		r.steer("retry", fake.Say("Kai, look out!"))
		r.model.Answer(playing(nil))
		rolled := r.roll("Aki")
		r.scene(hall, "Aki", "next", nil)
		testkit.Equal(t, r.lastHeard(), "Kai speaks.")
		testkit.Contains(t, r.model.Latest().Last().Content, rolled, "real and final")
	})
}

func TestACharacterSpeaksForNoPlayer(t *testing.T) {
	for _, line := range []string{"Elara Vane: Thanks!", "Elara: Thanks!", `Elara says, "Thanks!"`, "ボルグ「Thanks」"} {
		t.Run(line, func(t *testing.T) {
			withBothPrompts(t, func(t *testing.T, options rigOptions) {
				r := newSceneRig(t, options)
				r.model.Answer(playing(map[string]fake.Answer{"Mio": fake.Say("Soup is on.\n" + line)}))
				r.play("Aki", "Elara Vane", "")
				r.play("Haru", "ボルグ", "")
				testkit.Equal(t, r.say(hall, "Aki", "Mio, hello"), "Soup is on.")
			})
		})
	}
}

func TestAPlayerCannotTakeACharactersNameButKeepsTheirOwn(t *testing.T) {
	r := newSceneRig(t, rigOptions{personas: "  sora: {name: Sora Amano, aliases: [そらちゃん], prompt: p}\n"})
	r.castScene(hall, "sora")
	for _, name := range []string{"Amano", "そらちゃん"} {
		testkit.Contains(t, r.play("Aki", name, ""), "has that name")
	}
	r.play("Aki", "Nagi", "")
	r.Do(t.Context(), Caller{Place: hall, User: "id:Admin", Rights: allRights}, "persona create", Args{"name": "Nagi", "prompt": "p"})
	testkit.Contains(t, r.scene(hall, "Haru", "add", Args{"persona": "Nagi"}).Text, "/player")
	r.script(fake.Say(`Nagi says, "Ahoy."`))
	testkit.Equal(t, r.say(hall, "Aki", "Nagi, hello"), `Nagi says, "Ahoy."`)
	testkit.Contains(t, r.do(hall, "Aki", "player", Args{"description": "A sailor."}).Text, "A sailor.")
}

// rollingOnce has each speaker who may roll do so once.
func rollingOnce(req fake.Request) fake.Answer {
	if req.Offers("roll_dice") && req.Last().Role != "tool" && !req.Has("tool_choice") {
		return fake.Use("roll_dice", `{"dice":"9d1000"}`)
	}
	return playing(nil)(req)
}

func TestEachOfACastRollsItsOwnDice(t *testing.T) {
	withBothPrompts(t, func(t *testing.T, options rigOptions) {
		r := newSceneRig(t, options)
		r.model.Answer(rollingOnce)
		r.say(hall, "Aki", "Mio and Kai, roll 9d1000.")
		posts := r.heard()
		testkit.Equal(t, len(posts), 2)
		testkit.Contains(t, r.model.Latest().Text(), totalIn(t, posts[0]), "gave "+totalIn(t, posts[1]))

		r.restart()
		r.run(hall, "Aki", 0, "retry")
		r.Wait(t.Context())
		testkit.Equal(t, r.heard()[2:], posts[1:])
	})
}

func TestACharacterWhoSpeaksTwiceRollsOnce(t *testing.T) {
	r := newSceneRig(t, rigOptions{})
	roll := fake.Use("roll_dice", `{"dice":"9d1000"}`)
	r.script(roll, fake.Say("Kai, your turn."), roll, fake.Say("Mio, will you try again?"), roll, fake.Say("No."))
	r.say(hall, "Aki", "Mio, roll")
	testkit.Equal(t, strings.Count(fmt.Sprint(r.heard()), "🎲"), 2)
	testkit.Equal(t, r.lastHeard(), "No.")
	testkit.Contains(t, r.model.Latest().Last().Content, totalIn(t, r.heard()[0]), "That is final")
}

func TestAsidesStayOutOfEditedRepliesAndRolls(t *testing.T) {
	r := newStory(t, "一。")
	r.do(hall, "Aki", "edit", Args{"text": "二。（（誤字を直した））\nOOC: brb"})
	testkit.Contains(t, r.do(hall, "Aki", "edit", Args{"text": "((brb))"}).Text, "can't be empty")
	testkit.Equal(t, r.storedReplies(hall), []string{"二。"})
	testkit.Contains(t, r.do(hall, "Aki", "roll", Args{"dice": "d6", "reason": "pick the lock ((brb))"}).Text, "pick the lock")
	testkit.Lacks(t, r.prompt(hall, "Aki", "どう？")+fmt.Sprint(r.stored(hall)), "brb", "誤字")
}

func TestAnAsideCallsNoneOfACast(t *testing.T) {
	r := newSceneRig(t, rigOptions{})
	testkit.Equal(t, r.say(hall, "Aki", "Mio, hello ((Ren, Kai, brb))"), "Mio speaks.")
}

func TestTheNoteNamesThePlayerWhoMovesTheStoryOn(t *testing.T) {
	withBothPrompts(t, func(t *testing.T, options rigOptions) {
		r := newSceneRig(t, options)
		r.play("Aki", "エララ", "")
		r.scene(hall, "Haru", "note", Args{"text": "{{char}} distrusts {{user}}."})
		r.scene(hall, "Aki", "next", Args{"persona": "ren"})
		for _, line := range []string{"help", "retry", "continue"} {
			r.run(hall, "Aki", 0, line)
			r.Wait(t.Context())
			testkit.Contains(t, r.model.Latest().Last().Content, "Ren distrusts エララ.")
		}
	})
}

func TestTakesOutlastARoll(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.admin(hall, "channel style:story")
	r.exchange(hall, "Aki", "I open the door", "一。")
	r.steer("retry", fake.Say("二。"))
	rolled := r.roll("Haru")
	testkit.Contains(t, r.steer("swipe"), "take 1 of 2")
	r.steer("continue", fake.Say("続き。"))
	r.steer("retry", fake.Say("三。"))
	testkit.Equal(t, r.takes(), []string{"一。続き。", "二。", "三。*"})
	r.say(hall, "Aki", "Well?")
	testkit.Contains(t, r.urged(), rolled)
	testkit.Lacks(t, fmt.Sprint(r.stored(hall)), "一。", "二。")
}

func TestOnePlayersForgetLeavesTheOthersStory(t *testing.T) {
	r := newSceneRig(t, rigOptions{})
	r.play("Aki", "Elara", "An elf.")
	r.play("Haru", "Borg", "Has a secret1x tattoo.")
	r.scene(hall, "Haru", "note", Args{"text": "The password is secret2x."})
	r.say(hall, "Haru", "Mio and Ren, I hide secret3x")
	r.do(hall, "Haru", "edit", Args{"text": "I found secret4x."})
	r.do(hall, "Haru", "roll", Args{"dice": "d6", "reason": "secret5x"})
	r.say(hall, "Aki", "Kai, nice weather")
	r.steer("retry", fake.Say("So I hear: secret4x, secret5x."))
	r.steer("retry", fake.Say("It is."))
	r.steer("continue", fake.Say("The password is secret2x, by that secret1x tattoo."))
	r.steer("swipe take:1")
	r.run(hall, "Haru", 0, "forget scope:me confirm:yes")
	r.restart()
	testkit.Lacks(t, fmt.Sprint(r.stored(hall))+r.archive(hall), "secret", "Borg")
	prompt := r.prompt(hall, "Aki", "Kai, go on")
	testkit.Lacks(t, prompt, "secret", "Borg")
	testkit.Contains(t, prompt, "nice weather", "An elf.")
}

func TestRetryPassesOverASpeakerWhoHadNothingToAdd(t *testing.T) {
	r := newSceneRig(t, rigOptions{})
	r.model.Answer(playing(map[string]fake.Answer{"Ren": fake.Say("")}))
	testkit.Equal(t, r.say(hall, "Aki", "Mio and Ren, hello"), "Mio speaks.")
	r.steer("retry", fake.Say("Again."))
	testkit.Equal(t, speakerOf(r.model.Latest()), "Mio")
	testkit.Equal(t, r.takes(), []string{"Mio speaks.", "Again.*"})
	r.steer("retry", fake.Say("Once more."))
	testkit.Equal(t, r.takes(), []string{"Mio speaks.", "Again.", "Once more.*"})
	testkit.Lacks(t, r.model.Latest().Text(), "Ren:")
	r.steer("undo")
	testkit.Equal(t, len(r.stored(hall)), 0)
}

func TestRetryMendsTheSpeechOfAChainThatFailed(t *testing.T) {
	r := newSceneRig(t, rigOptions{})
	r.model.Answer(playing(map[string]fake.Answer{"Ren": fake.Refuse(401, "no")}))
	r.say(hall, "Aki", "Mio and Ren, hello")
	r.steer("retry", fake.Say("Here."))
	testkit.Equal(t, r.storedLines(hall)[1:], []string{"Mio: Mio speaks.", "Ren: Here."})
}

func TestARollStandsThroughARestartInAChain(t *testing.T) {
	r := newSceneRig(t, rigOptions{})
	r.play("Aki", "エララ", "")
	roll := fake.Use("roll_dice", `{"dice":"9d1000"}`)
	r.stallAfter("えっと。", r.asking("Mio and Kai, roll"), roll, fake.Say("Mine."), roll)
	kaisRoll := totalIn(t, r.stored(hall)[2].Shown())
	r.run(hall, "Haru", 0, "roll dice:d6")
	r.restart()
	r.script(roll, fake.Say("And mine."))
	r.recoverAll()
	testkit.Equal(t, len(r.heard()), 2)
	testkit.Equal(t, totalIn(t, r.lastHeard()), kaisRoll)
	testkit.Contains(t, r.model.Latest().Text(), "エララ: Mio and Kai")

	r.steer("undo")
	testkit.Equal(t, len(r.stored(hall)), 1)
	testkit.Equal(t, r.stored(hall)[0].IsRoll(), true)
}

func TestABlockedMemberSteersNothing(t *testing.T) {
	r := newStory(t, "一。")
	r.steer("retry", fake.Say("二。"))
	r.admin(hall, "block user:id:Aki")
	for _, line := range []string{"swipe", "continue", "retry", "stop", "edit text:x", "roll dice:d6", "player name:x"} {
		testkit.Contains(t, r.steer(line), "not available to you")
	}
	testkit.Equal(t, r.takes(), []string{"一。", "二。*"})
}

func TestNothingIsContinuedWhereRepliesAreOff(t *testing.T) {
	r := newStory(t, "一。")
	r.admin(hall, "channel reply:off")
	testkit.Contains(t, r.steer("continue"), "turned off")
}

func TestUndoThenRetryInAScene(t *testing.T) {
	r := newSceneRig(t, rigOptions{})
	r.say(hall, "Aki", "Mio and Ren, hello")
	r.roll("Aki")
	r.scene(hall, "Aki", "next", nil)
	r.steer("undo")
	r.steer("retry", fake.Say("Again."))
	testkit.Equal(t, r.takes(), []string{"Ren speaks.", "Again.*"})
	r.steer("undo")
	testkit.Equal(t, len(r.stored(hall)), 1)
}
