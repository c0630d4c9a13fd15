package studio

import (
	"strconv"

	. "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"omen/agent/internal/eval"
	"omen/agent/internal/limit"
	"omen/internal/finding"
)

func (p healthPage) html(ui view) Node {
	title := ui.phrase("Health", "状態")
	return ui.layout(title,
		heading(
			H1(Text(title)),
			Text(ui.when(p.From)+" – "+ui.when(p.To)),
			Nav(Class("tabs"), ui.ariaLabel("Period", "期間"),
				navLink("/health", !p.IsDay, ui.text("4 hours", "4時間")),
				navLink("/health?span=day", p.IsDay, ui.text("24 hours", "24時間")),
			),
		),
		p.charts(ui),
		ui.checkPanel(p.Check),
		ui.evalPanel(p.Eval),
	)
}

func (p healthPage) charts(ui view) Node {
	return Div(Class("charts"),
		Section(Class("panel"), ID("waiting"),
			H2(ui.text("Wait for a first word", "書き出しまでの待ち時間")),
			bigFigure(ui.phrase("%.1f s", "%.1f 秒", p.Wait), ui.text("on average", "平均")),
			barChart(p.WaitChart),
		),
		Section(Class("panel"), ID("tokens"),
			H2(ui.text("Tokens", "トークン")),
			bigFigure(limit.WithCommas(p.Tokens), ui.text("Turns answered: %s", "返事 %s 回", limit.WithCommas(p.Answered))),
			barChart(p.TokenChart),
		),
		Section(Class("panel"), ID("errors"),
			H2(ui.text("Failed turns", "失敗した返事")),
			bigFigure(limit.WithCommas(p.Failed), ui.text("Refused at a limit: %s", "上限による拒否 %s 件", limit.WithCommas(p.Refused))),
			barChart(p.FailureChart),
		),
	)
}

func bigFigure(figure string, remark Node) Node {
	return P(Class("big"), Text(figure), space(), helpSpan(remark))
}

func barChart(c chart) Node {
	return Div(Class("chart"),
		helpSpan(Text(limit.WithCommas(c.Top))),
		canvas(Aria("hidden", "true"), Map(c.Bars, rect)),
	)
}

func (ui view) checkPanel(check jobState[[]finding.Finding]) Node {
	return Section(Class("panel"), ID("check"), live(), pollWhile(check.IsRunning),
		heading(
			H2(ui.text("Check", "点検")),
			ui.text("Like omen check, this tries the settings, the characters, the model and Discord.",
				"omen check と同じく、設定、キャラクター、モデル、Discord を順に試します。"),
			either(check.IsRunning,
				Progress(ui.ariaLabel("Checking", "点検中")),
				postForm("/health/check", Button(Class("primary"), ui.text("Run the check", "点検する"))),
			),
		),
		If(len(check.Result) > 0, Table(Map(check.Result, ui.findingRow))),
	)
}

func (ui view) findingRow(found finding.Finding) Node {
	return Tr(
		Td(ui.verdictTag(found.Verdict)),
		Th(Scope("row"), Text(found.Subject)),
		Td(Class("text"), Text(found.Text)),
	)
}

func (ui view) verdictTag(verdict finding.Verdict) Node {
	switch verdict {
	case finding.OK:
		return tag(goodTone, Text("OK"))
	case finding.Fail:
		return tag(badTone, ui.text("Failed", "失敗"))
	case finding.Warn:
		return tag(warnTone, ui.text("Warning", "注意"))
	}
	return tag(plainTone, ui.text("Note", "メモ"))
}

func (ui view) evalPanel(scoring jobState[eval.Report]) Node {
	failure := scoring.Failure.In(ui.lang)
	return Section(Class("panel"), ID("eval"), live(), pollWhile(scoring.IsRunning),
		heading(
			H2(ui.text("Score the model", "モデルの採点")),
			ui.text("Like omen eval, this sends the model 40 test messages in each mode that it tries. It runs no skill and stores nothing. Members may wait longer meanwhile.",
				"omen eval と同じく、試すモードごとに40件のテスト用メッセージをモデルに送ります。スキルは実行せず、何も保存しません。採点中は返事が遅くなることがあります。"),
			either(scoring.IsRunning,
				ui.evalProgress(scoring.Done, scoring.Total),
				postForm("/health/eval", Button(ui.text("Run the cases", "採点する"))),
			),
		),
		If(failure != "", P(Class("callout bad text"), Role("alert"), Text(failure))),
		If(scoring.IsDone, Group{
			ui.suitedMode(scoring.Result),
			Map(scoring.Result.Scores, ui.score),
		}),
	)
}

func (ui view) evalProgress(done, total int) Node {
	return postForm("/health/eval/stop", Class("row"),
		Progress(If(total > 0, Group{Max(strconv.Itoa(total)), Value(strconv.Itoa(done))}), ui.ariaLabel("Scoring", "採点中")),
		Button(ui.text("Stop", "中止")),
	)
}

func (ui view) suitedMode(result eval.Report) Node {
	if result.Suits == "" {
		return P(Class("callout warn"),
			ui.text("No mode that was tried suits %s. Its characters would often miss what they are asked.",
				"試したモードは、どれも %s に合いませんでした。頼まれたことを取り違えることが多くなります。", result.Model),
		)
	}
	return P(Class("callout good"),
		ui.text("The %s mode suits %s:", "%[2]s には %[1]s モードが合っています：", result.Suits, result.Model),
		space(),
		Code(Text("OMEN_TOOL_MODE="+result.Suits)),
	)
}

func (ui view) score(score eval.Score) Node {
	return Details(Class("section"),
		Summary(
			Span(Text(score.Mode)),
			meter(score.Right, score.Total, Aria("hidden", "true")),
			Span(Class("figure"), Textf("%d / %d", score.Right, score.Total)),
		),
		mapOr(score.Misses, ui.miss, P(Class("part help"), ui.text("No case was missed.", "すべて正解しました。"))),
	)
}

func (ui view) miss(miss eval.Miss) Node {
	return Div(Class("part"),
		P(Class("text"), Text(miss.Message)),
		help(
			ui.text("Wanted: ", "正解： "),
			ui.callNames(miss.Want),
			ui.text(" · Got: ", " · 結果： "),
			ui.callNames(miss.Got),
		),
	)
}

func (ui view) callNames(names []string) Node {
	code := func(name string) Node { return Group{Code(Text(name)), space()} }
	return mapOr(names, code, ui.text("plain talk", "ふつうの会話"))
}
