package living

import (
	"context"
	"errors"

	"omen/agent/internal/lenient"
	"omen/agent/internal/prompt"
	"omen/agent/life"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/spelling"
)

const maxRefusals = 2

var (
	refuseLacking = i18n.Text{EN: "You cannot %s just now (%s). Choose something else.", JA: "いまは %s はできません（%s）。ほかのことを選んでください。"}
	refuseHours   = i18n.Text{EN: "You can %s only at %s. Choose something else.", JA: "%s ができるのは %s だけです。ほかのことを選んでください。"}
	refuseUnknown = i18n.Text{EN: "That is not one of your actions. Answer with one id from the list.", JA: "それは一覧にありません。一覧の id をひとつ答えてください。"}
)

// Decision is how a model chose a character's next action.
type Decision struct {
	// Action is empty if the rules had to choose.
	Action string
	// Refusals are the reasons why the model's earlier choices were refused.
	Refusals []string
	// IsAppointment is set if the action's hours had come, so that the model was not asked.
	IsAppointment bool
}

// decide asks for a possible action, and asks again with the reason after a refusal.
func (ls Lives) decide(ctx context.Context, set *persona.Set, p *persona.Persona, l *life.Life, lang string) (d Decision, _ error) {
	if l.IsKeepingAppointment() {
		return Decision{IsAppointment: true}, nil
	}
	var refused []llm.Message
	ask := llm.Chat{
		Routes:     ls.Models.Background(set, p),
		Background: true,
		Build:      func(room llm.Room) llm.Request { return prompt.ForChoice(room, p, l, lang, refused) },
	}
	for len(d.Refusals) < maxRefusals {
		reply, err := ask.Run(ctx)
		if err != nil {
			if ctx.Err() == nil && !errors.Is(err, llm.ErrYielded) {
				ls.Log.Warn("the model could not choose a character's action, so the rules did", "persona", p.ID, "error", err)
			}
			return d, err
		}
		reason := refuseUnknown.In(lang)
		if action, named := actionIn(reply.Text, l.Actions); named {
			if l.IsPossible(action) {
				d.Action = action.ID
				return d, nil
			}
			reason = whyImpossible(l, action, lang)
		}
		ls.Log.Trace("life: " + reason)
		d.Refusals = append(d.Refusals, reason)
		refused = append(refused, llm.Message{FromModel: true, Text: reply.Text}, llm.Message{Text: reason})
	}
	return d, nil
}

func whyImpossible(l *life.Life, action life.Action, lang string) string {
	if lacking := l.Lacking(action); len(lacking) > 0 {
		return refuseLacking.In(lang, action.ID, l.Describe(lacking, lang))
	}
	return refuseHours.In(lang, action.ID, action.At)
}

// actionIn finds the action that a reply names first, by its id or its name.
// Not every server enforces a schema.
func actionIn(reply string, actions []life.Action) (found life.Action, ok bool) {
	var answer struct{ Action string }
	if lenient.Decode(reply, &answer) == nil && answer.Action != "" {
		reply = answer.Action
	}
	words := spelling.Words(reply)
	first := len(words)
	longest := 0
	for _, action := range actions {
		for _, name := range []string{action.ID, action.Name.EN, action.Name.JA} {
			at := spelling.IndexWords(words, name)
			if at >= 0 && (at < first || at == first && len(name) > longest) {
				found = action
				first = at
				longest = len(name)
			}
		}
	}
	return found, longest > 0
}
