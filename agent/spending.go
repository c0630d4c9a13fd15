package agent

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"omen/agent/llm"
	"omen/internal/i18n"
	"omen/store"
)

// Budget has the tokens that may be spent in a day. Zero lifts a limit.
type Budget struct{ WholeBot, EachServer int64 }

// Stats count from the start of the process.
type Stats struct {
	Answered, Failed               atomic.Int64
	TooLong, TooMany, TooFast      atomic.Int64
	OverBudget                     atomic.Int64
	Requests                       atomic.Int64
	PromptTokens, CompletionTokens atomic.Int64
}

// Stats returns the agent's own, which go on counting.
func (a *Agent) Stats() *Stats { return &a.stats }

// today is on the bot's own clock, which no server can move.
func (a *Agent) today() string { return time.Now().In(a.config.Zone).Format(time.DateOnly) }

// charged returns a context whose model requests count against a place's server,
// and reports whether its budget has any room left.
func (a *Agent) charged(ctx context.Context, place store.Place) (_ context.Context, affordable bool) {
	server := place.ServerKey()
	budget := llm.Budget{HasRoom: func() bool { return a.hasRoom(ctx, server) }, Spend: func(usage llm.Usage) { a.spend(server, usage) }}
	return llm.WithBudget(ctx, budget), budget.HasRoom()
}

func (a *Agent) hasRoom(ctx context.Context, server string) bool {
	budget := a.config.Budget
	if budget == (Budget{}) {
		return true
	}
	here, everywhere, err := a.store.Spent(ctx, server, a.today())
	if err != nil { // the work will meet the same fault, and report it
		return true
	}
	if budget.WholeBot > 0 && everywhere.Tokens >= budget.WholeBot {
		a.warnOnce(a.today(), "today's OMEN_DAILY_TOKENS are spent, so the characters are silent until midnight", "tokens", everywhere.Tokens)
		return false
	}
	return budget.EachServer == 0 || here.Tokens < budget.EachServer
}

// spend heeds no turn's context: what a stopped turn has spent is spent all the same.
func (a *Agent) spend(server string, usage llm.Usage) {
	a.stats.Requests.Add(1)
	a.stats.PromptTokens.Add(int64(usage.Prompt))
	a.stats.CompletionTokens.Add(int64(usage.Completion))
	spent := store.Usage{Day: a.today(), Tokens: int64(usage.Prompt + usage.Completion), Cost: usage.Cost}
	if usage.Estimated {
		spent.Estimated = spent.Tokens
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	if err := a.store.Spend(ctx, server, spent); err != nil {
		a.log.Error("could not store the tokens spent", "error", err)
	}
}

var (
	budgetSpent = i18n.Text{
		EN: "I have used up today's token budget, and will be back tomorrow. /usage shows it.",
		JA: "今日のトークンを使い切りました。また明日お話ししましょう。/usage で確認できます。",
	}
	usageHere       = i18n.Text{EN: "**Tokens today** (%s)\nHere: %s", JA: "**今日のトークン**（%s）\nここ：%s"}
	usageEverywhere = i18n.Text{EN: "\nThe whole bot: %s", JA: "\nボット全体：%s"}
	usageOf         = i18n.Text{EN: "%s of %s", JA: "%s / %s"}
	usageFree       = i18n.Text{EN: "%s, with no budget", JA: "%s（上限なし）"}
	usageCost       = i18n.Text{EN: "\nCost here, as the provider reports it: $%.4f", JA: "\nここでの費用（プロバイダーの報告値）：$%.4f"}
	usageEstimated  = i18n.Text{EN: "\nOf those here, %s are estimated.", JA: "\nここでの分のうち %s は推定値です。"}
	usageResets     = i18n.Text{EN: "\nThe count starts again in %s.", JA: "\nあと%sでリセットされます。"}
)

var usageCommand = Command{
	Name:  "usage",
	About: i18n.Text{EN: "Show the tokens spent today", JA: "今日使ったトークンを表示します"},
	run: func(r *request) (Answer, error) {
		here, everywhere, err := r.store.Spent(r.ctx, r.session.ServerKey(), r.today())
		against := func(spent store.Usage, budget int64) string {
			if budget == 0 {
				return usageFree.In(r.Lang, number(spent.Tokens))
			}
			return usageOf.In(r.Lang, number(spent.Tokens), number(budget))
		}
		text := usageHere.In(r.Lang, r.today(), against(here, r.config.Budget.EachServer))
		if r.config.Budget.WholeBot > 0 {
			text += usageEverywhere.In(r.Lang, against(everywhere, r.config.Budget.WholeBot))
		}
		if here.Cost > 0 {
			text += usageCost.In(r.Lang, here.Cost)
		}
		if here.Estimated > 0 {
			text += usageEstimated.In(r.Lang, number(here.Estimated))
		}
		now := time.Now().In(r.config.Zone)
		midnight := time.Date(now.Year(), now.Month(), now.Day()+1, 0, 0, 0, 0, now.Location())
		return Answer{Text: text + usageResets.In(r.Lang, i18n.Span(midnight.Sub(now), r.Lang))}, err
	},
}

// number sets thousands apart.
func number(n int64) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}
