package main

import (
	"net/url"
	"os"
	"strings"
	"testing"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/fakespeech"
	"omen/internal/testkit"
)

const voicedPersonas = `
default: nagi
personas:
  nagi: {name: Nagi, prompt: You keep a lighthouse., voice: {en: nova, ja: sage}}
  sora: {name: Sora, prompt: You fly.}
`

func (in *install) withSpeech() *fakespeech.Server {
	speech := fakespeech.New(in.TB)
	in.set("OMEN_SPEECH_MODEL=tts-1", "OMEN_SPEECH_URL="+speech.URL, "OMEN_SPEECH_KEY="+fakespeech.Key)
	in.write("personas.yaml", voicedPersonas)
	return speech
}

func hasFile(p fakediscord.Post) bool { return p.File != nil }

func TestAKillLosesAudioAndAShutdownFinishesIt(t *testing.T) {
	in := newInstall(t)
	speech := in.withSpeech()
	in.discord.SetFaults(fakediscord.Faults{Webhooks: true})
	in.model.Answer(fakemodel.Script(fakemodel.Say("Lost."), fakemodel.Say("こんばんは。")))
	bot := in.start()
	in.discord.Command(admin, general, "channel voice:always")
	speech.Hold("Lost.")
	in.discord.Say(aki, general, fakediscord.Mention+"hello")
	speech.AwaitText("Lost.")
	bot.kill()

	bot = in.start()
	release := speech.Hold("こんばんは。")
	in.discord.Say(aki, general, fakediscord.Mention+"Sora, やあ")
	speech.AwaitText("こんばんは。")
	if bot.Process.Signal(os.Interrupt) != nil {
		t.Skip("this system cannot interrupt a process")
	}
	release()
	testkit.Must(t, bot.Wait())
	audio := in.discord.AwaitPost(general, hasFile)
	testkit.Equal(t, []any{audio.Speaker, audio.File.IsVoice}, []any{"Sora", true})
	var asked []string
	for _, request := range speech.Requests() {
		asked = append(asked, request.Voice+" "+request.Text)
	}
	testkit.Equal(t, asked, []string{"nova Lost.", "sage こんばんは。"})
}

func TestSpeechRequestsFitTheSpecifications(t *testing.T) {
	discord := readSpec(t, "specs/discord-openapi.json")
	openAI := readSpec(t, "specs/openai-openapi.json")
	in := newInstall(t)
	speech := in.withSpeech()
	in.discord.SetFaults(fakediscord.Faults{Webhooks: true})
	in.start()
	for _, noOpus := range []bool{false, true} {
		speech.SetFaults(fakespeech.Faults{NoOpus: noOpus})
		for _, channel := range []string{general, fakediscord.DM} {
			in.discord.Command(admin, channel, "channel voice:always")
			in.discord.Say(aki, channel, fakediscord.Mention+"こんにちは")
			in.discord.AwaitPost(channel, func(p fakediscord.Post) bool { return hasFile(p) && p.File.IsVoice != noOpus })
		}
	}
	for _, req := range in.discord.Requests() {
		discord.check(t, req.Method, req.Path, req.Body)
	}
	for _, req := range speech.Requests() {
		openAI.check(t, "POST", "/audio/speech", req.Raw)
	}
}

func TestCheckTriesSpeechWithoutMakingAudio(t *testing.T) {
	in := newInstall(t)
	speech := in.withSpeech()
	testkit.Contains(t, in.expect(0, "", "check").stdout, "the server answers; tts-1 was not tried")
	in.set("OMEN_SPEECH_KEY=a-mistyped-key")
	report := in.expect(1, "", "check").stdout
	testkit.Contains(t, report, "does not accept the key", "OMEN_SPEECH_KEY")
	testkit.Lacks(t, report, "a-mistyped-key")

	in.set("OMEN_SPEECH_MODEL=", "OMEN_VOICEVOX_URL="+speech.EngineURL, "OMEN_LANG=ja")
	testkit.Contains(t, in.expect(1, "", "check").stdout, `声 "nova" がありません（nagi`)
	in.write("personas.yaml", strings.Replace(voicedPersonas, "{en: nova, ja: sage}", "3", 1))
	testkit.Contains(t, in.expect(0, "", "check").stdout, "声はすべてそろっています")
	testkit.Equal(t, len(speech.Requests()), 0)
}

func TestTheStudioSetsAChannelsVoice(t *testing.T) {
	in := newInstall(t)
	in.withSpeech()
	_, link := in.startWithStudio()
	in.discord.Command(admin, general, "channel voice:match")
	owner := signIn(t, link)
	path := "/servers/" + fakediscord.Guild + "/channels/" + general
	testkit.Contains(t, owner.page(path), "Reads replies aloud")
	owner.post(path, url.Values{"voice": {"always"}, "was-voice": {"match"}})
	testkit.Contains(t, in.discord.Command(admin, general, "channel").Content, "voice: `always`")
}
