package bot

import (
	"context"
	"errors"
	"testing"
	"time"

	"omen/agent"
	discord "omen/internal/fakediscord"
	"omen/internal/testkit"
	"omen/store"
)

func TestAFileIsPostedOnceUnderItsSpeakersName(t *testing.T) {
	for name, test := range map[string]struct {
		faults           discord.Faults
		denied           int64
		inThread         bool
		isVoice, viaHook bool
		speaker          string
		err              error
	}{
		"a webhook":             {faults: discord.Faults{Webhooks: true}, isVoice: true, viaHook: true, speaker: "つんこ"},
		"a thread":              {faults: discord.Faults{Webhooks: true}, inThread: true, isVoice: true, viaHook: true, speaker: "つんこ"},
		"a webhook's lost 200":  {faults: discord.Faults{Webhooks: true, LoseAnswers: 1}, isVoice: true, viaHook: true, speaker: "つんこ"},
		"the bot's lost 200":    {faults: discord.Faults{LoseAnswers: 1}, isVoice: true},
		"a refusal":             {faults: discord.Faults{Webhooks: true, NoVoiceMessages: true}, viaHook: true, speaker: "つんこ"},
		"no voice permission":   {denied: discord.SendVoiceMessages, speaker: "つんこ"},
		"no files, by webhooks": {faults: discord.Faults{Webhooks: true}, denied: discord.AttachFiles, err: agent.ErrMayNotPostFiles},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, test.faults)
			r.SetOverwrites(general, discord.Overwrite{ID: discord.BotID, Deny: test.denied})
			place := store.Place{Server: discord.Guild, Channel: general}
			if test.inThread {
				place.Parent = general
				place.Channel = r.NewThread(general, discord.PublicThread, true)
			}
			r.awaitEvents()
			to := audience{bot: r.status.bot.Load(), place: place}
			file := agent.FilePost{
				Speaker: agent.Speaker{ID: "tsunko", Name: "つんこ", Avatar: func(context.Context) agent.Picture { return agent.Picture{} }},
				Name:    "voice-message.ogg", Type: "audio/ogg", Data: []byte("OggS…"),
				Voice: &agent.Waveform{Duration: 1500 * time.Millisecond, Levels: []byte{0, 200}},
			}
			posted, err := to.PostFile(t.Context(), file)
			testkit.Equal(t, errors.Is(err, test.err), true)
			if test.err != nil {
				return
			}
			posts := r.Posts(place.Channel)
			testkit.Equal(t, len(posts), 1)
			got := posts[0]
			testkit.Equal(t, posted, agent.Posted{IDs: []string{got.ID}, Via: got.Webhook})
			testkit.Equal(t, []any{got.Speaker, got.Webhook != "", got.File.IsVoice, got.File.Data}, []any{test.speaker, test.viaHook, test.isVoice, file.Data})
			testkit.Must(t, to.Remove(t.Context(), posted))
			testkit.Equal(t, len(r.Posts(place.Channel)), 0)
		})
	}
}
