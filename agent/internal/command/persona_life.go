package command

import (
	"errors"
	"strings"

	"omen/agent/internal/limit"
	"omen/agent/internal/manage"
	"omen/agent/life"
	"omen/agent/llm"
	"omen/internal/i18n"
)

var personaLifeCommand = Command{
	Name:    "life",
	About:   i18n.Text{EN: "Draft a daily life for a character", JA: "キャラクターの毎日の暮らしを下書きします"},
	Options: []Option{ownOption},
	Inner:   []string{"do"},
	run:     onServerPersona(personaLife),
}

var (
	lifeDrafted = i18n.Text{EN: "✅ **%s** now has a life of their own.", JA: "✅ **%s** の暮らしができました。"}
	lifePresent = i18n.Text{EN: "**%s** already has this life.", JA: "**%s** は、いまこんな暮らしをしています。"}
	lifeRemoved = i18n.Text{EN: "🧹 **%s** no longer has a life of their own.", JA: "🧹 **%s** の暮らしをなくしました。"}
	lifeGifts   = i18n.Text{EN: "🎁 Members can give: %s", JA: "🎁 あげられるもの：%s"}
	lifeFooter  = i18n.Text{
		EN: "Times are in %s. `/status` shows how the character is doing, except in story channels.",
		JA: "時刻は %s です。様子は `/status` で見られます（物語のチャンネルを除く）。",
	}
	giftSeparator = i18n.Text{EN: ", ", JA: "、"}
	redraftLabel  = i18n.Text{EN: "Draft again", JA: "作り直す"}
	unliveLabel   = i18n.Text{EN: "Remove the life", JA: "暮らしをなくす"}
)

// personaLife replaces a life only at a button, as the old one cannot be brought back.
func personaLife(r *request, p manage.ServerPersona) (Answer, error) {
	if r.args["do"] == "remove" {
		return Answer{Text: lifeRemoved.In(r.Lang, p.Name)}, r.do.PersonaLives.Remove(r.ctx, r.state, p.ID)
	}
	present := r.state.Cast.Whole().ByID(p.ID).Life
	if present != nil && r.args["do"] != "draft" {
		return r.showLife(lifePresent, p, present), nil
	}
	rules, err := r.do.PersonaLives.Draft(r.ctx, r.state, r.User, p.ID, r.speakingPlace().Lang)
	switch {
	case errors.Is(err, manage.ErrNotOwn):
		return r.say(notOwn)
	case errors.Is(err, manage.ErrTooFast):
		return r.say(limit.TooFast)
	case errors.Is(err, llm.ErrBudget):
		return r.say(limit.BudgetSpent)
	case err != nil:
		return r.sayFault(err)
	}
	return r.showLife(lifeDrafted, p, rules), nil
}

func (r *request) showLife(heading i18n.Text, p manage.ServerPersona, rules *life.Rules) Answer {
	lines := []string{heading.In(r.Lang, p.Name)}
	for _, action := range rules.Actions {
		line := "- " + action.Name.In(r.Lang)
		if !action.At.IsZero() {
			line += " `" + action.At.String() + "`"
		}
		lines = append(lines, line)
	}
	var gifts []string
	for _, gift := range rules.Gifts {
		gifts = append(gifts, gift.Name.In(r.Lang))
	}
	lines = append(lines, lifeGifts.In(r.Lang, strings.Join(gifts, giftSeparator.In(r.Lang))), lifeFooter.In(r.Lang, r.state.Zone))
	return Answer{Text: strings.Join(lines, "\n"), Buttons: []Button{
		{Label: redraftLabel.In(r.Lang), Args: Args{"persona": p.ID, "do": "draft"}},
		{Label: unliveLabel.In(r.Lang), Args: Args{"persona": p.ID, "do": "remove"}, Danger: true},
	}}
}
