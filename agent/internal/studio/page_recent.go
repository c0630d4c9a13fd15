package studio

import (
	"strconv"

	. "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"omen/agent/internal/manage"
)

func (p recentPage) html(ui view) Node {
	return ui.layout(ui.phrase("Why", "返事の理由"),
		heading(
			H1(ui.text("Why this reply", "返事の理由")),
			ui.text("Pick a recent reply to see what went into it. DMs are never shown.", "最近の返事を選ぶと、何をもとに書かれたかがわかります。DM は表示されません。"),
			Iff(p.Server != "", func() Node { return buttonLink("/why", Text(ui.serverName(p.Server)+" ✕")) }),
		),
		Ul(Class("panel rows"),
			mapOr(p.Replies, ui.replyRow, Li(Class("empty"), ui.text("No character has replied in a server yet.", "サーバーでの返事は、まだありません。"))),
		),
	)
}

func (ui view) replyRow(reply manage.RecentReply) Node {
	return Li(A(Href(pathOf("why", reply.Channel, strconv.FormatInt(reply.Seq, 10))),
		Span(B(Text(reply.Speaker)), space(), Text(reply.Start)),
		helpSpan(Textf("%s %s · %s", ui.serverName(reply.Server), ui.channelName(reply.Channel), ui.when(reply.Time))),
	))
}
