package bot

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"omen/agent"
	discord "omen/internal/fakediscord"
	model "omen/internal/fakemodel"
	"omen/internal/fakespeech"
	"omen/internal/testkit"
	"omen/store"
)

// speakingRig is a bot that reads every reply aloud in the general channel.
type speakingRig struct {
	*rig
	speech *fakespeech.Server
}

func newSpeakingRig(t *testing.T, daily time.Duration) speakingRig {
	r := speakingRig{newRig(t, discord.Faults{Webhooks: true}), fakespeech.New(t)}
	r.stop()
	r.config.Store = r.store.Store // The wrapper hides the methods for audio posts.
	r.config.Media.Speech = agent.MediaService{Model: "tts-1", BaseURL: r.speech.URL, APIKey: fakespeech.Key}
	r.config.Media.Daily.Audio = daily
	r.start()
	testkit.Contains(t, r.Command(admin, general, "channel voice:always").Content, "voice: `always`")
	return r
}

// awaitPosts waits until the channel has these posts, less their small print and with 🔊 for audio.
func (r speakingRig) awaitPosts(want ...string) (posts []discord.Post) {
	r.Helper()
	var got []string
	defer func() {
		if r.Failed() {
			r.Logf("the channel has %q", got)
		}
	}()
	testkit.Eventually(r, strings.Join(want, ", "), func() bool {
		got = nil
		posts = r.Posts(general)
		for _, post := range posts {
			if post.File != nil {
				got = append(got, "🔊")
			} else {
				words, _, _ := strings.Cut(post.Content(), "\n-# ")
				got = append(got, words)
			}
		}
		return slices.Equal(got, want)
	})
	return posts
}

// askHeld has a message answered, and returns while the reply's audio is being made.
func (r speakingRig) askHeld(text string) (id string, release func()) {
	release = r.speech.Hold("re: " + text)
	id = r.Say(aki, general, at+text)
	r.speech.AwaitText("re: " + text)
	return id, release
}

func (r speakingRig) awaitAudioStored(post discord.Post) {
	testkit.Eventually(r, "the audio's id to be stored", func() bool {
		reply, _ := r.store.Message(r.Context(), general, post.ID)
		return reply.IsReply()
	})
}

func (r speakingRig) awaitNotice(part string) {
	r.Helper()
	r.AwaitPost(general, func(p discord.Post) bool { return strings.Contains(p.Content(), part) })
}

func TestVoiceIsRefusedWithoutAService(t *testing.T) {
	r := newRig(t, discord.Faults{})
	testkit.Contains(t, r.Command(admin, general, "channel voice:match reply:off").Content, "Nothing was changed", "OMEN_SPEECH_MODEL")
	testkit.Contains(t, r.Command(admin, general, "channel voice:off").Content, "reply: `mention`")
}

func TestNeitherTextNorTheNextTurnWaitsForAudio(t *testing.T) {
	r := newSpeakingRig(t, time.Hour)
	_, release := r.askHeld("こんにちは")
	r.Say(aki, general, at+"**two**")
	r.awaitPosts("re: こんにちは", "re: **two**")
	testkit.Equal(t, r.speech.Texts(), []string{"re: こんにちは"})
	release()
	posts := r.awaitPosts("re: こんにちは", "re: **two**", "🔊", "🔊")
	testkit.Equal(t, r.speech.Texts(), []string{"re: こんにちは", "re: two"})
	audio := posts[2]
	testkit.Equal(t, []any{audio.Speaker, audio.Webhook, audio.File.IsVoice, audio.File.Seconds}, []any{posts[0].Speaker, posts[0].Webhook, true, 1.5})

	used, err := r.store.Store.(store.Allowances).Allowance(t.Context(), discord.Guild, "2000-01-01")
	testkit.Must(t, err)
	testkit.Equal(t, used.ByMember[aki.ID].Audio, 3*time.Second)
}

func TestMatchSaysThatItNeedsHearing(t *testing.T) {
	r := newSpeakingRig(t, 0)
	testkit.Contains(t, r.Command(admin, general, "channel voice:match").Content, "OMEN_TRANSCRIPTION_MODEL")
}

func TestAudioGoesWithTheWordsThatItReads(t *testing.T) {
	r := newSpeakingRig(t, 0)
	r.Command(admin, general, "channel style:story")
	r.model.Answer(model.Script(model.Say("one"), model.Say("二つ目"), model.Say("three"), model.Say("four"), model.Say("five")))
	r.Say(aki, general, at+"go")
	r.awaitPosts("one", "🔊")
	r.Command(aki, general, "retry")
	r.awaitPosts("二つ目", "🔊")
	r.Command(aki, general, "swipe take:1")
	r.awaitPosts("one")

	r.Say(aki, general, at+"on")
	posts := r.awaitPosts("one", "three", "🔊")
	testkit.Eventually(t, "the turn to end", func() bool {
		session, _ := r.store.Session(t.Context(), store.Place{Channel: general})
		return session.Pending == 0
	})
	r.Submit(aki, general, r.UseOnMessage(aki, posts[1].ID, "Edit reply"), "直した")
	r.awaitPosts("one", "直した")

	r.Say(aki, general, at+"and on")
	r.awaitPosts("one", "直した", "four", "🔊")
	r.Command(aki, general, "undo")
	r.awaitPosts("one", "直した")

	r.Say(aki, general, at+"last")
	r.Delete(r.awaitPosts("one", "直した", "five", "🔊")[2].ID)
	r.awaitPosts("one", "直した")
	testkit.Equal(t, r.speech.Texts(), []string{"one", "二つ目", "three", "four", "five"})
}

func TestAudioThatIsBeingMadeIsGivenUpWithItsReply(t *testing.T) {
	for name, withdraw := range map[string]func(r speakingRig, asked string){
		"undo":     func(r speakingRig, _ string) { r.Command(aki, general, "undo") },
		"deletion": func(r speakingRig, asked string) { r.Delete(asked) },
		"forget": func(r speakingRig, _ string) {
			r.Press(aki, general, r.Command(aki, general, "forget scope:me").Controls()[0])
		},
		"stop": func(r speakingRig, _ string) {
			testkit.Lacks(r, r.Command(haru, general, "stop").Content, "止めました")
			testkit.Contains(r, r.Command(aki, general, "stop").Content, "Stopped")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newSpeakingRig(t, 0)
			asked, _ := r.askHeld("秘密")
			withdraw(r, asked)
			r.speech.AwaitAbandoned(1)
			r.Say(aki, general, at+"next")
			r.AwaitPost(general, func(p discord.Post) bool { return p.File != nil })
			testkit.Equal(t, r.speech.Texts(), []string{"re: 秘密", "re: next"})
			testkit.Lacks(t, strings.Join(r.contents(general), "\n"), failureMark)
		})
	}
}

func TestAnotherErasureDoesNotHaveAudioMadeAgain(t *testing.T) {
	r := newSpeakingRig(t, 0)
	_, release := r.askHeld("mine")
	r.Say(haru, general, at+"別の話")
	r.awaitPosts("re: mine", "re: 別の話")
	r.Command(haru, general, "undo")
	release()
	r.awaitPosts("re: mine", "🔊")
	testkit.Equal(t, r.speech.Texts(), []string{"re: mine"})
}

func TestAnAudioPostStandsForItsReplyButDeletingItForgetsNothing(t *testing.T) {
	r := newSpeakingRig(t, 0)
	r.Say(aki, general, at+"Tsunko, 合言葉")
	audio := r.awaitPosts("re: Tsunko, 合言葉", "🔊")[1]
	r.awaitAudioStored(audio)
	r.model.Answer(model.Script(model.Say("again"), model.Say("still")))
	r.Say(aki, general, "what?", r.ReplyTo(audio.ID))
	testkit.Equal(t, r.await(general, "again").Speaker, "Tsunko")
	testkit.Contains(t, r.model.Latest().Last().Content, "re: Tsunko, 合言葉")
	testkit.Lacks(t, r.model.Latest().Text(), "voice-message")

	r.Delete(audio.ID)
	r.Say(aki, general, at+"and?")
	r.await(general, "still")
	testkit.Contains(t, r.model.Latest().Text(), "re: Tsunko, 合言葉")
}

func TestAScenesSpeechesAreReadInOrder(t *testing.T) {
	r := newSpeakingRig(t, 0)
	r.Command(admin, general, "channel style:story")
	r.Command(aki, general, "scene add persona:tsunko")
	r.Command(aki, general, "scene add persona:masaru")
	r.model.Answer(model.Script(model.Say("first"), model.Say("second")))
	release := r.speech.Hold("first")
	r.Say(aki, general, at+"Tsunko and Masaru, hello")
	r.awaitPosts("first", "second")
	release()
	posts := r.awaitPosts("first", "second", "🔊", "🔊")
	testkit.Equal(t, []string{posts[2].Speaker, posts[3].Speaker}, []string{"Tsunko", "Masaru"})
}

func TestAReplyThatWasWrittenBeforeACrashIsNotReadAgain(t *testing.T) {
	r := newSpeakingRig(t, 0)
	r.askHeld("one")
	r.stop()
	// The process has died after the reply was posted, and before the turn's end was stored.
	_, err := r.store.UpdateSession(t.Context(), store.Place{Server: discord.Guild, Channel: general}, func(s *store.Session) { s.Pending = 1 })
	testkit.Must(t, err)
	r.start()
	r.Say(aki, general, at+"two")
	r.awaitPosts("re: one", "re: two", "🔊")
	testkit.Equal(t, r.speech.Texts(), []string{"re: one", "re: two"})
}

func TestAFollowUpToASpokenReplyIsAnsweredAfterARestart(t *testing.T) {
	r := newSpeakingRig(t, 0)
	r.Command(admin, general, "channel reply:natural")
	r.Say(aki, general, at+"hello")
	r.awaitPosts("re: hello", "🔊")
	r.stop()
	r.Say(aki, general, "それってどういう意味？")
	r.start()
	r.await(general, "re: それってどういう意味？")
}

func TestAFaultIsToldOnceAndTheTalkGoesOn(t *testing.T) {
	r := newSpeakingRig(t, 10*time.Second) // A member's share is two seconds.
	const down = failureMark + "I couldn't read that reply aloud: the speech service is down or busy."
	r.speech.SetFaults(fakespeech.Faults{Status: http.StatusBadGateway})
	r.Say(aki, general, at+"a private matter")
	r.awaitPosts("re: a private matter", down)
	r.Say(aki, general, at+"another private one")
	r.speech.AwaitText("re: another private one")
	r.speech.SetFaults(fakespeech.Faults{})
	r.Say(aki, general, at+"the third of them") // This fits only if the failures were not counted.
	r.awaitPosts("re: a private matter", down, "re: another private one", "re: the third of them", "🔊")
	testkit.Lacks(t, r.log.String(), "private", fakespeech.Key)

	r.Say(aki, general, at+"もう一度お願い")
	r.awaitNotice("1人が今日使える音声の上限")
	r.SetOverwrites(general, discord.Overwrite{ID: discord.BotID, Deny: discord.AttachFiles})
	r.Say(haru, general, at+"やっほー")
	r.awaitNotice("「ファイルを添付」の権限")
	testkit.Contains(t, r.Command(admin, general, "channel").Content, "Attach Files")
	testkit.Equal(t, len(r.speech.Requests()), 3)
}
