package studio

import (
	"cmp"
	"strconv"

	. "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"omen/internal/i18n"
)

func (p editorPage) html(ui view) Node {
	name := cmp.Or(p.Name, ui.phrase("New character", "新しいキャラクター"))
	return ui.layout(name,
		Div(Class("editor-top"),
			Div(Class("heading"),
				p.who(ui, name),
				ui.saveOrDiscard(),
			),
			p.tabBar(ui),
		),
		p.notices(ui),
		Div(Class("workbench "+p.Tab),
			Iff(p.Tab == lifeTab, func() Node { return p.weekPanel(ui) }),
			Iff(p.Tab == tryTab, func() Node { return p.chatPanel(ui) }),
			p.sheetForm(ui),
		),
		Div(ID("faults"), live(), Aria("live", "polite"),
			If(len(p.Faults) > 0, Div(Class("callout bad"), Ul(Map(p.Faults, ui.faultLink)))),
		),
		If(p.Tab == profileTab, p.profileActions(ui)),
	)
}

// sheetButton posts the sheet's form from outside it.
func sheetButton(action string, content ...Node) Node {
	return Button(FormAttr("sheet"), does(action), Group(content))
}

func (p editorPage) who(ui view, name string) Node {
	return Div(Class("who"), ID("who"), live(),
		portrait(p.Face),
		Div(
			H1(Text(name)),
			help(
				Code(Text(p.ID)),
				space(),
				If(p.IsUnsaved, tag(warnTone, ui.text("Unsaved", "未保存"))),
			),
		),
	)
}

// saveOrDiscard has Save first, as Enter presses a form's first button.
func (ui view) saveOrDiscard() Node {
	return Div(Class("row reversed"),
		sheetButton("save", Class("primary"), ID("save"), Title("Ctrl+S"), ui.text("Save", "保存")),
		sheetButton("discard", Class("quiet"),
			ui.confirm("Discard all unsaved changes?", "保存していない変更をすべて破棄しますか？"),
			ui.text("Discard", "破棄"),
		),
	)
}

func (p editorPage) tabBar(ui view) Node {
	return Nav(Class("tabs"), ID("tabs"), live(), ui.ariaLabel("Parts of the character", "キャラクターの項目"),
		Map(p.Tabs, func(t tab) Node {
			return navLink(p.Root+pathOf(t.Key), t.Key == p.Tab,
				ui.say(t.Label),
				If(t.Faults > 0, Group{space(), tag(badTone, Text(strconv.Itoa(t.Faults)))}),
			)
		}),
	)
}

func (p editorPage) notices(ui view) Node {
	return Div(ID("notices"), live(),
		If(p.IsChangedOnDisk, ui.changedOnDisk()),
		If(len(p.LeftOut) > 0, Div(Class("callout"),
			P(ui.text("Omen does not use these parts of the card:", "カードのうち、次の部分は使われません：")),
			ui.bullets(p.LeftOut),
		)),
		If(len(p.Warnings) > 0, Div(Class("callout warn"), ui.bullets(p.Warnings))),
	)
}

func (ui view) changedOnDisk() Node {
	return Div(Class("callout warn"), Role("alert"),
		P(ui.text("This character has been changed in the file since you began. Your edits are not saved.",
			"編集を始めたあとで、このキャラクターがファイル側で変更されました。ここでの編集は、まだ保存されていません。")),
		Div(Class("row"),
			sheetButton("overwrite", ui.text("Save mine over it", "こちらの内容で上書きする")),
			sheetButton("discard", ui.text("Discard mine, and load the file's", "編集を破棄して、ファイルの内容を読み込む")),
		),
	)
}

func (ui view) bullets(texts []i18n.Text) Node {
	return Ul(Map(texts, func(text i18n.Text) Node { return Li(ui.say(text)) }))
}

// sheetForm is on the Try tab too, where it is hidden, as Save and Discard post it.
func (p editorPage) sheetForm(ui view) Node {
	return postForm(ui.address, ID("sheet"), AutoComplete("off"),
		either(p.Tab == tryTab, Attr("hidden"), Group{Class("panel fields"), Attr("data-autosave")}),
		hiddenInput("base", p.Base),
		ui.controls(p.Form),
		If(p.IsNew && p.Tab == profileTab, p.idField(ui)),
	)
}

func (p editorPage) idField(ui view) Node {
	return Div(Class("field small"), anchor(idPath),
		Label(Class("label"), For(idPath), Text("ID")),
		Input(ID(idPath), Name(idPath), Value(p.TypedID), MaxLength("64"), describedByFault(idPath)),
		help(ui.text("Its key in personas.yaml. Empty follows the name.", "personas.yaml でのキーです。空欄なら名前から作ります。")),
		faultLine(idPath, p.IDFault),
	)
}

func (ui view) faultLink(fault placedFault) Node {
	field := cmp.Or(fault.Field.In(ui.lang), ui.phrase("The character", "キャラクター"))
	return Li(
		A(Href(fault.Address), Text(field)),
		Text(": "),
		ui.say(fault.Cause),
	)
}

// profileActions also has the form of the picture's Upload button, as forms cannot nest.
func (p editorPage) profileActions(ui view) Node {
	return Group{
		postForm(p.Root+"/face", ID("face"), EncType("multipart/form-data")),
		Div(Class("row spread"),
			buttonLink(p.Root+"/card", ui.text("Export as a card", "カードとして書き出す")),
			If(!p.IsNew, postForm(p.Root+"/delete",
				hiddenInput("base", p.Base),
				Button(Class("danger"),
					ui.confirm("Delete this character from the file? This cannot be undone.", "このキャラクターをファイルから削除しますか？元には戻せません。"),
					ui.text("Delete the character", "キャラクターを削除"),
				),
			)),
		),
	}
}
