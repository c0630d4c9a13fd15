package agent

import (
	"cmp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // for machines that have no zone files

	"omen/internal/i18n"
	"omen/internal/spelling"
	"omen/store"
)

// This file has the commands that change settings: /channel and /server.

// When the bot answers in a channel.
const (
	ReplyMention = "mention"
	ReplyAlways  = "always"
	ReplyOff     = "off"
)

const styleChat = "chat"

var memoryOption = Option{Name: "memory", About: i18n.Text{EN: "How far what I remember reaches", JA: "記憶の範囲"}, Choices: []Choice{
	{Value: memoryChannel, Label: i18n.Text{EN: "channel: only where it was said", JA: "channel：話したチャンネルの中だけ"}},
	{Value: memoryServer, Label: i18n.Text{EN: "server: shared with other public channels set so", JA: "server：同じ設定の公開チャンネルと共有"}},
	{Value: memoryOff, Label: i18n.Text{EN: "off: nothing past the conversation", JA: "off：会話が終わったら残さない"}},
}}

var channelCommand = Command{
	Name:  "channel",
	About: i18n.Text{EN: "Show or change this channel's settings", JA: "このチャンネルの設定を表示・変更します"},
	needs: ManageChannels,
	Options: []Option{
		{Name: "reply", About: i18n.Text{EN: "When I answer", JA: "返事をする条件"}, Choices: []Choice{
			{Value: ReplyMention, Label: i18n.Text{EN: "mention: when mentioned or replied to", JA: "mention：メンションや返信のとき"}},
			{Value: ReplyAlways, Label: i18n.Text{EN: "always: every message", JA: "always：すべてのメッセージ"}},
			{Value: ReplyOff, Label: i18n.Text{EN: "off: never", JA: "off：返事をしない"}},
		}},
		memoryOption,
		{Name: "style", About: i18n.Text{EN: "What the channel is for", JA: "チャンネルの使い方"}, Choices: []Choice{
			{Value: styleChat, Label: i18n.Text{EN: "chat: everyday talk", JA: "chat：ふだんの会話"}},
			{Value: store.Story, Label: i18n.Text{EN: "story: role-play, with no clock and no ending", JA: "story：時計も区切りもないロールプレイ"}},
		}},
		{Name: "speak_first", Kind: Flag, About: i18n.Text{
			EN: "Let the character start a conversation, up to twice a day",
			JA: "キャラクターのほうから話しかけるようにします（1日2回まで）",
		}},
		{Name: "lock", Kind: Flag, About: i18n.Text{
			EN: "Let only channel managers switch character or end the conversation",
			JA: "キャラクターの交代と会話の終了を、チャンネルの管理者だけに限ります",
		}},
		{Name: "proxies", Kind: Flag, About: i18n.Text{
			EN: "Answer what PluralKit or Tupperbox reposts, under the reposted name",
			JA: "PluralKit や Tupperbox の代理投稿に、その名前で返事をします",
		}},
	},
	run: setChannel,
}

var (
	channelSettings = i18n.Text{
		EN: "**This channel**\nCharacter: %s\nreply: `%s`\nmemory: `%s`\nstyle: `%s`\nspeak_first: `%t`\nlock: `%t`\nproxies: `%t`",
		JA: "**このチャンネルの設定**\nキャラクター：%s\n返事の条件（reply）：`%s`\n記憶の範囲（memory）：`%s`\n使い方（style）：`%s`\n自分から話す（speak_first）：`%t`\nロック（lock）：`%t`\n代理投稿（proxies）：`%t`",
	}
	notShared = i18n.Text{
		EN: "\nThis channel is a story, or not everyone can view it, so its memory stays its own.",
		JA: "\nこのチャンネルは物語用か、全員には公開されていないため、記憶は共有されません。",
	}
	olderKept = i18n.Text{
		EN: "\nOlder memories are kept but not used. /forget erases them.",
		JA: "\n以前の記憶は残っていますが、使いません。/forget で消せます。",
	}
	cannotReadAll = i18n.Text{
		EN: "I can only read messages that mention me, so that would do nothing. The bot's owner must turn on Message Content Intent in Discord's Developer Portal (Bot page) and restart me.",
		JA: "いまはメンションされたメッセージしか読めないため、その設定は使えません。ボットの管理者が Discord の Developer Portal（Bot ページ）で Message Content Intent をオンにして、再起動する必要があります。",
	}
)

func setChannel(r *request) (_ Answer, err error) {
	if (r.args["reply"] == ReplyAlways || r.args["proxies"] == "true") && r.MentionsOnly && r.Server != "" {
		return r.say(cannotReadAll)
	}
	if style, given := r.args["style"]; given && r.isStory() != (style == store.Story) {
		r.end(r.session.Place, endless) // fiction and chat share no conversation
	}
	if len(r.args) > 0 {
		r.session, err = r.store.UpdateSession(r.ctx, r.session.Place, func(s *store.Session) {
			s.Reply, s.Memory = cmp.Or(r.args["reply"], s.Reply), cmp.Or(r.args["memory"], s.Memory)
			s.Style = cmp.Or(r.args["style"], s.Style)
			for name, flag := range map[string]*bool{"lock": &s.Lock, "speak_first": &s.SpeakFirst, "proxies": &s.Proxies} {
				if value, given := r.args[name]; given {
					*flag = value == "true"
				}
			}
			if s.Lock { // or a new default would switch it
				s.Persona = cmp.Or(s.Persona, r.persona.ID)
			}
		})
		if err != nil {
			return Answer{}, err
		}
	}
	memory := reach(r.session, r.server)
	answer, _ := r.say(channelSettings, r.persona.Name.In(r.Lang), cmp.Or(r.session.Reply, ReplyMention), memory,
		cmp.Or(r.session.Style, styleChat), r.session.SpeakFirst, r.session.Lock, r.session.Proxies)
	if memory == memoryServer && !r.shares(r.session, r.server) {
		answer.Text += notShared.In(r.Lang)
	} else if memory == memoryOff && r.session.Learnt > 0 {
		answer.Text += olderKept.In(r.Lang)
	}
	return answer, nil
}

var serverCommand = Command{
	Name:  "server",
	About: i18n.Text{EN: "Show or change the defaults for all channels", JA: "全チャンネル共通の設定を表示・変更します"},
	needs: ManageServer,
	Options: []Option{
		{Name: "persona", Suggested: true, About: i18n.Text{EN: "Who speaks where nobody has chosen", JA: "最初の話し相手にするキャラクター"}},
		memoryOption,
		{Name: "timezone", Suggested: true, About: i18n.Text{EN: "The characters' clock, such as Europe/Paris", JA: "キャラクターの時計（例：Asia/Tokyo）"}},
	},
	run: setServer,
}

var (
	serverSettings = i18n.Text{
		EN: "**Defaults**\npersona: %s\nmemory: `%s`\ntimezone: `%s` (now %s)",
		JA: "**共通の設定**\nキャラクター（persona）：%s\n記憶の範囲（memory）：`%s`\nタイムゾーン（timezone）：`%s`（現在 %s）",
	}
	ownChoiceStays = i18n.Text{
		EN: "\nThis channel chose %s and keeps that. /mode changes it.",
		JA: "\nこのチャンネルでは、選択済みの %s がそのまま話します。/mode で変更できます。",
	}
	unknownZone = i18n.Text{
		EN: "I don't know that time zone. Use a name such as Europe/Paris or America/New_York.",
		JA: "そのタイムゾーンは見つかりません。Asia/Tokyo のような名前で指定してください。",
	}
)

func setServer(r *request) (_ Answer, err error) {
	var change store.Server
	if name, given := r.args["persona"]; given {
		p := r.personas.Find(name)
		if p == nil {
			return r.noSuchPersona()
		}
		change.Persona = p.ID
	}
	if name, given := r.args["timezone"]; given {
		if r.zone = findZone(name); r.zone == nil {
			return r.say(unknownZone)
		}
		change.Timezone = r.zone.String()
	}
	if len(r.args) > 0 {
		r.server, err = r.store.UpdateServer(r.ctx, r.session.ServerKey(), func(s *store.Server) {
			s.Persona, s.Timezone = cmp.Or(change.Persona, s.Persona), cmp.Or(change.Timezone, s.Timezone)
			s.Memory = cmp.Or(r.args["memory"], s.Memory)
		})
		if err != nil {
			return Answer{}, err
		}
	}
	now, zone := time.Now().In(r.zone), r.zone.String()
	if r.zone == time.Local {
		zone = now.Format("MST")
	}
	usual := personaOf(r.personas, store.Session{}, r.server)
	answer, _ := r.say(serverSettings, usual.Name.In(r.Lang), reach(store.Session{}, r.server), zone, now.Format("15:04"))
	if here := personaOf(r.personas, r.session, r.server); here != usual {
		answer.Text += ownChoiceStays.In(r.Lang, here.Name.In(r.Lang))
	}
	return answer, nil
}

// commonZones are suggested. Any other zone's name is taken too.
var commonZones = strings.Fields(`Asia/Tokyo UTC America/New_York America/Chicago America/Denver America/Los_Angeles
	America/Toronto America/Vancouver America/Mexico_City America/Sao_Paulo Europe/London Europe/Paris Europe/Berlin
	Europe/Madrid Europe/Moscow Europe/Istanbul Africa/Cairo Africa/Lagos Africa/Johannesburg Asia/Dubai Asia/Kolkata
	Asia/Bangkok Asia/Jakarta Asia/Singapore Asia/Manila Asia/Shanghai Asia/Taipei Asia/Seoul Australia/Perth
	Australia/Sydney Pacific/Auckland Pacific/Honolulu`)

func findZone(name string) *time.Location {
	name = strings.TrimSpace(name)
	folded := spelling.Fold(name)
	if slices.Contains([]string{"jst", "日本", "東京"}, folded) {
		name = "Asia/Tokyo"
	}
	for _, zone := range commonZones {
		if folded == spelling.Fold(zone) || folded == spelling.Fold(zone[strings.LastIndexByte(zone, '/')+1:]) {
			name = zone
		}
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || zone == time.Local {
		return nil
	}
	return zone
}

func zoneChoices(typed string) []Choice {
	names := commonZones
	if zone := findZone(typed); zone != nil && !slices.Contains(names, zone.String()) {
		names = []string{zone.String()}
	}
	choices := make([]Choice, len(names))
	for i, name := range names {
		choices[i] = Choice{Value: name, Label: i18n.Text{EN: name, JA: name}}
	}
	return choices
}
