package main

import (
	"strings"
	"testing"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestAccess(t *testing.T) {
	in := newInstall(t)
	in.set("OMEN_ALLOW="+fakediscord.Guild+",<@"+aki.ID+">", "OMEN_DENY="+fakediscord.Games+"、42", "OMEN_DMS=off", "OMEN_USER_RATE=2/h")
	in.start()
	haru := fakediscord.Haru
	testkit.Contains(t, in.discord.Command(aki, general, "block user:"+haru.ID).Content, "Manage Messages")
	in.discord.Command(admin, general, "block user:"+haru.ID)
	in.discord.Say(haru, general, at+"blocked")
	in.discord.Say(aki, fakediscord.DM, "no DMs")
	in.discord.Say(aki, in.discord.NewThread(fakediscord.Games, fakediscord.PublicThread, true), at+"denied channel")
	in.discord.Say(aki, general, at+"denied role", fakediscord.Object{"member": fakediscord.Object{"roles": []string{"42"}}})
	in.ask(aki, general, "one", "Heard")
	in.ask(aki, general, "two", "Heard")
	in.ask(aki, general, "three", "too fast")
	testkit.Equal(t, len(in.model.Requests()), 2)
	testkit.Lacks(t, in.model.Latest().Text(), "blocked", "denied")

	testkit.Contains(t, in.discord.Command(haru, general, "mode").Content, "利用できません")
	testkit.Contains(t, in.discord.Command(haru, general, "memory").Content+in.discord.Command(aki, fakediscord.DM, "forget").Content, "まだ", "What should I forget?")
	in.discord.Command(admin, general, "unblock user:"+haru.ID)
	in.ask(haru, general, "もどった", "Heard")
}

func TestBudgetsCountBackgroundWorkAndSurviveARestart(t *testing.T) {
	in := newInstall(t)
	elsewhere := in.discord.AddServers(2, 1)
	testkit.Contains(t, in.expect(0, "", "check").stdout, "neither an allow list nor a budget")
	in.set("OMEN_SERVER_DAILY_TOKENS=5k", "OMEN_DAILY_TOKENS=10,000")
	testkit.Lacks(t, in.expect(0, "", "check").stdout, "neither")
	costly := fakemodel.Answer{Body: `{"choices":[{"message":{"content":"Costly."}}],"usage":{"prompt_tokens":4990,"completion_tokens":10,"cost":0.25}}`}
	in.model.Answer(fakemodel.Script(fakemodel.Say("cheap"), costly))
	bot := in.start()
	in.ask(aki, general, "one", "cheap")
	in.discord.Command(aki, general, "bye")
	testkit.Eventually(t, "the summary's cost", func() bool { return strings.Contains(in.discord.Command(aki, general, "usage").Content, "$0.2500") })
	testkit.Contains(t, in.discord.Command(aki, general, "usage").Content, "of 5,000", "of 10,000", "are estimated")
	bot.kill()

	in.start()
	in.ask(aki, general, "two", "budget")
	in.ask(aki, elsewhere[0], "three", "Costly")
	in.ask(fakediscord.Haru, elsewhere[1], "よっつめ", "トークンを使い切りました")
	testkit.Contains(t, in.discord.Press(aki, general, in.discord.Command(aki, general, "forget scope:me").Controls()[0]).Content, "forgotten")
}

func TestAProxysMasksShareTheirSendersRate(t *testing.T) {
	in := newInstall(t)
	in.set("OMEN_USER_RATE=1/h")
	in.start()
	in.discord.Command(admin, general, "channel reply:always proxies:true")
	for _, step := range []struct{ mask, answer string }{{"騎士", "Heard: 剣を抜く"}, {"魔女", "もう一度どうぞ。"}} {
		in.discord.Say(aki, general, "k: 剣を抜く")
		in.discord.Say(aki, general, "剣を抜く", fakediscord.Object{"webhook_id": "77", "author": fakediscord.Object{"id": "77", "username": step.mask, "bot": true}, "member": nil})
		in.await(general, step.answer)
	}
	testkit.Equal(t, len(in.model.Requests()), 1)
}
