package command

import (
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/spelling"
	"omen/store"
)

// This file has the model option of /channel.

var modelOption = Option{Name: "model", Suggested: true, About: i18n.Text{
	EN: "The model for characters that have none of their own",
	JA: "専用のモデルを持たないキャラクターが使うモデル",
}}

var (
	modelSetting = i18n.Text{EN: "\nmodel: `%s`", JA: "\nモデル（model）：`%s`"}
	unknownModel = i18n.Text{EN: "That model is not on offer. Choose from: %s", JA: "そのモデルは選べません。次から選んでください：%s"}
	noModels     = i18n.Text{
		EN: "There is no other model to choose. The bot's owner can offer one with `selectable: true` in personas.yaml.",
		JA: "ほかに選べるモデルがありません。ボットの管理者が personas.yaml に `selectable: true` を書くと、選べるようになります。",
	}
	modelWithdrawn = i18n.Text{
		EN: "\nThe model `%s` is no longer on offer, so the default is used.",
		JA: "\nモデル `%s` は選べなくなったため、既定のモデルを使っています。",
	}
	ownModelStays = i18n.Text{EN: "\n%s has a model of their own, and keeps it.", JA: "\n%sは専用のモデルを使うため、この設定の影響を受けません。"}
	modelHeading  = i18n.Text{EN: "Model", JA: "モデル"}
)

// modelNames lists the values of the option. The first takes a choice back.
func modelNames(cast *chat.Cast) []string {
	return append([]string{persona.DefaultProvider}, cast.Selectable()...)
}

// modelChange returns the option as manage.ChannelChange takes it. It reports false for a
// model that is not on offer.
func (r *request) modelChange() (provider *string, isOffered bool) {
	typed, given := r.args["model"]
	if !given {
		return nil, true
	}
	names := modelNames(r.state.Cast)
	i := slices.Index(names, typed)
	if i < 0 {
		i = slices.IndexFunc(names, func(name string) bool { return spelling.Fold(name) == spelling.Fold(typed) })
	}
	switch {
	case i < 0:
		return nil, false
	case names[i] == persona.DefaultProvider:
		return new(""), true
	}
	return &names[i], true
}

func (r *request) noSuchModel() (Answer, error) {
	if len(r.state.Cast.Selectable()) == 0 {
		return r.say(noModels)
	}
	return r.say(unknownModel, strings.Join(modelNames(r.state.Cast), ", "))
}

// describeModel returns the lines of /channel on the model. There are none if there is no choice.
func (r *request) describeModel(session store.Session) string {
	chosen := chat.ProviderOf(r.state.Cast.Set, session)
	usual := modelSetting.In(r.Lang, persona.DefaultProvider)
	switch {
	case chosen != "" && r.state.Persona.HasOwnModel:
		return modelSetting.In(r.Lang, chosen) + ownModelStays.In(r.Lang, r.state.Persona.Name.In(r.Lang))
	case chosen != "":
		return modelSetting.In(r.Lang, chosen)
	case session.Model != "":
		return usual + modelWithdrawn.In(r.Lang, session.Model)
	case len(r.state.Cast.Selectable()) > 0:
		return usual
	}
	return ""
}

// chosenModel returns the channel's choice of model if the persona who speaks uses it, or else "".
func (r *request) chosenModel() string {
	if r.state.Persona.HasOwnModel {
		return ""
	}
	return chat.ProviderOf(r.state.Cast.Set, r.state.Session)
}

func modelChoices(cast *chat.Cast, typed string) (choices []Choice) {
	for _, name := range modelNames(cast) {
		choice := Choice{Value: name, Label: i18n.Same(name), About: i18n.Same(cast.Providers[name].Model)}
		if choiceContains(choice, spelling.Fold(typed)) {
			choices = append(choices, choice)
		}
	}
	return choices
}
