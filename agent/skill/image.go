package skill

import (
	"context"
	"errors"
	"strings"

	"omen/internal/i18n"
)

var (
	imageDoing = i18n.Text{EN: "🖼 Looking at the picture…", JA: "🖼 画像を見ています…"}
	imageTask  = i18n.Text{EN: "Describe the picture briefly and factually. Wanted: %s", JA: "画像の内容を、事実だけ簡潔に説明してください。知りたいこと：%s"}
)

func imageAnalysis(scene Scene) Skill {
	type args struct {
		Analysis string `json:"analysis,omitempty" jsonschema:"What to find out, such as describe, count or read the text."`
		Object   string `json:"object,omitempty" jsonschema:"What in the picture to look at."`
	}
	skill := define("Look at the most recent picture.", func(ctx context.Context, a args) (Result, error) {
		switch {
		case !scene.HasPicture:
			return Result{}, errors.New("no picture has been posted lately; ask for it again")
		case scene.Describe == nil:
			return Result{}, errors.New("you cannot look at pictures this way; if none is before you, say that you cannot see it")
		}
		text, err := scene.Describe(ctx, imageTask.In(scene.Lang, strings.TrimSpace(a.Analysis+" "+a.Object)))
		return Result{Text: text}, err
	})
	skill.Doing = imageDoing.In(scene.Lang)
	skill.Independent = true
	return skill
}
