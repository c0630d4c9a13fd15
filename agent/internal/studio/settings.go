package studio

import (
	"slices"

	"omen/agent/internal/chat"
	"omen/internal/i18n"
)

// This file has the choices that the forms for a server and for a channel offer.

// setting is a select of a form.
type setting struct {
	Name    string
	Label   i18n.Text
	Options []option
}

func choice(value, en, ja string) option {
	return option{Value: value, Label: i18n.Text{EN: en, JA: ja}}
}

var (
	replySetting = setting{"reply", i18n.Text{EN: "Answers", JA: "返事の条件"}, []option{
		choice(chat.ReplyMention, "When mentioned", "メンションされたとき"),
		choice(chat.ReplyNatural, "Its name and follow-ups too", "名前や会話の続きにも"),
		choice(chat.ReplyAlways, "Every message", "すべての発言"),
		choice(chat.ReplyOff, "Never", "返事をしない"),
	}}
	memorySetting = setting{"memory", i18n.Text{EN: "Memory", JA: "記憶の範囲"}, []option{
		choice(chat.MemoryChannel, "Stays in its channel", "チャンネルごと"),
		choice(chat.MemoryServer, "Shared among public channels", "公開チャンネルで共有"),
		choice(chat.MemoryOff, "Off", "記憶しない"),
	}}
	lockSetting = setting{"lock", i18n.Text{EN: "Who may switch character", JA: "キャラクターを交代できる人"}, []option{
		choice("false", "Anyone", "だれでも"),
		choice("true", "Managers", "管理者だけ"),
	}}
	languageSetting = setting{"language", i18n.Text{EN: "Language", JA: "言語"}, []option{
		choice("", "Automatic", "自動"),
		choice(i18n.English, "English", "英語"),
		choice(i18n.Japanese, "Japanese", "日本語"),
	}}
	voiceSetting = setting{"voice", i18n.Text{EN: "Reads replies aloud", JA: "返事の読み上げ"}, []option{
		choice(chat.VoiceOff, "Never", "しない"),
		choice(chat.VoiceMatch, "In answer to a voice message", "ボイスメッセージへの返事だけ"),
		choice(chat.VoiceAlways, "Always", "すべての返事"),
	}}
	speakFirstSetting = setting{"speak_first", i18n.Text{EN: "Speaks first", JA: "自分から話しかける"}, []option{
		choice("false", "No", "いいえ"),
		choice("true", "Yes", "はい"),
	}}
)

func personaSetting(cast *chat.Cast, lang string) setting {
	s := setting{Name: "persona", Label: i18n.Text{EN: "Character", JA: "キャラクター"}}
	for _, p := range cast.Personas {
		s.Options = append(s.Options, option{Value: p.ID, Label: i18n.Same(p.Name.In(lang))})
	}
	return s
}

// at returns the setting with a value chosen.
func (s setting) at(value string) setting {
	s.Options = slices.Clone(s.Options)
	for i := range s.Options {
		s.Options[i].IsChosen = s.Options[i].Value == value
	}
	return s
}

// Chosen returns the value that the page shows.
func (s setting) Chosen() string {
	if at := slices.IndexFunc(s.Options, func(o option) bool { return o.IsChosen }); at >= 0 {
		return s.Options[at].Value
	}
	return ""
}

// changed returns the value that the owner has picked. It reports false if that is what the page
// showed, so that a default stays a default and a member's change meanwhile is not undone.
func (s setting) changed(v *visit) (value string, isChanged bool) {
	value = v.PostFormValue(s.Name)
	isOffered := slices.ContainsFunc(s.Options, func(o option) bool { return o.Value == value })
	if !isOffered || !v.PostForm.Has(s.Name) || value == v.PostFormValue("was-"+s.Name) {
		return "", false
	}
	return value, true
}

// changedFlag returns nil if a setting of "true" and "false" is unchanged.
func (s setting) changedFlag(v *visit) *bool {
	value, isChanged := s.changed(v)
	if !isChanged {
		return nil
	}
	return new(value == "true")
}
