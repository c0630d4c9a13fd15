package agent

import (
	"testing"
	"time"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// offer says a line with no mention, and returns the persona who answered it, or "".
func (r *rig) offer(place Place, who, text string) string {
	m := message(who, text)
	var err error
	m.To, err = r.MeantFor(r.Context(), place, m)
	testkit.Must(r, err)
	if m.To == "" {
		r.Overhear(place.Channel, m)
	} else {
		r.send(place, m)
	}
	return m.To
}

const followUp = "can you explain what you mean?"

func TestFollowUpsGoToTheCharacterWhomTheMemberIsTalkingWith(t *testing.T) {
	r := newRig(t, rigOptions{})
	testkit.Equal(t, r.offer(hall, "Aki", followUp), "")
	testkit.Equal(t, r.offer(hall, "Aki", "ツン子、今日どう？"), "tsunko")
	testkit.Equal(t, r.offer(hall, "Haru", "what do you think, Masaru?"), "masaru")
	r.restart()
	testkit.Equal(t, r.offer(hall, "Aki", followUp), "tsunko")
	testkit.Equal(t, r.offer(hall, "Yuki", followUp), "")
	testkit.Equal(t, r.offer(garden, "Aki", followUp), "")
}

func TestATalkLapses(t *testing.T) {
	for name, lapse := range map[string]func(*rig){
		"after a silence": func(r *rig) { r.clockAhead.Add(int64(6 * time.Minute)) },
		"after /bye":      func(r *rig) { r.endAndSummarise(hall) },
		"after /forget":   func(r *rig) { r.run(hall, "Aki", 0, "forget scope:me confirm:yes") },
		"when the room has moved on": func(r *rig) {
			for range 5 {
				r.offer(hall, "Haru", "the patch is out")
			}
		},
		"when the member has turned to others": func(r *rig) {
			r.offer(hall, "Aki", "@Haru the patch is out")
			r.offer(hall, "Aki", "@Haru come and play")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, rigOptions{})
			r.say(hall, "Aki", "hello")
			testkit.Equal(t, r.offer(hall, "Aki", followUp), "fortune_teller")
			lapse(r)
			testkit.Equal(t, r.offer(hall, "Aki", followUp), "")
		})
	}
}

func TestAServersLockHoldsUntilAChannelLiftsIt(t *testing.T) {
	r := newRig(t, rigOptions{})
	testkit.Contains(t, r.admin(hall, "server lock:true"), "lock: `true`")
	testkit.Contains(t, r.admin(garden, "channel lock:false"), "lock: `false`")
	testkit.Contains(t, r.admin(hall, "channel"), "lock: `true`")
	for place, want := range map[*Place]string{&hall: "", &garden: "masaru"} {
		testkit.Equal(t, r.offer(*place, "Aki", "Masaru, are you there?"), want)
		r.run(*place, "Aki", 0, "mode persona:masaru")
		session, err := r.store.Session(t.Context(), place.Place)
		testkit.Must(t, err)
		testkit.Equal(t, session.Persona, want)
	}
}

// doubtfulLine returns a line about which the model is asked.
func doubtfulLine(r *rig) string {
	for _, text := range []string{
		"masaru is funny", "masaru too", "masaru lol", "masaru might know", "マサルかわいい", "マサルもそう思う",
		"マサルは天才", "masaru is right", "maybe masaru", "マサルって何", "poor masaru", "classic masaru",
	} {
		r.MeantFor(r.Context(), garden, message("Aki", text))
		if len(r.model.Requests()) > 0 {
			return text
		}
	}
	r.Fatal("none of the lines is in doubt; add some that are")
	return ""
}

func TestInDoubtTheModelDecidesAndNothingIsWritten(t *testing.T) {
	r := newRig(t, rigOptions{})
	before := r.lastWrite()
	text := doubtfulLine(r)
	r.script(fake.Say("others"))
	testkit.Equal(t, r.offer(hall, "Aki", text), "")
	testkit.Equal(t, r.lastWrite(), before)
	testkit.Lacks(t, r.admin(hall, "usage"), ": 0 ")

	r.script(fake.Say("Bot."))
	testkit.Equal(t, r.offer(hall, "Aki", text), "masaru")
	spent, _, err := r.store.Spent(t.Context(), "home", time.Now().UTC().Format(time.DateOnly))
	testkit.Must(t, err)
	testkit.Equal(t, spent.Tokens, r.stats.PromptTokens.Load()+r.stats.CompletionTokens.Load())
}

func TestDoubtsAreHeldToARateAndToTheBudget(t *testing.T) {
	for name, test := range map[string]struct {
		budget Budget
		want   int
	}{"rate": {Budget{}, 11}, "budget": {Budget{EachServer: 1}, 1}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, rigOptions{change: func(c *Config) { c.Budget = test.budget }})
			text := doubtfulLine(r)
			for range 30 {
				r.MeantFor(t.Context(), hall, message("Aki", text))
			}
			testkit.Equal(t, len(r.model.Requests()), test.want)
		})
	}
}

func TestAReminderOpensATalkWithItsAskerAlone(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	r.askForReminder(hall, "Aki", "stretch")
	r.clockAhead.Add(int64(19 * time.Minute))
	testkit.Equal(t, r.offer(hall, "春", "マサル、おはよう"), "masaru")
	testkit.Contains(t, r.remindAfter(time.Minute), "stretch")
	for who, want := range map[string]string{"Aki": "fortune_teller", "春": "masaru", "Mio": ""} {
		got, err := r.MeantFor(t.Context(), hall, message(who, followUp))
		testkit.Must(t, err)
		testkit.Equal(t, who+": "+got, who+": "+want)
	}
}

func TestInRoutedModeAReminderIsAskedForByNameAndTimedByAFollowUp(t *testing.T) {
	for _, c := range []struct{ request, answer, text string }{
		{"masaru remind me to stretch", "in 20 min", "stretch"},
		{"まさる、薬のことリマインドして", "20分後", "薬"},
	} {
		r := newRoutedRig(t, rigOptions{})
		r.offer(hall, "Aki", c.request)
		testkit.Equal(t, r.offer(hall, "Aki", c.answer), "masaru")
		set := r.reminders(hall)[0]
		testkit.Equal(t, []string{set.Persona, set.Text}, []string{"masaru", c.text})
	}
}
