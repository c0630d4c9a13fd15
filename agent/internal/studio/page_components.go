package studio

import (
	"fmt"
	"strings"

	. "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"omen/agent/internal/limit"
	"omen/agent/internal/studio/plot"
)

// This file has the small components that several pages use.

// space parts two inline elements, as nothing else is written between them.
func space() Node { return Text(" ") }

// live marks an element that the scripts reload in place. The element needs an id.
func live() Node { return Attr("data-live") }

// pollWhile has the scripts reload the page's live elements for as long as a job runs.
func pollWhile(isRunning bool) Node { return If(isRunning, Attr("data-poll")) }

// confirm has the scripts ask before a button acts.
func (ui view) confirm(en, ja string) Node { return Data("confirm", ui.phrase(en, ja)) }

// busyWithModel has the scripts explain why a form is slow.
func (ui view) busyWithModel() Node {
	return Data("busy", ui.phrase("The model is writing. A small one may take a minute or two.",
		"モデルが下書きしています。小さなモデルでは1、2分かかることがあります。"))
}

func (ui view) ariaLabel(en, ja string) Node { return Aria("label", ui.phrase(en, ja)) }

// either is If with an else. Both nodes are evaluated.
func either(condition bool, then, otherwise Node) Node {
	if condition {
		return then
	}
	return otherwise
}

// mapOr is Map with a node that stands in for an empty list.
func mapOr[T any](items []T, show func(T) Node, empty Node) Node {
	return either(len(items) > 0, Map(items, show), empty)
}

// help and helpSpan are faint text, as a paragraph and within a line.
func help(content ...Node) Node { return P(Class("help"), Group(content)) }

func helpSpan(content ...Node) Node { return Span(Class("help"), Group(content)) }

// tone is a class that colours a tag.
type tone string

const (
	plainTone  tone = ""
	accentTone tone = "accent"
	goodTone   tone = "good"
	warnTone   tone = "warn"
	badTone    tone = "bad"
)

func tag(colour tone, content Node) Node {
	return Span(Class(strings.TrimSpace("tag "+string(colour))), content)
}

// heading starts a page or a panel with a title, a line about it, and any controls.
func heading(title, about Node, controls ...Node) Node {
	return Div(Class("heading"),
		Div(title, help(about)),
		Group(controls),
	)
}

func navLink(address string, isCurrent bool, content ...Node) Node {
	return A(Href(address), If(isCurrent, Aria("current", "page")), Group(content))
}

func buttonLink(address string, content ...Node) Node {
	return A(Class("button"), Href(address), Group(content))
}

func postForm(address string, content ...Node) Node {
	return Form(Method("post"), Action(address), Group(content))
}

func hiddenInput(name, value string) Node { return Input(Type("hidden"), Name(name), Value(value)) }

// does names the action that a button asks of its form's handler.
func does(action string) Node { return Group{Name("do"), Value(action)} }

func meter[N int | int64](value, most N, attributes ...Node) Node {
	return Meter(Max(fmt.Sprint(most)), Value(fmt.Sprint(value)), Group(attributes))
}

func (ui view) searchForm(query string) Node {
	search := ui.phrase("Search", "検索")
	return Form(Role("search"),
		Input(Type("search"), Name("q"), Value(query), Placeholder(search), Aria("label", search)),
	)
}

func portrait(f face) Node {
	if f.Address == "" {
		return Span(Class("face"), Aria("hidden", "true"), Text(f.Initial))
	}
	return Img(Class("face"), Src(f.Address), Alt(""), Loading("lazy"))
}

func (ui view) pager(p pager) Node {
	if p.Of <= 1 {
		return nil
	}
	return Nav(Class("pager"), ui.ariaLabel("Pages", "ページ"),
		If(p.Previous != "", buttonLink(p.Previous, Rel("prev"), ui.text("Previous", "前へ"))),
		Span(ui.text("Page %d of %d", "%d / %d ページ", p.Number, p.Of)),
		If(p.Next != "", buttonLink(p.Next, Rel("next"), ui.text("Next", "次へ"))),
	)
}

// settingsForm posts to the page that it is on.
func (ui view) settingsForm(title Node, settings []setting, moreFields ...Node) Node {
	return Form(Class("panel"), Method("post"),
		H2(title),
		Div(Class("fields"),
			Map(settings, ui.setting),
			Group(moreFields),
			Div(Class("field"), Button(Class("primary"), ui.text("Save", "保存"))),
		),
	)
}

func (ui view) setting(s setting) Node {
	return smallField(ui.say(s.Label),
		Select(Name(s.Name), Map(s.Options, func(o option) Node {
			return Option(Value(o.Value), If(o.IsChosen, Selected()), ui.say(o.Label))
		})),
		hiddenInput("was-"+s.Name, s.Chosen()),
	)
}

func smallField(label Node, inputs ...Node) Node {
	return Label(Class("field small"),
		Span(Class("label"), label),
		Group(inputs),
	)
}

// tokensToday shows the tokens that have been used, against a budget unless that is zero.
func (ui view) tokensToday(used, budget int64, notes ...Node) Node {
	return Section(Class("panel"),
		H2(ui.text("Tokens today", "今日のトークン")),
		P(Class("big"), Text(limit.WithCommas(used))),
		If(budget != 0, Group{
			meter(used, budget),
			help(ui.text("Of a budget of %s", "上限は %s", limit.WithCommas(budget))),
		}),
		Group(notes),
	)
}

// canvas is the SVG that package plot lays numbers out for.
func canvas(content ...Node) Node {
	return SVG(Attr("viewBox", "0 0 100 100"), Attr("preserveAspectRatio", "none"), Group(content))
}

func rect(box plot.Box) Node {
	return El("rect",
		Attr("x", fmt.Sprint(box.X)), Attr("y", fmt.Sprint(box.Y)),
		Width(fmt.Sprint(box.Width)), Height(fmt.Sprint(box.Height)), colourClass(box.Colour),
		TitleEl(Text(box.Title)),
	)
}

func colourClass(colour int) Node { return Class(fmt.Sprint("c", colour)) }

func (ui view) serverLink(id string) Node {
	return A(Href(pathOf("servers", id)), Text(ui.serverName(id)))
}
