package skill

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"omen/internal/i18n"
	"omen/internal/spelling"
)

type hand struct {
	name  i18n.Text
	emoji string
	other []string // further spellings, folded
}

// Each hand beats the next.
var hands = []hand{
	{i18n.Text{EN: "rock", JA: "グー"}, "✊", []string{"ぐう", "ぐ", "石", "stone"}},
	{i18n.Text{EN: "scissors", JA: "チョキ"}, "✌", []string{"はさみ", "scissor"}},
	{i18n.Text{EN: "paper", JA: "パー"}, "✋", []string{"ぱあ", "ぱ", "紙"}},
}

func (h hand) isCalled(name string) bool {
	folded := spelling.Fold(name)
	return folded == h.name.EN || folded == spelling.Fold(h.name.JA) || slices.Contains(h.other, folded) || strings.HasPrefix(name, h.emoji)
}

var (
	jankenResult = i18n.Text{EN: "The user threw %s and you threw %s. %s", JA: "相手の手は%s、あなたの手は%s。%s"}
	jankenNote   = i18n.Text{EN: "%s You: %s · %s %s: %s · %s", JA: "%s あなた：%s ／ %s %s：%s ／ %s"}

	// Both are indexed by how far the persona's hand is after the user's.
	verdictsForModel = []i18n.Text{
		{EN: "It is a draw.", JA: "あいこです。"},
		{EN: "The user wins, and you lose.", JA: "相手の勝ちで、あなたの負けです。"},
		{EN: "You win, and the user loses.", JA: "あなたの勝ちで、相手の負けです。"},
	}
	verdictsForUser = []i18n.Text{
		{EN: "Draw", JA: "あいこ"},
		{EN: "You win", JA: "あなたの勝ち"},
		{EN: "You lose", JA: "あなたの負け"},
	}
)

func rockPaperScissors(scene Scene) Skill {
	type args struct {
		UserHand string `json:"user_hand" jsonschema:"The hand that the user threw: グー is rock, チョキ is scissors, パー is paper."`
	}
	lang := scene.Lang
	skill := define("Play one round of rock paper scissors, once the user has thrown a hand.", func(_ context.Context, a args) (Result, error) {
		thrown := slices.IndexFunc(hands, func(h hand) bool { return h.isCalled(a.UserHand) })
		if thrown < 0 {
			return Result{}, errors.New("user_hand must be rock, paper or scissors; if the user has not thrown yet, ask for their hand")
		}
		verdict := rand.N(len(hands))
		user := hands[thrown]
		own := hands[(thrown+verdict)%len(hands)]
		return Result{
			Text: jankenResult.In(lang, user.name.In(lang), own.name.In(lang), verdictsForModel[verdict].In(lang)),
			Note: jankenNote.In(lang, user.emoji, user.name.In(lang), own.emoji, scene.Persona.Name.In(lang), own.name.In(lang), verdictsForUser[verdict].In(lang)),
		}, nil
	})
	skill.Once = true
	return skill.offering("user_hand", "rock", "paper", "scissors", "グー", "チョキ", "パー")
}
