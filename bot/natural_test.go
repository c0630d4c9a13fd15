package bot

import (
	"fmt"
	"testing"

	discord "omen/internal/fakediscord"
	model "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

func naturalRig(t *testing.T) *rig {
	r := newRig(t, discord.Faults{})
	r.Command(admin, general, "channel reply:natural")
	return r
}

func TestANameAndAFollowUpAreAnsweredAndOtherTalkIsNotStored(t *testing.T) {
	r := naturalRig(t)
	r.Say(haru, general, "anyone up for a game tonight")
	r.Say(haru, general, "Tsunko told me it would rain lol")
	called := r.Say(aki, general, "what do you think, Tsunko?")
	first := r.await(general, "re: what do you think, Tsunko?")
	testkit.Contains(t, r.model.Latest().System(), "You are Tsunko")
	testkit.Contains(t, r.model.Latest().Text(), "anyone up for a game tonight")
	r.Say(aki, general, "それってどういう意味？")
	second := r.await(general, "re: それってどういう意味？")
	testkit.Equal(t, second.Speaker, first.Speaker)

	r.Say(haru, general, "それってどういう意味？")
	r.Say(aki, general, "<@"+haru.ID+"> what do you mean?")
	r.Say(haru, general, "見てこれ", r.ReplyTo(called))
	r.Say(haru, general, "マサル、おはよう")
	r.await(general, "re: マサル、おはよう")
	messages, err := r.store.Messages(t.Context(), general, 0, store.End)
	testkit.Must(t, err)
	var stored []string
	for _, m := range messages {
		if !m.IsReply() {
			stored = append(stored, m.Text)
		}
	}
	testkit.Equal(t, stored, []string{"what do you think, Tsunko?", "それってどういう意味？", "マサル、おはよう"})
}

func TestTheServersReplySettingHoldsWhereAChannelHasNone(t *testing.T) {
	r := newRig(t, discord.Faults{})
	close(r.store.stall)
	r.Command(admin, discord.Games, "channel reply:mention")
	r.Command(admin, general, "server reply:natural")
	r.Say(aki, discord.Games, "Masaru, are you there?")
	r.Say(aki, discord.Games, at+"mention")
	r.await(discord.Games, "re: mention")
	r.Say(aki, general, "Masaru, are you here?")
	r.await(general, "re: Masaru, are you here?")
	testkit.Equal(t, len(r.Posts(discord.Games)), 1)
}

func TestACallByNameDuringARestartIsAnsweredAndOtherTalkIsNotOverheard(t *testing.T) {
	r := naturalRig(t)
	r.stop()
	r.Say(haru, general, "my locker code is 4471")
	r.Say(haru, general, "Masaru told me about the zeppelin lol")
	r.Say(aki, general, "Masaru, are you there?")
	r.start()
	r.await(general, "re: Masaru, are you there?")
	testkit.Lacks(t, r.model.Latest().Text(), "4471", "zeppelin")
}

func TestAReplyToAForgottenCallDoesNotBringItBack(t *testing.T) {
	for _, restarts := range []bool{false, true} {
		t.Run(fmt.Sprint("restart ", restarts), func(t *testing.T) {
			r := naturalRig(t)
			told := r.Say(aki, general, "Masaru, can you remember that my code is 4471?")
			r.await(general, "re: Masaru, can you remember that my code is 4471?")
			r.Press(aki, general, r.Command(aki, general, "forget scope:me").Controls()[0])
			if restarts {
				r.stop()
				r.start()
			}
			r.Say(haru, general, "Masaru, what do you think of this?", r.ReplyTo(told))
			r.await(general, "re: Masaru, what do you think of this?")
			testkit.Lacks(t, r.model.Latest().Text(), "4471")
		})
	}
}

func TestAReplyToAProxysOverheardLineShowsThatLine(t *testing.T) {
	r := naturalRig(t)
	r.exchange(aki, general, "hello")
	r.Command(aki, general, "undo") // After an erasure, talk with the bot that is not stored counts as forgotten.
	r.Command(admin, general, "channel proxies:true")
	proxied := func(text string) string {
		r.Delete(r.Say(haru, general, "k: "+text))
		return r.Say(haru, general, text, discord.Object{"webhook_id": "77", "author": discord.Object{"id": "77", "username": "騎士", "bot": true}, "member": nil})
	}
	repost := proxied("灯台が停電した")
	for range 10 { // These push the line out of those that are overheard.
		proxied("the patch is out")
	}
	r.Say(aki, general, "Masaru, what do you think of this?", r.ReplyTo(repost))
	r.await(general, "re: Masaru, what do you think of this?")
	testkit.Contains(t, r.model.Latest().Text(), "灯台が停電した")
}

func TestATalkGoesOnAfterAReactionAndEndsWithItsUndoing(t *testing.T) {
	r := naturalRig(t)
	r.model.Answer(model.Script(reactWith("🎉"), model.Say("ラーメン"), reactWith("🍜")))
	news := r.Say(aki, general, "マサル、合格したよ！")
	r.awaitReactions(news, "🎉")
	next := r.Say(aki, general, "お祝いに何を食べたらいいか教えて")
	r.await(general, "ラーメン")
	r.Command(aki, general, "retry")
	r.awaitReactions(next, "🍜")
	testkit.Equal(t, len(r.Posts(general)), 0)
	for _, id := range []string{next, news} {
		r.Command(aki, general, "undo")
		r.awaitReactions(id)
	}

	r.model.Answer(echo)
	r.Say(aki, general, "それってどういう意味？")
	r.exchange(haru, general, "hello")
	testkit.Equal(t, r.contents(general), []string{"re: hello"})
}

func TestACallByNameSeesAPreviewAndAPictureFromJustBefore(t *testing.T) {
	r := naturalRig(t)
	r.Say(aki, general, "", discord.Object{"attachments": []discord.Object{r.Upload("cat.png", noisePNG(t, 8))}})
	const call = "Masaru, what do you think of https://example.com/a"
	r.Update(r.Say(aki, general, call), previewOf("夏祭り"))
	r.AwaitPost(general, func(discord.Post) bool { return true })
	testkit.Contains(t, r.model.Latest().Text(), "[embed: 夏祭り]", "cat.png")
	testkit.Equal(t, r.model.Latest().Offers("image_analysis"), true)
}

func TestAThreadFollowsTheServersReplySetting(t *testing.T) {
	r := newRig(t, discord.Faults{})
	close(r.store.stall)
	r.Command(admin, general, "server reply:natural")
	thread := r.NewThreadOn(r.Say(haru, general, "the lighthouse is for sale"))
	r.Say(aki, thread, "マサル、どう思う？")
	r.await(thread, "re: マサル、どう思う？")
	testkit.Contains(t, r.model.Latest().Text(), "the lighthouse is for sale")
}
