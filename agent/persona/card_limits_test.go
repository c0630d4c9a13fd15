package persona

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"omen/agent/internal/lorebook"
	"omen/internal/testkit"
)

func cardWith(fields string) []byte {
	return []byte(`{"name": "凪", "first_mes": "やあ", ` + fields + `}`)
}

func cardWithLore(entries string) []byte {
	return cardWith(`"character_book": {"recursive_scanning": true, "entries": [` + entries + `]}`)
}

// listOf joins n items with commas. Each # in the item becomes the item's number.
func listOf(n int, item string) string {
	if !strings.Contains(item, "#") {
		return strings.Repeat(item+",", n-1) + item
	}
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
	}
	return strings.Join(items, ",")
}

func zipOfEmptyFiles(n int) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for range n {
		archive.CreateRaw(&zip.FileHeader{Name: "a"})
	}
	archive.Close()
	return packed.Bytes()
}

func TestAnOversizedCardIsRefusedCheaply(t *testing.T) {
	if testkit.RaceEnabled {
		t.Skip("the files are slow to build under the race detector")
	}
	const mib = 1 << 20
	for _, test := range []struct {
		name, want string
		file       func() []byte
	}{
		{"file", "32 MiB", func() []byte { return make([]byte, 10*MaxCardFile) }},
		{"zipped JSON", "16 MiB", func() []byte { return charx("card.json", strings.Repeat(" ", 160*mib)) }},
		{"compressed chunk", "16 MiB", func() []byte { return pngWith("zTXt", "chara\x00\x00"+deflated(strings.Repeat("A", 160*mib))) }},
		{"files in a zip", "10000 items", func() []byte { return zipOfEmptyFiles(100_000) }},
		{"text chunks", "10000 items", func() []byte { return pngWith("tEXt", strings.Split(listOf(100_000, "#\x00x"), ",")...) }},
		{"empty entries", "10000 items", func() []byte { return charx("card.json", string(cardWithLore(listOf(5_000_000, "{}")))) }},
		{"numbered entries", "10000 items", func() []byte { return cardWith(`"character_book": {"entries": {` + listOf(100_000, `"#":{}`) + `}}`) }},
		{"greetings", "10000 items", func() []byte { return cardWith(`"alternate_greetings": [` + listOf(4_000_000, `""`) + `]`) }},
		{"fields", "10000 items", func() []byte { return cardWith(listOf(100_000, `"#":0`)) }},
		{"items in all", "500000 items", func() []byte { return cardWith(`"x": [` + listOf(5000, "["+listOf(1000, "0")+"]") + `]`) }},
		{"nesting", "64 levels", func() []byte { return cardWith(`"x": ` + strings.Repeat("[", 640) + strings.Repeat("]", 640)) }},
		{"a long key", "512 KiB", func() []byte {
			return cardWithLore(`{"keys": ["` + strings.Repeat("ﷺ", 600_000) + `"], "content": "b"}`)
		}},
		{"entries", "5000 pieces", func() []byte { return cardWithLore(listOf(10_000, `{"keys": ["a"], "content": "b"}`)) }},
		{"ten times the entries", "10000 items", func() []byte { return cardWithLore(listOf(10*maxLore, `{"keys": ["a"], "content": "b"}`)) }},
		{"ten times the text", "16 MiB", func() []byte { return cardWith(`"description": "` + strings.Repeat("長 ", 10*MaxCardText/4) + `"`) }},
		{"ten times the text of keys", "2 MiB", func() []byte {
			return cardWithLore(`{"keys": ["` + strings.Repeat("a", 10*lorebook.MaxKeyText) + `"], "content": "b"}`)
		}},
		{"text", "2 MiB", func() []byte { return cardWith(`"description": "` + strings.Repeat("長 ", 3*mib) + `"`) }},
		{"name", "80 characters", func() []byte {
			return cardWith(`"nickname": "` + strings.Repeat("名", mib/4) + `", "description": "` + strings.Repeat("<BOT>", 200) + `"`)
		}},
		{"text with its macros filled", "2 MiB", func() []byte {
			return cardWith(`"nickname": "` + strings.Repeat("名", 80) + `", "description": "` + strings.Repeat("<BOT>", 100_000) + `"`)
		}},
		{"keys in a text", "50000 keys", func() []byte { return cardWithLore(listOf(200, `{"keys": "`+listOf(25_000, "a")+`", "content": "b"}`)) }},
		{"keys in one key", "50000 keys", func() []byte {
			return cardWithLore(`{"keys": ["` + strings.Repeat("竜、", 500_000) + `"], "content": "b"}`)
		}},
		{"repeats", "regular expressions", func() []byte { return cardWithLore(listOf(300, `{"keys": ["/(abcdefghij#){1000}/"], "content": "b"}`)) }},
		{"a long pattern", "regular expressions", func() []byte {
			return cardWithLore(`{"keys": ["/` + strings.Repeat(`\\pL`, 100_000) + `/"], "content": "b"}`)
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			file := test.file()
			var err error
			allocated := testkit.Allocated(t, func() { _, err = ReadCard(file, nil) })
			testkit.Contains(t, fmt.Sprint(err), test.want)
			if allocated > 128*mib {
				t.Errorf("the refusal allocated %d MiB", allocated/mib)
			}
		})
	}
}

func TestACardAtTheLimitsIsImported(t *testing.T) {
	settings := listOf(30, `"setting#": 0`)
	entry := `{"keys": ["key#", "鍵#"], "content": "The lore of key#.", "extensions": {` + settings + `}}`
	im := mustRead(t, cardWithLore(listOf(maxLore-100, entry)+","+listOf(100, `{"keys": ["/(dragon|竜)s? #/i"], "content": "b"}`)))
	testkit.Equal(t, len(im.Lore), maxLore)
}
