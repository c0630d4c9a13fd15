package main

import (
	"bytes"
	"os"
	"testing"

	"omen/internal/testkit"
)

// A template calls methods by name, which stops the linker from dropping unused methods anywhere.
// The program then takes megabytes more of RAM. html/template runs on text/template.
func TestTheProgramExecutesNoTemplates(t *testing.T) {
	program, err := os.ReadFile(binary)
	testkit.Must(t, err)
	// A program has the name of each of its functions, for stack traces.
	isLinked := func(name string) bool { return bytes.Contains(program, []byte(name)) }
	if !isLinked("net/http.(*conn).serve") {
		t.Fatal("the names of the program's functions cannot be read")
	}
	if isLinked("text/template.(*state).") {
		t.Error("the program executes a text/template or an html/template: see The Studio in docs/architecture.md")
	}
}
