package bot

import (
	"fmt"
	"strings"
	"testing"

	discord "omen/internal/fakediscord"
	model "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestCharactersSpeakUnderTheirOwnNames(t *testing.T) {
	r := newRig(t, discord.Faults{Webhooks: true})
	r.Say(aki, general, at+"Tsunko, one")
	first := r.await(general, "re: Tsunko, one")
	testkit.Equal(t, []string{first.Speaker, first.Webhook}, []string{"Tsunko", r.Webhooks(general)[0].ID})
	testkit.Contains(t, r.Webhooks(general)[0].Avatar, "data:image/png;base64,")

	r.Say(aki, general, "two", r.ReplyTo(first.ID))
	testkit.Equal(t, r.await(general, "re: two").Speaker, "Tsunko")
	r.Say(aki, general, at+"three")
	testkit.Equal(t, r.await(general, "re: three").Speaker, "Fortune Teller")

	for _, parent := range []string{general, discord.Forum} {
		thread := r.NewThread(parent, discord.PublicThread, true)
		r.Say(aki, thread, at+"inside")
		testkit.Equal(t, r.await(thread, "re: inside").Webhook != "", true)
		r.Command(aki, thread, "undo")
		testkit.Equal(t, len(r.Posts(thread)), 0)
	}
	testkit.Equal(t, len(r.Webhooks(general)), 2)

	r.DeleteWebhooks()
	r.Say(aki, general, at+"four")
	testkit.Equal(t, r.await(general, "re: four").Webhook, r.Webhooks(general)[0].ID)
	testkit.Equal(t, len(r.model.Requests()), 6) // never its own posts
}

func TestAPostNamesWhomItAnswersWhenOthersHaveSpoken(t *testing.T) {
	r := newRig(t, discord.Faults{Webhooks: true})
	asked := make(chan struct{})
	r.model.Answer(func(model.Request) model.Answer {
		<-asked
		return model.Say("はい")
	})
	r.Say(haru, general, at+"質問")
	r.Say(aki, general, "unrelated")
	r.Command(aki, general, "help")
	close(asked)
	r.await(general, "-# ↪ 春\nはい")
}

func (r *rig) createPersona(name string) {
	r.Helper()
	form := r.Command(admin, general, "persona create")
	testkit.Contains(r, r.Submit(admin, general, form, name, "", "You are "+name).Content, "saved")
}

func TestTheLeastRecentlyUsedWebhookIsRepurposed(t *testing.T) {
	r := newRig(t, discord.Faults{Webhooks: true})
	r.createPersona("Nagi")
	hookOf := map[string]string{}
	for i, name := range []string{"Tsunko", "Ayaka", "Masaru", "Janken Boy", "Fortune Teller", "Tsunko", "Nagi"} {
		r.model.Answer(model.Script(model.Say(fmt.Sprint("reply ", i))))
		r.Say(aki, general, at+name+", hello")
		hookOf[name] = r.await(general, fmt.Sprint("reply ", i)).Webhook
	}
	testkit.Equal(t, []any{len(r.Webhooks(general)), hookOf["Nagi"]}, []any{5, hookOf["Ayaka"]})
	testkit.Equal(t, r.Webhooks(general)[1].Avatar, "") // Nagi has no face, and does not keep Ayaka's
}

func TestWithoutAWebhookTheBotSaysWhoSpeaks(t *testing.T) {
	for name, test := range map[string]struct {
		faults           discord.Faults
		channel, persona string
	}{
		"no permission": {discord.Faults{}, general, "Tsunko"},
		"no content":    {discord.Faults{Webhooks: true, NoIntent: true}, general, "Tsunko"},
		"no room":       {discord.Faults{Webhooks: true, OthersWebhooks: 15}, general, "Tsunko"},
		"a DM":          {discord.Faults{Webhooks: true}, discord.DM, "Tsunko"},
		"a bad name":    {discord.Faults{Webhooks: true}, general, "Discordia"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, test.faults)
			r.createPersona("Discordia")
			r.Say(aki, test.channel, at+test.persona+", hi")
			post := r.await(test.channel, "re: "+test.persona+", hi")
			testkit.Equal(t, []string{post.Speaker, post.Webhook}, []string{test.persona, ""})
		})
	}
}

func TestALostAnswerFromAWebhookDoesNotPostTwice(t *testing.T) {
	r := newRig(t, discord.Faults{Webhooks: true, LoseAnswers: 1})
	for _, text := range []string{"one", "two"} {
		r.Say(aki, general, at+text)
		r.await(general, "re: "+text)
	}
	testkit.Equal(t, r.contents(general), []string{"re: one", "re: two"})
}

func TestImportingAndExportingThroughDiscord(t *testing.T) {
	r := newRig(t, discord.Faults{Webhooks: true})
	r.Upload("notes.png", []byte("メモ"))
	testkit.Contains(t, r.Command(admin, general, "persona import file:notes.png").Content, "Nothing was changed", "not a character card")
	r.Upload("card.png", testkit.Shared(t, "cards/Seraphina.png"))
	testkit.Contains(t, r.Command(admin, general, "persona import file:card.png").Content, "Seraphina", "saved")
	r.Command(aki, general, "mode persona:seraphina")
	r.AwaitPost(general, func(p discord.Post) bool { return p.Speaker == "Seraphina" })
	testkit.Contains(t, r.Webhooks(general)[0].Avatar, "image/png")
	r.Say(aki, general, at+"What is Eldoria?")
	r.await(general, "re: What is Eldoria?")
	testkit.Contains(t, r.model.Latest().Last().Content, "What you know:", "Eldoria is here")

	exported := r.Command(admin, general, "persona export persona:seraphina").Files["seraphina.png"]
	r.Upload("again.png", exported)
	testkit.Contains(t, r.Command(admin, general, "persona import file:again.png").Content, "replaces")
	testkit.Equal(t, string(r.Command(admin, general, "persona export persona:seraphina").Files["seraphina.png"]) == string(exported), true)
}

func TestAProxiedMessageIsAnsweredOnceUnderItsName(t *testing.T) {
	r := newRig(t, discord.Faults{Webhooks: true})
	r.Command(admin, general, "channel reply:always proxies:true")
	repost := func(name, text string) string {
		return r.Say(aki, general, text, discord.Object{"webhook_id": "77", "author": discord.Object{"id": "77", "username": name, "bot": true}, "member": nil})
	}
	repost("Feed", "no member is behind this")
	original := r.Say(aki, general, "k: 剣を抜く")
	repost("騎士", "剣を抜く")
	r.Delete(original)
	r.await(general, "re: 剣を抜く")
	r.Delete(r.Say(aki, general, "[I hide]")) // another proxy deletes first
	repost("Thief", "> [Reply to](x) 騎士\nI hide")
	r.await(general, "re: I hide")
	r.Say(haru, general, "unproxied")
	r.await(general, "re: unproxied")
	testkit.Contains(t, r.model.Latest().Text(), "騎士: 剣を抜く", "Thief: I hide")
	testkit.Equal(t, len(r.model.Requests()), 3)

	r.Press(aki, general, r.Command(aki, general, "forget scope:me").Controls()[0])
	r.Say(haru, general, "and now")
	r.await(general, "re: and now")
	testkit.Equal(t, strings.Contains(r.model.Latest().Text(), "剣"), false)
}
