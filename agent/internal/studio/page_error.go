package studio

import (
	. "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"
)

// errorPage tells why a request failed.
type errorPage string

func (cause errorPage) html(ui view) Node {
	return ui.layout("",
		Div(Class("empty"),
			P(Class("text"), Text(string(cause))),
			buttonLink("/characters", ui.text("Go to the characters", "キャラクター一覧へ")),
		),
	)
}
