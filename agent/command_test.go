package agent

import (
	"testing"

	"omen/internal/testkit"
	"omen/store"
)

func TestThePersonaShownIsTheOneWhoAnswers(t *testing.T) {
	const both = "personas:\n  a: {name: Alpha, prompt: I am Alpha}\n  b: {name: Beta, prompt: I am Beta}\n"
	r := newRig(t, rigOptions{personas: both + "  c: {name: ガンマ, prompt: I am ガンマ}"})
	speaks := func(place Place, name string) {
		t.Helper()
		testkit.Contains(t, r.admin(place, "mode"), name)
		testkit.Contains(t, r.prompt(place, "Aki", "hi"), "I am "+name)
	}
	speaks(hall, "Alpha")
	r.admin(hall, "mode persona:がんま")
	testkit.Contains(t, r.admin(hall, "server persona:b"), "keeps that")
	speaks(hall, "ガンマ")
	speaks(garden, "Beta")
	speaks(Place{Place: store.Place{Channel: "thread", Server: "home", Parent: "hall"}}, "ガンマ")
	speaks(Place{Place: store.Place{Channel: "dm"}}, "Alpha")
	r.savePersonas(both)
	speaks(hall, "Beta")
	testkit.Contains(t, r.admin(hall, "mode persona:c"), "Choose from: a, b")
}

func TestRightsAreNeededExceptInADM(t *testing.T) {
	r := newRig(t, rigOptions{})
	japanese, dm := hall, Place{Place: store.Place{Channel: "dm"}}
	japanese.Lang = "ja"
	rightNames := map[Right]string{ManageChannels: "チャンネルの管理", ManageServer: "サーバー管理", ManageMessages: "メッセージの管理"}
	for line, right := range map[string]Right{"channel reply:off": ManageChannels, "server persona:tsunko": ManageServer, "forget scope:channel": ManageMessages} {
		testkit.Contains(t, r.run(japanese, "Aki", allRights&^right, line).Text, rightNames[right])
		testkit.Lacks(t, r.run(hall, "Aki", right, line).Text+r.run(dm, "Aki", 0, line).Text, "permission")
	}
	testkit.Contains(t, r.admin(hall, "channel reply:sometimes"), "mention, natural, always, off")
	testkit.Lacks(t, r.run(hall, "Aki", 0, "help").Text, "/server")
}
