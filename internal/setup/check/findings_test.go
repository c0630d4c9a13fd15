package check

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omen/internal/fakediscord"
	"omen/internal/fakellama"
	"omen/internal/fakemodel"
	"omen/internal/setup"
	"omen/internal/setup/settings"
	"omen/internal/setup/storage"
	"omen/internal/testkit"
)

func TestMain(m *testing.M) {
	fakellama.RunIfAsked()
	m.Run()
}

var quiet = slog.New(slog.DiscardHandler)

// install moves to a new folder, whose .env has the lines and a working Discord.
func install(t *testing.T, lines ...string) {
	t.Chdir(t.TempDir())
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "OMEN_") || strings.HasPrefix(name, "OPENAI_") || strings.HasPrefix(name, "DISCORD_") {
			t.Setenv(name, "")
		}
	}
	lines = append(lines, "DISCORD_API_URL="+fakediscord.New(t).URL, "DISCORD_TOKEN="+fakediscord.Token)
	write(t, ".env", strings.Join(lines, "\n"))
}

func write(t *testing.T, name, text string) {
	testkit.Must(t, os.WriteFile(name, []byte(text), 0o600))
}

func findingsText(t *testing.T, lang string, running Running) string {
	var text strings.Builder
	for _, f := range Findings(t.Context(), lang, running) {
		fmt.Fprintf(&text, "%s|%s|%s\n", f.Verdict, f.Subject, f.Text)
	}
	return text.String()
}

func TestFindingsLeaveTheOpenStoreAlone(t *testing.T) {
	model := fakemodel.New(t, fakemodel.Script(fakemodel.Say("Hello.")))
	install(t, "OPENAI_BASE_URL="+model.URL, "OMEN_LANG=en")
	opened, err := storage.Opener{Log: quiet}.Open("omen.db")
	testkit.Must(t, err)
	defer opened.Close()

	for _, running := range []Running{{Store: opened.Store, StoreAddress: "omen.db"}, {}} {
		got := findingsText(t, "ja", running)
		testkit.Contains(t, got, "ok|データストア|omen.db は起動中の Omen が使っている", "ok|モデル|"+fakemodel.Name+" が応答しました", "ok|Discord|")
		testkit.Lacks(t, got, "FAIL")
		testkit.Must(t, opened.Whole(t.Context()))
	}
}

func TestFindingsShareTheBuiltInModelAndStartNoOther(t *testing.T) {
	model := fakemodel.New(t, fakemodel.Script(fakemodel.Say("Hello.")))
	launches := filepath.Join(t.TempDir(), "launches")
	script := strings.Replace(fakellama.Script(t, model.URL), "\n", "\necho \"$@\" >> '"+launches+"'\n", 1)
	install(t, "OMEN_MODEL=小型.gguf", "OMEN_LLAMA_SERVER="+fakellama.Install(t, script))
	write(t, "小型.gguf", "GGUF")
	s, err := settings.Load()
	testkit.Must(t, err)
	builtin, err := setup.UseBuiltins(s, setup.Builtins{}, quiet)
	testkit.Must(t, err)
	defer builtin.Stop()
	_, err = s.Model.Supervisor.Await(t.Context())
	testkit.Must(t, err)

	for range 2 {
		testkit.Contains(t, findingsText(t, "en", Running{Builtin: builtin}), "tools: routed")
	}
	testkit.Contains(t, findingsText(t, "en", Running{}), "note|model|小型 was not tried")
	commands, err := os.ReadFile(launches)
	testkit.Must(t, err)
	testkit.Equal(t, strings.Count(string(commands), "--port"), 1)
}

func TestFindingsHaveNoSecret(t *testing.T) {
	hidden := []string{"default-key-1", "providers-key-2", "password-in-url", "pastedInPlaceOfAName42", fakediscord.Token}
	model := fakemodel.New(t, fakemodel.Script(fakemodel.Refuse(401, "refused "+strings.Join(hidden, " "))))
	install(t, "OPENAI_BASE_URL="+strings.Replace(model.URL, "://", "://me:password-in-url@", 1), "OPENAI_API_KEY=default-key-1", "OTHER=providers-key-2")
	write(t, "personas.yaml", fmt.Sprintf(`
providers:
  other: {base_url: %[1]q, api_key_env: OTHER}
  pasted: {base_url: %[1]q, api_key_env: pastedInPlaceOfAName42}
personas:
  nagi: {name: 凪, prompt: 灯台守。}
`, model.URL))
	got := findingsText(t, "ja", Running{})
	testkit.Contains(t, got, "FAIL|モデル|", "エラー 401", "[secret] が空なので")
	testkit.Lacks(t, got, hidden...)

	write(t, ".env", "OPENAI_API_KEY=default-key-1\nOMEN_CONTEXT=default-key-1\n")
	testkit.Contains(t, findingsText(t, "en", Running{}), `FAIL|settings|.env, line 2: OMEN_CONTEXT is "[secret]"`)
}

func printedReport(t *testing.T) string {
	var output strings.Builder
	Run(t.Context(), &output, false)
	return output.String()
}

func TestThePrintedReportHasNoSecret(t *testing.T) {
	model := fakemodel.New(t, fakemodel.Script(fakemodel.Refuse(401, "refused "+fakediscord.Token)))
	install(t, "OPENAI_BASE_URL="+model.URL, "OPENAI_API_KEY=default-key-1", "OTHER_KEY=pw1", "OMEN_STORE=pw1.db", "OMEN_LANG=en")
	got := printedReport(t)
	testkit.Contains(t, got, "refused [secret]", "[secret].db")
	testkit.Lacks(t, got, "pw1", fakediscord.Token)

	write(t, ".env", "OMEN_LANG=ja\nOPENAI_API_KEY=default-key-1\nOMEN_CONTEXT=default-key-1\n")
	testkit.Contains(t, printedReport(t), `OMEN_CONTEXT の値が正しくありません："[secret]"`)
}

func TestAKeyThatIsAWordBlanksNothing(t *testing.T) {
	model := fakemodel.New(t, fakemodel.Script(fakemodel.Say("Hello.")))
	install(t, "OPENAI_BASE_URL="+model.URL, "OPENAI_API_KEY=bot", "OTHER_KEY=it", "OMEN_LANG=en")
	for _, got := range []string{printedReport(t), findingsText(t, "en", Running{})} {
		testkit.Contains(t, got, "invite it with", "&scope=bot+applications.commands")
		testkit.Lacks(t, got, "[secret]")
	}
}
