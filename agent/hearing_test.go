package agent

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"omen/agent/internal/limit"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

// hearingRig is a rig whose members can send voice messages.
type hearingRig struct {
	*rig
	service *fake.Server
	uploads func() []fake.Upload
}

func newHearingRig(t *testing.T, change func(*Config)) *hearingRig {
	h := &hearingRig{service: fake.New(t, nil)}
	h.transcribeAs(fake.Say("my cat is called Pickle"))
	h.rig = newRig(t, rigOptions{change: func(c *Config) {
		c.Media.Transcription = MediaService{Model: "whisper-1", BaseURL: h.service.URL}
		if change != nil {
			change(c)
		}
	}})
	return h
}

// transcribeAs also starts the count of uploads anew.
func (h *hearingRig) transcribeAs(answer fake.Answer) {
	h.uploads = h.service.Transcribe(func(fake.Upload) fake.Answer { return answer })
}

// holdTranscript has a voice message sent, and returns while the service works on it.
func (h *hearingRig) holdTranscript(m Message, words string) (release func()) {
	hold := make(chan struct{})
	h.transcribeAs(fake.Answer{Text: words, Hold: hold})
	h.Hear(hall, m, h)
	testkit.Eventually(h, "the clip to be sent", func() bool { return len(h.uploads()) == 1 })
	return func() {
		close(hold)
		h.Wait(h.Context())
	}
}

func (h *hearingRig) ShowTranscript(ctx context.Context, m Message) ([]string, error) {
	return nil, h.Open(ctx, Post{}).Close("heard: "+m.Text, nil)
}

func (h *hearingRig) FindClip(context.Context, string) (Attachment, error) {
	return Attachment{}, errors.New("gone")
}

func (h *hearingRig) voice(who string) Message { return voiceMessage(who, testkit.Clip(h, "english")) }

// sendAloud waits for the turn and returns what was posted.
func (h *hearingRig) sendAloud(m Message) string {
	before := len(h.heard())
	h.Hear(hall, m, h)
	h.Wait(h.Context())
	return strings.Join(h.heard()[before:], "\n")
}

func (h *hearingRig) audioUsed() time.Duration {
	used, err := limit.Allowances{Store: h.store.(store.Allowances), Zone: time.UTC, Now: time.Now}.Today(h.Context(), hall.Place)
	testkit.Must(h, err)
	return used.Total.Audio
}

func (h *hearingRig) expectNothingParked() {
	h.Helper()
	parked, err := h.store.Parked(h.Context(), hall.Channel)
	testkit.Must(h, err)
	testkit.Equal(h, len(parked), 0)
}

func voiceMessage(who string, ogg []byte) Message {
	open := func(context.Context) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(ogg)), nil }
	clip := Attachment{Name: "voice-message.ogg", Type: "audio/ogg", Size: len(ogg), Open: open}
	m := message(who, "[attachment: voice-message.ogg]")
	m.Attachments = []Attachment{clip}
	m.Voice = &VoiceMessage{Clip: clip}
	return m
}

func TestATranscriptIsAnOrdinaryMessage(t *testing.T) {
	h := newHearingRig(t, nil)
	h.transcribeAs(fake.Say("うちの猫はたくあんという名前です"))
	m := h.voice("Haru")
	testkit.Equal(t, h.sendAloud(m), "heard: うちの猫はたくあんという名前です\nok")
	testkit.Contains(t, h.model.Latest().Text(), "たくあん")
	testkit.Lacks(t, h.model.Latest().Text(), "voice-message.ogg")
	session, err := h.store.Session(t.Context(), hall.Place)
	testkit.Must(t, err)
	testkit.Equal(t, session.Lang, "ja")

	testkit.Must(t, h.Edited(t.Context(), hall.Channel, m))
	testkit.Equal(t, h.sendAloud(m), "")
	h.run(hall, "Haru", 0, "retry")
	h.Wait(t.Context())
	stored := h.stored(hall)[0]
	testkit.Equal(t, stored.Text, "うちの猫はたくあんという名前です")
	testkit.Equal(t, stored.IsVoice, true)
	testkit.Equal(t, stored.Hearing, "")

	h.endAndSummarise(hall)
	reply := message("Aki", "say that again")
	reply.Quote = &m
	h.send(hall, reply)
	testkit.Contains(t, h.model.Latest().Last().Content, "たくあん")
	testkit.Lacks(t, h.model.Latest().Text(), "voice-message.ogg")

	testkit.Must(t, h.eraser.ForgetEverywhere(t.Context(), m.Author))
	testkit.Equal(t, h.sendAloud(m), "")
	testkit.Lacks(t, h.prompt(hall, "Aki", "猫の名前は？"), "たくあん")
	testkit.Equal(t, len(h.uploads()), 1)
	testkit.Equal(t, h.audioUsed(), 3*time.Second)
	h.expectNothingParked()
}

func TestAClipThatIsNotHeardGetsANoticeAndTheTalkGoesOn(t *testing.T) {
	h := newHearingRig(t, nil)
	speech := testkit.Clip(t, "english")
	for _, c := range []struct {
		ogg     []byte
		answer  fake.Answer
		notice  string
		uploads int
		cost    time.Duration
	}{
		{ogg: testkit.Clip(t, "silence"), notice: "couldn't hear any words"},
		{ogg: speech[:len(speech)-7], notice: "damaged"},
		{ogg: make([]byte, 5<<20), notice: "5 minutes and 4 MiB"},
		{speech, fake.Refuse(400, "no"), "refused", 1, 0},
		{speech, fake.Refuse(401, "no"), "tell the bot's owner", 1, 0},
		{speech, fake.Refuse(503, "no"), "down or busy", 1, 0},
		{speech, fake.Say("[BLANK_AUDIO]"), "couldn't hear any words", 1, 3 * time.Second},
		{speech, fake.Refuse(504, "no"), "No answer came", 1, 6 * time.Second},
	} {
		h.transcribeAs(c.answer)
		testkit.Contains(t, h.sendAloud(voiceMessage("Aki", c.ogg)), "! ", c.notice)
		testkit.Equal(t, len(h.uploads()), c.uploads)
		testkit.Equal(t, h.audioUsed(), c.cost)
		h.expectNothingParked()
	}
	testkit.Equal(t, len(h.model.Requests()), 0)
	testkit.Equal(t, h.say(hall, "Haru", "こんにちは"), "ok")
	testkit.Contains(t, h.sendAloud(voiceMessage("Haru", nil)), "壊れている")
}

func TestNoClipIsSentPastAnAllowance(t *testing.T) {
	h := newHearingRig(t, func(c *Config) { c.Media.Daily.Audio = 20 * time.Second })
	testkit.Contains(t, h.sendAloud(h.voice("Aki")), "ok")
	testkit.Contains(t, h.sendAloud(h.voice("Aki")), "your audio for today")
	for _, who := range strings.Fields("A B C D E") {
		testkit.Contains(t, h.sendAloud(h.voice(who)), "ok")
	}
	testkit.Contains(t, h.sendAloud(h.voice("F")), "today's audio here")
	testkit.Equal(t, len(h.uploads()), 6)
	// Only decoding could find that this clip is silent.
	testkit.Contains(t, h.sendAloud(voiceMessage("G", bytes.Repeat(testkit.Clip(t, "silence"), 5))), "today's audio here")
}

func TestWaitingVoiceMessagesEachCountAgainstTheRate(t *testing.T) {
	h := newHearingRig(t, func(c *Config) { c.Access.Rate = Rate{Turns: 2, Per: time.Hour} })
	release := h.holdTranscript(h.voice("Aki"), "hello")
	for range 3 {
		h.Hear(hall, h.voice("Aki"), h)
	}
	release()
	testkit.Equal(t, len(h.uploads()), 2)
}

func TestAMemberWhoIsBlockedWhileWaitingIsNotTranscribed(t *testing.T) {
	h := newHearingRig(t, nil)
	release := h.holdTranscript(h.voice("Aki"), "hello")
	h.Hear(hall, h.voice("Troll"), h)
	h.admin(hall, "block user:id:Troll")
	release()
	testkit.Equal(t, len(h.uploads()), 1)
	h.expectNothingParked()
}

func TestMessagesKeepTheirOrderAroundAVoiceMessage(t *testing.T) {
	h := newHearingRig(t, nil)
	release := h.holdTranscript(h.voice("Aki"), "spoken")
	h.Hear(hall, message("Aki", "one"), h)
	h.Hear(hall, voiceMessage("Aki", nil), h)
	h.Hear(hall, h.voice("Aki"), h)
	h.Hear(hall, message("Aki", "two"), h)
	release()
	var texts []string
	for _, m := range h.stored(hall) {
		texts = append(texts, m.Text)
	}
	testkit.Equal(t, strings.Join(texts, " "), "spoken ok one spoken two ok")
	h.expectNothingParked()
}

func TestAnotherErasureDoesNotHaveAClipSentAgain(t *testing.T) {
	h := newHearingRig(t, nil)
	earlier := message("Haru", "delete me")
	h.send(hall, earlier)
	release := h.holdTranscript(h.voice("Aki"), "still here")
	testkit.Must(t, h.Deleted(t.Context(), hall.Channel, []string{earlier.ID}))
	release()
	testkit.Equal(t, strings.Join(h.heard(), "|"), "ok|heard: still here|ok")
	testkit.Equal(t, len(h.uploads()), 1)
}

func TestForgettingAMemberStopsTheirTranscription(t *testing.T) {
	h := newHearingRig(t, nil)
	h.holdTranscript(h.voice("Aki"), "a secret")
	testkit.Must(t, h.eraser.ForgetEverywhere(t.Context(), "id:Aki"))
	h.Wait(t.Context())
	testkit.Equal(t, len(h.heard())+len(h.stored(hall)), 0)
	h.expectNothingParked()
}

func TestAVoiceMessageGoesOnFromItsParkedStage(t *testing.T) {
	for _, c := range []struct {
		parked  store.Message
		posts   string
		uploads int
	}{
		{store.Message{Hearing: store.ClipWaiting}, "heard: my cat is called Pickle\nok", 1},
		{store.Message{Hearing: store.ClipSent}, "! I was interrupted while listening to that voice message. Please send it again, or type it.", 0},
		{store.Message{Hearing: store.ClipTranscribed, IsVoice: true, Text: "おはよう"}, "heard: おはよう\nok", 0},
		{store.Message{IsVoice: true, Text: "おはよう"}, "ok", 0},
	} {
		h := newHearingRig(t, nil)
		m := h.voice("Aki")
		c.parked.ID = m.ID
		c.parked.Author = m.Author
		c.parked.Time = time.Now()
		testkit.Must(t, h.store.Park(t.Context(), hall.Place, []store.Message{c.parked}))
		testkit.Equal(t, h.sendAloud(m), c.posts)
		testkit.Equal(t, len(h.uploads()), c.uploads)
		h.expectNothingParked()
	}
}

func TestAVoiceMessageIsAFollowUpOnlyStraightAfterAnExchange(t *testing.T) {
	h := newHearingRig(t, nil)
	isMeant := func(m Message) bool {
		persona, err := h.MeantFor(t.Context(), hall, m)
		testkit.Must(t, err)
		return persona != ""
	}
	testkit.Equal(t, isMeant(h.voice("Aki")), false)
	h.say(hall, "Aki", "こんにちは")
	testkit.Equal(t, isMeant(h.voice("Aki")), true)
	testkit.Equal(t, isMeant(h.voice("Haru")), false)
	toHaru := h.voice("Aki")
	toHaru.Quote = new(message("Haru", "lunch?"))
	testkit.Equal(t, isMeant(toHaru), false)
	h.OverhearIn(hall.Place, message("Haru", "lunch?"))
	testkit.Equal(t, isMeant(h.voice("Aki")), false)
	testkit.Equal(t, len(h.uploads()), 0)
	testkit.Equal(t, len(h.model.Requests()), 1)
}

func TestAVoiceMessageIsNoFollowUpToACharacterWhoSpokeFirst(t *testing.T) {
	h := newHearingRig(t, nil)
	h.savePersonas("personas:\n  a: {name: Alpha, prompt: x}\n  b: {name: Beta, prompt: y, greetings: [ようこそ。]}")
	h.admin(hall, "mode persona:b")
	h.Wait(t.Context())
	testkit.Equal(t, h.stored(hall)[0].Unprompted, true)
	persona, err := h.MeantFor(t.Context(), hall, h.voice("Haru"))
	testkit.Must(t, err)
	testkit.Equal(t, persona, "")
}

func TestWithNoServiceAClipIsAnAttachmentThatCannotBeOpened(t *testing.T) {
	r := newRig(t, rigOptions{})
	testkit.Equal(t, r.send(hall, voiceMessage("Aki", testkit.Clip(t, "english"))), "ok")
	testkit.Contains(t, r.model.Latest().Text(), "voice-message.ogg was not opened")
	testkit.Equal(t, r.stored(hall)[0].IsVoice, false)
}
