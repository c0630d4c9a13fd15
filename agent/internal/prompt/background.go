package prompt

import (
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"omen/agent/life"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/internal/i18n"
)

// This file has the requests that are made between turns: for advice, and for a life's next action.

var (
	adviceRole = i18n.Text{
		EN: "You coach the actor who plays %s. Judge only the likeness to the character, never kindness or manners. The character:",
		JA: "あなたは「%s」役の演技指導です。見るのは役らしさだけで、やさしさや礼儀は問いません。役の設定：",
	}
	// Asked for advice, a small model says to be kinder. Asked for a reminder, it keeps to the character.
	adviceTask = i18n.Text{
		EN: `Do the lines of %s sound like the character? Check the way of speaking first, then the facts, then any stock phrase that is repeated and is not a trademark.
Answer with JSON alone: {"advice": one short reminder of what in the character to keep to, or "OK"}`,
		JA: `%sのせりふは、役らしく聞こえますか？まず口調、次に設定や事実との食い違い、最後に、口ぐせではない決まり文句の繰り返しを確かめてください。
JSON だけで答えてください：{"advice": 守るべき設定を思い出させる短い一文。問題がなければ "OK"}`,
	}

	choiceRole = i18n.Text{EN: "You live a day of your own, and choose what you do next.", JA: "あなたは自分の一日を過ごしていて、次にすることを自分で決めます。"}
	choiceTime = i18n.Text{EN: "It is %s.", JA: "いまは%sです。"}
	choiceTask = i18n.Text{
		EN: "You can:\n%sWhat do you do next? Answer with JSON alone: {\"action\": \"its id\"}",
		JA: "できること：\n%s次は何をしますか？JSON だけで答えてください：{\"action\": \"その id\"}",
	}
)

// Performance is what a coach is shown of a persona's acting.
type Performance struct {
	Persona *persona.Persona
	Lang    string
	// Name is the persona's name in the Transcript, and Profile is its prompt.
	Name    string
	Profile string
	// Facts are what the persona has said of itself, the newest first.
	Facts      []string
	Transcript []string
}

// ForAdvice asks whether a persona's last replies are in character.
func ForAdvice(room llm.Room, p Performance) llm.Request {
	examples := fitting(room, examplesOf(p.Persona, p.Persona.Macros(p.Lang)), room.Context/10)
	facts := fitting(room, p.Facts, room.Context/10)
	transcript := strings.Join(room.Share(p.Transcript, room.Context/5), "\n")
	return llm.Request{
		System: paragraphs(
			adviceRole.In(p.Lang, p.Name),
			room.Clip(p.Profile, room.Context/3),
			section(examplesHeading.In(p.Lang), examples),
			tagged("memory", section(noteAboutSelf.In(p.Lang), facts)),
		),
		Messages:    []llm.Message{{Text: tagged("transcript", transcript) + "\n" + adviceTask.In(p.Lang, p.Name)}},
		MaxTokens:   80,
		Temperature: new(0.2),
		Lang:        p.Lang,
		Schema:      oneField("advice", &jsonschema.Schema{Type: "string"}),
	}
}

// ForChoice asks a persona what it does next. refused has its earlier answers, each
// followed by the reason why it was refused.
func ForChoice(room llm.Room, p *persona.Persona, l *life.Life, lang string, refused []llm.Message) llm.Request {
	var list strings.Builder
	ids := &jsonschema.Schema{Type: "string"}
	// A small model leans hard towards the first action, and takes any that is listed to be possible.
	for _, action := range l.Ranked() {
		if l.IsPossible(action) {
			fmt.Fprintf(&list, "- %s: %s\n", action.ID, strings.TrimSpace(action.Name.In(lang)+". "+action.Description.In(lang)))
		}
		ids.Enum = append(ids.Enum, action.ID)
	}
	lines := []string{choiceTime.In(lang, l.TimeOfDay(lang))}
	if lately := l.Lately(l.At, lang); lately != "" {
		lines = append(lines, noteLately.In(lang, lately))
	}
	lines = append(lines, noteCondition.In(lang, l.Describe(l.Needs, lang)))
	lines = append(lines, l.Pressing(lang)...)
	lines = append(lines, choiceTask.In(lang, list.String()))
	return llm.Request{
		System:    paragraphs(room.Clip(p.Macros(lang).Fill(p.Prompt.In(lang)), room.Context/4), choiceRole.In(lang)),
		Messages:  append([]llm.Message{{Text: strings.Join(lines, "\n")}}, refused...),
		MaxTokens: 64,
		Lang:      lang,
		Schema:    oneField("action", ids),
	}
}

// oneField is the schema of an object with nothing else in it, as OpenAI's strict mode wants.
func oneField(name string, value *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{
		Type: "object", Required: []string{name}, Properties: map[string]*jsonschema.Schema{name: value},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
}
