package setup

import (
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"omen/agent/llm"
	"omen/bot"
	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/setup/settings"
	"omen/internal/testkit"
)

// typist answers prompts in order. A secret must be asked for as one.
type typist struct{ answers []string }

func (t *typist) next(secret bool) (string, error) {
	if len(t.answers) == 0 || strings.HasPrefix(t.answers[0], "secret:") != secret {
		return "", io.EOF
	}
	answer := strings.TrimPrefix(t.answers[0], "secret:")
	t.answers = t.answers[1:]
	return answer, nil
}

func (t *typist) Prompt(string) (string, error)         { return t.next(false) }
func (t *typist) PasswordPrompt(string) (string, error) { return t.next(true) }

func newModel(t *testing.T) *fakemodel.Server {
	return fakemodel.New(t, fakemodel.Script(fakemodel.Say("Hello.")))
}

// runSetUp returns what set-up said and the .env that it left.
func runSetUp(t *testing.T, lang, before string, localServers []string, answers ...string) (said, env string) {
	t.Helper()
	current := &settings.Settings{
		Lang:    lang,
		Model:   llm.Config{BaseURL: llm.OpenAI},
		Discord: bot.Config{APIURL: fakediscord.New(t).URL},
	}
	var output strings.Builder
	w := NewWizard(current, &typist{answers}, &output, slog.New(slog.DiscardHandler))
	w.envPath = filepath.Join(t.TempDir(), ".env")
	w.localServers = localServers
	if before != "" {
		testkit.Must(t, os.WriteFile(w.envPath, []byte(before), 0o644))
	}
	if err := w.Run(t.Context(), Missing{provider: true, token: true}); err != nil {
		t.Fatalf("%v after:\n%s", err, &output)
	}
	written, err := os.ReadFile(w.envPath)
	testkit.Must(t, err)
	if info, _ := os.Stat(w.envPath); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf(".env has mode %v", info.Mode())
	}
	return output.String(), string(written)
}

func TestSetUpFindsALocalServerAndWalksThroughDiscord(t *testing.T) {
	model := newModel(t)
	model.Serve("/v1/models", `{"data":[{"id":"alpha","owned_by":"vllm"},{"id":"beta"}]}`)
	said, env := runSetUp(t, "en", "# mine\nOMEN_MODEL=\nOMEN_IDLE=5m\n", []string{model.URL},
		"", "BET", "", "1", "secret:wrong", "secret:Bot "+fakediscord.Token)
	testkit.Contains(t, said, "vLLM, running at", "Message Content Intent", "refused that token", "client_id="+fakediscord.BotID)
	env = regexp.MustCompile(`OMEN_KEY=\S{43}=`).ReplaceAllString(env, "a key")
	testkit.Equal(t, env, "# mine\nOMEN_MODEL=beta\nOMEN_IDLE=5m\nOPENAI_BASE_URL="+model.URL+"\na key\nDISCORD_TOKEN="+fakediscord.Token+"\n")
}

func TestSetUpWithNoServerOffersTheBuiltInModelAndTakesAKey(t *testing.T) {
	model := newModel(t)
	said, env := runSetUp(t, "ja", "", nil, "６", strings.TrimSuffix(model.URL, "/v1"), "secret:sk-mine", "1", "", "", "2")
	testkit.Contains(t, said, "ようこそ", "Gemma 4 E2B")
	testkit.Contains(t, env, "OPENAI_API_KEY=sk-mine\n", "OMEN_MODEL="+fakemodel.Name)
	testkit.Lacks(t, env+said, "DISCORD_TOKEN")
}

func TestSetUpOffersToPullAModelForAnEmptyOllama(t *testing.T) {
	model := newModel(t)
	model.Serve("/v1/models", `{"object":"list","data":null}`)
	model.Serve("/api/version", `{"version":"0.24.0"}`)
	model.Handle("/api/pull", func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), ollamaModel) {
			io.WriteString(w, `{"status":"pulling manifest"}`+"\n"+`{"status":"pulling a","total":4194304,"completed":2097152}`+"\n"+`{"status":"success"}`)
		}
	})
	said, env := runSetUp(t, "en", "", []string{model.URL}, "1", "1", "2")
	testkit.Contains(t, said, "###---", "2 / 4 MB", "OLLAMA_CONTEXT_LENGTH")
	testkit.Contains(t, env, "OMEN_MODEL="+ollamaModel)
}

func TestSetUpAsksAPaidProviderForABudgetAndABackgroundModel(t *testing.T) {
	model := newModel(t)
	said, env := runSetUp(t, "ja", "", nil, "6", model.URL, "secret:sk-key", "1", "たくさん", "２００ｋ", "cheap-model", "2")
	testkit.Contains(t, said, `"たくさん" はトークン数として読めません`)
	testkit.Contains(t, env, "OMEN_DAILY_TOKENS=200k\n", "OMEN_BACKGROUND_MODEL=cheap-model\n")
}

func TestSetUpStatesTheBuiltInModelsTermsBeforeItDownloads(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	model := newModel(t)
	said, env := runSetUp(t, "ja", "", nil, "", "2", "6", model.URL, "secret:", "1", "2")
	testkit.Contains(t, said, "Apache-2.0", "約 5.0 GB のメモリ", " GB を", "いまダウンロードしますか？")
	testkit.Lacks(t, env, "builtin")
}

func TestSetUpAsksOnlyForAModelIfTheServerIsSet(t *testing.T) {
	model := newModel(t)
	model.Serve("/v1/models", `{"data":[{"id":"alpha"},{"id":"ベータ"}]}`)
	current := &settings.Settings{Lang: "en", Model: llm.Config{BaseURL: model.URL}, Key: make([]byte, settings.KeyLength)}
	var output strings.Builder
	w := NewWizard(current, &typist{[]string{"２"}}, &output, slog.New(slog.DiscardHandler))
	w.envPath = filepath.Join(t.TempDir(), ".env")
	w.localServers = nil

	testkit.Must(t, w.Run(t.Context(), Missing{modelName: llm.ErrNoModel}))
	env, err := os.ReadFile(w.envPath)
	testkit.Must(t, err)
	testkit.Contains(t, string(env), "OMEN_MODEL=ベータ\n")
	testkit.Lacks(t, string(env), "OMEN_KEY")
	testkit.Lacks(t, output.String(), "Which server")
}
