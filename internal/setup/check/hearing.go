package check

import (
	"context"

	"omen/agent"
	"omen/internal/i18n"
)

var (
	aboutHearing = i18n.Text{EN: "hearing", JA: "文字起こし"}

	textHearingAnswers = i18n.Text{
		EN: "the server for %s answers; no audio was sent",
		JA: "%s のサーバーは応答しています。音声は送っていません",
	}
	textHearingUnlisted = i18n.Text{
		EN: "the server answers, but does not list %s\nCheck OMEN_TRANSCRIPTION_MODEL",
		JA: "サーバーは応答していますが、モデルの一覧に %s がありません\nOMEN_TRANSCRIPTION_MODEL を確認してください",
	}
)

// checkHearing says nothing if transcription is off.
func (c *checker) checkHearing(ctx context.Context, service agent.MediaService) {
	if !service.IsOn() {
		return
	}
	if c.offline {
		c.skip(aboutHearing)
		return
	}
	isUnlisted, err := agent.CheckTranscription(ctx, service)
	if isUnlisted {
		c.warn(aboutHearing, textHearingUnlisted.With(service.Model))
		return
	}
	c.result(aboutHearing, err, textHearingAnswers.With(service.Model))
}
