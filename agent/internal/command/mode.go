package command

import (
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/i18n"
)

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

func mode(r *request) (Answer, error) {
	if r.state.Cast.IsEmpty() {
		return r.say(chat.NobodyMaySpeak)
	}
	if r.state.HasScene() {
		return r.say(sceneHasCast, r.castNames(r.state))
	}
	name, given := r.args["persona"]
	if !given {
		return r.showPersona()
	}
	if r.isLockedOut() {
		return r.say(channelLocked)
	}
	next, nearest := r.findPersona(name)
	if next == nil {
		return r.noSuchPersona(nearest...)
	}
	audience := r.Audience
	if r.Silenced {
		audience = nil
	}
	if err := r.do.Settings.SwitchPersona(r.ctx, r.speakingPlace(), next, audience, r.state.NameOf(r.User, r.Name)); err != nil {
		return Answer{}, err
	}
	return r.announce(switchedTo, next.Name.In(r.Lang))
}

func (r *request) showPersona() (Answer, error) {
	p := r.state.Persona
	answer := Answer{Text: currentPersona.In(r.Lang, p.Name.In(r.Lang), p.Description.In(r.Lang))}
	if r.isLockedOut() {
		return answer, nil
	}
	all := r.state.Cast.Personas
	answer.Picker = &Picker{Prompt: pickPersona.In(r.Lang), Option: "persona", Choices: personaChoices(all)}
	if len(all) > MaxChoices {
		answer.Text += typeToSearch.In(r.Lang, len(all))
	}
	return answer, nil
}

// noSuchPersona lists the nearest personas, or else all.
func (r *request) noSuchPersona(nearest ...*persona.Persona) (Answer, error) {
	const longestList = 1000
	if r.state.Cast.Barred(r.args["persona"]) != nil {
		return r.say(barredHere)
	}
	if nearest == nil {
		nearest = r.state.Cast.Personas
	}
	ids := (&persona.Set{Personas: nearest}).IDs()
	return r.say(unknownPersona, clip.To(strings.Join(ids, ", "), longestList))
}
