package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"omen/internal/emoji"
)

func react(scene Scene) Skill {
	type args struct {
		Emoji string `json:"emoji" jsonschema:"One emoji, or a server emoji as :name:."`
	}
	const description = "Put an emoji reaction on the newest message. This ends your turn, so write any words before the call. " +
		"Use it alone only when no words are needed."
	skill := define(description, func(ctx context.Context, a args) (Result, error) {
		chosen := cmp.Or(emoji.Only(a.Emoji), emoji.Only(":"+a.Emoji+":"))
		switch {
		case scene.React == nil:
			return Result{}, errors.New("you cannot react here; answer in words")
		case chosen == "":
			return Result{}, errors.New("that is not one emoji; answer in words")
		}
		if err := scene.React(ctx, chosen); err != nil {
			return Result{}, fmt.Errorf("%w; answer in words", err)
		}
		return Result{Text: "You reacted with " + chosen}, nil
	})
	skill.Once = true
	return skill
}
