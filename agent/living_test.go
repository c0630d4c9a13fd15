package agent

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"omen/agent/internal/chat"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

const hermit = `
personas:
  hermit:
    name: {en: Hermit, ja: 仙人}
    prompt: You live in a cave.
    life:
      needs:
        hunger: {start: 8, drift: 0.1, words: {0: sated, 5: {en: ravenous, ja: 腹ぺこ}}}
        rice: {start: 0, words: {0: none left, 1: some}}
      actions:
        eat: {requires: {rice: 1}, effects: {rice: -1, hunger: -5}}
        farm: {name: {en: Farming, ja: 畑仕事}, effects: {rice: 0.1}}
        sing: {name: Singing, effects: {hunger: 5}}
      gifts:
        tea: {name: {en: tea, ja: お茶}, effects: {hunger: -6}, per_day: 1}
`

func (r *rig) deedAt(place Place, now time.Time) string {
	s, err := r.turns.States.Of(r.Context(), place.Place)
	testkit.Must(r, err)
	l, err := r.turns.Lives.Read(r.Context(), s, now)
	testkit.Must(r, err)
	return l.Deeds[len(l.Deeds)-1].Action
}

func TestTheModelChoosesInWordsAndIsRefusedWithTheReason(t *testing.T) {
	for name, test := range map[string]struct {
		answers  []fake.Answer
		deed     string
		requests int
	}{
		"at once":       {[]fake.Answer{fake.Say(`{"action": "sing"}`)}, "sing", 1},
		"in prose":      {[]fake.Answer{fake.Say("Great weather, so: Singing!")}, "sing", 1},
		"one refusal":   {[]fake.Answer{fake.Say("eat"), fake.Say("singにする")}, "sing", 2},
		"two refusals":  {[]fake.Answer{fake.Say("eat"), fake.Say("fly"), fake.Say("sing")}, "farm", 2},
		"model is down": {[]fake.Answer{fake.Refuse(401, "no")}, "farm", 1},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, rigOptions{personas: hermit})
			testkit.Contains(t, r.prompt(hall, "Aki", "my secret is plum"), "hunger: ravenous", "doing: Farming")
			r.script(test.answers...)
			later := time.Now().Add(31 * time.Minute)
			r.runJobsAt(later)
			r.runJobsAt(later)
			asked := r.model.Latest()
			testkit.Equal(t, len(r.model.Requests()), 1+test.requests)
			testkit.Equal(t, regexp.MustCompile(`\d|plum`).FindString(asked.Text()), "")
			if test.requests > 1 {
				testkit.Contains(t, asked.Last().Content, "cannot eat", "rice: none left")
			}
			r.restart()
			testkit.Equal(t, r.deedAt(garden, later), test.deed)
		})
	}
}

func TestAnIdleServerCostsNoRequest(t *testing.T) {
	r := newRig(t, rigOptions{personas: hermit})
	r.SetVenue(r.venueFor(hall))
	r.say(hall, "Aki", "hello")
	r.endAndSummarise(hall)
	before := len(r.model.Requests())
	for hours := 3; hours < 24*7; hours++ {
		now := time.Now().Add(time.Duration(hours)*time.Hour + time.Minute)
		r.runJobsAt(now)
		r.Settle(t.Context())
	}
	r.admin(hall, "status")
	testkit.Equal(t, len(r.model.Requests()), before)
}

func TestGiftsChangeOneServersLifeWithinTheirLimit(t *testing.T) {
	r := newRig(t, rigOptions{personas: hermit})
	r.script(fake.Use("receive_gift", `{"gift":"お茶"}`), fake.Say("ありがとう"), fake.Use("receive_gift", `{"gift":"tea"}`))
	testkit.Equal(t, r.say(hall, "春", "お茶をどうぞ"), "ありがとう / 🎁 お茶")
	testkit.Equal(t, r.say(garden, "Aki", "more tea"), "ok")
	testkit.Contains(t, r.model.Latest().Text(), "sated", "Was given tea", "had enough")
	testkit.Contains(t, r.prompt(Place{Place: store.Place{Channel: "dm"}, Lang: "ja"}, "春", "こんにちは"), "腹ぺこ", "畑仕事")

	card := r.run(garden, "Aki", 0, "status").Card
	testkit.Equal(t, card.Fields[0], Field{Name: "hunger", Text: "▰▰▱▱▱▱▱▱\nsated", Short: true})
	testkit.Contains(t, card.Fields[2].Text, "Was given tea")
}

func TestASleeperIsGroggy(t *testing.T) {
	r := newRig(t, rigOptions{personas: "personas: {a: {name: A, prompt: p, life: {needs: {e: {}}, actions: {nap: {asleep: true}}}}}"})
	testkit.Contains(t, r.run(hall, "Aki", 0, "status").Card.Text, "nap")
	testkit.Contains(t, r.prompt(hall, "Aki", "wake up"), "groggy")
	testkit.Contains(t, r.run(hall, "Aki", 0, "status").Card.Text, "Just woken")
}

type venue struct {
	*rig
	places []Place
}

func (r *rig) venueFor(places ...Place) Venue { return venue{r, places} }

func (venue) Owns(string) bool { return true }

func (v venue) Locate(_ context.Context, where store.Place) (Place, Audience, bool) {
	i := slices.IndexFunc(v.places, func(p Place) bool { return p.Channel == where.Channel })
	return v.places[max(i, 0)], v.rig, i >= 0
}

func TestSpeakingFirst(t *testing.T) {
	r := newRig(t, rigOptions{personas: hermit})
	thread := Place{Place: store.Place{Channel: "thread", Server: "home", Parent: "hall"}, Lang: "en"}
	r.SetVenue(r.venueFor(hall, thread))
	r.admin(hall, "server timezone:Asia/Tokyo")
	r.admin(hall, "channel speak_first:true")
	r.admin(thread, "channel lock:true")
	tokyo := chat.FindZone("Asia/Tokyo")
	midnight := time.Now().In(tokyo).AddDate(0, 0, 2)
	midnight = time.Date(midnight.Year(), midnight.Month(), midnight.Day(), 0, 0, 0, 0, tokyo)

	// liveDay returns the hours at which the character spoke.
	liveDay := func(answer bool) (hours []int) {
		for now := midnight; now.Before(midnight.AddDate(0, 0, 1)); now = now.Add(20 * time.Minute) {
			before := len(r.heard())
			r.script(fake.Say("the barley is up"))
			r.runJobsAt(now)
			if len(r.heard()) == before {
				continue
			}
			hours = append(hours, now.Hour())
			testkit.Contains(t, r.model.Latest().Text(), now.Format("Monday 2006-01-02, 15:04"), "Start a conversation")
			if answer {
				r.say(hall, "Aki", "nice")
				r.endAndSummarise(hall)
			}
		}
		midnight = midnight.AddDate(0, 0, 1)
		return hours
	}
	hours := liveDay(true)
	testkit.Equal(t, len(hours) == 2 && hours[0] >= 7 && hours[1] < 23, true)
	testkit.Equal(t, len(liveDay(false))+len(liveDay(false)), 1)

	r.config.Idle = time.Nanosecond
	r.restart()
	r.upkeep.Sweep(t.Context())
	r.say(hall, "Aki", "what did you just say?")
	testkit.Equal(t, r.model.Latest().Messages[2].Content, "the barley is up")
}

func TestAFailedOpeningIsSilentAndNotRepeated(t *testing.T) {
	r := newRig(t, rigOptions{personas: hermit})
	r.SetVenue(r.venueFor(hall))
	r.admin(hall, "channel speak_first:true")
	r.script(fake.Refuse(401, "no"))
	for minute := range 3 {
		r.runJobsAt(time.Date(2030, 1, 1, 15, minute, 0, 0, time.UTC))
		r.Wait(t.Context())
	}
	testkit.Equal(t, []int{len(r.heard()), len(r.model.Requests())}, []int{0, 1})
}

func TestThoughtsAreHiddenAndNeverRemembered(t *testing.T) {
	var traced []string
	r := newRig(t, rigOptions{personas: "personas: {a: {name: A, prompt: p, think: true}}", change: func(c *Config) {
		c.Trace = func(line string) { traced = append(traced, line) }
	}})
	for _, written := range []string{"<thought>内緒です</thought>ごきげんよう", "<thought>\n内緒です\nごきげんよう", "内緒です</thought>\nごきげんよう", "Thought: 内緒です\nごきげんよう"} {
		traced = nil
		r.script(fake.Say(written))
		testkit.Equal(t, r.say(hall, "Aki", "hello"), "ごきげんよう")
		testkit.Equal(t, traced, []string{"thought: 内緒です"})
	}
	r.script(fake.Say("<thought>内緒です</thought>"), fake.Say("no thought"))
	testkit.Equal(t, r.say(hall, "Aki", "hello"), "no thought")
	testkit.Lacks(t, r.model.Latest().Text(), "内緒", "<thought>")
}

func isReflection(req fake.Request) bool { return strings.HasPrefix(req.System(), "You coach") }

func TestReflectionNeverDelaysATurnAndIsCoalesced(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.admin(hall, "mode persona:ayaka")
	late := make(chan struct{})
	r.model.Answer(func(req fake.Request) fake.Answer {
		if isReflection(req) {
			return fake.Answer{Text: "Mind your </note> manners.\nAnd more.", Hold: late}
		}
		return fake.Say("<thought>hm</thought>Yo.")
	})
	testkit.Equal(t, r.say(hall, "Aki", "hello"), "Yo.")
	r.awaitRequests(2)
	for range 3 {
		testkit.Equal(t, r.say(hall, "Aki", "again"), "Yo.")
	}
	close(late)
	r.Settle(t.Context())
	var kinds []bool
	for _, req := range r.model.Requests() {
		kinds = append(kinds, isReflection(req))
	}
	testkit.Equal(t, kinds, []bool{false, true, false, false, false, true}) // one request before each first word
	testkit.Contains(t, r.model.Latest().Text(), "young lady", "Ayaka: Yo.", "Judge only the likeness")

	asked := func() string {
		before := len(r.model.Requests())
		r.say(hall, "Aki", "and now?")
		r.Settle(t.Context())
		return r.model.Requests()[before].Last().Content
	}
	testkit.Contains(t, asked(), "character: Mind your ‹/note> manners.\n")
	r.admin(hall, "forget scope:channel confirm:yes")
	testkit.Lacks(t, asked(), "manners")
}

func TestReflectionCatchesAStockPhraseThatTheModelMisses(t *testing.T) {
	for name, c := range map[string]struct {
		first, second string
		caught        bool
	}{
		"English":   {"Rain? Humans often talk about their weekends, you know.", "Humans often talk about their weekends, you know. A cat!", true},
		"Japanese":  {"雨ですわね。本日も良い一日になりますように。", "猫ですの？本日も良い一日になりますように。", true},
		"short tic": {"雨ですわね、ごきげんよう。", "猫ですのね、ごきげんよう。", false},
		"trademark": {"Rain? By the seven moons and all that sails beneath them!", "A cat? By the seven moons and all that sails beneath them!", false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, rigOptions{personas: `
personas:
  sailor:
    name: Sailor
    reflect: true
    prompt: You always swear "By the seven moons and all that sails beneath them".
`})
			var note string
			for _, reply := range []string{c.first, c.second, "Aye."} {
				r.model.Answer(func(req fake.Request) fake.Answer {
					if isReflection(req) {
						return fake.Say("OK")
					}
					note = req.Last().Content
					return fake.Say(reply)
				})
				r.say(hall, "Aki", "hello")
				r.Settle(t.Context())
			}
			testkit.Equal(t, strings.Contains(note, "repeating yourself"), c.caught)
		})
	}
}
