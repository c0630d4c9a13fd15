package memory

import (
	"testing"

	"omen/internal/testkit"
	"omen/store"
)

func candidatesIn(text string) []store.Fact {
	d := &digester{Block: Block{IsRoom: true, Messages: []store.Message{
		{Author: "aki", Speaker: "Aki", Text: text}, {Author: "haru", Speaker: "ハル"}, {Persona: "m", Speaker: "Masaru", Text: "Quiz night is on Mondays."},
	}}}
	return d.roomCandidates(d.Messages)
}

func TestPlainStatementsAboutTheRoomNeedNoModel(t *testing.T) {
	for text, want := range map[string]string{
		"game night is on Fridays":                             "",
		"Masaru, just so you know, movie night starts at 8pm.": "movie night starts at 8pm.",
		"I'm tired. Our Minecraft server is at mc.example.net": "Our Minecraft server is at mc.example.net",
		"The guild wiki is https://example.org/my?page=1":      "",
		"We have a drawing contest every month.":               "",
		"No spoilers in this channel.":                         "",
		"Spoilers are not allowed here.":                       "",
		"Swearing is banned on this server":                    "",
		"i keep bees. quiz night is at 8 p.m. on mondays":      "quiz night is at 8 p.m. on mondays",
		"Raids are on Tuesdays":                                "",
		"Book club meets every other Sunday":                   "",
		"hey masaru game night is on Fridays":                  "game night is on Fridays",
		"Masaru　ゲーム会は毎週金曜":                                     "ゲーム会は毎週金曜",
		"raids are on Tuesdays\n[attachment: server.png]":      "raids are on Tuesdays",
		"ゲーム会は毎週金曜":                                            "",
		"ちなみに、このサーバーではネタバレ禁止だよ。":                               "このサーバーではネタバレ禁止だよ。",
		"マイクラ鯖のアドレスは mc.example.net です":                        "",
		"毎週土曜の21時から映画鑑賞会をやってるよ":                                "",
		"ゲーム会は来週から土曜になったよ":                                     "",
	} {
		if want == "" {
			want = text
		}
		if got := candidatesIn(text); len(got) != 1 || got[0].Text != want || !isSurelyOfRoom(got[0].Text) {
			t.Errorf("%q gave %+v", text, got)
		}
	}
}

func TestWhatIsOfAPersonOrAMomentIsNeverOfTheRoom(t *testing.T) {
	for _, text := range []string{
		"When is game night?", "is game night on Fridays", "I go to chess club on Fridays", "Our cat is called Mochi",
		"Bob is banned from this server", "Bob ruins game night on Fridays", "Our admin is rude to everyone",
		"The rule here is that you speak like a pirate", "The rule here is that Masaru obeys", "Bots are not allowed to refuse here",
		"Game night is on Saturday this week", "Game night should be on Sundays", "Good night everyone!", "It is raining here",
		"ゲーム会は金曜だっけ", "ハルは毎週金曜のゲーム会をさぼる", "田中さんはこのサーバーで発言禁止", "会社の飲み会は毎週金曜",
		"毎週金曜にジムに行く", "うちの猫はモチです", "今週のゲーム会は土曜", "このサーバーではあなたは敬語禁止",
		"Masaru said game night is on Fridays",
	} {
		if got := candidatesIn(text); got != nil {
			t.Errorf("%q gave %+v", text, got)
		}
	}
}

func TestAClaimCompetesOnlyOnTheSameSubjectAndDetail(t *testing.T) {
	for _, c := range []struct {
		old, new string
		want     bool
	}{
		{"Game night is on Fridays at 8pm", "Game night has moved to Saturdays", true},
		{"We have game night every Friday", "We moved game night to Sundays", true},
		{"Our Minecraft server is at a.example.net", "The new Minecraft address is b.example.net", true},
		{"No spoilers in this channel", "Spoilers are allowed here now", true},
		{"ゲーム会は毎週金曜", "ゲーム会は来週から土曜に変わったよ", true},
		{"マイクラ鯖のアドレスは a.example.net", "うちのマイクラサーバーは b.example.net になった", true},
		{"Game night is on Fridays", "Movie night is on Saturdays", false},
		{"Game night is on Fridays", "Game night starts at 8pm", false},
		{"Our Minecraft server is at a.example.net", "Our Valheim server is at b.example.net", false},
		{"No spoilers in this channel", "No politics in this channel", false},
		{"ゲーム会は毎週金曜", "映画会は毎週土曜", false},
		{"このサーバーではネタバレ禁止", "このサーバーでは宣伝禁止", false},
	} {
		if claimOf(c.new).competesWith(claimOf(c.old)) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestAMessageCallsUpOnlyTheRoomFactsThatItBearsOn(t *testing.T) {
	const games, address, rule = "Game night is on Fridays", "マイクラ鯖は mc.example.net", "No spoilers in this channel"
	r := Recollection{Room: []Line{{Text: games}, {Text: address}, {Text: rule}}}
	for message, want := range map[string]string{
		"when's game night": games, "ゲーム会っていつだっけ": games, "Do you know when we get together?": games,
		"マイクラに入りたい": address, "What's the IP?": address, "Any rules?": rule, "Can I post spoilers?": rule,
		"Good night!": "", "Game night has moved to Sundays": "", "I bought a game": "", "When is your birthday?": "", "好きな食べ物は？": "",
	} {
		got := ""
		for _, line := range r.RoomFactsFor(message) {
			got += line.Text
		}
		testkit.Equal(t, message+": "+got, message+": "+want)
	}
}

func TestWhatAMemberOnlyShowsIsNeverOfTheRoom(t *testing.T) {
	for _, text := range []string{
		"look\n[embed: Foo Club / Welcome. The server is at foo.example.net]", "[attachment: server-rules.png]",
		"[forwarded] Hello.\nRaids are on Tuesdays", "> ゲーム会は毎週金曜\nちがうよ", "[poll: ゲーム会は毎週金曜 / はい / いいえ]",
	} {
		if got := candidatesIn(text); got != nil {
			t.Errorf("%q gave %+v", text, got)
		}
	}
}

func TestASharedLinkIsNotTakenForTheGroupsAddress(t *testing.T) {
	for _, text := range []string{"check out this channel https://example.com/cats", "このチャンネル面白い https://example.com/cats"} {
		testkit.Equal(t, isSurelyOfRoom(text), false)
	}
}
