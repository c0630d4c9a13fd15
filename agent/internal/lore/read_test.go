package lore

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"omen/agent/internal/intake"
	"omen/agent/internal/lorebook"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/testkit"
	"omen/store"
)

func sample(t testing.TB, name string) string {
	data, err := os.ReadFile("testdata/" + name + ".json")
	testkit.Must(t, err)
	return string(data)
}

// importFile does all that an import does before it stores a book.
func importFile(file []byte) (*Book, error) {
	book, err := Read(file)
	if err != nil {
		return nil, err
	}
	_, _, unreadable, err := book.Encode()
	book.Omissions.NoteUnreadableKeys(unreadable)
	return book, err
}

func mustImport(t *testing.T, file string) *Book {
	t.Helper()
	book, err := importFile([]byte(file))
	testkit.Must(t, err)
	return book
}

// worldInfo numbers the entries, each of which is given without its braces.
func worldInfo(entries ...string) string {
	numbered := make([]string, len(entries))
	for i, entry := range entries {
		numbered[i] = fmt.Sprintf(`"%d": {%s}`, i, strings.ReplaceAll(entry, "#", fmt.Sprint(i)))
	}
	return `{"entries": {` + strings.Join(numbered, ",") + `}}`
}

func times(n int, entry string) []string {
	return strings.Split(strings.Repeat(entry+"\n", n), "\n")[:n]
}

func report(omissions []Omission) (lines []string) {
	for _, o := range omissions {
		lines = append(lines, fmt.Sprint(o.What.In(i18n.English), " ", o.Count))
	}
	return lines
}

func TestWorldInfoIsReadWithItsSettings(t *testing.T) {
	book := mustImport(t, sample(t, "world_info"))
	testkit.Equal(t, book.Content, Content{Recursive: true, Entries: []Entry{
		{Title: "Lighthouse", Text: "The lighthouse is kept by Old Maren.", Trigger: lorebook.Trigger{Keys: []string{"lighthouse", "灯台"}, Order: 100, Priority: 100}},
		{Title: "マレン", Text: "Maren owes {{user}} a boat.", Trigger: lorebook.Trigger{Keys: []string{"Maren"}, Order: 120, Priority: 120}},
		{Text: "この島では、いつも雨が降っている。", Trigger: lorebook.Trigger{Constant: true, Order: 100, Priority: 100}},
		{
			Text: "The red boat leaks.",
			Trigger: lorebook.Trigger{
				Keys: []string{"boat"}, SecondaryKeys: []string{"blue"}, Logic: "not_any",
				Order: 100, Priority: 100, Chance: 0.5, Depth: 8, CaseSensitive: true,
			},
			Rules: lorebook.Rules{
				PartialWords: true, Sticky: 3, PreventRecursion: true, Groups: []string{"boats", "sea"}, GroupWeight: 20,
				Characters: []string{"Nagi"}, ExcludesCharacters: true,
			},
		},
	}})
	testkit.Equal(t, report(book.Omissions.Skipped), []string{"disabled 1"})
	testkit.Equal(t, report(book.Omissions.Ignored), []string{"`position` 1", "`cooldown` 1", "`characterFilter.tags` 1"})
}

func TestALorebookV3IsReadBareOrWrapped(t *testing.T) {
	file := sample(t, "lorebook_v3")
	book := mustImport(t, file)
	testkit.Equal(t, book.Name, "霧の島")
	testkit.Equal(t, book.Content, Content{Depth: 2, Budget: 400, Entries: []Entry{
		{
			Title: "灯台", Text: "灯台守はマレンという。", Rules: lorebook.Rules{ExcludeRecursion: true},
			Trigger: lorebook.Trigger{Keys: []string{"灯台", "/light ?house/i"}, Order: 10, Priority: 5, Depth: 6},
		},
		{Text: "It always rains here.", Trigger: lorebook.Trigger{Constant: true, Order: 20, Priority: 20}},
	}})
	testkit.Equal(t, report(book.Omissions.Ignored), []string{"`position` 1", "`@@depth` 1"})

	var wrapped struct{ Data json.RawMessage }
	testkit.Must(t, json.Unmarshal([]byte(file), &wrapped))
	testkit.Equal(t, mustImport(t, string(wrapped.Data)), book)
	testkit.Equal(t, mustImport(t, `{"character_book": `+string(wrapped.Data)+`}`), book)
}

func TestABookReadsTheSameAsEditorsSaveIt(t *testing.T) {
	file := sample(t, "world_info")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	shiftJIS, _ := japanese.ShiftJIS.NewEncoder().String(file)
	for name, saved := range map[string]string{
		"byte order mark": "\ufeff" + file, "CRLF": strings.ReplaceAll(file, "\n", "\r\n"), "UTF-16": utf16, "Shift_JIS": shiftJIS,
		"code fence":   "```json\n" + file + "```\n",
		"originalData": `{"originalData": {"entries": [{"keys": ["stale"], "content": "stale"}]},` + file[1:],
		"quoted":       strings.NewReplacer(": false", `: "false"`, ": 100", `: "100"`, ": 0", `: "0"`).Replace(file),
	} {
		t.Run(name, func(t *testing.T) { testkit.Equal(t, mustImport(t, saved), mustImport(t, file)) })
	}
}

func TestWhatIsNotHonouredIsCounted(t *testing.T) {
	book := mustImport(t, worldInfo(
		`"key": ["a"], "keys": ["a"], "content": "{{getvar::x}} {{getvar::y}} {{char}}", "delay": 1, "vectorized": true`,
		`"key": ["/(?<=竜)王/", "b"], "content": "b", "delay": 3, "triggers": ["swipe"], "delayUntilRecursion": 2`,
		`"keys": ["竜|龍"], "content": "c", "use_regex": true`,
		`"key": [], "content": "vectors only", "vectorized": true`,
		`"key": ["a"], "content": " "`,
		`"key": ["a"], "content": "never", "probability": 0`,
		`"key": ["a"], "content": "@@dont_activate\nnever"`,
	))
	testkit.Equal(t, []any{len(book.Entries), book.Entries[0].Keys}, []any{3, []string{"a"}})
	testkit.Equal(t, report(book.Omissions.Skipped), []string{"without keys 1", "without text 1", "disabled 2"})
	testkit.Equal(t, report(book.Omissions.Ignored), []string{
		"`delay` 2", "`vectorized` 1", "`{{getvar}}` 1", "`triggers` 1", "`delayUntilRecursion > 1` 1",
		"`use_regex` for a key that is not written as /…/ 1", "the key `/(?<=竜)王/`, which Go cannot read as a regular expression 1",
	})

	many := mustImport(t, worldInfo(times(100, `"key": ["a"], "content": "{{macro#}}"`)...)).Omissions
	testkit.Equal(t, []any{len(many.Ignored), many.HasMore}, []any{mostIgnored, true})
}

func TestAnyOtherFileIsToldWhatItIs(t *testing.T) {
	card := persona.Card{Name: "凪", Prompt: "p"}
	charx, _, err := card.Export([]byte("GIF89a"))
	testkit.Must(t, err)
	for _, test := range []struct{ file, want string }{
		{`{"spec": "chara_card_v2", "data": {"name": "凪", "character_book": {"entries": []}}}`, "a character card"},
		{`{"name": "Nagi", "first_mes": "Hi"}`, "a character card"},
		{string(charx), "a character card"},
		{`{"user_name": "You", "chat_metadata": {}}` + "\n" + `{"name": "凪", "mes": "やあ"}`, "a chat log"},
		{`{"user_name": "You", "chat_metadata": {}}`, "a chat log"},
		{`{"lorebookVersion": 5, "entries": [{"text": "t", "keys": ["k"]}]}`, "NovelAI"},
		{`{"kind": "memory", "entries": [{"entry": "t", "keywords": ["k"]}]}`, "Agnai"},
		{`{"type": "risu", "ver": 1, "data": [{"key": "k", "content": "t"}]}`, "RisuAI"},
		{`{"temperature": 1}`, "not a lorebook"},
		{"GIF89a", "not a lorebook"},
		{"竜について", "not a lorebook"},
		{"", "not a lorebook"},
		{`{"entries": {}}`, "no entries"},
		{`{"entries": null}`, "no entries"},
		{`{"entries": [{"text": "t"}, 7]}`, "none of the lorebook's 2 entries"},
		{"{\n\"entries\": {\n\"0\": {,", "line 3"},
		{"{\"entries\": \"caf\xe9\"}", "save it as UTF-8"},
	} {
		_, err := Read([]byte(test.file))
		testkit.Contains(t, fmt.Sprint(err), test.want)
	}
}

func TestAnOversizedBookIsRefusedCheaply(t *testing.T) {
	if testkit.RaceEnabled {
		t.Skip("the files are slow to build under the race detector")
	}
	for want, file := range map[string]func() string{
		"16 MiB":        func() string { return strings.Repeat(" ", MaxFile+1) },
		"10000 items":   func() string { return worldInfo(times(100_000, "")...) },
		"64 levels":     func() string { return `{"entries": ` + strings.Repeat("[", 640) + strings.Repeat("]", 640) + "}" },
		"8 MiB of text": func() string { return worldInfo(`"key": ["a"], "content": "` + strings.Repeat("長", 3<<20) + `"`) },
		"50000 keys": func() string {
			return worldInfo(times(20, `"content": "b", "key": "`+strings.Repeat("a,", 25_000)+`"`)...)
		},
		"512 KiB":             func() string { return worldInfo(`"content": "b", "key": ["` + strings.Repeat("鍵", 400_000) + `"]`) },
		"regular expressions": func() string { return worldInfo(times(300, `"content": "b", "key": ["/(abcdefghij#){1000}/"]`)...) },
		"10000 characters":    func() string { return worldInfo(times(3000, `"content": "b", "key": ["{{char}}#"]`)...) },
		"50 groups": func() string {
			return worldInfo(`"content": "b", "key": ["a"], "group": "` + strings.Repeat("g,", 500) + `"`)
		},
	} {
		t.Run(want, func(t *testing.T) {
			data := []byte(file())
			var err error
			allocated := testkit.Allocated(t, func() { _, err = importFile(data) })
			testkit.Contains(t, fmt.Sprint(err), want)
			if allocated > 160<<20 {
				t.Errorf("the refusal allocated %d MiB", allocated>>20)
			}
		})
	}
}

func TestAScopeAndAServerHaveLimits(t *testing.T) {
	full := func(id, channel string) store.Lorebook {
		return store.Lorebook{ID: id, Channel: channel, Size: store.LoreSize{Entries: maxScopeEntries}}
	}
	one := store.Lorebook{ID: "one", Channel: "a", Size: store.LoreSize{Entries: 1}}
	testkit.Must(t, CheckRoom(full("1", "a"), []store.Lorebook{full("1", "a"), full("2", "b")}))
	testkit.Contains(t, fmt.Sprint(CheckRoom(one, []store.Lorebook{full("1", "a")})), "10000 entries")
	testkit.Contains(t, fmt.Sprint(CheckRoom(one, []store.Lorebook{full("1", ""), full("2", "b"), full("3", "c"), full("4", "d")})), "40000 entries")
	testkit.Contains(t, fmt.Sprint(CheckRoom(one, make([]store.Lorebook, maxBooks))), "1000 books")
}

func FuzzRead(f *testing.F) {
	f.Add(sample(f, "world_info"))
	f.Add(sample(f, "lorebook_v3"))
	f.Add(worldInfo(`"key": "竜、/a+/, {{char}}", "content": "@@activate\n{{x}}", "group": 1, "scanDepth": 0, "sticky": 1e99`))
	f.Add(`{"user_name": "You"}` + "\n{")
	f.Fuzz(func(t *testing.T, file string) {
		book, err := importFile([]byte(file))
		if err != nil {
			if _, isFault := errors.AsType[intake.Fault](err); !isFault {
				t.Fatalf("%v is not worded for members", err)
			}
			return
		}
		data, _, _, _ := book.Encode()
		var stored Content
		testkit.Must(t, json.Unmarshal(data, &stored))
		testkit.Equal(t, stored, book.Content)
		scan := lorebook.Scan{Messages: []string{file}, Fill: persona.Macros{Char: "凪"}.Fill}
		scan.Search(stored.compile())
	})
}

func TestZeroIsZeroHoweverItIsWritten(t *testing.T) {
	for _, zero := range []string{`0`, `0.0`, `"0"`} {
		book := mustImport(t, worldInfo(strings.ReplaceAll(`"key": ["竜"], "content": "c", "disable": ?, "cooldown": ?, "scanDepth": ?`, "?", zero)))
		testkit.Equal(t, book.Entries[0].IgnoresMessages, true)
		testkit.Equal(t, report(book.Omissions.Ignored), []string(nil))
	}
}
