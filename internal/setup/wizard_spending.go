package setup

import (
	"cmp"
	"context"

	"omen/agent/llm"
	"omen/internal/i18n"
	"omen/internal/setup/envfile"
	"omen/internal/setup/settings"
	"omen/internal/setup/typed"
)

const defaultBudget = "500000"

var (
	textBudget = i18n.Text{
		EN: "This provider may charge by the token. How many may the bot spend in a day? A turn takes about 2,000. Write a number, or off.",
		JA: "このプロバイダーでは、トークン単位で課金されることがあります。1日に使ってよいトークン数を決めてください。1回の返事で約2,000です。数値か off を入力します。",
	}
	textBudgetAmount = i18n.Text{EN: "Tokens a day [%s]: ", JA: "1日のトークン数 [%s]: "}
	textBackground   = i18n.Text{
		EN: "Summaries and other background work can run on a cheaper model. Name one, or leave this empty to use %s.",
		JA: "要約などの裏方の処理は、安いモデルに任せられます。モデル名を入力してください。空欄なら %s を使います。",
	}
	textBackgroundName = i18n.Text{EN: "Background model: ", JA: "裏方のモデル: "}
)

// askSpendingLimits asks for a daily budget and a cheaper background model, unless
// they are set. With an error, it still returns the answers given so far.
func (w *Wizard) askSpendingLimits(ctx context.Context, server llm.Config, chatModel string) ([]envfile.Assignment, error) {
	var changes []envfile.Assignment
	if w.current.Budget.WholeBot == 0 {
		budget, err := w.askBudget(textBudget, defaultBudget)
		if err != nil {
			return nil, err
		}
		changes = append(changes, envfile.Assignment{Name: "OMEN_DAILY_TOKENS", Value: budget})
	}
	if w.current.BackgroundModel == "" {
		model, err := w.askBackgroundModel(ctx, server, chatModel)
		if err != nil || model == "" {
			return changes, err
		}
		changes = append(changes, envfile.Assignment{Name: "OMEN_BACKGROUND_MODEL", Value: model})
	}
	return changes, nil
}

// askBudget returns the suggested budget for an empty answer.
func (w *Wizard) askBudget(question i18n.Text, suggested string) (string, error) {
	w.say(question)
	return w.askUntilValid(textBudgetAmount.With(suggested), func(answer string) (string, error) {
		budget := cmp.Or(typed.Narrow(answer), suggested)
		_, err := settings.ParseBudget(budget)
		return budget, err
	})
}

// askBackgroundModel returns "" if the chat model is to do the background work too.
func (w *Wizard) askBackgroundModel(ctx context.Context, server llm.Config, chatModel string) (string, error) {
	for {
		w.say(textBackground, chatModel)
		model, err := w.ask(textBackgroundName)
		if err != nil || model == "" {
			return "", err
		}
		if w.tryModel(ctx, server, model) {
			return model, nil
		}
	}
}
