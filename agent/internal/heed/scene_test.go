package heed

import (
	"strings"
	"testing"

	"omen/agent/internal/chat"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/testkit"
	"omen/store"
)

var crew = []*persona.Persona{
	{ID: "mio", Name: i18n.Text{EN: "Mio Aoyama", JA: "ミオ"}, Description: i18n.Text{EN: "The cook, famous for her curry.", JA: "カレーが得意な料理人。"}},
	{ID: "ren", Name: i18n.Text{EN: "Ren", JA: "レン"}, Aliases: []string{"Doc"}, Lore: []persona.Lore{{Trigger: persona.Trigger{Keys: []string{"antidote", "解毒剤"}}}}},
	{ID: "kai", Name: i18n.Text{EN: "Kai", JA: "カイ"}},
}

func idsOf(personas ...*persona.Persona) string {
	return strings.Join((&persona.Set{Personas: personas}).IDs(), " ")
}

// script reads lines such as "Aki: hello". A name in lower case is a persona's id.
func script(lines ...string) (messages []store.Message) {
	for _, line := range lines {
		who, text, _ := strings.Cut(line, ": ")
		if who == strings.ToLower(who) {
			messages = append(messages, store.Message{Persona: who, Text: text})
		} else {
			messages = append(messages, store.Message{Author: who, Speaker: who, Text: text})
		}
	}
	return messages
}

func TestWhoAnswersInAScene(t *testing.T) {
	scene := Scene{Cast: crew, Recent: script("Aki: Kai?", "kai: Yes?", "Haru: Mio?", "mio: Here.")}
	for want, texts := range map[string][]string{
		"mio": {
			"Mio, where is Ren?", "mio where is ren", "Have you seen Ren, Mio?", "Aoyama, is everyone safe?", "@Mio the soup", "Mio, Ren is hurt!",
			"*I hand Mio the map*", "Is there any curry left?", "Good morning Mio", "Mio, I saw Ren and Kai.", "I saw Mio, Ren and Kai.", "Mio-chan! Look.",
			"ミオ、レンはどこ？", "ミオちゃんおはよう", "ねえみお、レンを見た？ミオ！", "レンがいないよ、ミオ", "ミオ、みんな無事？", "カレーが食べたい", "ミオはどう思う？",
			`*I look at Ren and sigh.* "Mio, help me out."`, "「ミオ、行くよ」とレンの手を引く", "ありがとうミオ", "ミオさん、こんにちは",
			strings.Repeat("The road is long. ", 40) + "Mio, wait! " + strings.Repeat("Rain falls on Ren. ", 40),
		},
		"ren": {
			"Where is Ren?", "What do you think Ren?", "Doc, my arm hurts", "We need an antidote.", "Hey Ren can you tell Mio to stop", "Thank you, Captain Ren.",
			"レンはどこ？", "解毒剤が必要だ", "ＲＥＮ！", "レン君これ見て", "ミオが呼んでたよ。レン、行ってあげて",
		},
		"mio ren": {
			"Mio and Ren, come here", "Mio, Ren, come here!", "Come here, Mio and Ren.", "Mio, take the left. Ren, the right.", "Mio, Ren, have you seen Kai?",
			"ミオとレン、こっちに来て", "ミオ、レン、行くよ", "ミオさんとレン君はどう思う？", "ミオもレンも来て",
		},
		"kai": {
			"Really?", "Have you seen Ren?", "What do you think of Mio?", "Do you like curry?", "Everyone in town is afraid.", "The children are here", "`Ren, hi`",
			"本当に？", "レンのことどう思う？", "カレンダーを見る", "町のみんなが心配してた",
		},
		"ren kai mio": {"Everyone, listen!", "Good morning everyone", "Is everybody ready?", "What do you all think?", "みんな、聞いて", "みんなはどう思う？", "皆さんおはよう"},
		"mio ren kai": {"Mio, Ren, and Kai, follow me.", "Mio! Everyone! Run!"},
		"kai mio":     {"You two, stop it.", "二人とも落ち着いて"},
	} {
		for _, text := range texts {
			answerers, _ := scene.Answerers(chat.Message{Author: "Aki", Name: "Aki", Text: text}, "")
			if got := idsOf(answerers...); got != want {
				t.Errorf("%q is answered by %q, want %q", text, got, want)
			}
		}
	}
}

func TestWhoAnswersAReplyANewcomerAndACue(t *testing.T) {
	answerers := func(m chat.Message, repliedTo string, recent ...string) string {
		answerers, _ := Scene{Cast: crew, Recent: script(recent...)}.Answerers(m, repliedTo)
		return idsOf(answerers...)
	}
	sora := chat.Message{Author: "Sora", Name: "Sora", Text: "Oh?"}
	testkit.Equal(t, answerers(sora, ""), "mio")
	testkit.Equal(t, answerers(sora, "", "Aki: hi", "ren: Hello."), "ren")
	testkit.Equal(t, answerers(sora, "", "Aki: hi", "ren: Hello, Sora.", "kai: Hm."), "ren")
	testkit.Equal(t, answerers(sora, "kai", "Sora: hi", "ren: Hello."), "kai")
	testkit.Equal(t, answerers(sora, "gone", "Sora: hi", "ren: Hello.", "gone: Bye."), "ren")
	testkit.Equal(t, answerers(chat.Message{Text: "レン、どう？"}, "kai"), "ren")

	cue := chat.Message{IsCue: true}
	testkit.Equal(t, answerers(cue, "", "ren: Hm.", "mio: So.", "kai: Well."), "ren")
	testkit.Equal(t, answerers(cue, "", "ren: Hm.", "mio: So.", "kai: ミオ、行こう。"), "mio")
}

func TestWhoFollowsASpeech(t *testing.T) {
	for _, test := range []struct {
		owed, want string
		speeches   []string
	}{
		{"", "", []string{"mio: *glances at Ren* Ren looks tired. Everyone, rest."}},
		{"", "", []string{"mio: I am Mio. Mio!"}},
		{"", "ren", []string{`mio: *turns* "Ren, the rope!"`}},
		{"", "ren", []string{"mio: 「レンはどう思う？」"}},
		{"kai", "kai", []string{"mio: Ren, the rope!"}},
		{"kai", "ren", []string{"mio: Ren, the rope!", "kai: Hurry."}},
		{"gone", "", []string{"mio: Well."}},
		{"", "", []string{"mio: Ren, the rope!", "ren: Here, Mio."}},
		{"", "mio", []string{"mio: Ren, the rope!", "ren: ミオ！どの縄？"}},
		{"", "", []string{"mio: Ren?", "ren: Mio?", "mio: Ren?", "ren: Mio?"}},
		{"kai", "", []string{"a: .", "b: .", "c: .", "d: .", "e: .", "f: Ren?"}},
	} {
		got := ""
		if next, _ := (Scene{Cast: crew}).NextSpeaker([]string{test.owed}, script(test.speeches...)); next != nil {
			got = next.ID
		}
		if got != test.want {
			t.Errorf("%q is followed by %q, want %q", test.speeches, got, test.want)
		}
	}
}
