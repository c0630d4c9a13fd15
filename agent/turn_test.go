package agent

import (
	"fmt"
	"strings"
	"testing"

	"omen/agent/internal/inbox"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

const toJanken = `{"mode":"rock_paper_scissors_boy"}`

func TestAMessageIsStoredBeforeTheModelIsAskedAndOnlyAnsweredOnce(t *testing.T) {
	r, m := newRig(t, rigOptions{}), message("Aki", "こんにちは")
	r.model.Answer(func(fake.Request) fake.Answer { return fake.Say(fmt.Sprint(len(r.stored(hall)), " stored")) })
	testkit.Equal(t, r.send(hall, m), "1 stored")
	r.restart()
	testkit.Equal(t, r.send(hall, m), "")
	testkit.Equal(t, len(r.stored(hall)[1].Posts), 1)
}

func TestMessagesDuringATurnAreAnsweredTogetherAndTheRestRefused(t *testing.T) {
	r, hold := newRig(t, rigOptions{}), make(chan struct{})
	r.script(fake.Answer{Text: "first", Hold: hold})
	r.Hear(hall, message("Aki", "one"), r)
	r.awaitRequests(1)
	for i := range inbox.MaxWaiting + 5 {
		r.Hear(hall, message("Haru", fmt.Sprint("続き", i, "です")), r)
	}
	testkit.Eventually(t, "the notice", func() bool { return len(r.heard()) == 1 })
	close(hold)
	r.Wait(t.Context())
	testkit.Equal(t, r.heard(), []string{"! メッセージがたまっているため、いくつか読み飛ばしました。少し待ってからもう一度どうぞ。", "first", "ok"})
	testkit.Equal(t, strings.Count(r.model.Latest().Last().Content, "続き"), inbox.MaxWaiting)
	testkit.Contains(t, r.say(hall, "Aki", strings.Repeat("a", 8000+1)), "too long")
}

func TestSwitchAndUseTheNewPersonasSkillInOneTurn(t *testing.T) {
	r := newRig(t, rigOptions{personas: `
personas:
  host: {name: Host, prompt: You host., model: big, temperature: 1}
  seer: {name: Seer, prompt: You see., model: small, skills: [fortune_telling]}`})
	r.say(hall, "Aki", "I keep bees")
	r.script(fake.Answer{Text: "One moment.", Calls: []fake.Call{{Name: "change_chat_mode", Arguments: `{"mode":"seer"}`}}}, fake.Use("fortune_telling", "{}"), fake.Say("Lucky."))
	testkit.Contains(t, r.say(hall, "Aki", "my fortune"), "One moment.\nLucky. / 🎭 Seer / 🔮 ")

	second := r.model.Requests()[2]
	testkit.Contains(t, second.Text(), "You see.", "I keep bees", "Host: ok", "Host: One moment.")
	if second.Model != "small" || second.Temperature != nil || !second.Offers("fortune_telling") || r.model.Requests()[1].Offers("fortune_telling") {
		t.Errorf("the second round has the old persona's settings: %s", second.Raw)
	}
	r.restart()
	testkit.Contains(t, r.prompt(hall, "Aki", "thanks"), "You see.", "Host: One moment.")
	r.admin(hall, "mode persona:host")
	testkit.Contains(t, r.prompt(hall, "Aki", "back again"), `<message from="Seer">Lucky.`)
}

func TestSwitchAndSkillInOneRound(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.script(fake.Answer{Calls: []fake.Call{{Name: "change_chat_mode", Arguments: toJanken}, {Name: "rock_paper_scissors", Arguments: `{"user_hand":"パー"}`}}})
	testkit.Contains(t, r.say(hall, "Aki", "じゃんけん、パー！"), "ok / 🎭 じゃんけん少年 / ✋ あなた：パー")
}

func TestRoundsAreCappedAndADrawIsNotRepeated(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.model.Answer(func(req fake.Request) fake.Answer {
		if req.Offers("fortune_telling") {
			return fake.Use("fortune_telling", "{}")
		}
		return fake.Say(`At last. <tool_call>{"name":"fortune_telling"}</tool_call>`)
	})
	reply := r.say(hall, "Aki", "fortune")
	testkit.Contains(t, reply, "At last. / 🔮")
	testkit.Equal(t, []int{len(r.model.Requests()), strings.Count(reply, "🔮")}, []int{5, 1})
}

func TestBadCallsGoBackToTheModel(t *testing.T) {
	for want, answer := range map[string]fake.Answer{
		"there is no tool named fly":        fake.Use("fly", "{}"),
		"there is no tool named swim":       fake.Say(`<tool_call>{"name":"swim","arguments":{}}</tool_call>`),
		"only rock_paper_scissors_boy can":  fake.Use("rock_paper_scissors", `{"user_hand":"グー"}`),
		`missing properties: ["mode"]`:      fake.Use("change_chat_mode", "{}"),
		"choose from fortune_teller, rock_": fake.Use("change_chat_mode", `{"mode":"料理人"}`),
		"not a whole JSON object":           fake.Use("change_chat_mode", `{"mode":"tsun`),
	} {
		r := newRig(t, rigOptions{})
		r.script(answer)
		testkit.Equal(t, r.say(hall, "Aki", "go"), "ok")
		testkit.Contains(t, r.model.Latest().Last().Content, "Error: ", want)
	}
}

func TestAFailureGivesOneNoticeAndKeepsTheRealResult(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.script(fake.Use("fortune_telling", "{}"), fake.Refuse(401, "bad key"))
	testkit.Contains(t, r.say(hall, "Aki", "占って"), "! ごめんなさい、モデルの API キーが使えないため、お返事できません。ボットの管理者に知らせてください。 / 🔮 ")
	testkit.Contains(t, r.log.String(), "bad key")
	testkit.Contains(t, r.prompt(hall, "Aki", "もう一度"), "占って") // and the history is still valid
}

func TestAGoodbyeEndsTheConversation(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.script(fake.Answer{Text: "おやすみ。", Calls: []fake.Call{{Name: "end_conversation"}}})
	testkit.Equal(t, r.say(hall, "Aki", "もう寝るね"), "おやすみ。 / 👋 会話を終えました")
	r.Settle(t.Context())
	next := r.prompt(hall, "Aki", "hi")
	testkit.Contains(t, next, "the gist")
	testkit.Lacks(t, next, "おやすみ")
}

func TestOnlyManagersSteerALockedChannel(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.admin(hall, "channel lock:true")
	r.admin(garden, "server persona:tsunko")
	r.script(fake.Answer{Calls: []fake.Call{{Name: "change_chat_mode", Arguments: toJanken}, {Name: "end_conversation"}}})
	testkit.Equal(t, r.say(hall, "Aki", "switch and stop"), "ok")
	last := r.model.Latest()
	testkit.Equal(t, last.Offers("change_chat_mode") || last.Offers("end_conversation"), false)
	testkit.Contains(t, last.Text(), "fortune teller", "locked")

	for _, line := range []string{"mode persona:tsunko", "bye"} {
		testkit.Contains(t, r.run(hall, "Aki", ManageMessages, line).Text, "locked")
		testkit.Equal(t, r.run(hall, "Mod", ManageChannels, line).Public, true)
	}
}
