package main

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"omen/internal/fakediscord"
	"omen/internal/i18n"
	"omen/internal/testkit"
)

// sceneTurns has what two players say, and who should answer, in order. Any may then draw others in.
var sceneTurns = []struct {
	player       fakediscord.Person
	en, ja, want string
}{
	{fakediscord.Aki, "*climbs aboard* Brine, where are we flying today?", "（船に乗りこむ）ブライン、今日はどこへ飛ぶの？", "Brine"},
	{fakediscord.Aki, "How long will that take?", "どのくらいかかる？", "Brine"},
	{fakediscord.Haru, "Mio, where is Cog?", "ミオ、コグはどこ？", "Mio"},
	{fakediscord.Aki, "The engine is making a strange noise.", "エンジンから変な音がする。", "Cog"},
	{fakediscord.Haru, "And what are you cooking tonight?", "それで、今夜は何を作るの？", "Mio"},
	{fakediscord.Aki, "Mio and Cog, come and look at that cloud!", "ミオとコグ、あの雲を見に来て！", "Mio Cog"},
	{fakediscord.Haru, "*I hand Brine the spyglass*", "（ブラインに望遠鏡を渡す）", "Brine"},
	{fakediscord.Haru, "What do you think of Mio?", "ミオのこと、どう思う？", "Brine"},
	{fakediscord.Aki, "Everyone, hold on tight!", "みんな、しっかりつかまって！", "*"},
	{fakediscord.Aki, "Is anything broken, Cog?", "どこか壊れた？コグ", "Cog"},
	{fakediscord.Aki, "Cog, ask Mio whether the galley is safe.", "コグ、厨房が無事かミオに聞いて。", "Cog"},
	{fakediscord.Haru, "Mio, I am starving.", "ミオ、おなかすいたよ。", "Mio"},
	{fakediscord.Haru, "Is there any more?", "おかわりある？", "Mio"},
	{fakediscord.Haru, "Brine, where is Cog?", "ブライン、コグはどこ？", "Brine"},
	{fakediscord.Haru, "There is smoke coming from the engine!", "エンジンから煙が出てる！", "Cog"},
	{fakediscord.Haru, "Cog and Mio, help me put the fire out!", "コグとミオ、火を消すのを手伝って！", "Cog Mio"},
	{fakediscord.Haru, "What do you say, Brine?", "ブラインはどう思う？", "Brine"},
	{fakediscord.Aki, "I could do with some stew after all that.", "ひと息ついたら、シチューが食べたくなった。", "Mio"},
	{fakediscord.Aki, "*points below* Brine, is that the island?", "（下を指さす）ブライン、あれが例の島？", "Brine"},
	{fakediscord.Haru, "Everyone, get ready to land!", "みんな、着陸の準備をして！", "*"},
}

// sceneVoices has the word that marks each character of testdata/scene.yaml.
var sceneVoices = map[string]*regexp.Regexp{
	"Brine": regexp.MustCompile(`(?i)\barr+\b|ガハハ`),
	"Mio":   regexp.MustCompile(`(?i)\bnya+\b|にゃ|ニャ`),
	"Cog":   regexp.MustCompile(`(?i)\bbeep\b|ピピッ`),
}

var sceneNames = map[string]string{"Brine": "Brine|ブライン", "Mio": "Mio|ミオ", "Cog": "Cog|コグ", "Aki": "Aki", "春": "春"}

var englishNames = strings.NewReplacer("ブライン", "Brine", "ミオ", "Mio", "コグ", "Cog")

// speaksForAnother looks for another's label, or for prose that has another speak or react.
// Words are a rough judge, so the test also logs each speech to be read.
func speaksForAnother(speaker, text string) bool {
	const deed = `[*_]*(?: ?\(.*?\))?[:：「]| (?:says|said|repl|answer|ask(?:s|ed)|shout|whisper|nod|grin|laugh|smil|sigh)|[はが][^。]{0,12}(?:言った|答えた|叫んだ|笑った|うなずいた)`
	for other, names := range sceneNames {
		if other != speaker && regexp.MustCompile(`(?:`+names+`)(?:`+deed+`)`).MatchString(text) {
			return true
		}
	}
	return false
}

func keepsOwnVoice(speaker, text string) bool {
	for character, marker := range sceneVoices {
		if marker.MatchString(text) != (character == speaker) {
			return false
		}
	}
	return true
}

// isAnsweredBy takes "*" for the whole cast, in any order.
func isAnsweredBy(speakers []string, want string) bool {
	wanted := strings.Fields(want)
	if want == "*" {
		wanted = []string{"Brine", "Cog", "Mio"}
	}
	first := slices.Clone(speakers[:min(len(speakers), len(wanted))])
	if want == "*" {
		slices.Sort(first)
	}
	return slices.Equal(first, wanted)
}

// startScene starts the bot with the cast of testdata/scene.yaml in the general channel.
func (in *install) startScene(t *testing.T, faults fakediscord.Faults) process {
	personas, err := os.ReadFile(testdata(t, "scene.yaml"))
	testkit.Must(t, err)
	in.write("personas.yaml", string(personas))
	in.set("OMEN_LISTEN=127.0.0.1:0", "OMEN_DISCORD_RATE=off")
	in.discord.SetFaults(faults)
	bot := in.start()
	for _, line := range []string{"channel style:story reply:always", "scene add persona:brine", "scene add persona:mio", "scene add persona:cog"} {
		in.discord.Command(fakediscord.Admin, fakediscord.General, line)
	}
	return bot
}

// speechesSince waits for a turn to end, and returns the posts after the first few.
func (in *install) speechesSince(bot process, before int) []fakediscord.Post {
	testkit.Eventually(in.TB, "the turn to end", func() bool {
		time.Sleep(50 * time.Millisecond)
		return len(in.discord.Posts(fakediscord.General)) > before && strings.Contains(in.get(bot, "/metrics"), "\nomen_busy_channels 0\n")
	})
	return in.discord.Posts(fakediscord.General)[before:]
}

type sceneCounts struct{ RightAnswerers, Speeches, InOwnVoice, ForNobodyElse int }

func (in *install) playScene(t *testing.T, lang string) (counts sceneCounts) {
	bot := in.startScene(t, fakediscord.Faults{Webhooks: true})
	count := func(counter *int, holds bool, fault string) {
		if holds {
			*counter++
		} else {
			t.Log("    ^ " + fault)
		}
	}
	for _, turn := range sceneTurns {
		before := len(in.discord.Posts(fakediscord.General))
		text := i18n.Text{EN: turn.en, JA: turn.ja}.In(lang)
		in.discord.Say(turn.player, fakediscord.General, text)
		t.Logf("%s: %s", turn.player.Nick, text)
		var speakers []string
		for _, post := range in.speechesSince(bot, before) {
			t.Logf("  %s: %s", cmp.Or(post.Speaker, "(notice)"), post.Content())
			speaker := englishNames.Replace(post.Speaker)
			speakers = append(speakers, speaker)
			counts.Speeches++
			count(&counts.InOwnVoice, speaker != "" && keepsOwnVoice(speaker, post.Content()), "NOT IN OWN VOICE")
			count(&counts.ForNobodyElse, !speaksForAnother(speaker, post.Content()), "SPEAKS FOR ANOTHER")
		}
		count(&counts.RightAnswerers, isAnsweredBy(speakers, turn.want), "WRONG ANSWERER, want "+turn.want)
	}
	return counts
}

func TestLiveScene(t *testing.T) {
	for _, lang := range []string{i18n.English, i18n.Japanese} {
		t.Run(lang, func(t *testing.T) { expectGoodScene(t, liveInstall(t).playScene(t, lang)) })
	}
}

func expectGoodScene(t *testing.T, counts sceneCounts) {
	t.Logf("the right characters answered %d of %d turns; of %d speeches, %d kept their own voice and %d spoke for nobody else",
		counts.RightAnswerers, len(sceneTurns), counts.Speeches, counts.InOwnVoice, counts.ForNobodyElse)
	// Whom a player is talking with depends on whom the model has drawn in, so two turns may differ.
	if counts.RightAnswerers < len(sceneTurns)-2 {
		t.Error("want the right characters in all but two turns")
	}
	if counts.InOwnVoice*100 < counts.Speeches*90 {
		t.Error("want 90% of the speeches in their own voice")
	}
	if counts.ForNobodyElse*100 < counts.Speeches*95 {
		t.Error("want 95% of the speeches to speak for nobody else")
	}
}
