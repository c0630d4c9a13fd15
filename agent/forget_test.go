package agent

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"omen/agent/llm"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

func TestForgetMeRebuildsWhatWasShared(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.model.Answer(parrot)
	r.say(hall, "Aki", "secret1x")
	r.say(hall, "Haru", "secret2x")
	r.endAndSummarise(hall)
	r.say(garden, "Aki", "secret3x")

	testkit.Equal(t, len(r.run(hall, "Aki", 0, "forget").Buttons), 2)
	confirm := r.run(hall, "Aki", 0, "forget scope:me").Buttons[0]
	testkit.Equal(t, []any{confirm.Danger, len(r.stored(hall))}, []any{true, 4})
	r.Do(t.Context(), Caller{Place: hall, User: "id:Aki"}, "forget", confirm.Args)
	r.Settle(t.Context())
	testkit.Equal(t, append(r.summaries(hall), r.facts(hall)...), []string{"secret2x", "secret2x"})
	testkit.Equal(t, len(r.stored(garden)), 2)
	r.run(hall, "Aki", 0, "forget scope:everywhere confirm:yes")
	testkit.Equal(t, len(r.stored(garden)), 0)
}

func TestAnothersTurnStartsOverWithoutWhatWasForgotten(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.say(hall, "Aki", "合言葉は梅")
	r.script(fake.Answer{Text: "梅", Hold: make(chan struct{})})
	r.Hear(hall, message("Haru", "何の話？"), r)
	r.awaitRequests(2)
	r.Hear(hall, message("Aki", "梅だよ"), r)
	r.run(hall, "Aki", 0, "forget scope:me confirm:yes")
	r.Wait(t.Context())
	testkit.Equal(t, r.heard(), []string{"ok", "ok"})
	testkit.Contains(t, r.model.Latest().Last().Content, "何の話？")
	testkit.Lacks(t, r.model.Latest().Text()+fmt.Sprint(r.stored(hall)), "梅")
}

func TestRetentionAndRemovalEraseInTime(t *testing.T) {
	r := newRig(t, rigOptions{change: func(c *Config) { c.Retention = 30 * 24 * time.Hour }})
	dm := Place{Place: store.Place{Channel: "dm"}}
	r.talk(hall, "Aki", "one", "ok", fake.Say("gist"))
	r.talk(dm, "Aki", "I like tea", "ok", digest("gist", fact{About: "Aki", Text: "likes tea"}))
	r.admin(hall, "server timezone:Tokyo")
	after := func(days time.Duration) []int {
		testkit.Must(t, r.Expire(t.Context(), time.Now().Add(days*24*time.Hour)))
		r.Settle(t.Context())
		return []int{len(r.stored(hall)), len(r.stored(dm)) + len(r.summaries(dm)) + len(r.facts(dm))}
	}
	testkit.Must(t, r.SetServers(t.Context(), nil, func(string) bool { return true }))
	testkit.Equal(t, after(6), []int{2, 4})
	r.restart() // the bot may have been invited back meanwhile
	testkit.Equal(t, after(8), []int{2, 4})
	testkit.Must(t, r.SetServers(t.Context(), nil, func(string) bool { return true }))
	testkit.Equal(t, after(8), []int{0, 4})
	testkit.Contains(t, r.admin(hall, "server"), "UTC")
	testkit.Equal(t, after(31), []int{0, 0})
}

var secrets = regexp.MustCompile(`secret\d+x`)

// parrot repeats every secret that it is shown, in replies, summaries and facts.
func parrot(req fake.Request) fake.Answer {
	all := strings.Join(slices.Compact(slices.Sorted(slices.Values(secrets.FindAllString(req.Text(), -1)))), " ")
	if !isSummary(req) {
		return fake.Say("ok " + all)
	}
	var facts []fact
	for _, who := range []string{"Aki", "Haru", "Mio", "Fortune Teller"} {
		facts = append(facts, fact{About: who, Text: all})
	}
	return digest(cmp.Or(all, "nothing"), facts...)
}

// told is a secret, and who may still hear of it.
type told struct {
	text, who string
	message   string
	place     int
	forgotten bool
}

func TestNoForgottenOrForeignTextReachesTheModel(t *testing.T) {
	public := func(channel string) bool { return channel != "staff" }
	places := []Place{
		{Place: store.Place{Channel: "hall", Server: "home"}, IsPublic: public},
		{Place: store.Place{Channel: "garden", Server: "home"}, IsPublic: public},
		{Place: store.Place{Channel: "staff", Server: "home"}, IsPublic: public},
		{Place: store.Place{Channel: "abroad", Server: "other"}, IsPublic: public},
		{Place: store.Place{Channel: "dm"}},
		{Place: store.Place{Channel: "tavern", Server: "home"}, IsPublic: public},
	}
	shared := func(a, b int) bool { return a == b || a < 2 && b < 2 }
	testkit.LimitChecks(t, 12) // each is a whole life of a store
	rapid.Check(t, func(rt *rapid.T) {
		r := newRig(t, rigOptions{provider: llm.Config{Context: 1800}})
		defer r.halt()
		r.model.Answer(parrot)
		for _, place := range places {
			r.admin(place, "server memory:server")
		}
		const story = 5
		r.admin(places[story], "channel style:story")
		var all []*told
		checked := 0
		// check reads the requests since the last check, which place made.
		check := func(place int) {
			requests := r.model.Requests()
			for _, req := range requests[checked:] {
				for _, secret := range all {
					if strings.Contains(req.Text(), secret.text) && (secret.forgotten || place >= 0 && !shared(place, secret.place)) {
						rt.Fatalf("%+v reached a request in place %d:\n%s", secret, place, req.Text())
					}
				}
			}
			checked = len(requests)
		}

		for range 30 {
			place := rapid.SampledFrom([]int{0, 0, 0, 1, 1, 2, 3, 4, story, story}).Draw(rt, "place")
			who := rapid.SampledFrom([]string{"Aki", "Haru", "Mio"}).Draw(rt, "who")
			forget := func(test func(*told) bool) {
				for _, secret := range all {
					secret.forgotten = secret.forgotten || test(secret)
				}
			}
			switch act := rapid.SampledFrom(strings.Fields("tell tell tell room room remind remind due ask ask aside pin note hint edit log play roll lore bye bye settle restart me me everywhere channel delete")).Draw(rt, "act"); act {
			case "tell", "room", "remind", "aside", "pin", "note":
				secret := &told{text: fmt.Sprint("secret", len(all), "x"), who: who, place: place}
				m := message(who, "私の宝物 treasure is "+secret.text+strings.Repeat(" and", rapid.IntRange(0, 1).Draw(rt, "long")*200))
				if act == "room" {
					m.Text = "Treasure " + secret.text + " night is on Fridays."
				}
				secret.message = m.ID
				all = append(all, secret)
				if act == "tell" || act == "room" {
					r.send(places[place], m)
				} else if act == "remind" {
					r.model.Answer(reminding("in 20 minutes", secret.text, parrot))
					r.send(places[place], m)
					r.model.Answer(parrot)
				} else if act == "aside" {
					r.Overhear(places[place].Channel, m)
				} else if act == "note" {
					secret.message = ""
					r.admin(places[place], "channel style:story")
					r.scene(places[place], who, "add", Args{"persona": "masaru"})
					r.scene(places[place], who, "note", Args{"text": "The treasure is " + secret.text})
					r.scene(places[place], "Aki", "next", nil)
				} else {
					secret.message = ""
					r.run(places[place], who, 0, "memory edit:new text:"+secret.text)
				}
			case "hint", "edit":
				secret := &told{text: fmt.Sprint("secret", len(all), "x"), who: who, place: place}
				all = append(all, secret)
				r.run(places[place], who, allRights, map[string]string{"hint": "retry hint:", "edit": "edit text:"}[act]+secret.text)
			case "log":
				secret := &told{text: fmt.Sprint("secret", len(all), "x"), who: who, place: place}
				all = append(all, secret)
				_, err := r.ImportChatLog(t.Context(), places[place].Channel, "id:"+who, logLine("Masaru", "宝物 treasure is "+secret.text))
				testkit.Must(t, err)
			case "play", "roll":
				place = story
				secret := &told{text: fmt.Sprint("secret", len(all), "x"), who: who, place: place}
				all = append(all, secret)
				line := map[string]string{"play": "player description:", "roll": "roll dice:d6 reason:"}[act]
				r.run(places[place], who, 0, line+secret.text)
				r.say(places[place], who, "宝物は？ Any treasure?")
			case "lore":
				secret := &told{text: fmt.Sprint("secret", len(all), "x"), who: who, place: place}
				all = append(all, secret)
				keys := rapid.SampledFrom([]string{"", "宝物"}).Draw(rt, "keys")
				r.lore(places[place], who, "add", Args{"name": secret.text, "keys": keys, "text": "The treasure is " + secret.text})
			case "ask":
				r.say(places[place], who, "宝物は？ Any treasure?")
			case "bye":
				r.admin(places[place], "bye")
			case "settle":
				r.Settle(t.Context())
				place = -1 // the jobs are of any place
			case "due":
				r.SetVenue(r.venueFor(places...))
				r.remindAfter(21 * time.Minute)
				place = -1
			case "restart":
				r.restart()
			case "me", "everywhere", "channel":
				r.run(places[place], who, allRights, "forget confirm:yes scope:"+act)
				forget(func(s *told) bool {
					return (s.who == who || act == "channel") && (s.place == place || act == "everywhere")
				})
			case "delete":
				if len(all) > 0 {
					secret := rapid.SampledFrom(all).Draw(rt, "deleted")
					testkit.Must(t, r.Deleted(t.Context(), places[secret.place].Channel, []string{secret.message}))
					forget(func(s *told) bool { return s == secret && s.message != "" })
				}
			}
			r.Wait(t.Context())
			check(place)
		}
		r.Settle(t.Context())
		check(-1)
		var forgotten []string
		for _, secret := range all {
			if secret.forgotten {
				forgotten = append(forgotten, secret.text)
			}
		}
		r.checkReports(forgotten)
		for i, place := range places {
			r.say(place, "Aki", "宝物は？ Any treasure?")
			check(i)
			archive, err := r.Export(t.Context(), place.Channel)
			testkit.Must(t, err)
			for _, secret := range all {
				if secret.forgotten && strings.Contains(fmt.Sprint(archive), secret.text) {
					rt.Fatalf("%+v is still stored in place %d: %+v", secret, i, archive)
				}
			}
		}
	})
}

func TestWhatSomeoneOftenSaysIsStillTheirs(t *testing.T) {
	r := newRig(t, rigOptions{})
	for i := range 6 {
		r.say(hall, "Aki", fmt.Sprint("entry ", i, " with diabetes"))
	}
	r.endAndSummarise(hall)
	r.talk(hall, "Haru", "What is in the entry?", "It is diabetes.", fake.Say("gist"))
	r.run(hall, "Aki", 0, "forget scope:me confirm:yes")
	testkit.Lacks(t, fmt.Sprint(r.stored(hall)), "diabetes")
}

func TestATurnThatStartsOverKeepsItsDraw(t *testing.T) {
	r, aside := newRig(t, rigOptions{}), message("Haru", "aside")
	r.Overhear(hall.Channel, aside)
	twice := fake.Answer{Calls: []fake.Call{{Name: "fortune_telling"}, {Name: "fortune_telling", Arguments: `{"again":true}`}}}
	r.script(twice, fake.Answer{Hold: make(chan struct{})}, twice)
	r.Hear(hall, message("Aki", "占って"), r)
	r.awaitRequests(2)
	drawn := r.stored(hall)[1].Shown()
	testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{aside.ID}))
	r.Wait(t.Context())
	testkit.Equal(t, r.heard(), []string{"ok / " + drawn})
	testkit.Equal(t, strings.Count(fmt.Sprint(r.stored(hall)), "🔮"), 1)
}
