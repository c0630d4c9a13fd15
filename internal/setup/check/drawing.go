package check

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"omen/agent"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/setup/secrets"
)

const drawingSkill = "draw_picture"

var (
	aboutDrawing = i18n.Text{EN: "drawing", JA: "お絵かき"}

	textNobodyDraws = i18n.Text{
		EN: "OMEN_IMAGE_MODEL is set, but no character has draw_picture under skills in the personas file",
		JA: "OMEN_IMAGE_MODEL は設定されていますが、キャラクターのファイルで skills に draw_picture があるキャラクターがいません",
	}
	textNoImageServer = i18n.Text{
		EN: "%v\nIs the image server running, and are OMEN_IMAGE_URL and OMEN_IMAGE_KEY right?",
		JA: "%v\n画像サーバーが起動しているか、OMEN_IMAGE_URL と OMEN_IMAGE_KEY が正しいかを確認してください",
	}
	textImageServerUnlisted = i18n.Text{
		EN: "the image server lists no models, so %s and the key are first tried when a member asks for a picture",
		JA: "画像サーバーからモデルの一覧を取得できません。%s とキーが使えるかは、最初に絵を頼まれたときにわかります",
	}
	textImageServerAnswers = i18n.Text{
		EN: "the image server answers; %s was not tried, as a picture may cost money",
		JA: "画像サーバーが応答しました。料金がかかることがあるため、%s での描画は試していません",
	}
)

// checkDrawing only asks the image server for its list of models, which is free.
func (c *checker) checkDrawing(ctx context.Context, service agent.MediaService, set *persona.Set, log *slog.Logger) {
	if !service.IsOn() {
		return
	}
	draws := func(p *persona.Persona) bool { return slices.Contains(p.Skills, drawingSkill) }
	if !slices.ContainsFunc(set.Personas, draws) {
		c.warn(aboutDrawing, textNobodyDraws)
	}
	if c.offline {
		c.skip(aboutDrawing)
		return
	}
	_, err := llm.NewProvider(llm.Config{BaseURL: service.BaseURL, APIKey: service.APIKey}, log).List(ctx)
	switch {
	case err == nil:
		c.ok(aboutDrawing, textImageServerAnswers.With(service.Model))
	case errors.Is(err, llm.ErrNoList) && !errors.Is(err, llm.ErrKey):
		c.note(aboutDrawing, textImageServerUnlisted.With(service.Model))
	default:
		cause := secrets.Hide(i18n.Describe(err).In(c.lang), []string{service.APIKey})
		c.fail(aboutDrawing, textNoImageServer.With(cause))
	}
}
