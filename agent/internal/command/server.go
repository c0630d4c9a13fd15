package command

import (
	"cmp"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/manage"
	"omen/internal/i18n"
	"omen/store"
)

// autoLanguage stands for no choice of language.
const autoLanguage = "auto"

var serverCommand = Command{
	Name:  "server",
	About: i18n.Text{EN: "Show or change the defaults for all channels", JA: "全チャンネル共通の設定を表示・変更します"},
	needs: ManageServer,
	Options: []Option{
		{Name: "persona", Suggested: true, About: i18n.Text{EN: "Who speaks where nobody has chosen", JA: "最初の話し相手にするキャラクター"}},
		memoryOption,
		{Name: "timezone", Suggested: true, About: i18n.Text{EN: "The characters' clock, such as Europe/Paris", JA: "キャラクターの時計（例：Asia/Tokyo）"}},
		{Name: "language", About: i18n.Text{EN: "The language that characters start in", JA: "キャラクターが最初に使う言語"}, Choices: []Choice{
			{Value: autoLanguage, Label: i18n.Text{EN: "auto: a Community's language, or else the bot's", JA: "auto：コミュニティの言語、なければボットの言語"}},
			{Value: i18n.English, Label: i18n.Text{EN: "en: English", JA: "en：英語"}},
			{Value: i18n.Japanese, Label: i18n.Text{EN: "ja: Japanese", JA: "ja：日本語"}},
		}},
		replyOption,
		lockOption,
	},
	run: setServer,
}

var (
	serverSettings = i18n.Text{
		EN: "**Defaults**\npersona: %s\nmemory: `%s`\ntimezone: `%s` (now %s)\nlanguage: `%s`\nreply: `%s`\nlock: `%t`",
		JA: "**共通の設定**\nキャラクター（persona）：%s\n記憶の範囲（memory）：`%s`\nタイムゾーン（timezone）：`%s`（現在 %s）\n言語（language）：`%s`\n返事の条件（reply）：`%s`\nロック（lock）：`%t`",
	}
	ownChoiceStays = i18n.Text{
		EN: "\nThis channel chose %s and keeps that. /mode changes it.",
		JA: "\nこのチャンネルでは、選択済みの %s がそのまま話します。/mode で変更できます。",
	}
	ownReplyStays = i18n.Text{
		EN: "\nThis channel has its own reply setting, `%s`, and keeps that. /channel changes it.",
		JA: "\nこのチャンネルでは、返事の条件は設定済みの `%s` のままです。/channel で変更できます。",
	}
	unknownZone = i18n.Text{
		EN: "I don't know that time zone. Use a name such as Europe/Paris or America/New_York.",
		JA: "そのタイムゾーンは見つかりません。Asia/Tokyo のような名前で指定してください。",
	}
)

func setServer(r *request) (Answer, error) {
	if r.needsUnreadableMessages() {
		return r.say(cannotReadAll)
	}
	cast := r.state.Cast.Whole() // The defaults are for other channels too.
	change := manage.ServerChange{Memory: r.args["memory"], Reply: r.args["reply"], Lock: r.flag("lock")}
	if name, given := r.args["persona"]; given {
		change.Persona = cast.Find(name)
		if change.Persona == nil {
			return r.noSuchPersona()
		}
	}
	if name, given := r.args["timezone"]; given {
		change.Zone = chat.FindZone(name)
		if change.Zone == nil {
			return r.say(unknownZone)
		}
	}
	if lang := r.args["language"]; lang == autoLanguage {
		change.Lang = new("")
	} else if lang != "" {
		change.Lang = &lang
	}
	server, err := r.do.Settings.SetServer(r.ctx, r.state, change)
	if err != nil {
		return Answer{}, err
	}

	zone := cmp.Or(change.Zone, r.state.Zone)
	now := r.now.In(zone)
	zoneName := zone.String()
	if zone == time.Local { // Its name is only "Local".
		zoneName = now.Format("MST")
	}
	usual := chat.PersonaOf(cast.Set, store.Session{}, server)
	text := serverSettings.In(r.Lang, usual.Name.In(r.Lang), chat.MemoryReach(store.Session{}, server), zoneName, now.Format("15:04"),
		cmp.Or(server.Lang, autoLanguage), chat.ReplyMode(store.Session{}, server), server.Lock)
	if here := r.state.Cast.ByID(r.state.Session.Persona); here != nil && here.ID != usual.ID {
		text += ownChoiceStays.In(r.Lang, here.Name.In(r.Lang))
	}
	if usual.NSFW {
		text += defaultIsNSFW.In(r.Lang, usual.Name.In(r.Lang))
	}
	if own := r.state.Session.Reply; change.Reply != "" && own != "" && own != change.Reply {
		text += ownReplyStays.In(r.Lang, own)
	}
	return Answer{Text: text}, nil
}
