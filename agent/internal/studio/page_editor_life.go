package studio

import (
	"strings"

	. "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"
)

func (p editorPage) weekPanel(ui view) Node {
	title := ui.phrase("A simulated week", "1週間のシミュレーション")
	var content Node
	switch {
	case p.Life != nil:
		content = Group{H2(Text(title)), ui.week(p.Life)}
	case p.IsValid:
		content = ui.offerOfLife(p.Root)
	default:
		content = Div(Class("empty"),
			P(ui.text("The week is plotted once the character has no faults.", "設定の誤りがなくなると、1週間のグラフが表示されます。")),
		)
	}
	return Section(Class("panel week"), ID("week"), live(), Aria("label", title), content)
}

func (ui view) offerOfLife(root string) Node {
	return Div(Class("empty"),
		P(ui.text("This character has no life yet. With one, it sleeps, works and gets hungry between talks.",
			"このキャラクターには、まだ暮らしがありません。暮らしがあると、会話の合間に眠ったり、働いたり、おなかをすかせたりします。")),
		postForm(root+"/draft-life", ui.busyWithModel(),
			Button(Class("primary"), ui.text("Draft a life with the model", "モデルで暮らしを下書き")),
		),
	)
}

func (ui view) week(life *lifePlot) Node {
	return Group{
		Div(Class("plot-rows"),
			Span(),
			Div(Class("axis hours"), Map([]string{"0", "6", "12", "18", "24"}, axisLabel)),
			Map(life.Days, dayRow),
		),
		Ul(Class("legend"), Map(life.Actions, ui.legendEntry)),
		Div(Class("plot-rows"),
			Span(),
			Div(Class("axis days"), Map(life.Days, func(d plottedDay) Node { return axisLabel(d.Name) })),
			Map(life.Needs, ui.needRow),
		),
		help(
			ui.text("The plot follows your edits. Rules choose each action here; in a server the model has a say.",
				"グラフは編集に合わせて変わります。ここではルールが行動を選びます。サーバーではモデルも選択に加わります。"),
			space(),
			If(life.IsShortened, ui.text("With so short a tick, only the start of the week is shown.", "1ステップが短いため、週の初めだけを表示しています。")),
		),
		sheetButton("remove life", Class("danger"),
			ui.confirm("Remove all needs, actions and gifts?", "欲求、行動、差し入れをすべて削除しますか？"),
			ui.text("Remove the whole life", "暮らしをすべて削除"),
		),
	}
}

func axisLabel(text string) Node { return Span(Text(text)) }

func dayRow(d plottedDay) Node {
	var inWords strings.Builder
	for _, deed := range d.Deeds {
		inWords.WriteString(deed.Title + ". ")
	}
	return Group{
		axisLabel(d.Name),
		canvas(Class("deeds"), Role("img"), Aria("label", inWords.String()), Map(d.Deeds, rect)),
	}
}

func (ui view) legendEntry(action plottedAction) Node {
	return Li(
		I(colourClass(action.Colour)),
		Text(action.Name),
		space(),
		either(action.HoursPerDay > 0,
			helpSpan(ui.text("%.1f h a day", "1日 %.1f 時間", action.HoursPerDay)),
			tag(warnTone, ui.text("Never", "一度もしない")),
		),
	)
}

func (ui view) needRow(need plottedNeed) Node {
	return Group{
		Span(
			ui.say(need.Name),
			Small(Textf("%.1f–%.1f", need.Lowest, need.Highest)),
		),
		canvas(Class("curve"), Aria("hidden", "true"),
			El("path", Class("area"), Attr("d", need.Area)),
			El("path", Class("line"), Attr("d", need.Line)),
		),
	}
}
