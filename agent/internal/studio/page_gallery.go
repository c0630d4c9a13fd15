package studio

import (
	"strconv"

	. "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"
)

func (p galleryPage) html(ui view) Node {
	title := ui.phrase("Characters", "キャラクター")
	return ui.layout(title,
		Div(Class("heading"),
			H1(Text(title)),
			ui.searchForm(p.Query),
		),
		Section(Class("panel begin"), ui.ariaLabel("A new character", "新しいキャラクター"),
			ui.sentenceForm(p.MaxSentence),
			ui.blankOrCard(),
		),
		Ul(Class("gallery"),
			mapOr(p.Tiles, ui.tile, Li(Class("empty"), ui.text("No character matches that.", "当てはまるキャラクターはいません。"))),
		),
		ui.pager(p.Pager),
	)
}

func (ui view) sentenceForm(maxLength int) Node {
	return postForm("/new/sentence", Class("row"), ui.busyWithModel(),
		Input(Name("sentence"), Required(), MaxLength(strconv.Itoa(maxLength)), AutoComplete("off"),
			ui.ariaLabel("A new character, in one sentence", "新しいキャラクターをひとことで"),
			Placeholder(ui.phrase("A new character in one sentence: a grumpy cat who keeps a lighthouse",
				"新しいキャラクターをひとことで：灯台守をしている気難しい猫")),
		),
		Button(Class("primary"), ui.text("Draft with the model", "モデルで下書き")),
	)
}

func (ui view) blankOrCard() Node {
	return Div(Class("row"),
		postForm("/new/blank", Button(ui.text("Start from blank", "白紙から作る"))),
		postForm("/new/card", EncType("multipart/form-data"), ID("import"), Attr("data-drop"),
			Label(Class("button"),
				ui.text("Import a card", "カードを読み込む"),
				Input(Type("file"), Name("card"), Accept(".png,.apng,.json,.charx,.jpg,.jpeg")),
			),
		),
		helpSpan(ui.text("Or drop a PNG, JSON or CHARX card on this page.", "PNG、JSON、CHARX のカードは、このページにドロップしても読み込めます。")),
	)
}

func (ui view) tile(t tile) Node {
	return Li(A(Class("panel tile"), Href(pathOf("characters", t.Key, profileTab)),
		portrait(t.Face),
		H2(Text(t.Name)),
		P(Text(t.Blurb)),
		P(Class("tags"),
			If(t.IsUnsaved, tag(warnTone, ui.text("Unsaved", "未保存"))),
			If(t.IsDefault, tag(accentTone, ui.text("Default", "最初の話し相手"))),
			If(t.HasLife, tag(plainTone, ui.text("Life", "暮らし"))),
			If(t.Skills > 0, tag(plainTone, ui.text("Skills %d", "スキル %d", t.Skills))),
			If(t.Lore > 0, tag(plainTone, ui.text("Lore %d", "ロア %d", t.Lore))),
			If(t.IsNSFW, tag(badTone, Text("NSFW"))),
		),
	))
}
