package localmodel

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

var textKilled = i18n.Text{
	EN: "%w; if nobody ended it, the machine may have run out of memory",
	JA: "%w。手動で止めていなければ、メモリ不足の可能性があります",
}

// secretVariable matches Omen's settings and other secrets, which llama-server has no use for.
var secretVariable = lazyregexp.New(`(?i)^(?:OMEN_|DISCORD_|OPENAI_|BRAVE_|PG|[^=]*(?:KEY|TOKEN|SECRET|PASSWORD)=)`)

// childEnvironment passes the key in a variable, as anyone may read a command line.
// Other variables are inherited, so that LLAMA_ARG_ variables and those of GPU drivers apply.
func childEnvironment(key string) []string {
	inherited := slices.DeleteFunc(os.Environ(), secretVariable.MatchString)
	return append(inherited, "LLAMA_API_KEY="+key)
}

// explainExit adds the likely cause if a signal ended the program.
func explainExit(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && !exit.Exited() {
		return i18n.Errorf(textKilled, err)
	}
	return err
}

// outputTail keeps the end of what the program prints, where the cause of a failure stands.
type outputTail struct{ text []byte }

func (t *outputTail) Write(data []byte) (int, error) {
	const kept = 2000
	t.text = append(t.text, data...)
	t.text = t.text[max(len(t.text)-kept, 0):]
	return len(data), nil
}

func (t *outputTail) lastLines() string {
	const shown = 6
	lines := strings.Split(strings.TrimSpace(string(t.text)), "\n")
	return strings.Join(lines[max(len(lines)-shown, 0):], "\n")
}
