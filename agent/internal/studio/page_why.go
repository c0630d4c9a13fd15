package studio

import (
	"cmp"

	. "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"omen/agent/internal/limit"
	"omen/agent/internal/manage"
	"omen/agent/internal/report"
)

func (e *explanation) html(ui view) Node {
	return ui.layout(ui.phrase("Why", "返事の理由"),
		heading(
			H1(ui.text("Why %s said this", "%sの返事の理由", e.Speaker)),
			Group{
				ui.serverLink(e.Server),
				space(),
				A(Href(pathOf("servers", e.Server, "channels", e.Channel)), Text(ui.channelName(e.Channel))),
				Text(" · " + ui.when(e.Time)),
			},
		),
		BlockQuote(Class("panel text"), Text(e.Text)),
		Div(Class("panel"), ui.explanation(e)),
	)
}

// explanation is also shown under each reply on the Try tab.
func (ui view) explanation(e *explanation) Node {
	return Div(Class("explanation"),
		If(e.Caveat.In(ui.lang) != "", P(Class("callout warn"), ui.say(e.Caveat))),

		H2(ui.text("Route", "経路")),
		Dl(ui.routeTerms(e.Route), ui.requestTerms(e.Request)),

		If(len(e.Calls) > 0, H2(ui.text("Skills", "スキル"))),
		Map(e.Calls, ui.skillCall),

		H2(ui.text("What went in", "プロンプトに入ったもの"), space(), helpSpan(ui.text("Estimated tokens", "推定トークン数"))),
		Map(e.Sections, func(s section) Node { return ui.promptSection(s, e.Largest) }),

		H2(ui.text("What was cut", "入らなかったもの")),
		mapOr(e.Cut, ui.promptPart, help(ui.text("Nothing. All of it fitted.", "ありません。すべて入りました。"))),
	)
}

func term(name Node, description ...Node) Node { return Group{Dt(name), Dd(description...)} }

func (ui view) routeTerms(route report.Route) Node {
	return Group{
		term(ui.text("Speaker", "話し手"), ui.say(route.Reason.Label())),
		term(ui.text("Tool mode", "ツールモード"), ui.say(route.ToolMode.Label())),
		Map(route.Decisions, func(d report.Decision) Node {
			return term(ui.text("Read as", "発言の解釈"), ui.say(d.Move.Label()), space(), helpSpan(ui.say(d.By.Label())))
		}),
	}
}

func (ui view) requestTerms(request report.Request) Node {
	return Group{
		term(ui.text("Model", "モデル"), Text(request.Model), space(), helpSpan(Text(request.Provider))),
		term(ui.text("Tokens", "トークン"),
			ui.text("%s read and %s written, in a context of %s", "入力 %s、出力 %s（コンテキスト %s）",
				limit.WithCommas(request.PromptTokens), limit.WithCommas(request.CompletionTokens), limit.WithCommas(request.Context)),
			space(),
			If(request.IsEstimated, helpSpan(ui.text("Estimated", "推定値"))),
		),
		If(request.FirstWord != 0, term(ui.text("First word", "書き出しまで"), ui.text("After %.1f s", "%.1f 秒", request.FirstWord.Seconds()))),
	}
}

func (ui view) skillCall(call manage.ExplainedCall) Node {
	return Div(Class("part"),
		Code(Textf("%s(%s)", call.Name, call.Arguments)),
		either(call.IsErased,
			help(ui.text("Erased since", "その後、消去されました")),
			P(Class("text"), Text(call.Result)),
		),
	)
}

func (ui view) promptSection(s section, largest int) Node {
	return Details(Class("section"),
		Summary(
			Span(
				ui.say(s.Kind.Label()),
				If(s.Count > 1, Group{space(), helpSpan(Textf("×%d", s.Count))}),
			),
			meter(s.Tokens, largest, Aria("hidden", "true")),
			Span(Class("figure"), Text(limit.WithCommas(s.Tokens))),
		),
		Map(s.Parts, ui.promptPart),
	)
}

func (ui view) promptPart(part manage.ExplainedPart) Node {
	outcomeTone := plainTone
	if part.Outcome == report.Cut || part.Outcome == report.Shortened {
		outcomeTone = warnTone
	}
	return Div(Class("part"),
		P(Class("tags"),
			B(
				Text(cmp.Or(part.Title, part.Kind.Label().In(ui.lang))),
				If(part.Count > 1, Textf(" ×%d", part.Count)),
			),
			tag(outcomeTone, ui.say(part.Outcome.Label())),
			If(part.Cause != "", tag(plainTone, ui.say(part.Cause.Label()))),
			Map(part.Keys, func(key string) Node { return Code(Text(key)) }),
			helpSpan(
				Iff(part.OtherChannel != "", func() Node { return Text(ui.channelName(part.OtherChannel) + " · ") }),
				If(!part.Time.IsZero(), Text(ui.when(part.Time)+" · ")),
				ui.text("%s tokens", "%s トークン", limit.WithCommas(part.Tokens)),
			),
		),
		either(part.IsErased,
			help(ui.text("Erased or changed since", "その後、消去または変更されました")),
			If(part.Text != "", P(Class("text"), Text(part.Text))),
		),
	)
}
