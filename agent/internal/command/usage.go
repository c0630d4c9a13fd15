package command

import (
	"omen/agent/internal/limit"
	"omen/internal/i18n"
	"omen/store"
)

var usageCommand = Command{
	Name:  "usage",
	About: i18n.Text{EN: "Show the tokens, pictures and audio used today", JA: "今日使ったトークン、絵、音声の量を表示します"},
	run:   usage,
}

var (
	usageHere       = i18n.Text{EN: "**Tokens today** (%s)\nHere: %s", JA: "**今日のトークン**（%s）\nここ：%s"}
	usageEverywhere = i18n.Text{EN: "\nThe whole bot: %s", JA: "\nボット全体：%s"}
	usageOf         = i18n.Text{EN: "%s of %s", JA: "%s / %s"}
	usageFree       = i18n.Text{EN: "%s, with no budget", JA: "%s（上限なし）"}
	usageCost       = i18n.Text{EN: "\nCost here, as the provider reports it: $%.4f", JA: "\nここでの費用（プロバイダーの報告値）：$%.4f"}
	usageEstimated  = i18n.Text{EN: "\nOf those here, %s are estimated.", JA: "\nここでの分のうち %s は推定値です。"}
	usageMedia      = i18n.Text{EN: "\n**%s**\nHere: %s\nYou: %s", JA: "\n**%s**\nここ：%s\nあなた：%s"}
	usageResets     = i18n.Text{EN: "\nThe count starts again in %s.", JA: "\nあと%sでリセットされます。"}
)

func usage(r *request) (Answer, error) {
	report, err := r.do.Ledger.Report(r.ctx, r.state.Session.ServerKey())
	if err != nil {
		return Answer{}, err
	}
	text := usageHere.In(r.Lang, report.Day, r.describeSpending(report.Here, report.Budget.EachServer))
	if report.Budget.WholeBot > 0 {
		text += usageEverywhere.In(r.Lang, r.describeSpending(report.Everywhere, report.Budget.WholeBot))
	}
	if report.Here.Cost > 0 {
		text += usageCost.In(r.Lang, report.Here.Cost)
	}
	if report.Here.Estimated > 0 {
		text += usageEstimated.In(r.Lang, limit.WithCommas(report.Here.Estimated))
	}
	gauges, err := r.do.Gauges.Read(r.ctx, r.state.Session.Place, r.User)
	if err != nil {
		return Answer{}, err
	}
	for _, gauge := range gauges {
		text += usageMedia.In(r.Lang, gauge.Title.In(r.Lang), gauge.Server.In(r.Lang), gauge.Member.In(r.Lang))
	}
	return Answer{Text: text + usageResets.In(r.Lang, i18n.Span(report.ResetsIn, r.Lang))}, nil
}

func (r *request) describeSpending(spent store.Usage, budget int64) string {
	if budget == 0 {
		return usageFree.In(r.Lang, limit.WithCommas(spent.Tokens))
	}
	return usageOf.In(r.Lang, limit.WithCommas(spent.Tokens), limit.WithCommas(budget))
}
