package storetest

import (
	"encoding/json"
	"errors"
	"slices"

	"omen/store"
)

func (f fixture) lore() store.Lorebooks { return f.Store.(store.Lorebooks) }

// shelve stores a book whose content is its id.
func (f fixture) shelve(place store.Place, book store.Lorebook) {
	f.Helper()
	content, _ := json.Marshal(book.ID)
	f.ok(f.lore().SaveLorebook(f.Context(), place, book, content, func([]store.Lorebook) error { return nil }))
}

func (f fixture) idsOf(books []store.Lorebook, err error) (ids []string) {
	f.Helper()
	f.ok(err)
	for _, book := range books {
		ids = append(ids, book.ID)
	}
	slices.Sort(ids)
	return ids
}

func (f fixture) loreVersion() int64 {
	f.Helper()
	server, err := f.Server(f.Context(), here.Server)
	f.ok(err)
	return server.Lore
}

var loreTests = map[string]func(fixture){
	"a lorebook is replaced, or refused whole": func(f fixture) {
		f.shelve(here, store.Lorebook{ID: "竜", Author: "aki"})
		f.shelve(here, store.Lorebook{ID: "竜", Author: "haru"})
		f.equal(f.idsOf(f.lore().LorebooksBy(f.Context(), "aki")), []string(nil))
		f.equal(f.idsOf(f.lore().LorebooksBy(f.Context(), "haru")), []string{"竜"})

		version := f.loreVersion()
		refuse := func([]store.Lorebook) error { return store.ErrFull }
		err := f.lore().SaveLorebook(f.Context(), here, store.Lorebook{ID: "more"}, []byte("1"), refuse)
		f.equal([]any{errors.Is(err, store.ErrFull), f.loreVersion()}, []any{true, version})
		contents, err := f.lore().LorebookContents(f.Context(), here.Server, []string{"more", "竜"})
		f.ok(err)
		f.equal(contents, []json.RawMessage{nil, []byte(`"竜"`)})
	},

	"lore goes with its author, channel, persona and server": func(f fixture) {
		f.shelve(here, store.Lorebook{ID: "aki's", Channel: here.Channel, Author: "aki"})
		f.shelve(here, store.Lorebook{ID: "here", Channel: here.Channel})
		f.shelve(there, store.Lorebook{ID: "there", Channel: there.Channel, Author: "aki"})
		f.shelve(here, store.Lorebook{ID: "nagi's", Persona: "nagi"})
		f.shelve(here, store.Lorebook{ID: "old"})
		f.shelve(here, store.Lorebook{ID: "world", Author: "aki"})
		left := []string{"aki's", "here", "there", "nagi's", "old", "world"}
		for _, erase := range []func(){
			func() { f.erase(here, store.Erasure{Person: "aki"}) },
			func() { f.erase(here, store.Erasure{All: true}) },
			func() { f.erase(there, store.Erasure{Session: true}) },
			func() { f.ok(f.SavePersona(f.Context(), here.Server, store.Persona{ID: "nagi"}, nil, 0)) },
			func() { f.ok(f.lore().DropLorebook(f.Context(), here.Server, "old")) },
			func() { f.ok(f.DropServer(f.Context(), here.Server)) },
		} {
			version := f.loreVersion()
			erase()
			contents, err := f.lore().LorebookContents(f.Context(), here.Server, left[:1])
			f.ok(err)
			left = left[1:]
			f.equal(f.idsOf(f.lore().Lorebooks(f.Context(), here.Server)), slices.Sorted(slices.Values(left)))
			f.equal([]bool{contents[0] == nil, f.loreVersion() != version}, []bool{true, true})
		}
		f.equal(f.idsOf(f.lore().LorebooksBy(f.Context(), "aki")), []string(nil))
	},
}
