package setup

import (
	"log/slog"
	"os"
	"strings"
	"testing"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/setup/settings"
	"omen/internal/testkit"
)

const presentKey = "present-api-key"

// presentEnv returns the .env of an installation that is set up.
func presentEnv(t *testing.T, model *fakemodel.Server) string {
	return strings.Join([]string{
		"# わたしの設定",
		"OMEN_LANG=ja",
		"OPENAI_BASE_URL='" + model.URL + "'",
		"OPENAI_API_KEY=" + presentKey,
		"export OMEN_MODEL=alpha  # 速い",
		"",
		"OMEN_DAILY_TOKENS=2m",
		"OMEN_BACKGROUND_MODEL=cheap",
		"OMEN_VISION_MODEL=eyes",
		"OMEN_KEY=" + strings.Repeat("A", 43) + "=",
		"DISCORD_API_URL=" + fakediscord.New(t).URL,
		"DISCORD_TOKEN=present-discord-token",
		"",
	}, "\n")
}

// rerun returns what `omen setup` said and the .env that it left. Every answer must be used.
func rerun(t *testing.T, before string, answers ...string) (said, env string, err error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, name := range []string{"OMEN_LANG", "OMEN_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY", "DISCORD_TOKEN"} {
		t.Setenv(name, "")
	}
	testkit.Must(t, os.WriteFile(".env", []byte(before), 0o600))
	current, err := settings.Load()
	testkit.Must(t, err)
	var output strings.Builder
	input := &typist{answers}
	w := NewWizard(current, input, &output, slog.New(slog.DiscardHandler))
	w.localServers = nil
	err = w.Rerun(t.Context())
	if len(input.answers) > 0 {
		t.Fatalf("%q were not asked for in:\n%s", input.answers, &output)
	}
	testkit.Lacks(t, output.String(), presentKey, "present-discord-token", "AAAAAAAA")
	written, readErr := os.ReadFile(".env")
	testkit.Must(t, readErr)
	return output.String(), string(written), err
}

func TestEnterKeepsEverySetting(t *testing.T) {
	model := newModel(t)
	before := presentEnv(t, model)
	said, env, err := rerun(t, before, "", "", "", "secret:", "", "")
	testkit.Must(t, err)
	testkit.Contains(t, said, "今のモデルは alpha", "セットアップは以上です")
	testkit.Equal(t, env, before)
	testkit.Equal(t, len(model.Requests()), 0)

	_, env, err = rerun(t, before, "2", "secret:", "", "", "", "secret:", "", "")
	testkit.Must(t, err)
	testkit.Equal(t, env, before)
}

func TestARerunChangesOnlyWhatIsAnswered(t *testing.T) {
	model := newModel(t)
	model.Serve("/v1/models", `{"data":[{"id":"alpha"},{"id":"ベータ"}]}`)
	before := presentEnv(t, model)
	_, env, err := rerun(t, before, "2", "secret:", "２", "30万", "ｏｆｆ", "secret:wrong", "secret:"+fakediscord.Token, "", "")
	testkit.Must(t, err)
	changes := strings.NewReplacer("alpha  #", "ベータ #", "=2m", "=30万", "=cheap", "=", "present-discord-token", fakediscord.Token)
	testkit.Equal(t, env, changes.Replace(before))
}

func TestARerunKeepsTheKeyFromAnotherServer(t *testing.T) {
	other := newModel(t)
	said, env, err := rerun(t, presentEnv(t, newModel(t)), "3", "6", other.URL, "secret:", "1")
	testkit.Equal(t, err == ErrRerunStopped, true)
	testkit.Contains(t, env, "OPENAI_BASE_URL="+other.URL+"\n", "OPENAI_API_KEY=\n")
	testkit.Contains(t, said, "OMEN_VISION_MODEL は、前のサーバー")
}

func TestARerunWarnsBeforeAnotherServerReplacesTheKey(t *testing.T) {
	before := presentEnv(t, newModel(t))
	said, env, _ := rerun(t, before, "3")
	testkit.Contains(t, said, "OPENAI_API_KEY は置き換わります")
	testkit.Equal(t, env, before)

	said, _, _ = rerun(t, strings.Replace(before, presentKey, "", 1), "3")
	testkit.Lacks(t, said, "OPENAI_API_KEY")
}

func TestARerunNamesWhatWasTunedForTheFormerServer(t *testing.T) {
	before := presentEnv(t, newModel(t))
	toAnother := []string{"3", "6", newModel(t).URL, "secret:", "1"}
	said, _, _ := rerun(t, before+"OMEN_CONTEXT=128000\nOMEN_TOOL_MODE=native\n", toAnother...)
	testkit.Contains(t, said, "OMEN_CONTEXT は", "OMEN_TOOL_MODE は")

	said, _, _ = rerun(t, before, toAnother...)
	testkit.Lacks(t, said, "OMEN_CONTEXT", "OMEN_TOOL_MODE")
}

func TestARerunSavesNoModelThatFailsAndShowsNoKey(t *testing.T) {
	model := fakemodel.New(t, fakemodel.Script(fakemodel.Refuse(401, "neither new-api-key nor "+presentKey)))
	before := presentEnv(t, model)
	said, env, err := rerun(t, before, "2", "secret:new-api-key", "", "", "", "", "secret:", "", "")
	testkit.Must(t, err)
	testkit.Lacks(t, said, "new-api-key")
	testkit.Contains(t, said, "エラー 401", "nor [secret]", "API キーを確認してください")
	testkit.Equal(t, env, before)
}

func TestARerunKeepsTheBuiltInModelWithoutDownloadingIt(t *testing.T) {
	const before = "OMEN_LANG=en\nOMEN_MODEL=builtin:gemma-4-e4b\n"
	said, env, err := rerun(t, before, "", "", "secret:", "", "")
	testkit.Must(t, err)
	testkit.Contains(t, said, "Omen runs the model itself: builtin:gemma-4-e4b")
	testkit.Equal(t, env, before)
}
