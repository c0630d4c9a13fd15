package agent

import (
	"context"
	"strings"
	"time"

	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/store"
)

// This file has the commands that steer a conversation: /mode and /bye.

var modeCommand = Command{
	Name:  "mode",
	About: i18n.Text{EN: "Show or switch the character", JA: "キャラクターを表示・変更します"},
	Options: []Option{
		{Name: "persona", About: i18n.Text{EN: "Who should speak here", JA: "話し相手にするキャラクター"}, Suggested: true},
	},
	run: mode,
}

var (
	currentPersona = i18n.Text{EN: "🎭 You are talking with **%s**. %s", JA: "🎭 いまの話し相手は **%s** です。%s"}
	switchedTo     = i18n.Text{EN: "🎭 **%s** speaks here now.", JA: "🎭 **%s** に交代しました。"}
	typeToSearch   = i18n.Text{EN: "\nThere are %d in all. Type a name or a description after /mode to search.", JA: "\n全部で%d人います。/mode のあとに名前や特徴を入力すると探せます。"}
	pickPersona    = i18n.Text{EN: "Switch to…", JA: "交代する相手を選ぶ"}
	unknownPersona = i18n.Text{EN: "I know no such character. Choose from: %s", JA: "そのキャラクターはいません。次から選んでください：%s"}
	channelLocked  = i18n.Text{
		EN: "This channel is locked, so that needs the Manage Channels permission.",
		JA: "このチャンネルはロックされているため、「チャンネルの管理」の権限が必要です。",
	}
)

func (r *request) lockedOut() bool { return r.session.Lock && !r.may(ManageChannels) }

func mode(r *request) (Answer, error) {
	name, given := r.args["persona"]
	if !given {
		answer, _ := r.say(currentPersona, r.persona.Name.In(r.Lang), r.persona.Description.In(r.Lang))
		if !r.lockedOut() {
			answer.Picker = &Picker{Prompt: pickPersona.In(r.Lang), Option: "persona", Choices: personaChoices(r.personas.Personas)}
		}
		if answer.Picker != nil && len(r.personas.Personas) > MaxChoices {
			answer.Text += typeToSearch.In(r.Lang, len(r.personas.Personas))
		}
		return answer, nil
	}
	if r.lockedOut() {
		return r.say(channelLocked)
	}
	next := r.personas.Find(name)
	if next == nil {
		nearest, clear := r.cast.search(r.ctx, name, MaxChoices, suggestPatience)
		if !clear {
			return r.noSuchPersona(nearest...)
		}
		next = nearest[0]
	}
	if _, err := r.store.UpdateSession(r.ctx, r.session.Place, func(s *store.Session) { s.Persona, s.Missed = next.ID, "" }); err != nil {
		return Answer{}, err
	}
	if caller := r.Caller; len(next.Greetings) > 0 {
		r.between(r.session.Place, func(ctx context.Context) error { return r.greet(ctx, caller) })
	}
	return r.announce(switchedTo, next.Name.In(r.Lang))
}

func (r *request) noSuchPersona(nearest ...*persona.Persona) (Answer, error) {
	if nearest == nil {
		nearest = r.personas.Personas
	}
	return r.say(unknownPersona, clip.To(strings.Join((&persona.Set{Personas: nearest}).IDs(), ", "), 1000))
}

func personaChoice(p *persona.Persona) Choice {
	return Choice{Value: p.ID, Label: p.Name, About: p.Description}
}

func personaChoices(personas []*persona.Persona) []Choice {
	choices := make([]Choice, len(personas))
	for i, p := range personas {
		choices[i] = personaChoice(p)
	}
	return choices
}

var byeCommand = Command{
	Name:  "bye",
	About: i18n.Text{EN: "End the conversation and remember its gist", JA: "会話を終えて、要点を記憶します"},
	run:   bye,
}

var (
	nothingToEnd = i18n.Text{EN: "No conversation is going on here.", JA: "いま続いている会話はありません。"}
	saidBye      = i18n.Text{EN: "👋 Conversation ended. See you next time.", JA: "👋 会話を終えました。またお話ししましょう。"}
)

func bye(r *request) (Answer, error) {
	switch {
	case r.lockedOut():
		return r.say(channelLocked)
	case r.busy(r.Channel): // the running turn still belongs to the conversation
		r.end(r.session.Place, endless)
	case r.session.Conversation == 0:
		return r.say(nothingToEnd)
	default:
		select {
		case <-r.end(r.session.Place, endless):
		case <-time.After(time.Second): // a turn got in first
		}
	}
	return r.announce(saidBye)
}
