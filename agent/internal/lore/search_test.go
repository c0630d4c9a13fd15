package lore

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/lorebook"
	"omen/agent/persona"
	"omen/internal/testkit"
	"omen/store"
)

// found returns the texts that Nagi is given for some messages, newest first.
func found(book *lorebook.Book, messages ...string) string {
	scan := lorebook.Scan{Messages: messages, Speaker: []string{"nagi", "凪", ""}, Fill: persona.Macros{Char: "凪"}.Fill}
	hits := scan.Search(book)
	slices.SortStableFunc(hits, lorebook.ByImportance)
	var texts []string
	for _, hit := range hits {
		texts = append(texts, hit.Text.EN)
	}
	return strings.Join(texts, " ")
}

func TestSillyTavernsSettingsAreHonoured(t *testing.T) {
	const dragon = `"key": ["竜"], "content": "洞窟"`
	const cave = `"key": ["洞窟"], "content": "gold"`
	for _, test := range []struct {
		name     string
		entries  []string
		messages []string
		want     string
	}{
		{"recursion", []string{dragon, cave}, []string{"竜だ"}, "洞窟 gold"},
		{"preventRecursion", []string{dragon + `, "preventRecursion": true`, cave}, []string{"竜だ"}, "洞窟"},
		{"excludeRecursion", []string{dragon, cave + `, "excludeRecursion": true`}, []string{"竜だ"}, "洞窟"},
		{"delayUntilRecursion waits", []string{dragon, cave + `, "delayUntilRecursion": true`}, []string{"洞窟だ"}, ""},
		{"delayUntilRecursion ends", []string{`"key": ["竜"], "content": "a"`, cave + `, "delayUntilRecursion": 1`}, []string{"竜と洞窟"}, "a gold"},
		{"a secondary key in lore", []string{dragon, `"key": ["map"], "keysecondary": ["洞窟"], "content": "x"`}, []string{"竜 map"}, "洞窟 x"},
		{"scanDepth 0", []string{dragon, cave + `, "scanDepth": 0`}, []string{"洞窟だ"}, ""},
		{"scanDepth", []string{dragon + `, "scanDepth": 1`}, []string{"", "竜だ"}, ""},
		{"sticky", []string{dragon + `, "scanDepth": 1, "sticky": 1`}, []string{"", "竜だ"}, "洞窟"},
		{"whole words", []string{`"key": ["elf"], "content": "x", "matchWholeWords": null`}, []string{"myself"}, ""},
		{"partial words", []string{`"key": ["elf"], "content": "x", "matchWholeWords": false`}, []string{"selfish"}, "x"},
		{"a filter for the speaker", []string{dragon + `, "characterFilter": {"names": ["default_Nagi"]}`}, []string{"竜"}, "洞窟"},
		{"a filter for another", []string{dragon + `, "characterFilter": {"names": ["Mio", "🐈"]}`}, []string{"竜"}, ""},
		{"a filter against the speaker", []string{dragon + `, "characterFilter": {"isExclude": true, "names": ["凪"]}`}, []string{"竜"}, ""},
		{"a macro in a key", []string{`"key": ["{{char}}の剣"], "content": "x"`}, []string{"凪の剣は？"}, "x"},
		{"a group's override", []string{dragon + `, "group": "g"`, `"key": ["竜"], "content": "x", "group": "h,g", "groupOverride": true`}, []string{"竜"}, "x"},
		{"a group that is already won", []string{dragon + `, "group": "g"`, cave + `, "group": "g"`}, []string{"竜"}, "洞窟"},
		{"the higher order first", []string{`"key": ["a"], "content": "low"`, `"key": ["b"], "content": "high", "order": 101`}, []string{"a", "b"}, "high low"},
		{"then the newer", []string{`"key": ["a"], "content": "old"`, `"key": ["b"], "content": "new"`}, []string{"b", "a"}, "new old"},
	} {
		t.Run(test.name, func(t *testing.T) {
			testkit.Equal(t, found(mustImport(t, worldInfo(test.entries...)).compile(), test.messages...), test.want)
		})
	}
}

func TestAGroupIsDrawnByWeightAndNeverSteady(t *testing.T) {
	book := mustImport(t, worldInfo(
		`"constant": true, "content": "rain", "group": "天気", "groupWeight": 300`,
		`"constant": true, "content": "sun", "group": "天気"`,
	)).compile()
	drawn := map[string]int{}
	for range 2000 {
		drawn[found(book)]++
	}
	// 1,500 are expected, and the bounds are ten standard deviations away.
	if drawn["rain"] < 1300 || drawn["rain"] > 1700 || drawn["rain"]+drawn["sun"] != 2000 {
		t.Errorf("drew %v", drawn)
	}
	testkit.Equal(t, new(lorebook.Scan).Search(book)[0].IsSteady, false)
}

// heavyBooks has one book in every server, which claims a quarter of the library's room.
type heavyBooks struct{ reads int }

func (*heavyBooks) Lorebooks(context.Context, string) ([]store.Lorebook, error) {
	return []store.Lorebook{{ID: "book", Size: store.LoreSize{Bytes: maxKeptBytes / 4}}}, nil
}

func (h *heavyBooks) LorebookContents(context.Context, string, []string) ([]json.RawMessage, error) {
	h.reads++
	return []json.RawMessage{[]byte(`{}`)}, nil
}

func TestTheLibraryKeepsTheLatestBooksWithinItsRoom(t *testing.T) {
	books := &heavyBooks{}
	now := time.Now()
	library := &Library{Store: books, Now: func() time.Time { return now }}
	readsFor := func(server int, version int64) int {
		now = now.Add(time.Second)
		before := books.reads
		s := chat.State{Persona: &persona.Persona{}}
		s.Session.Server = fmt.Sprint(server)
		s.Server.Lore = version
		_, err := library.For(t.Context(), s)
		testkit.Must(t, err)
		return books.reads - before
	}
	for server := range 10 {
		testkit.Equal(t, readsFor(server, 1), 1)
	}
	testkit.Equal(t, len(library.shelves), 3)
	testkit.Equal(t, []int{readsFor(9, 1), readsFor(9, 2), readsFor(0, 1)}, []int{0, 0, 1})
	now = now.Add(keptFor + time.Second)
	library.DropUnused()
	testkit.Equal(t, len(library.shelves), 0)
}
