package studio

import (
	"cmp"
	"time"

	"maragu.dev/gomponents"

	"omen/internal/i18n"
)

// page is what a handler has gathered to show. Each page has its HTML in a file named page_*.go.
//
// Text and attributes are escaped as HTML, but nothing checks an address. So build each address
// with pathOf and url.QueryEscape, and never take a whole one from a persona or a member.
// If evaluates its node even when the condition is false, so use Iff where that could follow a nil.
type page interface {
	html(ui view) gomponents.Node
}

// view words a page for one request.
type view struct {
	lang string
	zone *time.Location
	// nameOf returns the name of a server or a channel, or "" if it is not known.
	nameOf func(id string) string
	// section is the first segment of the page's address.
	section string
	// address is the page's path and query, escaped.
	address string
	// notice tells what the last action did.
	notice string
}

// phrase takes a phrase in English and in Japanese, and then any values for its verbs.
func (ui view) phrase(en, ja string, args ...any) string {
	return i18n.Text{EN: en, JA: ja}.In(ui.lang, args...)
}

// text is phrase as an element's content.
func (ui view) text(en, ja string, args ...any) gomponents.Node {
	return gomponents.Text(ui.phrase(en, ja, args...))
}

// say is text for a phrase that is written elsewhere.
func (ui view) say(text i18n.Text) gomponents.Node { return gomponents.Text(text.In(ui.lang)) }

func (ui view) when(t time.Time) string { return t.In(ui.zone).Format("2006-01-02 15:04") }

func (ui view) serverName(id string) string { return cmp.Or(ui.nameOf(id), id) }

func (ui view) channelName(id string) string { return "#" + cmp.Or(ui.nameOf(id), id) }
