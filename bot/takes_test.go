package bot

import (
	"slices"
	"strings"
	"testing"

	discord "omen/internal/fakediscord"
	model "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// longTake needs two posts.
var longTake = strings.Repeat("長い話です。", 400)

// awaitChannel waits until the bot's posts have these words, and the buttons that follow them in
// brackets. It returns the last post.
func (r *rig) awaitChannel(want string) (last discord.Post) {
	r.Helper()
	var got string
	defer func() {
		if r.Failed() {
			r.Logf("the channel has %s", got)
		}
	}()
	testkit.Eventually(r, want, func() bool {
		got = ""
		for _, last = range r.Posts(general) {
			got += last.Content()
			for _, button := range last.Buttons {
				got += "[" + button.Label + "]"
			}
		}
		return got == want
	})
	return last
}

func onWebhooksAndPlainPosts(t *testing.T, test func(*testing.T, *rig)) {
	for name, faults := range map[string]discord.Faults{"webhooks": {Webhooks: true}, "plain": {}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, faults)
			r.Command(admin, general, "channel style:story")
			test(t, r)
		})
	}
}

func TestButtonsMoveBetweenTakes(t *testing.T) {
	onWebhooksAndPlainPosts(t, func(t *testing.T, r *rig) {
		r.model.Answer(model.Script(model.Say("one"), model.Say(longTake), model.Say("three"), model.Say("next")))
		r.Say(aki, general, at+"go")
		r.awaitChannel("one")
		r.Command(aki, general, "retry hint:longer")
		post := r.awaitChannel(longTake + "[◀][2/2][▶][🔁]")

		refusal := r.PressOnPost(haru, post, "◀")()
		testkit.Contains(t, refusal.Content, "話しかけた本人")
		testkit.Equal(t, refusal.Private(), true)
		r.PressOnPost(aki, post, "◀")
		post = r.awaitChannel("one[◀][1/2][▶][🔁]")
		r.Command(aki, general, "swipe take:1") // This returns once the store has the take too.

		r.stop()
		r.start()
		r.PressOnPost(aki, post, "▶")
		r.PressOnPost(aki, r.awaitChannel(longTake+"[◀][2/2][▶][🔁]"), "🔁")
		post = r.awaitChannel("three[◀][3/3][▶][🔁]")
		r.Command(aki, general, "swipe take:1")
		r.Say(aki, general, at+"on")
		r.awaitChannel("onenext")
		testkit.Lacks(t, r.model.Latest().Text(), "長い話", "three", "longer")
		testkit.Contains(t, r.PressOnPost(aki, post, "🔁")().Content, "no other takes")
	})
}

func TestContinueGrowsThePostsAndByeRemovesTheButtons(t *testing.T) {
	onWebhooksAndPlainPosts(t, func(t *testing.T, r *rig) {
		r.model.Answer(model.Script(model.Say("one"), model.Say("二。"), model.Say("二。"+longTake), model.Say("gist")))
		r.Say(aki, general, at+"go")
		r.awaitChannel("one")
		r.Command(aki, general, "retry")
		first := r.awaitChannel("二。[◀][2/2][▶][🔁]")
		r.Command(aki, general, "continue")
		r.awaitChannel("二。" + longTake + "[◀][2/2][▶][🔁]")
		testkit.Equal(t, r.Posts(general)[0].ID, first.ID)
		r.Command(aki, general, "bye")
		r.awaitChannel("二。" + longTake)
	})
}

func TestStopDoesNotWaitBehindTheTurn(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.model.Answer(model.Script(model.Answer{Text: "むかしむかし。", Hold: make(chan struct{})}, model.Say("next")))
	r.Say(aki, general, at+"話して")
	r.await(general, "むかしむかし。")
	r.Say(aki, general, at+"waiting")
	testkit.Contains(t, r.Command(aki, general, "stop").Content, "Stopped")
	r.awaitChannel("むかしむかし。next")
	testkit.Contains(t, r.model.Latest().Text(), "むかしむかし。")
}

func TestEditReplyChangesThePostsAndTheMemory(t *testing.T) {
	onWebhooksAndPlainPosts(t, func(t *testing.T, r *rig) {
		r.model.Answer(model.Script(model.Say(longTake), model.Say("next")))
		asked := r.Say(haru, general, at+"話して")
		post := r.awaitChannel(longTake)
		r.Say(haru, general, at+"次")
		r.awaitChannel(longTake + "next")
		testkit.Contains(t, r.UseOnMessage(aki, post.ID, "Edit reply").Content, "Only the person who asked")
		testkit.Contains(t, r.UseOnMessage(haru, asked, "返事を編集").Content, "キャラクターの返事にだけ")

		form := r.UseOnMessage(haru, post.ID, "返事を編集")
		testkit.Equal(t, []string{form.Title, form.Controls()[0].Value}, []string{"返事を編集", longTake})
		testkit.Equal(t, r.Submit(haru, general, form, "@everyone 短い話。").Private(), true)
		const edited = "@everyone 短い話。\n-# ✏️ 春さんが編集"
		r.awaitChannel(edited + "next")

		form = r.UseOnMessage(haru, r.Posts(general)[0].ID, "返事を編集")
		refusal := r.Submit(haru, general, form, longTake)
		testkit.Contains(t, refusal.Content, "短くしてください")
		testkit.Equal(t, string(refusal.Files["reply.txt"]), longTake)
		testkit.Equal(t, slices.Equal(r.contents(general), []string{edited, "next"}), true)

		r.Say(haru, general, at+"それで？")
		r.awaitChannel(edited + "nextnext")
		testkit.Contains(t, r.model.Latest().Text(), "短い話。")
		testkit.Lacks(t, r.model.Latest().Text(), "長い話")
	})
}

func TestAStoppedContinuationIsRememberedAsItIsPosted(t *testing.T) {
	onWebhooksAndPlainPosts(t, func(t *testing.T, r *rig) {
		r.model.Answer(model.Script(model.Say("一。"), model.Answer{Text: "二。" + longTake + "三。", Hold: make(chan struct{})}, model.Say("next")))
		r.Say(aki, general, at+"go")
		r.awaitChannel("一。")
		r.Command(aki, general, "continue")
		whole := "一。二。" + longTake + "三。"
		r.awaitChannel(whole)
		testkit.Contains(t, r.Command(aki, general, "stop").Content, "Stopped")
		r.Say(aki, general, at+"on")
		r.awaitChannel(whole + "next")
		testkit.Contains(t, r.model.Latest().Text(), whole)
	})
}

func TestAShutdownTakesAnUnfinishedContinuationOffThePost(t *testing.T) {
	onWebhooksAndPlainPosts(t, func(t *testing.T, r *rig) {
		r.model.Answer(model.Script(model.Say("一。"), model.Answer{Text: longTake, Hold: make(chan struct{})}, model.Say("三。")))
		r.Say(aki, general, at+"go")
		r.awaitChannel("一。")
		r.Command(aki, general, "continue")
		r.awaitChannel("一。" + longTake)
		r.stop()
		r.start()
		r.awaitChannel("一。")
		r.Command(aki, general, "continue")
		r.awaitChannel("一。三。")
	})
}
