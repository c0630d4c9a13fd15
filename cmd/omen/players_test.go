package main

import (
	"testing"

	"omen/internal/testkit"
)

func TestPlayersAsidesAndDiceInTheTerminal(t *testing.T) {
	in := newInstall(t)
	const script = "/channel style:story\n/player エラ_ラ description:赤い髪の エルフ\n（（ピザが来た））\n/roll dice:d20>=1 reason:扉を 蹴る\n中に入る\n"
	testkit.Contains(t, in.expect(0, script, "chat").stderr, "エラ_ラ: 🎲 1d20>=1: [", "success — 扉を 蹴る")
	prompt := in.model.Requests()[0].Text()
	testkit.Contains(t, prompt, "エラ_ラ: 中に入る", "赤い髪の エルフ", "1d20>=1を振って")
	testkit.Lacks(t, prompt, "ピザ")
}
