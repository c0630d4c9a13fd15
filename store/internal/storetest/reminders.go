package storetest

import (
	"errors"
	"time"

	"omen/store"
)

var roomy = store.ReminderLimits{EachMember: 9, EachServer: 9}

func (f fixture) reminders() store.Reminders { return f.Store.(store.Reminders) }

// ask stores a message whose id is its text, and returns the look-up that it asks for.
func (f fixture) ask(place store.Place, author, text string) store.Reminder {
	f.Helper()
	f.say(place, author, text)
	f.ok(f.Answered(f.Context(), place.Channel))
	return store.Reminder{
		ID: "for " + text, Place: place, Message: text, Author: author, Text: text, Due: noon.Add(time.Hour),
		Sources: []store.Origin{{Channel: place.Channel, Person: author, ID: text, Terms: []string{text}}},
		LookUp:  &store.LookUp{Starts: noon},
	}
}

func (f fixture) add(r store.Reminder, limits store.ReminderLimits) error {
	asked := store.Message{ID: r.Message, Text: r.Message}
	return f.reminders().AddReminder(f.Context(), r, asked, f.session(r.Place).Epoch, limits)
}

// waiting counts a channel's reminders, a person's, and the jobs of all reminders.
func (f fixture) waiting(place store.Place, person string) [3]int {
	f.Helper()
	in, errIn := f.reminders().RemindersIn(f.Context(), place.Channel)
	of, errOf := f.reminders().RemindersOf(f.Context(), person)
	jobs, errJobs := f.Store.(store.Schedule).Jobs(f.Context(), noon.AddDate(1, 0, 0))
	f.ok(errors.Join(errIn, errOf, errJobs))
	return [3]int{len(in), len(of), len(jobs)}
}

var reminderTests = map[string]func(fixture){
	"a reminder is stored once, claimed once, and leaves its post in the talk": func(f fixture) {
		r := f.ask(here, "aki", "歯医者")
		f.ok(errors.Join(f.add(r, roomy), f.add(r, roomy)))
		f.equal(f.waiting(here, "aki"), [3]int{1, 1, 2})
		f.ok(f.reminders().SaveFindings(f.Context(), r, store.Findings{Text: "駅前"}))
		f.ok(f.reminders().ClaimReminder(f.Context(), r, r.Due))
		f.stale(f.reminders().ClaimReminder(f.Context(), r, r.Due.Add(time.Second)))
		stored, err := f.reminders().Reminder(f.Context(), here.Channel, r.ID)
		f.ok(err)
		f.equal([]any{stored.LookUp.Findings.Text, stored.Tried}, []any{"駅前", r.Due})

		post := store.Message{Persona: "p", Text: "時間です", Time: r.Due, Unprompted: true}
		f.ok(errors.Join(f.reminders().FinishReminder(f.Context(), r, post), f.reminders().FinishReminder(f.Context(), r, post)))
		f.equal(f.texts(here), []string{"歯医者", "時間です"})
		f.ok(f.reminders().SaveFindings(f.Context(), r, store.Findings{Text: "late"}))
		f.equal(f.waiting(here, "aki"), [3]int{})
	},

	"a reminder's post stays out of a turn that is under way": func(f fixture) {
		r := f.ask(here, "aki", "tea")
		f.ok(f.add(r, roomy))
		f.say(here, "haru", "hello")
		f.ok(f.reminders().FinishReminder(f.Context(), r, store.Message{Persona: "p", Text: "now"}))
		f.equal(f.texts(here), []string{"tea", "hello"})
		f.equal(f.waiting(here, "aki"), [3]int{})
	},

	"reminders are limited, and a dropped one makes room": func(f fixture) {
		limits := store.ReminderLimits{EachMember: 1, EachServer: 2}
		first := f.ask(here, "aki", "a")
		f.ok(errors.Join(f.add(first, limits), f.add(first, limits)))
		f.equal(errors.Is(f.add(f.ask(there, "aki", "b"), limits), store.ErrMemberFull), true)
		f.ok(f.add(f.ask(there, "haru", "c"), limits))
		third := f.ask(there, "mio", "d")
		f.equal(errors.Is(f.add(third, limits), store.ErrServerFull), true)
		f.equal(f.waiting(there, "mio"), [3]int{1, 0, 4})
		f.ok(errors.Join(f.reminders().DropReminder(f.Context(), here.Channel, first.ID), f.add(third, limits)))
	},

	"a reminder is refused once its message is edited or erased": func(f fixture) {
		r := f.ask(here, "aki", "tea")
		_, err := f.Edit(f.Context(), here.Channel, "tea", "coffee")
		f.ok(err)
		f.stale(f.add(r, roomy))
		_, err = f.Erase(f.Context(), here.Channel, store.Erasure{IDs: []string{"tea"}})
		f.ok(err)
		f.stale(f.add(r, roomy))
	},

	"a reminder outlasts its message's expiry, and no erasure that names it": func(f fixture) {
		erase := func(e store.Erasure) {
			_, err := f.Erase(f.Context(), here.Channel, e)
			f.ok(err)
		}
		erasures := map[string]store.Erasure{
			"tea": {IDs: []string{"tea"}}, "milk": {Edit: &store.Edit{ID: "milk", Text: "nothing"}},
			"rice": {Person: "aki"}, "salt": {All: true}, "soup": {Session: true},
		}
		for text, naming := range erasures {
			f.ok(f.add(f.ask(here, "aki", text), roomy))
			erase(store.Erasure{Edit: &store.Edit{ID: text, Text: text + " please"}})
			erase(store.Erasure{From: 1})
			f.say(here, "haru", "old "+text)
			erase(store.Erasure{Before: noon.AddDate(0, 0, 1)})
			erase(store.Erasure{Person: "haru", IDs: []string{"other"}})
			f.equal([]any{f.texts(here), f.waiting(here, "aki")}, []any{[]string(nil), [3]int{1, 1, 2}})
			erase(naming)
			f.equal(f.waiting(here, "aki"), [3]int{})
		}
	},

	"a copy has the reminders and their jobs": func(f fixture) {
		f.ok(f.add(f.ask(here, "aki", "tea"), roomy))
		target := fixture{f.T, f.open(f.T), f.open}
		f.ok(f.CopyTo(f.Context(), target.Store, func(string, int) {}))
		f.equal(target.waiting(here, "aki"), [3]int{1, 1, 2})
	},
}
