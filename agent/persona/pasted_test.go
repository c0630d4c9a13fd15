package persona

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"omen/internal/testkit"
)

const tidyFile = `# 灯台守
personas:
  nagi:
    name:
      ja: 凪
      en: Nagi
    prompt: |
      海が好き。
      Calm.
    examples:
      - やあ
      - Hi
    dialogues:
      - user: 元気？
        reply: まあね
    aliases: [keeper, 守り人] # other names
`

func withIndents(text string, change func(indent string) string) string {
	return regexp.MustCompile(`(?m)^ +`).ReplaceAllStringFunc(text, change)
}

func pastedForms(text string) map[string]string {
	const noBreak = "\u00a0"
	return map[string]string{
		"fence":              "```yaml\n" + text + "```\n",
		"fence with a name":  "```yaml:personas.yaml\n" + text + "```\n",
		"fence with a title": "```yaml title=\"設定\"\n" + text + "```\n",
		"fence after blanks": "\n\n~~~\n" + text + "~~~",
		"tabs":               withIndents(text, func(indent string) string { return strings.Repeat("\t", len(indent)/2) }),
		"no-break indents":   withIndents(text, func(indent string) string { return strings.ReplaceAll(indent, "  ", noBreak+" ") }),
		"no-break items":     strings.ReplaceAll(text, "- ", "-"+noBreak),
		"no-break values":    strings.NewReplacer("ja: ", "ja:"+noBreak, "en: ", "en:"+noBreak).Replace(text),
		"no-break all over":  strings.ReplaceAll(text, " ", noBreak),
	}
}

func TestAPastedFileReadsAsTheCleanOne(t *testing.T) {
	want, err := Parse("p.yaml", tidyFile, env)
	testkit.Must(t, err)
	for name, text := range pastedForms(tidyFile) {
		t.Run(name, func(t *testing.T) {
			got, err := Parse("p.yaml", text, env)
			testkit.Must(t, err)
			testkit.Equal(t, got, want)
			testkit.Contains(t, insert(t, text, "x", Card{Name: "X", Prompt: "p"}), "灯台守", "  x:\n")
		})
	}
}

func TestNoBreakSpacesInTextsAreKept(t *testing.T) {
	set, err := Parse("p.yaml", "personas:\n  a:\n    name: A\n    prompt: Note:\u00a0a,\u00a0b\n", env)
	testkit.Must(t, err)
	testkit.Equal(t, set.Default.Prompt.EN, "Note:\u00a0a,\u00a0b")
}

func TestOneTabAmongSpacesIsNamedWithItsLine(t *testing.T) {
	lines := strings.Split(tidyFile, "\n")
	for i, line := range lines {
		for _, tabbed := range []string{"\t" + strings.TrimSpace(line), strings.Replace(line, "  ", "\t", 1)} {
			if !strings.HasPrefix(line, " ") {
				continue
			}
			text := strings.Join(lines[:i], "\n") + "\n" + tabbed + "\n" + strings.Join(lines[i+1:], "\n")
			_, err := Parse("p.yaml", text, env)
			testkit.Contains(t, fmt.Sprint(err), fmt.Sprintf("line %d: this line is indented with a tab", i+1))
		}
	}
}

func TestFaultsOfAPastedFileAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"Here is your file:\n\n```yaml\n" + tidyFile + "```\nEnjoy!":          "line 3: ``` is Markdown",
		"どうぞ。\n~~~\n" + tidyFile + "~~~":                                      "line 2: ~~~ is Markdown",
		strings.ReplaceAll(tidyFile, "  ", "\u3000"):                          "line 3: a full-width or no-break space",
		strings.ReplaceAll(tidyFile, "  ", "\u2002\u2002"):                    "line 3: a full-width or no-break space",
		"どうぞ。\n```\n" + tidyFile + "```":                                      "line 2: ``` is Markdown",
		"```yaml\n" + strings.Replace(tidyFile, "prompt", "promt", 1) + "```": `line 8: unknown key "promt"`,
	} {
		_, err := Parse("p.yaml", text, env)
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}

func TestDurationsInEitherLanguage(t *testing.T) {
	for text, want := range map[string]time.Duration{"2時間": 2 * time.Hour, "９０秒": 90 * time.Second, "1d": 24 * time.Hour, "5 minutes": 5 * time.Minute} {
		set, err := Parse("p.yaml", oneFile+"providers: {default: {timeout: "+text+"}}", env)
		testkit.Must(t, err)
		testkit.Equal(t, set.Providers[DefaultProvider].Timeout, want)
	}
}

func TestTenTimesEachLimitOfTheFileIsRefused(t *testing.T) {
	life := func(needs, actions, gifts int) string {
		return fmt.Sprintf("personas: {a: {name: A, prompt: p, life: {needs: {%s}, actions: {%s}, gifts: {%s}}}}",
			listOf(needs, "n#: {}"), listOf(actions, "a#: {}"), listOf(gifts, "g#: {}"))
	}
	for text, want := range map[string]string{
		"personas: {" + strings.Repeat("名", 640) + ": {name: A, prompt: p}}": "up to 64",
		"personas: {a: {name: " + strings.Repeat("名", 800) + ", prompt: p}}": "80 characters",
		life(200, 1, 1): "20 needs",
		life(1, 500, 1): "50 actions",
		life(1, 1, 500): "as many gifts",
	} {
		_, err := Parse("p.yaml", text, env)
		testkit.Contains(t, fmt.Sprint(err), want)
	}

	path := filepath.Join(t.TempDir(), "large")
	testkit.Must(t, os.WriteFile(path, nil, 0o600))
	testkit.Must(t, os.Truncate(path, 10*MaxFile))
	var errFile, errPicture error
	allocated := testkit.Allocated(t, func() {
		_, errFile = Open(path, "", env, nil)
		_, errPicture = ReadPicture(path)
	})
	testkit.Contains(t, fmt.Sprint(errFile, errPicture), "limit of 32 MiB", "at most 8 MiB")
	if allocated > 1<<20 {
		t.Errorf("the refusals allocated %d MiB", allocated>>20)
	}
}

func FuzzPersonasFile(f *testing.F) {
	f.Add(tidyFile)
	f.Add(full)
	for _, text := range pastedForms(tidyFile) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "avatar") || strings.Contains(text, "picture") {
			t.Skip("it would read files")
		}
		lineCount := func(text string) int { return strings.Count(text, "\n") }
		if lineCount(strings.TrimSpace(unpaste(text))) > lineCount(text) {
			t.Fatal("tidying added a line")
		}
		set, err := Parse("p.yaml", text, env)
		if err != nil {
			testkit.Contains(t, err.Error(), "p.yaml, line ")
			return
		}
		for _, p := range set.Personas {
			if !ValidID(p.ID) || p.Name.EN == "" || p.Prompt.EN == "" || set.Default == nil {
				t.Fatalf("%+v was accepted", p)
			}
		}
		if _, err := NewDraft("p.yaml", text, env); err != nil {
			t.Fatalf("an import refuses a file that loads: %v", err)
		}
	})
}
