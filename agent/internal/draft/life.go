package draft

import (
	"context"
	"fmt"
	"strings"

	"omen/agent/internal/intake"
	"omen/agent/life"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/i18n"
)

const (
	// maxProfile is how many characters of a prompt the model is shown. A slow model takes a minute to read them.
	maxProfile = 1200
	// maxLabel and maxEvent keep a day's deeds within a field of the status card.
	maxLabel = 40
	maxEvent = 45
)

// LifeDraft is a life in two forms that say the same.
type LifeDraft struct {
	Rules *life.Rules
	// YAML is what goes under life:, without that key and not indented.
	YAML string
}

var noProfile = i18n.Text{EN: "write the character's prompt first", JA: "先にキャラクターの設定を書いてください"}

var lifeForm = form{
	task: i18n.Text{
		EN: "You plan the ordinary day of a character. Make each answer a few words that suit only this character.",
		JA: "キャラクターのふだんの一日を考えてください。どの項目も、そのキャラクターらしい短い言葉にしてください。",
	},
	exampleSubject: i18n.Text{EN: "Wisp\nA shy ghost who looks after an old library.", JA: "しおり\n古い図書館を守る、恥ずかしがりの幽霊。"},
	maxTokens:      500,
	fields: []field{
		{
			key: "work", limit: maxLabel,
			hint:    i18n.Text{EN: "doing their job or duty", JA: "仕事や役目"},
			example: i18n.Text{EN: "Shelving books", JA: "本棚の整理"},
		},
		{
			key: "work_time", limit: maxLabel, choices: hoursUpTo(latestWork),
			hint:    i18n.Text{EN: "when the work starts", JA: "仕事を始める時刻"},
			example: i18n.Same("10:00"),
		},
		{
			key: "work_event", limit: maxEvent,
			hint:    i18n.Text{EN: "a small thing that happened at work", JA: "仕事中の小さなできごと"},
			example: i18n.Text{EN: "found a pressed flower", JA: "押し花を見つけた"},
		},
		{
			key: "habit", limit: maxLabel,
			hint:    i18n.Text{EN: "doing what they never miss", JA: "毎日欠かさない日課"},
			example: i18n.Text{EN: "Winding the hall clock", JA: "柱時計のねじ巻き"},
		},
		{
			key: "habit_time", limit: maxLabel, choices: hoursUpTo(latestHabit),
			hint:    i18n.Text{EN: "when the habit starts", JA: "日課を始める時刻"},
			example: i18n.Same("20:00"),
		},
		{
			key: "hobby", limit: maxLabel,
			hint:    i18n.Text{EN: "doing what they enjoy", JA: "趣味"},
			example: i18n.Text{EN: "Reading mysteries", JA: "推理小説を読む"},
		},
		{
			key: "outing", limit: maxLabel,
			hint:    i18n.Text{EN: "going out somewhere", JA: "お出かけ"},
			example: i18n.Text{EN: "Drifting round the churchyard", JA: "墓地をふわふわ散歩"},
		},
		{
			key: "outing_event", limit: maxEvent,
			hint:    i18n.Text{EN: "a small thing that happened on the outing", JA: "お出かけ中の小さなできごと"},
			example: i18n.Text{EN: "startled a crow", JA: "カラスを驚かせた"},
		},
		{
			key: "rest", limit: maxLabel,
			hint:    i18n.Text{EN: "taking a break", JA: "休憩のしかた"},
			example: i18n.Text{EN: "Hovering by the window", JA: "窓辺でぼんやり"},
		},
		{
			key: "sleep", limit: maxLabel,
			hint:    i18n.Text{EN: "sleeping, and where", JA: "どこでどう眠るか"},
			example: i18n.Text{EN: "Sleeping inside an atlas", JA: "地図帳の中で眠る"},
		},
		{
			key: "food", limit: maxLabel,
			hint:    i18n.Text{EN: "their favourite food", JA: "好きな食べ物"},
			example: i18n.Text{EN: "shortbread", JA: "金平糖"},
		},
		{
			key: "present", limit: maxLabel,
			hint:    i18n.Text{EN: "a thing that they would love to be given", JA: "もらうとうれしい物"},
			example: i18n.Text{EN: "a candle", JA: "ろうそく"},
		},
	},
}

// Life drafts a life that suits a persona, with the model's words in lang. The character works and
// keeps a habit at set hours, and sleeps at night. It makes one request, of a few hundred tokens each way.
func Life(ctx context.Context, routes []llm.Route, lang string, p *persona.Persona) (LifeDraft, error) {
	macros := p.Macros(lang)
	about := strings.TrimSpace(macros.Fill(p.Description.In(lang) + "\n" + p.Prompt.In(lang)))
	if about == "" {
		return LifeDraft{}, intake.Faultf(noProfile)
	}
	found, err := lifeForm.fill(ctx, routes, lang, clip.To(p.Name.In(lang)+"\n"+about, maxProfile))
	if err != nil {
		return LifeDraft{}, err
	}
	return lifeFrom(found, lang)
}

// lifeFrom reads its own YAML back, so that the two forms cannot differ.
func lifeFrom(found answers, lang string) (LifeDraft, error) {
	if err := lifeForm.check(found, lang, "work", "hobby", "food"); err != nil {
		return LifeDraft{}, err
	}
	words := answers{}
	for key, text := range found {
		words[key] = strings.TrimRight(text, ". 。")
	}
	text, err := lifeYAML(words, timetableFor(found["work_time"], found["habit_time"]), lang)
	if err != nil {
		return LifeDraft{}, fmt.Errorf("write the drafted life: %w", err)
	}
	rules, err := persona.ParseLife(text)
	if err != nil {
		return LifeDraft{}, fmt.Errorf("read the drafted life back: %w", err)
	}
	return LifeDraft{Rules: rules, YAML: text}, nil
}
