package studio

import (
	"fmt"
	"net/url"
	"strconv"

	. "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"omen/agent/internal/manage"
)

func (p channelPage) html(ui view) Node {
	name := ui.channelName(p.Channel)
	return ui.layout(name,
		heading(
			H1(Text(name)),
			ui.serverLink(p.Server),
			Div(Class("row"),
				buttonLink(p.Root+"/export.json", ui.text("Export as JSON", "JSON で書き出す")),
				buttonLink(p.Root+"/export.md", ui.text("Export as Markdown", "Markdown で書き出す")),
			),
		),
		Div(Class("columns"),
			p.memoriesPanel(ui),
			Div(
				ui.settingsForm(ui.text("Settings", "設定"), p.Settings),
				p.forgetForm(ui),
			),
		),
	)
}

func (p channelPage) memoriesPanel(ui view) Node {
	nothing := ui.text("Nothing here. Facts and summaries are written when a conversation ends.",
		"該当するものはありません。事実と要約は、会話が終わったときに作られます。")
	memory := func(entry manage.Entry) Node {
		return Details(Class("item memory"),
			ui.memorySummary(entry),
			p.correctionForm(ui, entry),
		)
	}
	return Section(Class("panel"),
		Div(Class("heading"),
			H2(ui.text("Facts and summaries", "事実と要約")),
			ui.searchForm(p.Query),
		),
		mapOr(p.Memories, memory, P(Class("empty"), nothing)),
		ui.pager(p.Pager),
	)
}

func (ui view) memorySummary(entry manage.Entry) Node {
	return Summary(
		Span(Class("text"), Text(entry.Text)),
		Span(Class("tags"),
			ui.subjectTag(entry),
			If(entry.Fact.Pinned, tag(plainTone, ui.text("Written by hand", "手書き"))),
			helpSpan(Text(ui.when(entry.Time))),
		),
	)
}

func (ui view) subjectTag(entry manage.Entry) Node {
	switch {
	case entry.IsOfRoom():
		return tag(accentTone, ui.text("The room", "この場所"))
	case entry.IsFact():
		return tag(accentTone, Text(entry.Fact.Name))
	}
	return tag(plainTone, ui.text("Summary", "要約"))
}

// correctionForm carries the search and the page number, so that the owner comes back to the same list.
func (p channelPage) correctionForm(ui view, entry manage.Entry) Node {
	address := p.Root + pathOf("memories", entry.Ref) + fmt.Sprintf("?q=%s&page=%d", url.QueryEscape(p.Query), p.Pager.Number)
	return postForm(address, Class("fields"),
		hiddenInput("was", entry.Text),
		Textarea(Class("field"), Name("text"), Rows("2"), MaxLength(strconv.Itoa(entry.MaxLength())),
			ui.ariaLabel("Corrected text", "修正後の文"),
			Text(entry.Text),
		),
		Button(does("correct"), ui.text("Correct", "修正")),
		Button(Class("danger"), does("erase"),
			ui.confirm("Erase this? This cannot be undone.", "消去しますか？元には戻せません。"),
			ui.text("Erase", "消去"),
		),
	)
}

func (p channelPage) forgetForm(ui view) Node {
	return postForm(p.Root+"/forget", Class("panel"),
		H2(ui.text("Forget the channel", "チャンネルの記憶を消す")),
		help(ui.text("This erases all its messages, facts, summaries and lore. Its settings stay.", "メッセージ、事実、要約、ロアをすべて消去します。設定は残ります。")),
		Button(Class("danger"),
			ui.confirm("Erase all of this channel's memory? This cannot be undone.", "このチャンネルの記憶をすべて消去しますか？元には戻せません。"),
			ui.text("Erase everything", "すべて消去"),
		),
	)
}
