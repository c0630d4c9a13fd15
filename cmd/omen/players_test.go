package main

import (
	"testing"

	"omen/internal/fakemodel"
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

func TestAPlayerSteersACastInTheTerminal(t *testing.T) {
	in := newInstall(t)
	in.model.Answer(fakemodel.Script(
		fakemodel.Say("一。"), fakemodel.Say("二。\nエララ「はい」"), fakemodel.Say("三。"), fakemodel.Say("続き。"), fakemodel.Say("四。"), fakemodel.Say("gist")))
	const script = "/channel style:story\n/scene add masaru\n/scene add tsunko\n/player エララ・ヴェイン\n/scene note {{user}} is lost.\n" +
		"Everyone, hello\n/retry make it rain\n/swipe\n/continue\n/edit 直した。((typo))\n/roll d6\n/scene next\n"
	out := in.expect(0, script, "chat")
	testkit.Contains(t, out.stdout, ": 二。続き。\n", ": 直した。\n", ": 四。\n")
	prompt := in.model.Requests()[4].Text()
	testkit.Contains(t, prompt, "直した。", "エララ・ヴェイン is lost.", "1d6")
	testkit.Lacks(t, prompt, "三。", "続き。", "typo", "make it rain")
}
