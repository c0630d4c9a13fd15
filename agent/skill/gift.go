package skill

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"omen/internal/spelling"
)

func receiveGift(scene Scene) Skill {
	type args struct {
		Gift string `json:"gift"`
	}
	var ids []string
	var description strings.Builder
	description.WriteString("Accept something, only when the person gives it to you or does it for you.")
	for _, gift := range scene.Persona.Gifts() {
		ids = append(ids, gift.ID)
		fmt.Fprintf(&description, " %s: %s", gift.ID, gift.Description.In(scene.Lang))
	}
	skill := define(description.String(), func(ctx context.Context, a args) (Result, error) {
		if scene.Give == nil {
			return Result{}, errors.New("you cannot take gifts here; answer in words")
		}
		wanted := spelling.Fold(a.Gift)
		for _, gift := range scene.Persona.Gifts() {
			if wanted == spelling.Fold(gift.ID) || wanted == spelling.Fold(gift.Name.EN) || wanted == spelling.Fold(gift.Name.JA) {
				condition, err := scene.Give(ctx, gift)
				return Result{Text: "You accepted it. Now: " + condition, Note: "🎁 " + gift.Name.In(scene.Lang)}, err
			}
		}
		return Result{}, fmt.Errorf("you have no use for that; %s", spelling.Hint(a.Gift, ids))
	}).offering("gift", ids...)
	skill.Once = true
	return skill
}
