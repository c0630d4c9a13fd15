package main

import (
	"regexp"
	"testing"
	"time"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

var sceneSpeaker = regexp.MustCompile(`(?:Your name is |あなたの名前は「)(\pL+)`)

// scriptWriter plays a model that labels its line, and goes on to write the others'.
func scriptWriter(req fakemodel.Request) fakemodel.Answer {
	speaker := sceneSpeaker.FindStringSubmatch(req.System())
	if speaker == nil {
		return fakemodel.Say(gist)
	}
	return fakemodel.Say(map[string]string{
		"Brine": "Brine: Arr, steady. Hold on.\n**Mio:** Yes, nya!",
		"Mio":   "ミオ：はいにゃ！コグ「ピピッ」",
		"Cog":   "Beep. Noted. Aki says, \"Thanks.\"",
	}[englishNames.Replace(speaker[1])])
}

func TestTheLiveSceneOnAModelThatWritesEveryonesLines(t *testing.T) {
	for _, lang := range []string{"en", "ja"} {
		t.Run(lang, func(t *testing.T) {
			in := newInstall(t)
			in.model.Answer(scriptWriter)
			testkit.Equal(t, in.playScene(t, lang), sceneCounts{RightAnswerers: 20, Speeches: 26, InOwnVoice: 26, ForNobodyElse: 26})
		})
	}
	testkit.Equal(t, []bool{speaksForAnother("Mio", "はい。コグ「ピピッ」"), keepsOwnVoice("Mio", "Arr, nya!")}, []bool{true, false})
}

func TestAKillInAChainNeitherDoublesNorLosesASpeech(t *testing.T) {
	for name, webhooks := range map[string]bool{"webhooks": true, "own posts": false} {
		t.Run(name, func(t *testing.T) {
			in := newInstall(t)
			slowly := func(req fakemodel.Request) fakemodel.Answer {
				answer := scriptWriter(req)
				answer.Pause = 20 * time.Millisecond
				return answer
			}
			in.model.Answer(slowly)
			bot := in.startScene(t, fakediscord.Faults{Webhooks: webhooks})
			killAfterPost := func(number int) {
				testkit.Eventually(t, "a post", func() bool { return len(in.discord.Posts(fakediscord.General)) >= number })
				bot.kill()
				bot = in.start()
			}
			in.discord.Say(fakediscord.Aki, fakediscord.General, "Everyone, report!")
			for number := range 3 {
				killAfterPost(number + 1)
			}
			in.discord.Command(fakediscord.Aki, fakediscord.General, "scene next persona:mio")
			killAfterPost(0)
			killAfterPost(4)
			in.discord.Say(fakediscord.Aki, fakediscord.General, "Cog, and now?")
			in.speechesSince(bot, 4)

			var speeches []string
			for _, post := range in.discord.Posts(fakediscord.General) {
				speeches = append(speeches, post.Speaker+": "+post.Content())
			}
			testkit.Equal(t, speeches, []string{"Brine: Arr, steady. Hold on.", "Mio: はいにゃ！", "Cog: Beep. Noted.", "Mio: はいにゃ！", "Cog: Beep. Noted."})
			testkit.Contains(t, in.model.Latest().Text(), "(Move the story on.)\nMio: はいにゃ！")
		})
	}
}

func TestASceneInTheTerminal(t *testing.T) {
	in := newInstall(t)
	in.model.Answer(scriptWriter)
	in.set("OMEN_PERSONAS=" + testdata(t, "scene.yaml"))
	got := in.expect(0, "/scene\n/channel style:story\n/scene add ミオ\n/scene ADD Cog\n/scene note A storm: soon.\nCog and Mio, hello\n/scene next\n/scene show\n", "chat", "--user", "Aki")
	testkit.Equal(t, got.stdout, "Cog: Beep. Noted.\nMio: はいにゃ！\nCog: Beep. Noted.\n")
	testkit.Contains(t, got.stderr, "/scene remove Take a character", "The cast: Mio, Cog", "Author's note\nA storm: soon.")
}

func TestTheTerminalSaysWhyItCannotSwitchToThePersona(t *testing.T) {
	in := newInstall(t)
	in.set("OMEN_PERSONAS=" + testdata(t, "scene.yaml"))
	switched := in.expect(0, "/channel style:story\n/scene add Mio\n/scene add Cog\n", "chat", "--persona", "brine")
	testkit.Lacks(t, switched.stderr, "speaks here now")
	testkit.Contains(t, in.expect(0, "", "chat", "--persona", "brine").stderr, "/scene")
}
