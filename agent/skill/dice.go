package skill

import (
	"context"

	"omen/agent/internal/dice"
	"omen/internal/i18n"
)

var diceResult = i18n.Text{EN: "The roll of %s gave %s.", JA: "%sの結果は%sです。"}

func rollDice(scene Scene) Skill {
	type args struct {
		Dice string `json:"dice" jsonschema:"Dice notation, such as d20, 2d6+3, 4d6kh3 or d20+2>=15."`
	}
	const description = "Roll real dice, when someone asks for a roll or the rules of a game call for one. " +
		"Everyone sees the result, and you must go by it. Never roll again for what has been rolled."
	skill := define(description, func(_ context.Context, a args) (Result, error) {
		notation, err := dice.Parse(a.Dice)
		if err != nil {
			return Result{}, err
		}
		roll := notation.Roll()
		return Result{Text: diceResult.In(scene.Lang, notation, notation.Tell(scene.Lang, roll.Total)), Note: "🎲 " + roll.Show(scene.Lang)}, nil
	})
	skill.Once = true
	return skill
}
