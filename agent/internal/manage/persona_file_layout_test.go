package manage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"omen/agent/internal/sheet"
	"omen/internal/testkit"
)

// handWritten is laid out as the YAML library never would.
const handWritten = `---
personas:
    nagi:
        name: 凪
            # Or なぎ.
        prompt: "You keep a lighthouse."
        aliases: [
            keeper,   # In English.
            # In Japanese.
            灯台守,
        ]
        dialogues:
        # The first.
        -   user:  Hello    # Plain.
            reply: >
                Hm. Wipe
                your feet.

        # The second.
        -
            user: 眠い
            reply: 寝て。
        # - user: Retired.
        examples:
            - Go away.    # Rude.
            - 'Stay.'
            # No more.
        greetings:
            # Two of these.
            ja: [やあ, どうも]
            en:
                - Hi  # Short.
        lore:
            - keys: [lamp]   # The big one.
              text:   It turns.
        life:
            needs:
                energy:   {start: 5}   # Never enough.
            actions:
                rest:  # Often.
                    # It is never much.
                    effects:
                        energy: 2   # A little.
                climb: {effects: {energy: -1}}

    tama: {name: Tama, prompt: You are a cat.}


`

func remove(path string) func(*sheet.Entry) { return func(s *sheet.Entry) { s.Remove(path) } }

func TestSavingKeepsAnAuthorsLayoutAndComments(t *testing.T) {
	life := handWritten[strings.Index(handWritten, "        life:"):strings.Index(handWritten, "\n    tama:")]
	for name, c := range map[string]struct {
		edit func(*sheet.Entry)
		// swaps has pairs of an old text and a new one.
		swaps []string
	}{
		"a key beside a dash": {set("dialogues.0.user.en", "Hey"), []string{"user:  Hello    # Plain.", "user: Hey # Plain."}},
		"a long line":         {set("lore.0.text.en", strings.Repeat("It turns. ", 20)), []string{"text:   It turns.", "text:" + strings.Repeat(" It turns.", 20)}},
		"a key below a dash":  {set("dialogues.1.reply.ja", "起きて。"), []string{"寝て。", "起きて。"}},
		"the first item gone": {remove("dialogues.0"), []string{
			"        -   user:  Hello    # Plain.\n            reply: >\n                Hm. Wipe\n                your feet.\n", "",
		}},
		"the last item gone": {remove("examples.1"), []string{"            - 'Stay.'\n", ""}},
		"an item added": {
			func(s *sheet.Entry) { s.At("examples").AddItem().Children[1].Set("帰れ。\n今すぐ。") },
			[]string{"'Stay.'\n", "'Stay.'\n            - |\n              帰れ。\n              今すぐ。\n"},
		},
		"a second language": {set("examples.0.ja", "帰れ。"), []string{
			"- Go away.    # Rude.", "# Rude.\n            - en: Go away.\n              ja: 帰れ。",
		}},
		"the key beside a dash gone": {
			func(s *sheet.Entry) {
				s.At("lore.0.keys").Set("")
				s.At("lore.0.constant").Set("true")
			},
			[]string{"- keys: [lamp]   # The big one.\n              text:   It turns.", "- text:   It turns.\n              constant: true"},
		},
		"a comment beneath a value": {set("name.ja", "なぎさ"), []string{"name: 凪\n            # Or なぎ.", "# Or なぎ.\n        name: なぎさ"}},
		"a need renamed": {func(s *sheet.Entry) { s.At("life.needs.0").Name = "元気" }, []string{
			"energy:   {start: 5}   #", "元気: {start: 5} #", "energy: 2   #", "元気: 2 #", "{energy: -1}", "{元気: -1}",
		}},
		"an action renamed": {func(s *sheet.Entry) { s.At("life.actions.0").Name = "休む" }, []string{"rest:  #", "休む: #"}},
		"an action gone":    {remove("life.actions.1"), []string{"                climb: {effects: {energy: -1}}\n", ""}},
		"the life gone":     {remove("life"), []string{life, ""}},
	} {
		t.Run(name, func(t *testing.T) {
			m := personaFile(t, handWritten)
			change := m.change(t, "nagi", c.edit)
			change.Sheet.FollowNeeds()
			testkit.Must(t, m.Save(change))
			testkit.Equal(t, m.onDisk(t), strings.NewReplacer(c.swaps...).Replace(handWritten))
		})
	}
}

func TestAValueThatIsWrittenAfreshKeepsEachCommentOnce(t *testing.T) {
	m := personaFile(t, handWritten)
	testkit.Must(t, m.Save(m.change(t, "nagi", func(s *sheet.Entry) {
		s.At("aliases").Set("守り人")
		s.At("greetings.1.ja").Set("こんばんは")
	})))
	for _, comment := range []string{"# In English.", "# In Japanese.", "# Two of these.", "# Short.", "# No more."} {
		if n := strings.Count(m.onDisk(t), comment); n != 1 {
			t.Errorf("%q is there %d times\n%s", comment, n, m.onDisk(t))
		}
	}
}

func TestALineSeparatorInTheFileMisplacesNoEdit(t *testing.T) {
	text := strings.Replace(handWritten, "keep a", "keep\u2028          a", 1)
	m := personaFile(t, text)
	testkit.Must(t, m.Save(m.change(t, "tama", set("name.en", "Mike"))))
	testkit.Equal(t, m.onDisk(t), strings.Replace(text, "Tama", "Mike", 1))
}

func TestAFileThatCannotBeEditedByLinesIsLeftAlone(t *testing.T) {
	const block = "personas:\n  tama:\n    name: Tama\n    prompt: 猫\n"
	for name, c := range map[string]struct {
		text string
		mode os.FileMode
		want error
	}{
		"JSON":            {"{\n  \"personas\": {\n    \"tama\": {\"name\": \"Tama\", \"prompt\": \"猫\"}\n  }\n}\n", 0o600, ErrInBraces},
		"braces":          {"personas: {\n  tama: {name: Tama, prompt: 猫},\n  mike: {name: Mike, prompt: 猫},\n}\n", 0o600, ErrInBraces},
		"read-only":       {block, 0o400, ErrReadOnly},
		"an explicit key": {strings.Replace(block, "name: Tama", "? name\n    : Tama", 1), 0o600, ErrLayout},
	} {
		m := personaFile(t, c.text)
		testkit.Must(t, os.Chmod(m.File.Path(), c.mode))
		if err := m.Save(m.change(t, "tama", set("name.en", "Kuro"))); !errors.Is(err, c.want) || m.onDisk(t) != c.text {
			t.Errorf("%s: got %v, want %v and no change\n%s", name, err, c.want, m.onDisk(t))
		}
	}
}

func TestSavingGoesThroughASymbolicLink(t *testing.T) {
	m := personaFile(t, handWritten)
	target := filepath.Join(t.TempDir(), "cast.yaml")
	testkit.Must(t, os.Rename(m.File.Path(), target))
	if err := os.Symlink(target, m.File.Path()); err != nil {
		t.Skip(err)
	}
	testkit.Must(t, m.Save(m.change(t, "tama", set("name.en", "Mike"))))
	data, err := os.ReadFile(target)
	testkit.Must(t, err)
	testkit.Contains(t, string(data), "Mike")
}

func TestNoMixOfEditsIsRefusedOrDoublesAComment(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		text := rapid.SampledFrom([]string{commented, handWritten}).Draw(rt, "file")
		m := personaFile(t, text)
		hasRemoved := false
		change := m.change(t, "nagi", func(s *sheet.Entry) {
			for i := range rapid.IntRange(1, 6).Draw(rt, "edits") {
				lists := slices.DeleteFunc(slices.Collect(s.All()), func(e *sheet.Entry) bool { return !e.HasItems() || e.IsEmpty() })
				list := s.At(rapid.SampledFrom(pathsOf(lists)).Draw(rt, "list"))
				item := s.At(rapid.SampledFrom(pathsOf(list.Children)).Draw(rt, "item"))
				switch rapid.SampledFrom([]string{"add", "edit", "remove"}).Draw(rt, "action") {
				case "add":
					item = list.AddItem()
				case "remove":
					s.Remove(item.Path)
					hasRemoved = true
					if len(lists) == 1 {
						return
					}
				}
				if list.Kind == sheet.Map {
					item.Name = fmt.Sprint("名前", i)
				}
				for e := range item.All() {
					if e.Kind == sheet.Text {
						e.Children[1].Set(rapid.SampledFrom([]string{"灯台", "一\n二"}).Draw(rt, "text"))
					}
				}
				s.FollowNeeds()
			}
		})
		if checked, _ := change.Sheet.Check("nagi", m.File); checked.Faults != nil {
			rt.Skip()
		}
		if err := m.Save(change); err != nil {
			edited, _ := editedFile(text, change)
			rt.Fatal(err, "\n", edited)
		}
		for _, comment := range regexp.MustCompile(`# .*`).FindAllString(text, -1) {
			if n := strings.Count(m.onDisk(t), comment); n > 1 || n == 0 && !hasRemoved {
				rt.Fatalf("%q is there %d times\n%s", comment, n, m.onDisk(t))
			}
		}
	})
}

func pathsOf(entries []*sheet.Entry) (paths []string) {
	for _, e := range entries {
		paths = append(paths, e.Path)
	}
	return paths
}
