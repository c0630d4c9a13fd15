package skill

import (
	"context"
	"math/rand/v2"

	"omen/internal/i18n"
)

var fortunes = []i18n.Text{
	{JA: "大吉", EN: "大吉 (great luck)"},
	{JA: "中吉", EN: "中吉 (good luck)"},
	{JA: "小吉", EN: "小吉 (a little luck)"},
	{JA: "末吉", EN: "末吉 (luck to come)"},
	{JA: "凶", EN: "凶 (bad luck)"},
}

var fortuneResult = i18n.Text{EN: "The fortune drawn is %s.", JA: "おみくじの結果は%sです。"}

func fortuneTelling(scene Scene) Skill {
	skill := define("Draw a fortune (omikuji) for the person who asks about their luck.", func(context.Context, struct{}) (Result, error) {
		fortune := fortunes[rand.N(len(fortunes))].In(scene.Lang)
		return Result{Text: fortuneResult.In(scene.Lang, fortune), Note: "🔮 " + fortune}, nil
	})
	skill.Once = true
	return skill
}
