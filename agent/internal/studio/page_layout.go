package studio

import (
	. "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"
)

// layout puts a page's content between the bar and the toasts.
func (ui view) layout(title string, content ...Node) Node {
	if title != "" {
		title += " · "
	}
	return Doctype(HTML(Lang(ui.lang),
		Head(
			Meta(Charset("utf-8")),
			Meta(Name("viewport"), Content("width=device-width, initial-scale=1")),
			Link(Rel("icon"), Href("/static/mask.svg")),
			Link(Rel("stylesheet"), Href("/static/base.css")),
			Link(Rel("stylesheet"), Href("/static/pages.css")),
			Script(Type("module"), Src("/static/studio.js")),
			TitleEl(Text(title+"Omen")),
		),
		Body(Data("offline", ui.phrase("Omen does not answer. Is it running?", "Omen から応答がありません。起動しているか確認してください。")),
			A(Class("skip"), Href("#main"), ui.text("Skip to the content", "本文へ移動")),
			ui.bar(),
			Main(ID("main"), Group(content)),
			Div(Class("toasts"),
				P(ID("notice"), Class("toast"), Role("status"), Text(ui.notice)),
				P(ID("alert"), Class("toast bad"), Role("alert")),
			),
		),
	))
}

func (ui view) bar() Node {
	otherLang := ui.phrase("ja", "en")
	return Header(Class("bar"),
		A(Class("brand"), Href("/characters"),
			Img(Src("/static/mask.svg"), Alt(""), Width("28"), Height("28")),
			Text("Omen "),
			Span(ui.text("Studio", "スタジオ")),
		),
		Nav(ui.ariaLabel("Sections", "メニュー"),
			navLink("/characters", ui.section == "characters", ui.text("Characters", "キャラクター")),
			navLink("/why", ui.section == "why", ui.text("Why", "返事の理由")),
			navLink("/servers", ui.section == "servers", ui.text("Servers", "サーバー")),
			navLink("/health", ui.section == "health", ui.text("Health", "状態")),
		),
		postForm("/language",
			hiddenInput("page", ui.address),
			Button(Class("quiet"), Name("lang"), Value(otherLang), Lang(otherLang), ui.text("日本語", "English")),
		),
	)
}
