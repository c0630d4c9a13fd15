package main

import (
	"testing"

	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestTheTerminalShowsAReaction(t *testing.T) {
	in := newInstall(t)
	in.model.Answer(fakemodel.Script(fakemodel.Use("react", `{"emoji":"👍"}`)))
	testkit.Equal(t, in.expect(0, "ありがとう\n", "chat", "--persona", "tsunko").stdout, "  ↳ 👍\n")
}
