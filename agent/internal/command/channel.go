package command

import (
	"cmp"
	"errors"

	"omen/agent/internal/chat"
	"omen/agent/internal/manage"
	"omen/internal/i18n"
	"omen/store"
)

var replyOption = Option{Name: "reply", About: i18n.Text{EN: "When I answer", JA: "返事をする条件"}, Choices: []Choice{
	{Value: chat.ReplyMention, Label: i18n.Text{EN: "mention: when mentioned or replied to", JA: "mention：メンションや返信のとき"}},
	{Value: chat.ReplyNatural, Label: i18n.Text{EN: "natural: also when called by name, and follow-ups", JA: "natural：名前を呼ばれたときや、話の続きにも"}},
	{Value: chat.ReplyAlways, Label: i18n.Text{EN: "always: every message", JA: "always：すべてのメッセージ"}},
	{Value: chat.ReplyOff, Label: i18n.Text{EN: "off: never", JA: "off：返事をしない"}},
}}

var lockOption = Option{Name: "lock", Kind: Flag, About: i18n.Text{
	EN: "Let only channel managers switch character or end the conversation",
	JA: "キャラクターの交代と会話の終了を、チャンネルの管理者だけに限ります",
}}

var memoryOption = Option{Name: "memory", About: i18n.Text{EN: "How far what I remember reaches", JA: "記憶の範囲"}, Choices: []Choice{
	{Value: chat.MemoryChannel, Label: i18n.Text{EN: "channel: only where it was said", JA: "channel：話したチャンネルの中だけ"}},
	{Value: chat.MemoryServer, Label: i18n.Text{EN: "server: shared with other public channels that have this setting", JA: "server：同じ設定の公開チャンネルと共有"}},
	{Value: chat.MemoryOff, Label: i18n.Text{EN: "off: nothing past the conversation", JA: "off：会話が終わったら残さない"}},
}}

var channelCommand = Command{
	Name:  "channel",
	About: i18n.Text{EN: "Show or change this channel's settings", JA: "このチャンネルの設定を表示・変更します"},
	needs: ManageChannels,
	Options: []Option{
		replyOption,
		memoryOption,
		{Name: "style", About: i18n.Text{EN: "What the channel is for", JA: "チャンネルの使い方"}, Choices: []Choice{
			{Value: chat.StyleChat, Label: i18n.Text{EN: "chat: everyday talk", JA: "chat：ふだんの会話"}},
			{Value: store.Story, Label: i18n.Text{EN: "story: role-play, with no clock and no ending", JA: "story：時計も区切りもないロールプレイ"}},
		}},
		{Name: "speak_first", Kind: Flag, About: i18n.Text{
			EN: "Let the character start a conversation, up to twice a day",
			JA: "キャラクターのほうから話しかけるようにします（1日2回まで）",
		}},
		lockOption,
		{Name: "proxies", Kind: Flag, About: i18n.Text{
			EN: "Answer what PluralKit or Tupperbox reposts, under the reposted name",
			JA: "PluralKit や Tupperbox の代理投稿に、その名前で返事をします",
		}},
		modelOption,
		voiceOption,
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

// needsUnreadableMessages reports whether the settings asked for depend on messages that
// the bot is not sent.
func (r *request) needsUnreadableMessages() bool {
	reply := r.args["reply"]
	needsAllMessages := reply == chat.ReplyAlways || reply == chat.ReplyNatural || r.args["proxies"] == "true"
	return needsAllMessages && r.MentionsOnly && r.Server != ""
}

func setChannel(r *request) (Answer, error) {
	if r.needsUnreadableMessages() {
		return r.say(cannotReadAll)
	}
	model, isOffered := r.modelChange()
	if !isOffered {
		return r.noSuchModel()
	}
	session, err := r.do.Settings.SetChannel(r.ctx, r.state, manage.ChannelChange{
		Reply:      r.args["reply"],
		Memory:     r.args["memory"],
		Style:      r.args["style"],
		Lock:       r.flag("lock"),
		SpeakFirst: r.flag("speak_first"),
		Proxies:    r.flag("proxies"),
		Model:      model,
		Voice:      r.args["voice"],
	})
	if errors.Is(err, manage.ErrNoSpeech) {
		return r.say(noSpeechService)
	}
	if err != nil {
		return Answer{}, err
	}

	reach := chat.MemoryReach(session, r.state.Server)
	text := channelSettings.In(r.Lang, r.state.Persona.Name.In(r.Lang), chat.ReplyMode(session, r.state.Server), reach,
		cmp.Or(session.Style, chat.StyleChat), session.SpeakFirst, chat.IsLocked(session, r.state.Server), session.Proxies)
	text += r.describeModel(session) + r.describeVoice(session)
	switch {
	case reach == chat.MemoryServer && !chat.SharesMemory(r.Place, session, r.state.Server):
		text += notShared.In(r.Lang)
	case reach == chat.MemoryOff && session.Learnt > 0:
		text += olderKept.In(r.Lang)
	}
	return Answer{Text: text}, nil
}
