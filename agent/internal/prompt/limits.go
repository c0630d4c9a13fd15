package prompt

import (
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/llm"
	"omen/agent/skill"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

// This file tells a character what it cannot do, so that it promises none of it. The full
// prompt says so always. A small model would recite that, and is told only when it is asked.

var (
	// limitsAre takes noReminders, or nothing.
	limitsAre = i18n.Text{
		EN: "Unless you have a tool for it, you cannot ban, kick, give roles, play music, join voice, send DMs%s or ping anyone. Never promise to.",
		JA: "そのためのツールがない限り、BAN、キック、ロールの付与、音楽の再生、通話への参加、DMの送信%s、メンションでの通知はできません。すると約束してはいけません。",
	}
	noReminders = i18n.Text{EN: ", set reminders", JA: "、リマインダーの設定"}
	// tellLimit takes a limit's deed.
	tellLimit = i18n.Text{
		EN: "You are not able to %s. Tell them that you can't, in your usual manner.",
		JA: "あなたには%sことができない。「できない」と、いつもの口調で断る。",
	}
)

// limitsLine returns the full prompt's line, with the line break before it.
func (b *builder) limitsLine() string {
	if b.IsLean || b.IsStory() {
		return ""
	}
	reminders := noReminders.In(b.lang)
	if slices.Contains(b.Persona.Skills, skill.SetReminder) {
		reminders = ""
	}
	return "\n" + limitsAre.In(b.lang, reminders)
}

// limit is something that members ask of bots, and that Omen cannot do by itself.
type limit struct {
	deed i18n.Text
	// asked matches a request for the deed.
	asked *lazyregexp.Regexp
	// offered matches the name or the description of a skill that may do it after all.
	offered *lazyregexp.Regexp
}

const (
	// englishRequest matches what stands before the verb of a request.
	englishRequest = `(?:(?:^|[.!?,:;] *|@\S+ +)(?:(?:hey|yo|ok|okay|now|just|go|and|then) +)*|\b(?:please|pls|plz|(?:can|could|will|would) (?:you|u|ya)|(?:want|need|like) (?:you|u) to) +(?:(?:just|go|maybe|also) +)?)`
	// japaneseRequest matches what follows the て of a request. Other endings tell of what happens.
	japaneseRequest = `(?:$|[\s、。!！?？〜~ー]|よ|ね|や|くれ[^たてま]|くれ$|くれま[すせ]|くださ|下さ|ほし|欲し|もらえ|ちょうだい|お[いく]|と[いく]|みて)`
	// japaneseDo matches a request to do what a noun names.
	japaneseDo = `(?:を|に|で)?(?:して` + japaneseRequest + `|しといて|しろ|せよ|できる[?？]|できますか|お願い|おねがい|頼む)`
)

// asking matches an English request with one of the verb phrases, or a Japanese pattern.
func asking(english, japanese string) *lazyregexp.Regexp {
	return lazyregexp.New(`(?im)` + englishRequest + `(?:` + english + `)|` + japanese)
}

// idiom matches wordings that look like such a request and are none.
var idiom = lazyregexp.New(`(?i)\b(?:kick (?:back|off|ass|butt|it|rocks|the ball)|role[- ]?play|call (?:me|it))\b`)

var limits = []limit{
	{
		deed: i18n.Text{EN: "ban, kick or mute anyone", JA: "誰かをBANしたりキックしたりする"},
		asked: asking(`(?:ban|unban|kick|mute|time ?out) +[@\pL]`,
			`(?:ban|ＢＡＮ|バン|kick|キック|追放|出禁|ミュート|タイムアウト)`+japaneseDo+`|追い出して`+japaneseRequest),
		offered: lazyregexp.New(`(?i)\b(?:ban|kick|mute|time ?out|moderat)|追放|キック|ミュート`),
	},
	{
		deed: i18n.Text{EN: "give or remove roles", JA: "ロールや権限を付ける"},
		asked: asking(`(?:give|grant|assign|add|remove|take)\b[^.!?\n]{0,40}\b(?:roles?|admin|mod|perms|permissions)\b|make \S+ (?:an? )?(?:admin|mod|moderator)\b`,
			`(?:ロール|役職|権限)を?(?:(?:付けて|つけて|外して|はずして|与えて)`+japaneseRequest+`|ちょうだい|ください|くれ|付与`+japaneseDo+`)|(?:管理者|モデレーター?)`+japaneseDo),
		offered: lazyregexp.New(`(?i)\broles?\b|ロール|役職|権限`),
	},
	{
		deed: i18n.Text{EN: "play music", JA: "音楽を流す"},
		asked: asking(`(?:play|put on|queue)\b[^.!?\n]{0,30}\b(?:music|songs?|playlist|album|tunes?|lo-?fi|jazz|radio|spotify|youtube)\b`,
			`(?:音楽|曲|BGM|歌|ソング|ジャズ|プレイリスト).{0,6}(?:(?:流して|ながして|かけて)`+japaneseRequest+`|再生`+japaneseDo+`)`),
		offered: lazyregexp.New(`(?i)\b(?:music|songs?|playlist|tracks?|audio|spotify)\b|音楽|曲|再生`),
	},
	{
		deed: i18n.Text{EN: "join a voice channel or a call", JA: "通話やボイスチャンネルに入る"},
		asked: asking(`(?:join|hop|jump|come|get (?:in|on))\b[^.!?\n]{0,20}\b(?:voice|vc|call)\b`,
			`(?:通話|ボイチャ|ボイス(?:チャンネル|チャット)|vc)[にへ]?(?:(?:来て|きて|入って|はいって)`+japaneseRequest+`|おいで|来ない|来れる|入れる[?？]|しよ|参加`+japaneseDo+`)`),
		offered: lazyregexp.New(`(?i)\b(?:voice|vc)\b|通話|ボイス`),
	},
	{
		deed: i18n.Text{EN: "send DMs", JA: "DMを送る"},
		asked: asking(`(?:dm|pm) +(?:@|(?:me|us|him|her|them|it|that|this|everyone)\b)|(?:send|shoot|message)\b[^.!?\n]{0,30}\b(?:dms?|pm|(?:direct|private) message|privately)\b`,
			`(?:dm|ＤＭ|ダイレクトメッセージ|個チャ)(?:`+japaneseDo+`|[をでに]?.{0,8}(?:送って|おくって|教えて)`+japaneseRequest+`|ちょうだい|ください)`),
		offered: lazyregexp.New(`(?i)\b(?:dms?|(?:direct|private) messages?)\b|ダイレクトメッセージ`),
	},
	{
		deed: i18n.Text{EN: "ping anyone", JA: "メンションで通知を送る"},
		asked: asking(`(?:ping|tag|mention) +(?:@|(?:everyone|everybody|here|all|him|her|them|the (?:mods|admins?))\b)`,
			`メンション(?:`+japaneseDo+`|を?(?:飛ばして|送って|つけて)`+japaneseRequest+`)`),
		offered: lazyregexp.New(`(?i)\b(?:ping|mention|notif)|メンション|通知`),
	},
	{
		deed: i18n.Text{EN: "set reminders or alarms", JA: "あとで知らせたり起こしたりする"},
		asked: asking(`(?:remind|wake|ping) (?:me|us)\b[^.!?\n]*\b(?:(?:at|in) (?:\d|an? |half)|tomorrow|tonight|later)|remind (?:me|us) to\b|set (?:me )?(?:an? )?(?:\S+ ){0,2}(?:reminder|alarm|timer)\b`,
			`リマインド`+japaneseDo+`|(?:リマインダー|アラーム|タイマー).{0,6}(?:セット|設定|かけて)|(?:[時分半]に?|後に?|たら)、?(?:起こして|知らせて)`+japaneseRequest),
		offered: lazyregexp.New(`(?i)remind|\b(?:alarm|timer)|リマイン|アラーム|タイマー`),
	},
}

// LimitAskedFor returns the deed that a message asks for and that none of the speaker's
// skills may do, or the zero text. It calls tools only for such a request.
func LimitAskedFor(message string, tools func() []llm.Tool) i18n.Text {
	message = idiom.ReplaceAllString(chat.WithoutPreviews(message), "…")
	for _, l := range limits {
		mayDo := func(tool llm.Tool) bool {
			// The description of a switch tells of characters, and not of what can be done.
			return tool.Name != skill.ChangeChatMode && l.offered.MatchString(strings.ReplaceAll(tool.Name, "_", " ")+" "+tool.Description)
		}
		if l.asked.MatchString(message) && !slices.ContainsFunc(tools(), mayDo) {
			return l.deed
		}
	}
	return i18n.Text{}
}
