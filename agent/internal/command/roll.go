package command

import (
	"errors"

	"omen/agent/internal/dice"
	"omen/agent/internal/manage"
	"omen/internal/i18n"
	"omen/internal/markdown"
)

var rollCommand = Command{
	Name:  "roll",
	About: i18n.Text{EN: "Roll dice for all to see", JA: "みんなに見えるようにダイスを振ります"},
	Options: []Option{
		{Name: "dice", About: i18n.Text{EN: "Such as d20, 2d6+3, 4d6kh3 or 1d100<=60", JA: "例：d20、2d6+3、4d6kh3、1d100<=60"}, Required: true},
		{Name: "reason", About: i18n.Text{EN: "What the roll is for", JA: "何の判定か"}},
	},
	run: roll,
}

var (
	rolledBy   = i18n.Text{EN: "**%s**: %s", JA: "**%s**：%s"}
	longReason = i18n.Text{EN: "A reason may have at most %d characters.", JA: "判定の内容は%d文字までにしてください。"}
)

func roll(r *request) (Answer, error) {
	if r.Silenced { // Only the caller would see the roll.
		return r.say(mayNotSend)
	}
	notation, err := dice.Parse(r.args["dice"])
	if fault, isFault := errors.AsType[dice.Fault](err); isFault {
		return r.say(fault.Text)
	}
	throw := manage.Throw{Member: r.User, Name: r.Name, Dice: notation, Reason: r.args["reason"], Lang: r.speakingPlace().Lang}
	rolled, err := r.do.Players.Roll(r.ctx, r.state, throw)
	switch {
	case errors.Is(err, manage.ErrReasonTooLong):
		return r.say(longReason, manage.MaxRollReason)
	case err != nil:
		return r.explain(err)
	}
	return r.announce(rolledBy, markdown.Escape(rolled.Speaker), markdown.Escape(rolled.Text))
}
