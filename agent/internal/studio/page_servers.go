package studio

import (
	. "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"omen/agent/internal/limit"
)

func (p serversPage) html(ui view) Node {
	title := ui.phrase("Servers", "サーバー")
	noServers := ui.text("Nobody has talked with the bot in a server yet.", "サーバーでの会話は、まだありません。")
	noBudget := ui.text("No budget is set. OMEN_DAILY_TOKENS sets one.", "上限はありません。OMEN_DAILY_TOKENS で設定できます。")
	budget := p.Usage.Budget.WholeBot
	return ui.layout(title,
		heading(
			H1(Text(title)),
			ui.text("Settings, usage and memory. DMs are never shown.", "設定、使用量、記憶を確認できます。DM は表示されません。"),
		),
		Div(Class("columns"),
			Div(
				Ul(Class("panel rows"), mapOr(p.Servers, ui.serverRow, Li(Class("empty"), noServers))),
				ui.pager(p.Pager),
			),
			Div(
				ui.tokensToday(p.Usage.Everywhere.Tokens, budget, If(budget == 0, help(noBudget))),
				ui.backupPanel(p.Backup),
			),
		),
	)
}

func (ui view) serverRow(server serverRow) Node {
	return Li(A(Href(pathOf("servers", server.ID)),
		Span(
			B(Text(ui.serverName(server.ID))),
			space(),
			If(server.HasLeft, tag(warnTone, ui.text("Removed the bot", "ボットは退出済み"))),
		),
		helpSpan(ui.text("%s tokens today", "今日 %s トークン", limit.WithCommas(server.Tokens))),
	))
}

func (ui view) backupPanel(backup jobState[string]) Node {
	failure := backup.Failure.In(ui.lang)
	return Section(Class("panel"), ID("backup"), live(), pollWhile(backup.IsRunning),
		H2(ui.text("Backup", "バックアップ")),
		help(ui.text("This copies the whole store to a file on the bot's machine, while the bot runs. Keep OMEN_KEY with it.",
			"ボットを動かしたまま、ストア全体をボットのマシン上のファイルにコピーします。OMEN_KEY も一緒に保管してください。")),
		If(backup.IsDone, P(Class("callout good"), Role("status"), ui.text("Saved as", "保存先："), space(), Code(Text(backup.Result)))),
		If(failure != "", P(Class("callout bad"), Role("alert"), Text(failure))),
		either(backup.IsRunning,
			Progress(ui.ariaLabel("Backing up", "バックアップ中")),
			postForm("/backup", Button(ui.text("Back up now", "いますぐバックアップ"))),
		),
	)
}
