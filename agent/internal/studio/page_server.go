package studio

import (
	"net/url"

	. "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"omen/agent/internal/limit"
	"omen/agent/persona"
	"omen/store"
)

func (p serverPage) html(ui view) Node {
	name := ui.serverName(p.ID)
	used := p.Usage.Here
	return ui.layout(name,
		Div(Class("heading"),
			H1(Text(name)),
			Div(Class("row"),
				buttonLink("/why?server="+url.QueryEscape(p.ID), ui.text("Recent replies", "最近の返事")),
				buttonLink(pathOf("servers", p.ID, "export"), ui.text("Export", "書き出す")),
			),
		),
		Div(Class("columns"),
			Div(
				ui.settingsForm(ui.text("Defaults for all channels", "全チャンネル共通の設定"), p.Settings, p.zoneField(ui)),
				p.channelsPanel(ui),
			),
			Div(
				ui.tokensToday(used.Tokens, p.Usage.Budget.EachServer,
					If(used.Cost != 0, help(ui.text("The provider reports a cost of %.4g.", "プロバイダーが報告した料金：%.4g", used.Cost))),
					If(p.Blocked > 0, help(ui.text("Blocked members: %d", "ブロック中のメンバー：%d人", p.Blocked))),
				),
				Map(p.Gauges, ui.gaugePanel),
				If(len(p.Own) > 0, ui.ownCharactersPanel(p.Own)),
				p.forgetMemberForm(ui),
			),
		),
	)
}

func (p serverPage) zoneField(ui view) Node {
	return Group{
		smallField(ui.text("Time zone", "タイムゾーン"),
			Input(Name("timezone"), Value(p.Zone), List("zones"), Placeholder(ui.phrase("The bot's own", "ボットと同じ"))),
			hiddenInput("was-timezone", p.Zone),
		),
		DataList(ID("zones"), Map(p.Zones, func(zone string) Node { return Option(Text(zone)) })),
	}
}

func (p serverPage) channelsPanel(ui view) Node {
	return Section(Class("panel"),
		H2(ui.text("Channels", "チャンネル")),
		Ul(Class("rows"),
			mapOr(p.Channels, ui.channelRow, Li(Class("empty"), ui.text("Nothing is kept of any channel.", "保存されているチャンネルはありません。"))),
		),
		ui.pager(p.Pager),
	)
}

func (ui view) channelRow(row channelRow) Node {
	return Li(A(Href(pathOf("servers", row.Server, "channels", row.Channel)),
		Span(
			B(Text(ui.channelName(row.Channel))),
			space(),
			ui.say(row.Speaker.Name),
			If(row.Style == store.Story, Group{space(), tag(plainTone, ui.text("Story", "物語"))}),
			If(row.Parent != "", Group{space(), tag(plainTone, ui.text("Thread", "スレッド"))}),
		),
		If(!row.Active.IsZero(), helpSpan(Text(ui.when(row.Active)))),
	))
}

func (ui view) gaugePanel(gauge limit.Gauge) Node {
	return Section(Class("panel"),
		H2(ui.say(gauge.Title)),
		P(Class("big"), ui.say(gauge.Server)),
	)
}

func (ui view) ownCharactersPanel(own []*persona.Persona) Node {
	return Section(Class("panel"),
		H2(ui.text("Its own characters", "このサーバーのキャラクター")),
		P(Class("tags"), Map(own, func(p *persona.Persona) Node { return tag(plainTone, ui.say(p.Name)) })),
		help(ui.text("The server's admins edit these with /persona.", "サーバーの管理者が /persona で編集します。")),
	)
}

func (p serverPage) forgetMemberForm(ui view) Node {
	userID := ui.phrase("User id", "ユーザー ID")
	return postForm(pathOf("servers", p.ID, "forget"), Class("panel"),
		H2(ui.text("Forget a member", "メンバーを忘れる")),
		help(ui.text("This erases one member's talk in this server. In Discord's developer mode, a member's menu has Copy User ID.",
			"このサーバーでの、1人のメンバーの会話を消去します。ID は、Discord の開発者モードで「ユーザーIDをコピー」から取得できます。")),
		Div(Class("row"),
			Input(Name("member"), Required(), AutoComplete("off"), Aria("label", userID), Placeholder(userID)),
			Button(Class("danger"),
				ui.confirm("Erase this member's talk in this server? This cannot be undone.", "このサーバーでの、このメンバーの会話を消去しますか？元には戻せません。"),
				ui.text("Erase", "消去"),
			),
		),
	)
}
