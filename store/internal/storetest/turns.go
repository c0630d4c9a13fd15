package storetest

import (
	"sync"
	"time"

	"omen/store"
)

func (f fixture) turns() store.Turns       { return f.Store.(store.Turns) }
func (f fixture) schedule() store.Schedule { return f.Store.(store.Schedule) }

func (f fixture) jobsOfEveryKind(dueBy time.Time) []store.Job {
	f.Helper()
	jobs, err := f.schedule().Jobs(f.Context(), dueBy)
	f.ok(err)
	return jobs
}

var turnTests = map[string]func(fixture){
	"a situation has the session, the server and the day's usage": func(f fixture) {
		f.say(here, "aki", "こんにちは")
		_, err := f.UpdateServer(f.Context(), here.Server, func(s *store.Server) { s.Persona = "masaru" })
		f.ok(err)
		f.ok(f.Spend(f.Context(), here.Server, store.Usage{Day: "2026-04-01", Tokens: 3}))
		f.ok(f.Spend(f.Context(), "other", store.Usage{Day: "2026-04-01", Tokens: 4}))

		// The server is found from the stored session, where the caller knows only the channel.
		got, err := f.turns().Situation(f.Context(), store.Place{Channel: here.Channel}, "2026-04-01")
		f.ok(err)
		f.equal(got, store.Situation{
			Session:         f.session(here),
			Server:          store.Server{Persona: "masaru"},
			SpentHere:       store.Usage{Day: "2026-04-01", Tokens: 3},
			SpentEverywhere: store.Usage{Day: "2026-04-01", Tokens: 7},
		})
	},

	"the end of a turn is one write, which a window then shows": func(f fixture) {
		f.say(here, "aki", "一", "二", "三")
		advice := store.Job{Place: here, Kind: store.AdviceJob, Persona: "masaru", Due: noon}
		f.ok(f.turns().EndTurn(f.Context(), store.TurnEnd{
			Place: here, Answered: true, Jobs: []store.Job{advice},
			Persona: "masaru", ChangeLife: func(l *store.Life) { l.Talked = noon },
		}))
		f.equal(f.session(here).Pending, int64(0))
		f.equal(f.jobsOfEveryKind(noon), []store.Job{advice})

		window, err := f.turns().Window(f.Context(), store.WindowQuery{Place: here, First: 2, Last: 2, Personas: []string{"masaru"}})
		f.ok(err)
		f.equal(len(window.Messages), 1)
		f.equal(window.Messages[0].Text, "二")
		f.equal(window.Lives, map[string]store.Life{"masaru": {Talked: noon}})
	},

	"the end of a turn does not bring a deleted channel back": func(f fixture) {
		job := store.Job{Place: here, Kind: store.AdviceJob, Due: noon}
		f.ok(f.turns().EndTurn(f.Context(), store.TurnEnd{Place: here, Answered: true, Jobs: []store.Job{job}}))
		sessions, err := f.Sessions(f.Context(), here.Server)
		f.ok(err)
		f.equal(len(sessions)+len(f.jobsOfEveryKind(noon)), 0)
	},

	"a subject has one job, and a stale run does not remove a newer job": func(f fixture) {
		first := store.Job{Place: here, Kind: store.LifeJob, Persona: "masaru", Due: noon}
		second := store.Job{Place: there, Kind: store.LifeJob, Persona: "masaru", Due: noon.Add(time.Minute)}
		f.ok(f.schedule().PutJob(f.Context(), first))
		f.ok(f.schedule().PutJob(f.Context(), second))
		f.ok(f.schedule().RescheduleJob(f.Context(), first, time.Time{}))
		f.equal(len(f.jobsOfEveryKind(noon)), 0)
		f.equal(f.jobsOfEveryKind(second.Due), []store.Job{second})
		f.equal(len(f.jobs(second.Due)), 0) // DueJobs lists only summaries.

		later := noon.Add(time.Hour)
		f.ok(f.schedule().RescheduleJob(f.Context(), second, later))
		f.equal(len(f.jobsOfEveryKind(second.Due)), 0)
		f.ok(f.schedule().RescheduleJob(f.Context(), f.jobsOfEveryKind(later)[0], time.Time{}))
		f.equal(len(f.jobsOfEveryKind(later)), 0)
	},

	"usage that arrives together all adds up": func(f fixture) {
		var spenders sync.WaitGroup
		for i := range 40 {
			spenders.Go(func() {
				server := []string{"a", "b"}[i%2]
				if err := f.Spend(f.Context(), server, store.Usage{Day: "2026-04-01", Tokens: 10}); err != nil {
					f.Error(err)
				}
			})
		}
		spenders.Wait()
		here, everywhere, err := f.Spent(f.Context(), "a", "2026-04-01")
		f.ok(err)
		f.equal([]int64{here.Tokens, everywhere.Tokens}, []int64{200, 400})
	},
}
