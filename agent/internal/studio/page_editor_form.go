package studio

import (
	"cmp"
	"strconv"

	. "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"omen/agent/internal/sheet"
)

// This file draws the controls of form.go. An input is named by its entry's path.

func (ui view) controls(group controls) Node {
	return Group{
		Map(group.Common, ui.control),
		If(len(group.Rare) > 0, Details(Class("more"), If(group.IsRareOpen, Open()),
			Summary(ui.text("More", "詳細設定")),
			Div(Class("fields"), Map(group.Rare, ui.control)),
		)),
	}
}

func (ui view) control(c control) Node {
	switch {
	case c.Kind == sheet.Hidden:
		return nil
	case c.Kind == sheet.Group:
		return Group{ui.controls(c.controls), faultLine(c.Path, c.Fault)}
	case c.Kind == sheet.Text:
		return ui.textField(c)
	case c.Kind == sheet.Flag:
		return ui.flagField(c)
	case c.Kind == sheet.Checks:
		return ui.checksField(c)
	case c.Kind == sheet.Amounts:
		return ui.amountsField(c)
	case c.HasItems():
		return ui.itemsField(c)
	}
	return ui.valueField(c)
}

// anchor is where the link to an entry's fault leads.
func anchor(path string) Node { return ID("at-" + path) }

// faultLine is there even while it is empty, for the scripts to fill.
func faultLine(path, fault string) Node {
	return P(Class("fault"), ID("fault-"+path), live(), Text(fault))
}

func describedByFault(path string) Node { return Aria("describedby", "fault-"+path) }

func (ui view) helpAndFault(c control) Node {
	return Group{
		If(c.Help.In(ui.lang) != "", help(ui.say(c.Help))),
		faultLine(c.Path, c.Fault),
	}
}

func (ui view) fieldSet(c control, class string, content ...Node) Node {
	return FieldSet(Class(class), anchor(c.Path),
		Legend(Class("label"), ui.say(c.Label)),
		Group(content),
	)
}

func (ui view) textField(c control) Node {
	return ui.fieldSet(c, "field",
		Div(Class("languages"), Map(c.Common, func(language control) Node {
			return Label(anchor(language.Path),
				Span(Lang(language.Key), ui.say(language.Label)),
				languageInput(c, language),
			)
		})),
		ui.helpAndFault(c),
	)
}

func languageInput(text, language control) Node {
	attributes := Group{Name(language.Path), Lang(language.Key), describedByFault(text.Path)}
	if rows := text.Height(language); rows > 0 {
		return Textarea(attributes, Rows(strconv.Itoa(rows)), Text(language.Text))
	}
	return Input(attributes, Value(language.Text))
}

func (ui view) valueField(c control) Node {
	return Div(either(c.Kind == sheet.Picture, Class("field"), Class("field small")), anchor(c.Path),
		Label(Class("label"), For("in-"+c.Path), ID("label-"+c.Path), live(), ui.say(c.Label)),
		ui.valueInput(c),
		ui.helpAndFault(c),
	)
}

func (ui view) valueInput(c control) Node {
	attributes := Group{ID("in-" + c.Path), Name(c.Path), describedByFault(c.Path)}
	switch {
	case c.Kind == sheet.Choice:
		return Select(attributes,
			Option(Value(""), ui.text("Not set", "指定なし")),
			Map(c.Options, func(o option) Node { return Option(If(o.IsChosen, Selected()), Text(o.Value)) }),
		)
	case c.Kind == sheet.Words || len(c.Lines()) > 1:
		return Textarea(attributes, Rows("2"), Text(c.Text))
	}
	return Div(Class("row"),
		Input(attributes, Value(c.Text), Placeholder(c.Example)),
		Iff(c.Kind == sheet.Picture, ui.uploadButton),
	)
}

func (ui view) uploadButton() Node {
	return Label(Class("button"),
		ui.text("Upload", "アップロード"),
		Input(Type("file"), Name("face"), FormAttr("face"), Accept("image/png,image/jpeg,image/webp,image/gif")),
	)
}

// unchecked comes before checkboxes, as a browser sends nothing for those that are off.
func unchecked(path string) Node { return Input(Type("hidden"), Name(path)) }

func checkbox(path, value string, isChecked bool, label Node) Node {
	return Label(Class("check"),
		Input(Type("checkbox"), Name(path), Value(value), If(isChecked, Checked())),
		label,
	)
}

func (ui view) flagField(c control) Node {
	return Div(Class("field"), anchor(c.Path),
		unchecked(c.Path),
		checkbox(c.Path, "true", c.Text != "", ui.say(c.Label)),
		ui.helpAndFault(c),
	)
}

func (ui view) checksField(c control) Node {
	return ui.fieldSet(c, "field",
		unchecked(c.Path),
		Div(Class("checks"), Map(c.Options, func(o option) Node {
			return checkbox(c.Path, o.Value, o.IsChosen, Span(ui.say(o.Label), space(), Code(Text(o.Value))))
		})),
		ui.helpAndFault(c),
	)
}

func (ui view) amountsField(c control) Node {
	return ui.fieldSet(c, "field amounts",
		Div(Class("fields"), ID("amounts-"+c.Path), Attr("data-grows"),
			mapOr(c.Common, ui.valueField, help(ui.text("Add a need first.", "先に欲求を追加してください。"))),
		),
		ui.helpAndFault(c),
	)
}

func (ui view) itemsField(c control) Node {
	return ui.fieldSet(c, "field items",
		ui.helpAndFault(c),
		Map(c.Items, ui.item),
		ui.pager(c.Pager),
		Button(does("add "+c.Path), Text("＋ "), ui.say(c.Add)),
	)
}

// item leaves the anchor of a Text to that Text's own field, which has the same path.
func (ui view) item(c control) Node {
	return Details(Class("item"), If(c.Kind != sheet.Text, anchor(c.Path)), If(c.IsOpen, Open()),
		Summary(Span(ID("summary-"+c.Path), live(), Text(cmp.Or(c.Summary, ui.phrase("New", "新規"))))),
		Div(Class("fields"),
			If(c.Naming.In(ui.lang) != "", smallField(ui.say(c.Naming), Input(Name(c.Path+nameSuffix), Value(c.Name)))),
			ui.control(c),
			Div(Class("field"), Button(Class("danger"), does("remove "+c.Path), ui.text("Remove", "削除"))),
		),
	)
}
