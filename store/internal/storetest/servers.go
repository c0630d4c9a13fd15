package storetest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"omen/store"
)

func (f fixture) unanswered() (channels []string) {
	f.Helper()
	sessions, err := f.Unanswered(f.Context())
	f.ok(err)
	for _, s := range sessions {
		channels = append(channels, s.Channel)
	}
	return channels
}

func (f fixture) parked(place store.Place) (texts []string) {
	f.Helper()
	messages, err := f.Parked(f.Context(), place.Channel)
	f.ok(err)
	for _, m := range messages {
		texts = append(texts, m.Text)
	}
	return texts
}

var card = json.RawMessage(`{"name":"凪"}`)

var serverTests = map[string]func(fixture){
	"a message is unanswered from when it is parked until it is answered": func(f fixture) {
		waiting := []store.Message{{ID: "二", Author: "aki", Text: "二", Time: noon}, {ID: "三", Author: "haru", Text: "三", Time: noon.Add(1)}}
		f.ok(f.Park(f.Context(), here, waiting))
		_, err := f.Edit(f.Context(), here.Channel, "三", "参")
		f.ok(err)
		f.equal(f.parked(here), []string{"二", "参"})
		f.equal(f.unanswered(), []string{here.Channel})

		f.erase(here, store.Erasure{Person: "haru"})
		f.say(here, "aki", "二")
		f.ok(f.Park(f.Context(), here, waiting)) // too late for both
		f.equal(f.parked(here), []string(nil))
		f.equal(f.unanswered(), []string{here.Channel})
		f.ok(f.Answered(f.Context(), here.Channel))
		f.equal(f.unanswered(), []string(nil))
	},

	"a story and an unanswered opening never go quiet": func(f fixture) {
		_, err := f.UpdateSession(f.Context(), here, func(s *store.Session) { s.Style = store.Story })
		f.ok(err)
		f.say(here, "aki", "むかしむかし")
		_, err = f.UpdateSession(f.Context(), there, func(s *store.Session) { s.SpeakFirst = true })
		f.ok(err)
		for range 2 { // as when a write is run again
			_, err = f.SaveReply(f.Context(), there.Channel, 0, store.Message{Persona: "p", Text: "やあ", Time: noon, Unprompted: true})
			f.ok(err)
		}
		quiet, err := f.QuietChannels(f.Context(), noon)
		f.ok(err)
		speaking, err := f.SpeakingFirst(f.Context())
		f.ok(err)
		f.equal([]int{len(quiet), len(speaking), len(f.texts(there))}, []int{0, 1, 1})
	},

	"a server's personas and lives are its own, and go with it": func(f fixture) {
		ctx := f.Context()
		for _, server := range []string{"9", "99"} {
			f.ok(f.SavePersona(ctx, server, store.Persona{ID: "nagi", Card: card}, []byte("face"), 1))
			f.ok(f.SavePersona(ctx, server, store.Persona{ID: "nagi", Card: card}, nil, 1))
			f.ok(f.UpdateLife(ctx, server, "nagi", func(l *store.Life) { l.At = noon }))
		}
		f.equal(errors.Is(f.SavePersona(ctx, "9", store.Persona{ID: "more", Card: card}, nil, 1), store.ErrFull), true)
		f.ok(f.DropServer(ctx, "9"))
		for server, kept := range map[string]bool{"9": false, "99": true} {
			personas, errPersonas := f.Personas(ctx, server)
			avatar, errAvatar := f.Avatar(ctx, server, "nagi")
			life, errLife := f.Life(ctx, server, "nagi")
			f.ok(errors.Join(errPersonas, errAvatar, errLife))
			f.equal([]bool{len(personas) == 1, string(avatar) == "face", life.At.Equal(noon)}, []bool{kept, kept, kept})
		}
	},

	"spending adds up across writers, by the day": func(f fixture) {
		f.ok(f.Spend(f.Context(), "0", store.Usage{Day: "2026-03-31", Tokens: 1000}))
		var wg sync.WaitGroup
		for i := range 20 {
			wg.Go(func() { f.Spend(f.Context(), fmt.Sprint(i%2), store.Usage{Day: "2026-04-01", Tokens: 3, Cost: 0.5}) })
		}
		wg.Wait()
		one, all, err := f.Spent(f.Context(), "0", "2026-04-01")
		f.ok(err)
		f.equal([]store.Usage{one, all}, []store.Usage{{Day: "2026-04-01", Tokens: 30, Cost: 5}, {Day: "2026-04-01", Tokens: 60, Cost: 10}})
	},

	"a copy is whole, and goes only into an empty store": func(f fixture) {
		f.say(here, "aki", "一", "二")
		f.end(here)
		f.ok(f.SavePersona(f.Context(), "9", store.Persona{ID: "nagi", Card: card}, nil, 1))
		target := fixture{T: f.T, Store: f.open(f.T)}

		interrupted, cancel := context.WithCancel(f.Context())
		defer cancel()
		f.equal(f.CopyTo(interrupted, target.Store, func(string, int) { cancel() }) != nil && target.Whole(f.Context()) != nil, true)

		f.ok(errors.Join(f.CopyTo(f.Context(), target.Store, func(string, int) {}), target.Whole(f.Context())))
		f.equal(target.session(here), f.session(here))
		f.equal(target.jobs(noon), f.jobs(noon))
		f.equal(target.say(here, "aki", "二", "三"), 1)
		f.equal(errors.Is(f.CopyTo(f.Context(), target.Store, func(string, int) {}), store.ErrNotEmpty), true)
		f.equal(target.texts(here), []string{"一", "二", "三"})
	},
}
