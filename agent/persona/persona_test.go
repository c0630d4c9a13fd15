package persona

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"omen"
	"omen/agent/llm"
	"omen/internal/i18n"
	"omen/internal/testkit"
)

var env = Environment{
	Provider: llm.Config{BaseURL: "http://localhost:1/v1", APIKey: "default-key", Model: "usual"},
	Skills:   []string{"fortune_telling", "rock_paper_scissors", "get_current_time", "get_location", "get_weather", "web_search", "read_web_page", "image_analysis", "set_reminder", "research_later", "react", "draw_picture"},
	Getenv:   func(name string) string { return "value of " + name },
}

const full = `default: b
providers:
  local: {base_url: "localhost:11434", api_key_env: LOCAL_KEY, tool_mode: prompt, context: 4096, timeout: 90s, fallback: keyless}
  keyless: {base_url: "http://localhost:2/v1", model: small, extra_body: {top_k: 5}}
personas:
  a: &a
    name: {ja: 凪, en: Nagi}
    prompt: |
      海が好き。
      Calm.
    examples: {ja: [やあ, またね], en: [Hi]}
    temperature: 0
    skills: [fortune_telling]
  b:
    <<: *a
    name: ビー
    provider: keyless
`

func TestEveryFieldIsResolved(t *testing.T) {
	set, err := Parse("p.yaml", full, env)
	testkit.Must(t, err)
	testkit.Equal(t, *set.Default, Persona{
		ID: "b", Name: i18n.Text{EN: "ビー", JA: "ビー"}, Prompt: i18n.Text{EN: "海が好き。\nCalm.", JA: "海が好き。\nCalm."},
		Examples: []i18n.Text{{EN: "Hi", JA: "やあ"}, {EN: "Hi", JA: "またね"}},
		Provider: "keyless", Model: "small", HasOwnModel: true, Temperature: new(0.0), Skills: []string{"fortune_telling"},
	})
	testkit.Equal(t, set.Find("ＮＡＧＩ").Model, "usual")
	testkit.Equal(t, set.Providers["local"].Config, llm.Config{
		BaseURL: "http://localhost:11434/v1", APIKey: "value of LOCAL_KEY", Model: "usual", ToolMode: "prompt", Context: 4096, Timeout: 90 * time.Second,
	})
	// The default key must not go to another server.
	testkit.Equal(t, set.Providers["keyless"].Config, llm.Config{BaseURL: "http://localhost:2/v1", Model: "small", ExtraBody: `{"top_k":5}`})
}

func TestShippedPersonasAreWholeInBothLanguages(t *testing.T) {
	set, err := Parse("personas.yaml", omen.Personas, env)
	testkit.Must(t, err)
	testkit.Equal(t, set.Default.ID, "fortune_teller")
	for _, p := range set.Personas {
		texts := []i18n.Text{p.Description, p.Prompt, p.Looks}
		for _, dialogue := range p.Dialogues {
			texts = append(texts, dialogue.User, dialogue.Reply)
		}
		for _, text := range texts {
			if !i18n.IsJapanese(text.JA) || i18n.IsJapanese(text.EN) || len(p.Dialogues) == 0 || p.Model != env.Provider.Model {
				t.Errorf("%s: %+v", p.ID, text)
			}
		}
	}
}

func TestFaultsNameLineAndCause(t *testing.T) {
	const head = "personas:\n  a:\n    name: A\n"
	for text, want := range map[string]string{
		head + "    dialogues: [{user: やあ}]": "line 4: a dialogue needs both user and reply",
		head + "    respell: {'/(/': メカ}":    "line 4: /(/ cannot be used",
		"":                                   "line 1: there are no personas",
		head:                                 "line 2: a needs a prompt",
		head + "    promt: x":                `line 4: unknown key "promt"; did you mean prompt?`,
		head + "    name: B":                 "line 4: name is already set on line 3",
		head + "\tprompt: x":                 "line 4: this line is indented with a tab",
		head + "　　prompt: x":                 "line 4: a full-width",
		head + "    prompt：占い師\n    model: m":                                     "line 4: a full-width",
		head + "    prompt:　占い師":                                                  "line 4: a full-width",
		head + "    prompt: Note: be calm":                                        "line 4: mapping values are not allowed",
		head + "    prompt: {en: Calm, and kind}":                                 `line 4: "and kind" is cut off by a comma`,
		head + "    prompt: \"open\n":                                             "line 4",
		head + "    temperature: 0,3":                                             `line 4: "0,3" is not a number from 0 to 2`,
		head + "    skills: [fortune_teling]":                                     "did you mean fortune_telling?",
		head + "    provider: nowhere":                                            `line 4: unknown provider "nowhere"; choose from default`,
		head + "    prompt: x\ndefault: z":                                        `line 5: unknown persona "z"`,
		head + "    prompt: x\n---\ndefault: a":                                   "second document",
		"skills:\n  s: {description: d, http: {url: 'http://h/'}}":                "line 2: s needs allow",
		"skills:\n  s: {description: d, http: {url: 'http://{h}/'}}":              "cannot hold an {argument}",
		"skills:\n  s: {description: d, allow: [1], http: {url: 'http://h/{a}'}}": "must be a required parameter",
		"skills:\n  s: {parameters: {properties: {a: {type: text}}}}":             "the type of a must be",
		"mcp:\n  m: {allow: [everyone]}":                                          "either a command",
		head + "    skills: [mcp:files]":                                          `unknown skill "mcp:files"`,
		"providers:\n  p: {model: m}":                                             "line 2: p needs a base_url",
		"providers:\n  p: {api_key_env: sk-a-b}":                                  "the key itself goes in .env",
		"personas:\n  - name: A":                                                  "line 2: expected lines of key: value",
		"personas: " + strings.Repeat("[", 50000):                                 "line 1",
	} {
		if _, err := Parse("p.yaml", text, env); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gave %v, want %q", text, err, want)
		}
	}
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	want, _ := Parse("p.yaml", full, env)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(full)
	shiftJIS, _ := japanese.ShiftJIS.NewEncoder().String(full)
	for _, text := range []string{"\ufeff" + full, utf16, shiftJIS, strings.ReplaceAll(full, "\n", "\r\n"), strings.ReplaceAll(full, "\n", " 　\n"), "---\n" + full + "---\n"} {
		path := filepath.Join(t.TempDir(), "p.yaml")
		testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
		file, err := Open(path, "", env, nil)
		testkit.Must(t, err)
		testkit.Equal(t, file.Current(), want)
	}
}

func TestReloadKeepsTheLastGoodFile(t *testing.T) {
	var log testkit.Log
	path := filepath.Join(t.TempDir(), "p.yaml")
	file, err := Open(path, omen.Personas, env, log.Logger())
	testkit.Must(t, err)
	save := func(id, key string) string {
		testkit.Must(t, os.WriteFile(path, fmt.Appendf(nil, "personas:\n  %s:\n    name: 名\n    %s: p\n", id, key), 0o600))
		return file.Current().Default.ID
	}
	testkit.Equal(t, []string{save("one", "prompt"), save("broken", "prompts"), file.Current().Default.ID, save("three", "prompt")}, []string{"one", "one", "one", "three"})
	testkit.Equal(t, strings.Count(log.String(), "line 4: unknown key"), 1)
}
