package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"omen/agent/life"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/spelling"
)

const maxRefusals = 2

var (
	decideRole = i18n.Text{EN: "You live a day of your own, and choose what you do next.", JA: "あなたは自分の一日を過ごしていて、次にすることを自分で決めます。"}
	decideTime = i18n.Text{EN: "It is %s.", JA: "いまは%sです。"}
	decideAsk  = i18n.Text{
		EN: "You can:\n%sWhat do you do next? Answer with JSON alone: {\"action\": \"its id\"}",
		JA: "できること：\n%s次は何をしますか？JSON だけで答えてください：{\"action\": \"その id\"}",
	}
	refuseLacking = i18n.Text{EN: "You cannot %s just now (%s). Choose something else.", JA: "いまは %s はできません（%s）。ほかのことを選んでください。"}
	refuseUnknown = i18n.Text{EN: "That is not one of your actions. Answer with one id from the list.", JA: "それは一覧にありません。一覧の id をひとつ答えてください。"}
)

// Decision is how a model chose a character's next action.
type Decision struct {
	// Action is empty if the rules had to choose.
	Action string
	// Refusals are the reasons that its earlier choices were given.
	Refusals []string
}

// decide asks for a possible action, and again with the reason after a refusal.
func (a *Agent) decide(ctx context.Context, set *persona.Set, p *persona.Persona, l *life.Life, lang string) (d Decision, _ error) {
	var list strings.Builder
	choices := &jsonschema.Schema{Type: "string"}
	for _, action := range l.Ranked() { // a small model leans hard towards the first
		if len(l.Lacking(action)) == 0 { // and takes whatever is listed to be possible
			fmt.Fprintf(&list, "- %s: %s\n", action.ID, strings.TrimSpace(action.Name.In(lang)+". "+action.Description.In(lang)))
		}
		choices.Enum = append(choices.Enum, action.ID)
	}
	situation := []string{decideTime.In(lang, l.TimeOfDay(lang))}
	if lately := l.Lately(l.At, lang); lately != "" {
		situation = append(situation, noteLately.In(lang, lately))
	}
	situation = append(situation, noteCondition.In(lang, l.Describe(l.Needs, lang)))
	situation = append(append(situation, l.Pressing(lang)...), decideAsk.In(lang, list.String()))
	req := llm.Request{Messages: []llm.Message{{Text: strings.Join(situation, "\n")}}, MaxTokens: 64, Lang: lang, Schema: oneField("action", choices)}
	build := func(room llm.Room) llm.Request {
		req.System = paragraphs(room.Clip(p.Macros(lang).Fill(p.Prompt.In(lang)), room.Context/4), decideRole.In(lang))
		return req
	}
	for len(d.Refusals) < maxRefusals {
		reply, err := llm.Chat{Routes: a.BackgroundRoutes(set, p), Background: true, Build: build}.Run(ctx)
		if err != nil {
			if ctx.Err() == nil && !errors.Is(err, llm.ErrYielded) {
				a.log.Warn("the model could not choose a character's action, so the rules did", "persona", p.ID, "error", err)
			}
			return d, err
		}
		action, named := actionIn(reply.Text, l.Actions)
		reason := refuseUnknown.In(lang)
		if lacking := l.Lacking(action); named && len(lacking) == 0 {
			d.Action = action.ID
			return d, nil
		} else if named {
			reason = refuseLacking.In(lang, action.ID, l.Describe(lacking, lang))
		}
		a.trace("life: " + reason)
		d.Refusals = append(d.Refusals, reason)
		req.Messages = append(req.Messages, llm.Message{FromModel: true, Text: reply.Text}, llm.Message{Text: reason})
	}
	return d, nil
}

// oneField is the schema of an object with nothing else in it, as OpenAI's strict mode wants.
func oneField(name string, value *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{
		Type: "object", Required: []string{name}, Properties: map[string]*jsonschema.Schema{name: value},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
}

// actionIn finds the action that a reply names first, by its id or else its name.
// Not every server enforces a schema.
func actionIn(reply string, actions []life.Action) (found life.Action, ok bool) {
	if _, chosen, isJSON := strings.Cut(reply, `"action"`); isJSON {
		reply = chosen
	}
	words := spelling.Words(reply)
	first, longest := len(words), 0
	for _, action := range actions {
		for _, name := range []string{action.ID, action.Name.EN, action.Name.JA} {
			if at := spelling.IndexWords(words, name); at >= 0 && (at < first || at == first && len(name) > longest) {
				found, ok, first, longest = action, true, at, len(name)
			}
		}
	}
	return found, ok
}
