package main

import (
	"testing"

	"omen/internal/fakemodel"
	"omen/internal/i18n"
	"omen/internal/testkit"
)

func TestTheTerminalKeepsToTheChosenLanguage(t *testing.T) {
	in := newInstall(t)
	in.set("OMEN_LANG=en")
	in.model.Answer(fakemodel.Script(fakemodel.Say("ok")))
	in.expect(0, "/server language:ja\n運勢\n", "chat")
	testkit.Equal(t, i18n.IsJapanese(in.model.Requests()[0].System()), true)
}
