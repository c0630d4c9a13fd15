package manage

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"omen"
	"omen/agent/internal/sheet"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/i18n"
	"omen/internal/testkit"
)

const commented = `# The cast.
default: nagi   # She answers first.

personas:

  # The keeper.
  nagi:
    name: {ja: 凪, en: Nagi}    # Calm.
    think: yes
    prompt: |
      You keep a lighthouse. 🌊
      # This is no comment.

    # Her voice.
    dialogues:
      # The first.
      - user: Hello
        reply: "Hm."   # Terse.
      # The second.
      - {user: 眠い, reply: 寝て。}
    greetings:
      ja: [やあ, どうも]
      en: [Hi]
    skills:
    - get_weather  # For storms.
    life:
      needs:
        # The only one.
        energy: {start: 5}
      actions:
        rest:   # Often.
          effects: {energy: 2}
        # Seldom.
        climb:
    # The end of Nagi.

  # The cat.
  tama: &cat
    name: Tama
    prompt: You are a cat.
    temperature: 0.5
  mike:
    <<: *cat
    name: Mike

# The end.
`

func personaFile(t testing.TB, text string) *PersonaFile {
	path := filepath.Join(t.TempDir(), "personas.yaml")
	testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
	file, err := persona.Open(path, "", persona.Environment{Skills: skill.Names(), Getenv: os.Getenv}, slog.New(slog.DiscardHandler))
	testkit.Must(t, err)
	return &PersonaFile{File: file}
}

func (m *PersonaFile) change(t testing.TB, id string, edit func(*sheet.Entry)) PersonaChange {
	s, err := m.Sheet(id)
	testkit.Must(t, err)
	change := PersonaChange{ID: id, Sheet: s, Base: s.Version()}
	s.FollowNeeds()
	edit(s)
	return change
}

func (m *PersonaFile) onDisk(t testing.TB) string {
	data, err := os.ReadFile(m.File.Path())
	testkit.Must(t, err)
	return string(data)
}

func set(path, text string) func(*sheet.Entry) {
	return func(s *sheet.Entry) { s.At(path).Set(text) }
}

func TestSavingChangesOnlyTheLinesThatItMust(t *testing.T) {
	for name, c := range map[string]struct {
		id       string
		edit     func(*sheet.Entry)
		old, new string
	}{
		"nothing":        {"nagi", func(*sheet.Entry) {}, "", ""},
		"a name":         {"nagi", set("name.ja", "なぎ"), "{ja: 凪, en: Nagi}    # Calm.", "{ja: なぎ, en: Nagi} # Calm."},
		"a flag":         {"nagi", set("think", ""), "    think: yes\n", ""},
		"a long text":    {"nagi", set("prompt.en", "Sea 🌊\r\nkey: 1"), "You keep a lighthouse. 🌊\n      # This is no comment.", "Sea 🌊\n      key: 1"},
		"an amount":      {"nagi", set("life.actions.0.effects.energy", "3"), "{energy: 2}", "{energy: 3}"},
		"an item's name": {"nagi", func(s *sheet.Entry) { s.At("life.actions.1").Name = "登る" }, "climb:", "登る:"},
		"a new key":      {"mike", set("nickname", "123"), "name: Mike\n", "name: Mike\n    nickname: \"123\"\n"},
		"a merged key":   {"mike", set("temperature", ""), "name: Mike\n", "name: Mike\n    temperature:\n"},
		"a new persona": {"kuro", func(s *sheet.Entry) {
			s.At("name.ja").Set("クロ")
			s.At("prompt.ja").Set("黒猫")
		}, "name: Mike\n", "name: Mike\n\n  kuro:\n    name: クロ\n    prompt: 黒猫\n"},
		"a removal": {"mike", func(s *sheet.Entry) { s.Replace(nil) }, "  mike:\n    <<: *cat\n    name: Mike\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			m := personaFile(t, strings.ReplaceAll(commented, "\n", "\r\n"))
			testkit.Must(t, m.Save(m.change(t, c.id, c.edit)))
			testkit.Equal(t, m.onDisk(t), strings.ReplaceAll(strings.Replace(commented, c.old, c.new, 1), "\n", "\r\n"))
		})
	}
}

func TestSavingRefusesWhatWouldLoseSomething(t *testing.T) {
	m := personaFile(t, commented)
	expect := func(change PersonaChange, want error) {
		t.Helper()
		before := m.onDisk(t)
		if err := m.Save(change); !errors.Is(err, want) || m.onDisk(t) != before {
			t.Errorf("got %v, want %v and no change", err, want)
		}
	}
	expect(m.change(t, "tama", set("prompt.en", "Mike would get this too.")), ErrWouldHarm)
	expect(m.change(t, "nagi", func(s *sheet.Entry) { s.Replace(nil) }), ErrDefault)

	nagi, mike := m.change(t, "nagi", set("name.en", "Nagisa")), m.change(t, "mike", set("name.en", "Mika"))
	testkit.Must(t, os.WriteFile(m.File.Path(), []byte(strings.Replace(commented, "Hm.", "Hmm.", 1)), 0o600))
	expect(nagi, ErrChangedOnDisk)
	testkit.Must(t, m.Save(mike))
	testkit.Contains(t, m.onDisk(t), "Hmm.", "Mika")
}

// A sheet that lacked a key of the parser's would drop it from a persona that is tried or exported.
func TestASheetHoldsAllOfEachBundledPersona(t *testing.T) {
	m := personaFile(t, omen.Personas)
	for _, p := range m.File.Current().Personas {
		checked, err := m.change(t, p.ID, func(*sheet.Entry) {}).Sheet.Check(p.ID, m.File)
		testkit.Must(t, err)
		testkit.Equal(t, checked.Faults, nil)
		testkit.Equal(t, hasSameOthers(m.File.Current(), checked.File.Current(), ""), true)
	}
}

func TestAFaultIsFoundAtItsField(t *testing.T) {
	m := personaFile(t, commented)
	for path, text := range map[string]string{
		"temperature": "熱い", "skills": "get_weather\nfly", "life.needs.0.start": "99",
		"life.actions.0.duration": "soon", "life.actions.0.effects.energy": "x",
	} {
		checked, err := m.change(t, "nagi", set(path, text)).Sheet.Check("nagi", m.File)
		testkit.Must(t, err)
		testkit.Equal(t, checked.Faults[0].Path, path)
	}
	checked, _ := m.change(t, "nagi", set("dialogues.1.reply.ja", "")).Sheet.Check("nagi", m.File)
	testkit.Equal(t, checked.Faults[0].Path, "dialogues.1.reply")
	for name, cause := range map[string]i18n.Text{"": sheet.Unnamed, "rest": sheet.NameTaken} {
		checked, _ := m.change(t, "nagi", func(s *sheet.Entry) {
			s.At("life.actions.1").Name = name
			s.At("life.actions.1.name.ja").Set("登る")
		}).Sheet.Check("nagi", m.File)
		testkit.Equal(t, checked.Faults, []sheet.Fault{{Path: "life.actions.1", Cause: cause}})
	}
}

var comment = regexp.MustCompile(`# [A-Z][a-z ]*(?:Nagi)?\.`)

func TestAnyTextSurvivesSavingAndNoCommentIsLost(t *testing.T) {
	awkward := []string{"a: b", "# x", "\n", "\n\n", "  ", "\t", "- ", "'", `"`, "{", "]", "|", "*x", "&y", "null", "1e3", "---", "🌊", "灯台", "　", "\u00a0", "\u2028", "\u0085", `\n`, ", "}
	rapid.Check(t, func(rt *rapid.T) {
		m := personaFile(t, commented)
		change := m.change(t, "nagi", func(s *sheet.Entry) {
			for range rapid.IntRange(1, 4).Draw(rt, "edits") {
				var entries []*sheet.Entry
				for e := range s.All() {
					if e.Kind == sheet.Line && e.Key != "at" && e.Key != "picture" || e.Kind == sheet.List && e.Item.Kind == sheet.Text {
						entries = append(entries, e)
					}
				}
				e := entries[rapid.IntRange(0, len(entries)-1).Draw(rt, "entry")]
				if e.HasItems() {
					e = e.AddItem().Children[0]
				}
				e.Set(strings.Join(rapid.SliceOfN(rapid.SampledFrom(awkward), 1, 6).Draw(rt, e.Path), ""))
			}
		})
		checked, err := change.Sheet.Check("nagi", m.File)
		if err != nil {
			rt.Fatal(err)
		}
		if checked.Faults != nil {
			rt.Skip()
		}
		if err := m.Save(change); err != nil {
			edited, _ := editedFile(commented, change)
			rt.Fatal(err, edited)
		}
		isInPrompt := func(found string) bool { return found == "# This is no comment." }
		comments := func(text string) []string { return slices.DeleteFunc(comment.FindAllString(text, -1), isInPrompt) }
		if !slices.Equal(comments(m.onDisk(t)), comments(commented)) || !hasSameOthers(m.File.Current(), checked.File.Current(), "") {
			rt.Fatal(m.onDisk(t))
		}
	})
}

// expectParsed breaks the file first, so that only a version that has been parsed already can give the name.
func (m *PersonaFile) expectParsed(t testing.TB, name string) {
	t.Helper()
	testkit.Must(t, os.WriteFile(m.File.Path(), []byte("personas: ["), 0o600))
	nagi, err := m.Sheet("nagi")
	testkit.Must(t, err)
	testkit.Equal(t, nagi.At("name.ja").Text, name)
}

func TestTheFileIsReadAheadAtTheStartAndAfterAChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		file := personaFile(t, commented)
		go file.ReadAhead(t.Context())
		synctest.Wait()
		file.expectParsed(t, "凪")

		testkit.Must(t, os.WriteFile(file.File.Path(), []byte(strings.Replace(commented, "凪", "夕凪", 1)), 0o600))
		time.Sleep(readAheadInterval)
		synctest.Wait()
		file.expectParsed(t, "夕凪")
	})
}

func TestSavingLeavesTheFileParsed(t *testing.T) {
	file := personaFile(t, commented)
	testkit.Must(t, file.Save(file.change(t, "nagi", set("name.ja", "朝凪"))))
	file.expectParsed(t, "朝凪")
}
