package storetest

import (
	"time"

	"omen/store"
)

func (f fixture) notes() store.AuthorsNotes { return f.Store.(store.AuthorsNotes) }

func (f fixture) note(place store.Place) string {
	f.Helper()
	note, err := f.notes().AuthorsNote(f.Context(), place.Channel)
	f.ok(err)
	return note.Text
}

var sceneTests = map[string]func(fixture){
	"an author's note goes with its author, its channel or its age": func(f fixture) {
		for _, test := range []struct {
			erasure store.Erasure
			want    string
		}{
			{store.Erasure{Person: "haru"}, "嵐が近い"},
			{store.Erasure{From: 1}, "嵐が近い"},
			{store.Erasure{Before: noon}, "嵐が近い"},
			{store.Erasure{Person: "aki"}, ""},
			{store.Erasure{Before: noon.Add(time.Second)}, ""},
			{store.Erasure{All: true}, ""},
		} {
			f.ok(f.notes().SetAuthorsNote(f.Context(), here, store.AuthorsNote{Text: "嵐が近い", Author: "aki", Time: noon}))
			changed, err := f.Erase(f.Context(), here.Channel, test.erasure)
			f.ok(err)
			f.equal([]any{f.note(here), changed != nil}, []any{test.want, test.want == ""})
		}
	},
	"a thread has its parent's cast, and not its note": func(f fixture) {
		_, err := f.UpdateSession(f.Context(), here, func(s *store.Session) { s.SceneCast = []string{"mio", "ren"} })
		f.ok(err)
		f.ok(f.notes().SetAuthorsNote(f.Context(), here, store.AuthorsNote{Text: "rain", Author: "aki", Time: noon}))
		thread := store.Place{Channel: "2", Server: here.Server, Parent: here.Channel}
		f.equal([]any{f.session(thread).SceneCast, f.note(thread)}, []any{[]string{"mio", "ren"}, ""})
	},
}
