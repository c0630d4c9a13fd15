package main

import (
	"testing"

	"omen"
	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/fakespeech"
	"omen/internal/testkit"
)

// This file has hearing, speaking and drawing together.

func TestAVoiceMessageIsAnsweredWithAPictureAndByVoice(t *testing.T) {
	if testkit.RaceEnabled {
		t.Skip("routing and three rounds of audio take too long under the race detector")
	}
	in := newInstall(t)
	uploads := in.transcribeAs(fakemodel.Say(" 猫の絵を描いて。\n"), fakemodel.Say(" Thank you.\n"))
	speech := in.withSpeech()
	painter := in.withPainter()
	in.write("personas.yaml", omen.Personas)
	in.set("OMEN_TOOL_MODE=routed")
	in.model.Answer(fakemodel.Script(fakemodel.Say("はい、できた。")))
	in.discord.SetFaults(fakediscord.Faults{Webhooks: true})
	_, link := in.startWithStudio()
	in.discord.Command(admin, general, "channel reply:always voice:match")
	awaitVoiceMessages := func(count int) {
		testkit.Eventually(t, "a spoken reply", func() bool { return len(in.voiceMessages(general)) == count })
	}

	in.sayAloud(aki, general)
	awaitVoiceMessages(1)
	posts := in.discord.Posts(general)
	testkit.Equal(t, len(posts), 4)
	testkit.Equal(t, posts[0].Content(), "🎙️ 猫の絵を描いて。")
	testkit.Equal(t, painter.Requests()[0].Prompt, "猫")

	in.model.Answer(fakemodel.Script(fakemodel.Say("どうぞ。")))
	in.discord.Command(aki, general, "retry")
	speech.AwaitText("どうぞ。")
	awaitVoiceMessages(1)
	testkit.Equal(t, []int{len(uploads()), len(painter.Requests())}, []int{1, 1})

	// Neither the transcript, the picture nor the audio comes between an exchange and its follow-up.
	in.discord.Command(admin, general, "channel reply:natural")
	in.model.Answer(fakemodel.Script(fakemodel.Say("You are welcome.")))
	in.sayAloud(aki, general)
	awaitVoiceMessages(2)
	in.model.Answer(fakemodel.Script(fakemodel.Say("Only text.")))
	in.discord.Say(aki, general, fakediscord.Mention+"hello")
	in.awaitPostWith(general, "Only text.")
	in.discord.Command(aki, general, "undo") // This returns once the turn is over.
	testkit.Equal(t, speech.Texts(), []string{"はい、できた。", "どうぞ。", "You are welcome."})

	// Each clip counts a second, and each of the three replies a second and a half.
	testkit.Contains(t, in.discord.Command(aki, general, "usage").Content, "Here: 1 of 50\nYou: 1 of 10", "Here: 0:07 of 60:00\nYou: 0:07 of 12:00")
	testkit.Contains(t, signIn(t, link).page(serverPage), "1 of 50", "0:07 of 60:00")
}

func (in *install) voiceMessages(channel string) (files []fakediscord.File) {
	for _, post := range in.discord.Posts(channel) {
		if post.File != nil && post.File.IsVoice {
			files = append(files, *post.File)
		}
	}
	return files
}

func TestCheckTellsTheLimitsOfTheServicesThatAreOn(t *testing.T) {
	in := newInstall(t)
	testkit.Lacks(t, in.expect(0, "", "check").stdout, "OMEN_DAILY_AUDIO", "OMEN_DAILY_PICTURES")
	in.set("OMEN_VOICEVOX_URL=" + fakespeech.New(t).EngineURL)
	report := in.expect(0, "", "check").stdout
	testkit.Contains(t, report, "OMEN_DAILY_AUDIO is 60m for each server")
	testkit.Lacks(t, report, "OMEN_DAILY_PICTURES")
	in.withPainter()
	in.set("OMEN_DAILY_PICTURES=off", "OMEN_DAILY_AUDIO=90s", "OMEN_LANG=ja")
	testkit.Contains(t, in.expect(0, "", "check", "--offline").stdout, "OMEN_DAILY_PICTURES が off", "サーバーごとに 1m30s")
}
