package check

import (
	"context"
	"errors"
	"slices"
	"time"

	"omen/agent"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/setup/settings"
)

// This file checks the services that hear, speak and draw, with requests that cost nothing.

const (
	mediaPatience = 15 * time.Second
	drawingSkill  = "draw_picture"
)

var (
	aboutHearing = i18n.Text{EN: "hearing", JA: "文字起こし"}
	aboutSpeech  = i18n.Text{EN: "speech", JA: "読み上げ"}
	aboutDrawing = i18n.Text{EN: "drawing", JA: "お絵かき"}
	aboutLimits  = i18n.Text{EN: "limits", JA: "1日の上限"}

	// These three take the start of the names of a service's settings, such as OMEN_IMAGE.
	textServiceFails = i18n.Text{
		EN: "%[2]v\nIs the server running, and are %[1]s_URL and %[1]s_KEY right?",
		JA: "%[2]v\nサーバーが起動しているか、%[1]s_URL と %[1]s_KEY が正しいかを確認してください",
	}
	textModelUnlisted = i18n.Text{
		EN: "the server answers, but does not list %[2]s\nCheck %[1]s_MODEL",
		JA: "サーバーは応答しましたが、モデルの一覧に %[2]s がありません\n%[1]s_MODEL を確認してください",
	}
	textNoTranscriptions = i18n.Text{
		EN: "the server has no /audio/transcriptions for this model\nCheck %[1]s_URL and %[1]s_MODEL; whisper.cpp needs --inference-path /v1/audio/transcriptions",
		JA: "このモデルで使える /audio/transcriptions がサーバーにありません\n%[1]s_URL と %[1]s_MODEL を確認してください。whisper.cpp には --inference-path /v1/audio/transcriptions が必要です",
	}
	textServiceAnswers = i18n.Text{
		EN: "the server answers; %s was not tried, as that may cost money",
		JA: "サーバーが応答しました。料金がかかることがあるため、%s そのものは試していません",
	}

	textNoEngine = i18n.Text{
		EN: "%v\nIs the engine running, and is OMEN_VOICEVOX_URL right? VOICEVOX uses port 50021, and AivisSpeech 10101",
		JA: "%v\nエンジンが起動しているか、OMEN_VOICEVOX_URL が正しいかを確認してください。ポートは VOICEVOX が 50021、AivisSpeech が 10101 です",
	}
	textEngineAnswers = i18n.Text{
		EN: "the engine answers, and has every character's voice",
		JA: "エンジンが応答しました。キャラクターの声はすべてそろっています",
	}
	textNoSuchVoice = i18n.Text{
		EN: "the engine has no voice %q, which %s uses\nIts /speakers lists the names and numbers",
		JA: "エンジンに声 %q がありません（%s の voice）\n名前と番号は、エンジンの /speakers で確認できます",
	}
	textNobodyDraws = i18n.Text{
		EN: "OMEN_IMAGE_MODEL is set, but no character has draw_picture under skills in the personas file",
		JA: "OMEN_IMAGE_MODEL は設定されていますが、キャラクターのファイルで skills に draw_picture があるキャラクターがいません",
	}

	textDailyLimit = i18n.Text{
		EN: "%s is %s for each server, and one member may use a fifth",
		JA: "%s はサーバーごとに %s で、1人が使えるのはその5分の1です",
	}
	textNoDailyLimit = i18n.Text{
		EN: "%s is off, so members may use the service without limit",
		JA: "%s が off のため、メンバーは上限なしで使えます",
	}
)

// checkMedia says nothing of a service that is off.
func (c *checker) checkMedia(ctx context.Context, services agent.Media, set *persona.Set) {
	if services.Transcription.IsOn() {
		c.contact(ctx, aboutHearing, func(ctx context.Context) { c.checkHearing(ctx, services.Transcription) })
	}
	if services.Speech.IsOn() {
		c.contact(ctx, aboutSpeech, func(ctx context.Context) { c.checkListed(ctx, aboutSpeech, "OMEN_SPEECH", services.Speech) })
	}
	if services.VoicevoxURL != "" {
		c.contact(ctx, aboutSpeech, func(ctx context.Context) { c.checkVoices(ctx, services.VoicevoxURL, set) })
	}
	if services.Image.IsOn() {
		c.checkSomeoneDraws(set)
		c.contact(ctx, aboutDrawing, func(ctx context.Context) { c.checkListed(ctx, aboutDrawing, "OMEN_IMAGE", services.Image) })
	}
	for _, limit := range settings.DailyLimits(services) {
		if limit.Value == settings.Off {
			c.note(aboutLimits, textNoDailyLimit.With(limit.Name))
		} else {
			c.ok(aboutLimits, textDailyLimit.With(limit.Name, limit.Value))
		}
	}
}

// contact runs a check that asks a server, unless the checks are offline.
func (c *checker) contact(ctx context.Context, subject i18n.Text, check func(context.Context)) {
	if c.offline {
		c.skip(subject)
		return
	}
	ctx, cancel := context.WithTimeout(ctx, mediaPatience)
	defer cancel()
	check(ctx)
}

// checkListed asks a server for its list of models. prefix starts the names of the service's settings.
func (c *checker) checkListed(ctx context.Context, subject i18n.Text, prefix string, service agent.MediaService) {
	models, err := service.ListModels(ctx)
	switch {
	case err != nil:
		c.fail(subject, textServiceFails.With(prefix, err))
	case models != nil && !slices.Contains(models, service.Model):
		c.warn(subject, textModelUnlisted.With(prefix, service.Model))
	default:
		c.ok(subject, textServiceAnswers.With(service.Model))
	}
}

func (c *checker) checkHearing(ctx context.Context, service agent.MediaService) {
	const prefix = "OMEN_TRANSCRIPTION"
	switch err := agent.CheckTranscription(ctx, service); {
	case errors.Is(err, agent.ErrNoTranscriptions):
		c.fail(aboutHearing, textNoTranscriptions.With(prefix))
	case err != nil:
		c.fail(aboutHearing, textServiceFails.With(prefix, err))
	default:
		c.checkListed(ctx, aboutHearing, prefix, service)
	}
}

func (c *checker) checkVoices(ctx context.Context, engineURL string, set *persona.Set) {
	var voices []string
	for _, p := range set.Personas {
		voices = append(voices, voicesOf(p)...)
	}
	lacking, err := agent.CheckVoices(ctx, engineURL, voices)
	if err != nil {
		c.fail(aboutSpeech, textNoEngine.With(err))
		return
	}
	if lacking == nil {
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

func (c *checker) checkSomeoneDraws(set *persona.Set) {
	draws := func(p *persona.Persona) bool { return slices.Contains(p.Skills, drawingSkill) }
	if !slices.ContainsFunc(set.Personas, draws) {
		c.warn(aboutDrawing, textNobodyDraws)
	}
}
