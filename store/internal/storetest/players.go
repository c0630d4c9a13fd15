package storetest

import (
	"errors"
	"time"

	"omen/store"
)

func (f fixture) players() store.Players { return f.Store.(store.Players) }

// play saves a player in a channel that has room for two.
func (f fixture) play(place store.Place, member, name string) error {
	return f.players().SavePlayer(f.Context(), place, f.session(place).Epoch, store.Player{Member: member, Name: name, Time: noon}, 2)
}

func (f fixture) playerNames(place store.Place) (names []string) {
	f.Helper()
	players, err := f.players().Players(f.Context(), place.Channel)
	f.ok(err)
	for _, p := range players {
		names = append(names, p.Name)
	}
	return names
}

var playerTests = map[string]func(fixture){
	"players have names of their own, and are limited": func(f fixture) {
		f.ok(errors.Join(f.play(here, "aki", "エララ"), f.play(here, "aki", "エララ"), f.play(there, "haru", "エララ")))
		f.equal(errors.Is(f.play(here, "haru", "えらら"), store.ErrNameTaken), true)
		f.ok(errors.Join(f.play(here, "haru", "Bram"), f.play(here, "haru", "Brom")))
		f.equal(errors.Is(f.play(here, "mio", "Cade"), store.ErrChannelFull), true)
		f.ok(errors.Join(f.play(here, "aki", ""), f.play(here, "mio", "Cade")))
		f.equal(f.playerNames(here), []string{"Brom", "Cade"})
	},

	"a player goes with its member, its channel or its age, and with nothing else": func(f fixture) {
		erase := func(e store.Erasure) {
			_, err := f.Erase(f.Context(), here.Channel, e)
			f.ok(err)
		}
		for _, naming := range []store.Erasure{{Person: "aki"}, {All: true}, {Before: noon.Add(time.Hour)}} {
			f.ok(f.play(here, "aki", "エララ"))
			channels, err := f.ChannelsOf(f.Context(), "aki")
			f.ok(err)
			f.equal(channels, []string{here.Channel})
			f.say(here, "haru", "hello "+naming.Before.String()+naming.Person)
			f.end(here)
			erase(store.Erasure{From: 1})
			erase(store.Erasure{Person: "haru"})
			f.equal(f.playerNames(here), []string{"エララ"})

			epoch := f.session(here).Epoch
			erase(naming)
			f.stale(f.players().SavePlayer(f.Context(), here, epoch, store.Player{Member: "aki", Name: "エララ"}, 2))
			f.equal(f.playerNames(here), []string(nil))
		}
	},

	"a roll joins the conversation once, and awaits no answer": func(f fixture) {
		roll := store.Message{ID: "r", Author: "aki", Text: "🎲 7", Time: noon, Roll: &store.Roll{Dice: "2d6", Total: 7}}
		f.ok(errors.Join(f.players().AddRoll(f.Context(), here, "ja", roll), f.players().AddRoll(f.Context(), here, "ja", roll)))
		session := f.session(here)
		f.equal([]any{session.Conversation, session.Pending, session.Lang}, []any{int64(1), int64(0), "ja"})
		f.equal(f.texts(here), []string{"🎲 7"})
	},
}
