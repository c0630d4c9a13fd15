package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

// transcribeAs turns hearing on, and has the service give the answers in order and then repeat the last.
func (in *install) transcribeAs(answers ...fakemodel.Answer) (uploads func() []fakemodel.Upload) {
	in.set("OMEN_TRANSCRIPTION_MODEL=" + fakemodel.Name)
	next := fakemodel.Script(answers...)
	return in.model.Transcribe(func(fakemodel.Upload) fakemodel.Answer { return next(fakemodel.Request{}) })
}

func (in *install) sayAloud(from fakediscord.Person, channel string, extra ...fakediscord.Object) string {
	return in.discord.SayAloud(from, channel, testkit.Clip(in, "japanese"), extra...)
}

func (in *install) awaitPostWith(channel, text string) fakediscord.Post {
	in.Helper()
	return in.discord.AwaitPost(channel, func(p fakediscord.Post) bool { return strings.Contains(p.Content(), text) })
}

func TestAVoiceMessageIsHeardOnlyWhereItIsMeantForTheCharacter(t *testing.T) {
	in := newInstall(t)
	say := fakemodel.Say
	uploads := in.transcribeAs(say("in a *DM* @everyone"), say("返信です"), say("a follow-up"), say("always"))
	in.start()

	spoken := in.sayAloud(aki, fakediscord.DM)
	in.awaitPostWith(fakediscord.DM, "Heard: in a")
	transcript := in.discord.Posts(fakediscord.DM)[0]
	testkit.Equal(t, transcript.Content(), `🎙️ in a \*DM\* @everyone`)
	testkit.Equal(t, transcript.ReplyTo, spoken)

	in.sayAloud(aki, general)
	in.ask(aki, general, "hello", "Heard")
	in.sayAloud(aki, general, in.discord.ReplyTo(in.discord.Posts(general)[0].ID))
	in.awaitPostWith(general, "Heard: 返信です")

	in.discord.Command(admin, general, "channel reply:natural")
	in.sayAloud(aki, general)
	in.awaitPostWith(general, "Heard: a follow-up")
	in.sayAloud(fakediscord.Haru, general)
	in.ask(aki, general, "that was all", "Heard")

	in.discord.Command(admin, fakediscord.Games, "channel reply:always")
	in.discord.Command(admin, fakediscord.Games, "block user:"+fakediscord.Haru.ID)
	in.sayAloud(fakediscord.Haru, fakediscord.Games)
	in.sayAloud(aki, fakediscord.Games)
	in.awaitPostWith(fakediscord.Games, "Heard: always")
	testkit.Equal(t, len(uploads()), 4)
}

func TestATranscriptOutlastsEditsAndGoesWithItsVoiceMessage(t *testing.T) {
	in := newInstall(t)
	in.transcribeAs(fakemodel.Say("合言葉はたくあん"))
	bot := in.start()
	say := func(text string, extra ...fakediscord.Object) (prompt string) {
		in.discord.Say(aki, fakediscord.DM, text, extra...)
		in.awaitPostWith(fakediscord.DM, "Heard: "+text)
		return in.model.Latest().Text()
	}
	spoken := in.sayAloud(aki, fakediscord.DM)
	in.awaitPostWith(fakediscord.DM, "Heard: 合言葉")
	transcript := in.discord.Posts(fakediscord.DM)[0]
	in.discord.Edit(spoken, "")
	say("one")
	in.stop(bot)
	in.start()
	prompt := say("two", in.discord.ReplyTo(transcript.ID))
	testkit.Contains(t, prompt, "たくあん")
	testkit.Lacks(t, prompt, "🎙️", "voice-message.ogg")

	in.discord.Delete(spoken)
	testkit.Lacks(t, say("three"), "たくあん")
	isTranscript := func(p fakediscord.Post) bool { return p.ID == transcript.ID }
	testkit.Equal(t, slices.ContainsFunc(in.discord.Posts(fakediscord.DM), isTranscript), false)
}

func TestAKillNeverHasAClipSentTwice(t *testing.T) {
	in := newInstall(t)
	never := make(chan struct{})
	uploads := in.transcribeAs(fakemodel.Answer{Hold: never}, fakemodel.Say("missed while down"), fakemodel.Say("before the reply"))
	bot := in.start()
	in.sayAloud(aki, fakediscord.DM)
	testkit.Eventually(t, "the clip to be sent", func() bool { return len(uploads()) == 1 })
	bot.kill()
	in.sayAloud(aki, fakediscord.DM)
	bot = in.start()
	in.awaitPostWith(fakediscord.DM, "interrupted while listening")
	in.awaitPostWith(fakediscord.DM, "Heard: missed while down")

	in.model.Answer(fakemodel.Script(fakemodel.Answer{Hold: never}))
	in.sayAloud(aki, fakediscord.DM)
	testkit.Eventually(t, "the turn to begin", func() bool { return strings.Contains(in.model.Latest().Text(), "before the reply") })
	bot.kill()
	in.model.Answer(actor)
	in.start()
	in.awaitPostWith(fakediscord.DM, "Heard: before the reply")
	testkit.Equal(t, len(uploads()), 3)
	testkit.Equal(t, len(in.discord.Posts(fakediscord.DM)), 5)
}

func TestCheckTriesTheTranscriptionServiceAtNoCost(t *testing.T) {
	in := newInstall(t)
	in.set("OMEN_TRANSCRIPTION_MODEL=" + fakemodel.Name)
	testkit.Contains(t, in.expect(1, "", "check").stdout, "--inference-path")
	uploads := in.transcribeAs(fakemodel.Say("hello"))
	testkit.Contains(t, in.expect(0, "", "check").stdout, fakemodel.Name+" was not tried")
	in.set("OMEN_TRANSCRIPTION_MODEL=whisper1", "OMEN_LANG=ja")
	testkit.Contains(t, in.expect(0, "", "check").stdout, "一覧に whisper1 がありません")
	testkit.Equal(t, len(uploads()), 0)
}

func TestHearingFitsTheServicesSpecifications(t *testing.T) {
	discord := readSpec(t, "specs/discord-openapi.json")
	openAI := readSpec(t, "specs/openai-openapi.json")
	in := newInstall(t)
	uploads := in.transcribeAs(fakemodel.Say("こんにちは"))
	in.start()
	in.sayAloud(aki, fakediscord.DM)
	in.awaitPostWith(fakediscord.DM, "Heard: こんにちは")
	for _, req := range in.discord.Requests() {
		discord.check(t, req.Method, req.Path, req.Body)
	}

	openAI.check(t, "POST", "/audio/transcriptions", nil)
	var form struct {
		Required   []string
		Properties map[string]json.RawMessage
	}
	var formats struct{ Enum []string }
	testkit.Must(t, json.Unmarshal(openAI.Components.Schemas["CreateTranscriptionRequest"], &form))
	testkit.Must(t, json.Unmarshal(openAI.Components.Schemas["AudioResponseFormat"], &formats))
	fields := uploads()[0].Fields
	fields.Set("file", "the stand-in has checked it")
	for _, name := range form.Required {
		testkit.Equal(t, fields.Has(name), true)
	}
	for name := range fields {
		if form.Properties[name] == nil {
			t.Errorf("the field %s is not in the specification", name)
		}
	}
	testkit.Equal(t, slices.Contains(formats.Enum, fields.Get("response_format")), true)
}
