package studio

import (
	. "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"omen/agent/internal/manage"
	"omen/agent/internal/report"
)

func (p editorPage) chatPanel(ui view) Node {
	if !p.IsValid {
		return P(Class("panel empty"), ui.text("You can talk once the character has no faults.", "設定の誤りがなくなると、話しかけられます。"))
	}
	invitation := ui.text("Talk with the character as it stands here, saved or not. Skills really run, but no real memory is read or written.",
		"保存していなくても、いまの設定のまま話せます。スキルは実際に動きますが、本物の記憶は読み書きしません。")
	return Section(Class("panel chat"),
		Div(ID("chat"), live(), Role("log"),
			mapOr(p.Chat, ui.chatLine, P(Class("empty"), invitation)),
		),
		postForm(p.Root+"/say", Class("row"), ID("say"),
			Textarea(Name("text"), Rows("1"), Required(), MaxLength("4000"), AutoFocus(),
				ui.ariaLabel("Your message", "メッセージ"),
				Placeholder(ui.phrase("Say something to %s", "%sに話しかける", p.Name)),
			),
			Button(Class("primary"), ui.text("Send", "送信")),
			Button(Class("quiet"), FormAttr("restart"), ui.text("Start over", "最初から")),
		),
		postForm(p.Root+"/restart", ID("restart")),
	)
}

func (ui view) chatLine(line triedLine) Node {
	class := "line own"
	switch {
	case line.IsFailure:
		class = "line failure"
	case line.IsReply:
		class = "line reply"
	}
	return Div(Class(class),
		If(line.IsReply, B(Text(line.Speaker))),
		If(line.Text != "", P(Class("text"), Text(line.Text))),
		If(line.IsFailure, A(Href("/health#check"), ui.text("Find the cause", "原因を調べる"))),
		Iff(line.Why != nil, func() Node { return ui.foldedExplanation(line.Why) }),
	)
}

func (ui view) foldedExplanation(e *explanation) Node {
	return Details(
		Summary(
			tag(plainTone, ui.say(e.Route.ToolMode.Label())),
			space(),
			Map(e.Route.Decisions, func(d report.Decision) Node { return tag(plainTone, ui.say(d.Move.Label())) }),
			space(),
			Map(e.Calls, func(call manage.ExplainedCall) Node { return tag(accentTone, Text(call.Name)) }),
			space(),
			helpSpan(ui.text("Why this reply", "この返事の理由")),
		),
		ui.explanation(e),
	)
}
