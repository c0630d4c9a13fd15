package storetest

import (
	"sync"
	"time"

	"omen/store"
)

const (
	firstDay  = "2026-04-01"
	secondDay = "2026-04-02"
)

func (f fixture) allowance(server, day string) store.Allowance {
	f.Helper()
	allowance, err := f.Store.(store.Allowances).Allowance(f.Context(), server, day)
	f.ok(err)
	return allowance
}

// usePicture counts a picture and a second of audio for the member あき.
func (f fixture) usePicture(server, day string) error {
	return f.Store.(store.Allowances).UpdateAllowance(f.Context(), server, day, func(a *store.Allowance) {
		a.Total = a.Total.Plus(store.MediaUse{Pictures: 1, Audio: time.Second})
		a.ByMember = map[string]store.MediaUse{"あき": a.Total}
	})
}

var allowanceTests = map[string]func(fixture){
	"an allowance is a server's own, and starts again each day": func(f fixture) {
		f.ok(f.usePicture("9", firstDay))
		used := store.MediaUse{Pictures: 1, Audio: time.Second}
		f.equal(f.allowance("9", firstDay), store.Allowance{Day: firstDay, Total: used, ByMember: map[string]store.MediaUse{"あき": used}})
		f.equal(f.allowance("8", firstDay), store.Allowance{Day: firstDay})
		f.equal(f.allowance("9", secondDay), store.Allowance{Day: secondDay})

		f.ok(f.usePicture("9", secondDay))
		f.ok(f.usePicture("9", firstDay)) // A clock that lags does not bring the old day back.
		f.equal(f.allowance("9", secondDay).Total.Pictures, 2)
	},
	"no use of an allowance is lost to another": func(f fixture) {
		errs := make([]error, 8)
		var uses sync.WaitGroup
		for i := range errs {
			uses.Go(func() { errs[i] = f.usePicture("9", firstDay) })
		}
		uses.Wait()
		for _, err := range errs {
			f.ok(err)
		}
		f.equal(f.allowance("9", firstDay).Total.Pictures, len(errs))
	},
	"an allowance outlasts an erasure, and goes with its server": func(f fixture) {
		f.say(here, "あき", "猫を描いて")
		f.ok(f.usePicture("9", firstDay))
		_, err := f.Erase(f.Context(), here.Channel, store.Erasure{Person: "あき"})
		f.ok(err)
		f.equal(f.allowance("9", firstDay).ByMember["あき"].Pictures, 1)
		f.ok(f.DropServer(f.Context(), "9"))
		f.equal(f.allowance("9", firstDay), store.Allowance{Day: firstDay})
	},
}
