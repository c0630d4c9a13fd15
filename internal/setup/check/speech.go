package check

import (
	"context"
	"slices"
	"time"

	"omen/agent"
	"omen/agent/persona"
	"omen/internal/i18n"
)

const speechPatience = 15 * time.Second

var (
	aboutSpeech = i18n.Text{EN: "speech", JA: "読み上げ"}

	textNoSpeechServer = i18n.Text{
		EN: "%v\nIs the server running, and are OMEN_SPEECH_URL and OMEN_SPEECH_KEY right?",
		JA: "%v\nサーバーが起動しているか、OMEN_SPEECH_URL と OMEN_SPEECH_KEY が正しいかを確認してください",
	}
	textNoEngine = i18n.Text{
		EN: "%v\nIs the engine running, and is OMEN_VOICEVOX_URL right? VOICEVOX uses port 50021, and AivisSpeech 10101",
		JA: "%v\nエンジンが起動しているか、OMEN_VOICEVOX_URL が正しいかを確認してください。ポートは VOICEVOX が 50021、AivisSpeech が 10101 です",
	}
	textSpeechServerAnswers = i18n.Text{
		EN: "the server for %s answers; the model and the voices were not tried, as that may cost money",
		JA: "%s のサーバーが応答しました。料金がかかることがあるため、モデルと声は試していません",
	}
	textEngineAnswers = i18n.Text{
		EN: "the engine answers, and has every character's voice",
		JA: "エンジンが応答しました。キャラクターの声はすべてそろっています",
	}
	textNoSuchVoice = i18n.Text{
		EN: "the engine has no voice %q, which %s uses\nIts /speakers lists the names and numbers",
		JA: "エンジンに声 %q がありません（%s の voice）\n名前と番号は、エンジンの /speakers で確認できます",
	}
)

// checkSpeech makes no audio, so it costs nothing.
func (c *checker) checkSpeech(ctx context.Context, services agent.Media, set *persona.Set) {
	if !services.CanSpeak() {
		return
	}
	if c.offline {
		c.skip(aboutSpeech)
		return
	}
	var voices []string
	for _, p := range set.Personas {
		voices = append(voices, voicesOf(p)...)
	}
	ctx, cancel := context.WithTimeout(ctx, speechPatience)
	defer cancel()
	lacking, err := agent.CheckSpeech(ctx, services, voices)
	isEngine := services.VoicevoxURL != ""
	switch {
	case err != nil && isEngine:
		c.fail(aboutSpeech, textNoEngine.With(err))
	case err != nil:
		c.fail(aboutSpeech, textNoSpeechServer.With(err))
	case !isEngine:
		c.ok(aboutSpeech, textSpeechServerAnswers.With(services.Speech.Model))
	case lacking == nil:
		c.ok(aboutSpeech, textEngineAnswers)
	}
	for _, p := range set.Personas {
		for _, voice := range voicesOf(p) {
			if slices.Contains(lacking, voice) {
				c.fail(aboutSpeech, textNoSuchVoice.With(voice, p.ID))
			}
		}
	}
}

func voicesOf(p *persona.Persona) []string {
	return slices.Compact([]string{p.Voice.In(i18n.English), p.Voice.In(i18n.Japanese)})
}
