package agent

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestContinueLengthensTheLastReply(t *testing.T) {
	for _, r := range []*rig{newRig(t, rigOptions{}), newRoutedRig(t, rigOptions{})} {
		r.admin(hall, "channel style:story")
		testkit.Contains(t, r.steer("continue"), "no such reply")
		r.model.Answer(fake.Script(fake.Say("夜になった。")))
		r.say(hall, "Aki", "こんにちは")
		testkit.Contains(t, r.run(hall, "Haru", 0, "continue").Text, "Only the person who asked")
		r.steer("continue", fake.Say("夜になった。狼が鳴く。"))
		asked := r.model.Latest().Last()
		testkit.Equal(t, asked.Role, "user")
		testkit.Contains(t, asked.Content, "「夜になった。」")
		testkit.Equal(t, r.storedReplies(hall), []string{"夜になった。狼が鳴く。"})

		for _, failure := range []fake.Answer{fake.Say("狼が鳴く。"), fake.Refuse(401, "no")} {
			r.steer("continue", failure)
			testkit.Contains(t, r.lastHeard(), "! ")
			testkit.Equal(t, r.storedReplies(hall), []string{"夜になった。狼が鳴く。"})
		}
		testkit.Lacks(t, r.prompt(hall, "Aki", "こんばんは"), "続きだけ")
	}
}

func TestAContinuationDoesNotBringBackWhatIsForgotten(t *testing.T) {
	r := newStory(t, "梅だ。")
	r.script(fake.Answer{Text: "梅の続き。", Hold: make(chan struct{})})
	r.run(hall, "Aki", 0, "continue")
	r.awaitRequests(2)
	r.steer("forget scope:me confirm:yes")
	testkit.Equal(t, len(r.stored(hall)), 0)
}

// watcher is an audience that tells when some words have been shown.
type watcher struct {
	*rig
	words string
	seen  context.CancelFunc
}

func (w watcher) Open(ctx context.Context, post Post) Reply { return watched{w.rig.Open(ctx, post), w} }

type watched struct {
	Reply
	by watcher
}

func (w watched) Show(text string, _ []string) {
	if strings.HasSuffix(text, w.by.words) {
		w.by.seen()
	}
}

// stallAfter has the model give the answers and then hang after some words. It returns once
// start has led to those words being shown.
func (r *rig) stallAfter(words string, start func(Audience), answers ...fake.Answer) {
	seen, markSeen := context.WithCancel(r.Context())
	defer markSeen()
	r.script(append(answers, fake.Answer{Text: words, Hold: make(chan struct{})})...)
	start(watcher{r, words, markSeen})
	testkit.Eventually(r, "the words", func() bool { return seen.Err() != nil })
}

func (r *rig) asking(text string) func(Audience) {
	return func(audience Audience) { r.Hear(hall, message("Aki", text), audience) }
}

func (r *rig) running(command string) func(Audience) {
	return func(audience Audience) {
		r.Do(r.Context(), Caller{Place: hall, User: "id:Aki", Audience: audience}, command, Args{})
	}
}

func TestStopKeepsWhatWasShownAndIsNotResumed(t *testing.T) {
	r := newRig(t, rigOptions{})
	testkit.Contains(t, r.steer("stop"), "No reply is being written")
	r.stallAfter("むかしむかし。", r.asking("話して"))
	testkit.Contains(t, r.run(hall, "Haru", 0, "stop").Text, "Only the person who asked")
	testkit.Contains(t, r.run(hall, "Aki", 0, "stop").Text, "Stopped")
	r.restart()
	r.recoverAll()
	testkit.Equal(t, r.heard(), []string{"むかしむかし。"})
	testkit.Equal(t, r.storedReplies(hall), []string{"むかしむかし。"})

	r.stallAfter("あるところに。", r.running("continue"))
	r.steer("stop")
	testkit.Equal(t, r.storedReplies(hall), []string{"むかしむかし。あるところに。"})
	testkit.Lacks(t, r.log.String(), "ERROR")
}

func TestStopBeforeTheFirstWordPostsNothingAndKeepsARetriedReply(t *testing.T) {
	r := newStory(t, "first")
	for i, start := range []func(Audience){r.running("retry"), r.asking("next")} {
		r.script(fake.Answer{Hold: make(chan struct{})})
		start(r)
		r.awaitRequests(i + 2)
		r.run(hall, "Aki", 0, "stop")
		r.restart()
		r.recoverAll()
		testkit.Equal(t, r.heard(), []string{"first"})
		testkit.Equal(t, r.storedReplies(hall), []string{"first"})
	}
}

func TestStopAfterASwitchLeavesAKnownPost(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.stallAfter("べ、別に。", r.asking("ツン子に代わって"), fake.Use("change_chat_mode", `{"mode":"tsunko"}`))
	r.steer("stop")
	all := r.stored(hall)
	last := all[len(all)-1]
	testkit.Equal(t, []any{last.Persona, last.Text, len(last.Posts)}, []any{"tsunko", "べ、別に。", 1})
}

func TestInASceneOnlyTheLastSpeechIsSteered(t *testing.T) {
	r := newRig(t, rigOptions{personas: "personas:\n  mio: {name: ミオ, prompt: I cook}\n  ren: {name: レン, prompt: I heal}"})
	r.admin(hall, "channel style:story")
	for _, id := range []string{"mio", "ren"} {
		r.Do(t.Context(), Caller{Place: hall, User: "id:Aki", Audience: r}, "scene add", Args{"persona": id})
	}
	const toBoth = "ミオ、レン、おはよう"
	r.script(fake.Say("朝食よ。"), fake.Say("一。"))
	r.say(hall, "Aki", toBoth)
	for _, line := range []string{"retry", "continue"} {
		r.steer(line, fake.Say(line+"。"))
		testkit.Contains(t, r.model.Latest().System(), "I heal")
		testkit.Contains(t, r.model.Latest().Text(), "朝食よ。")
	}
	testkit.Equal(t, r.takes(), []string{"一。", "retry。continue。*"})
	r.steer("swipe")
	r.steer("edit text:昼食よ。 post:" + r.stored(hall)[1].Posts[0])
	testkit.Equal(t, r.storedReplies(hall), []string{"昼食よ。", "一。"})
	testkit.Equal(t, r.takes(), []string{"一。*"})

	r.stallAfter("えっと。", r.asking(toBoth))
	r.steer("stop")
	r.script(fake.Say("はい。"), fake.Answer{Hold: make(chan struct{})})
	asked := len(r.model.Requests())
	r.asking(toBoth)(r)
	r.awaitRequests(asked + 2)
	r.steer("stop")
	r.restart()
	r.recoverAll()
	r.steer("retry", fake.Say("いいえ。"))
	testkit.Equal(t, r.storedReplies(hall), []string{"昼食よ。", "一。", "えっと。", "いいえ。"})
	testkit.Equal(t, r.takes(), []string{"はい。", "いいえ。*"})
}

func TestAnEditReachesWhatWasMadeFromTheOldWords(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.model.Answer(parrot)
	r.say(hall, "Aki", "hello")
	testkit.Contains(t, r.run(hall, "Aki", 0, "edit").Text, "Manage Messages")
	r.run(hall, "Mod", ManageMessages, "edit text:宝物はsecret1x")
	testkit.Equal(t, r.lastHeard(), "宝物はsecret1x / ✏️ Edited by Mod")
	r.say(hall, "Aki", "what?")
	r.endAndSummarise(hall)
	testkit.Equal(t, r.summaries(hall), []string{"secret1x"})

	post := r.stored(hall)[1].Posts[0]
	testkit.Equal(t, r.run(hall, "Admin", allRights, "edit post:"+post).Form.Inputs[0].Text, "宝物はsecret1x")
	r.admin(hall, "edit text:宝物はsecret2x post:"+post)
	r.Settle(t.Context())
	testkit.Equal(t, r.summaries(hall), []string{"secret2x"})
	testkit.Lacks(t, r.prompt(hall, "Aki", "宝物は？")+fmt.Sprint(r.stored(hall)), "secret1x")

	r.admin(hall, "forget scope:everywhere confirm:yes")
	r.Settle(t.Context())
	testkit.Lacks(t, r.prompt(hall, "Aki", "宝物は？")+fmt.Sprint(r.stored(hall)), "secret2x")
}

func TestAPlayerEditsTheirOwnExchangeAfterAnyTurn(t *testing.T) {
	r := newStory(t, "first")
	post := r.stored(hall)[1].Posts[0]
	testkit.Contains(t, r.run(hall, "Haru", 0, "edit text:mine").Text, "Only the person who asked")
	testkit.Contains(t, r.steer("edit text:"), "can't be empty")
	testkit.Contains(t, r.steer("edit text:"+strings.Repeat("長", 4001)), "4000")
	testkit.Contains(t, r.steer("edit text:x post:"+r.stored(hall)[0].ID), "only on a character's reply")

	hold := make(chan struct{})
	r.script(fake.Answer{Text: "second", Hold: hold})
	r.Hear(hall, message("Haru", "next"), r)
	r.awaitRequests(2)
	var editing sync.WaitGroup
	editing.Go(func() { r.run(hall, "Aki", 0, "edit text:直した post:"+post) })
	close(hold)
	editing.Wait()
	testkit.Equal(t, r.storedReplies(hall), []string{"直した", "second"})
}
