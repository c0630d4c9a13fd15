package prompt

import (
	"testing"

	"omen/agent/internal/chat"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/testkit"
	"omen/store"
)

func miosScene() *Input {
	cast := []*persona.Persona{{ID: "mio", Name: i18n.Text{EN: "Mio", JA: "ミオ"}}, {ID: "ren"}}
	in := &Input{IsLean: true, State: chat.State{Cast: &chat.Cast{Set: &persona.Set{Personas: cast}}, Persona: cast[0]}}
	in.Session = store.Session{Settings: store.Settings{Style: store.Story}, SceneCast: []string{"mio", "ren"}}
	return in
}

func TestASpeechEndsBeforeARemarkOnItself(t *testing.T) {
	in := miosScene()
	testkit.Equal(t, in.Corrected("（うなずく）行くよ。\n\n（ミオは提案に応えることで、会話を楽しく進めています。）"), "（うなずく）行くよ。")
	testkit.Equal(t, in.Corrected("Off we go.\n\n(You are Mio."), "Off we go.")
	testkit.Equal(t, in.Corrected("行くにゃ！\n（返答の相手は春。）"), "行くにゃ！")
	testkit.Equal(t, in.Corrected("（返事の相手は春。）\n行こう。"), "行こう。")
	testkit.Equal(t, in.Corrected("*nods*\n(You are answering Aki.) It is north."), "*nods*\nIt is north.")
	testkit.Equal(t, in.Corrected("行くよ。\n\n（扉を開ける）"), "行くよ。\n\n（扉を開ける）")
}

func TestASpeechThatSaysTheLastOneOverIsACopy(t *testing.T) {
	in := miosScene()
	in.Spoken = []store.Message{{Persona: "ren", Text: "火を消すのはレンの仕事ですが、私たちは一緒に協力します。"}}
	testkit.Equal(t, in.IsCopy("火を消すのはレンの仕事ですが、私も一緒に協力します。"), true)
	testkit.Equal(t, in.IsCopy("火を消すなら、厨房から水を運んでくるよ。"), false)
}

func TestAReplyNamesTheHandThatWasThrown(t *testing.T) {
	round := store.Call{Name: "janken", Note: "✊ You: rock · ✌ Janken Boy: scissors · You win"}
	in := &Input{IsLean: true, State: chat.State{Persona: &persona.Persona{}}}
	in.Rounds = []Round{{Step: store.Step{Calls: []store.Call{round}}}}
	testkit.Equal(t, in.Corrected("I lost with paper! Your rock is strong."), "I lost with scissors! Your rock is strong.")
	testkit.Equal(t, in.Corrected("ああ、グーで負けた！"), "ああ、チョキで負けた！")
	testkit.Equal(t, in.Corrected("君がグーで勝ったね"), "君がグーで勝ったね")
}

func TestAConfirmationNamesNoOtherTimeThanTheReminders(t *testing.T) {
	set := store.Call{Name: "set_reminder", Note: "⏰ 春さんへ、今日の8:15にお知らせ：10時の会議の準備"}
	in := &Input{IsLean: true, State: chat.State{Persona: &persona.Persona{}}}
	in.Rounds = []Round{{Step: store.Step{Calls: []store.Call{set}}}}
	testkit.Equal(t, in.Corrected("今日の8:15、了解。3時間後は12:15です。任せて。"), "今日の8:15、了解。任せて。")
	testkit.Equal(t, in.Corrected("今日の8:15、了解。11時頃ですね。"), "今日の8:15、了解。")
	testkit.Equal(t, in.Corrected("今日の8:15、了解。10時の会議まで、あと3時間だね。"), "今日の8:15、了解。10時の会議まで、あと3時間だね。")

	in.Rounds[0].Calls[0].Note = "⏰ Reminder for Aki today at 20:30: tea"
	testkit.Equal(t, in.Corrected("Fine. That is 8:30 pm. Or 0:30. 20時半だね。"), "Fine. That is 8:30 pm. 20時半だね。")
	in.Rounds[0].Calls[0].Note = "⏰ Nothing was set: the time is unclear"
	testkit.Equal(t, in.Corrected("What day and time? Is 9:00 good?"), "What day and time? Is 9:00 good?")
}

func TestAJapaneseClauseIsNotSaidInReplyAfterReply(t *testing.T) {
	in := &Input{IsLean: true, State: chat.State{Persona: &persona.Persona{}}, Fresh: []store.Message{{Text: "明日は？"}}}
	const reply = "明日は、天気がいいから、散歩に行くよ。"
	in.Window = []store.Message{{Persona: "p", Text: "天気がいいから、洗濯したよ。"}}
	testkit.Equal(t, in.Corrected(reply), reply)
	in.Window = append(in.Window, store.Message{Persona: "p", Text: "今日は天気がいいから、元気だよ。"})
	testkit.Equal(t, in.Corrected(reply), "明日は、散歩に行くよ。")
}

func TestAClauseThatOpensADeedOrFollowsAQuoteIsKept(t *testing.T) {
	in := &Input{IsLean: true, State: chat.State{Persona: &persona.Persona{}}, Fresh: []store.Message{{Text: "ただいま"}}}
	earlier := store.Message{Persona: "p", Text: "やあ！（しっぽを振りながら、座る）「寿司」って言ってたけど、食べた？"}
	in.Window = []store.Message{earlier, earlier}
	for _, reply := range []string{"おかえり！（しっぽを振りながら、駆け寄る）", "「ラーメン」って言ってたけど、今も好き？"} {
		testkit.Equal(t, in.Corrected(reply), reply)
	}
}

func TestACharacterDoesNotThankItself(t *testing.T) {
	in := &Input{IsLean: true, State: chat.State{Persona: &persona.Persona{Name: i18n.Text{EN: "Mio", JA: "ミオ"}}}}
	testkit.Equal(t, in.Corrected("ありがとうございます、ミオさん！おいしい。"), "ありがとうございます！おいしい。")
	testkit.Equal(t, in.Corrected("Oh, thank you, Mio. Yum."), "Oh, thank you. Yum.")
	for _, reply := range []string{"こんにちは、ミオです！", "ありがとう、春さん！", "Hello, Mio here!"} {
		testkit.Equal(t, in.Corrected(reply), reply)
	}
}
