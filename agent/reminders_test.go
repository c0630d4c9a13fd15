package agent

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/schedule"
	"omen/agent/internal/storage"
	"omen/agent/llm"
	"omen/agent/skill"
	fake "omen/internal/fakemodel"
	"omen/internal/fakeweb"
	"omen/internal/testkit"
	"omen/store"
)

func remindCall(when, text string) fake.Answer {
	return fake.Use("set_reminder", fmt.Sprintf(`{"when":%q,"text":%q}`, when, text))
}

// reminding sets a reminder for each message, and leaves every other request to otherwise.
func reminding(when, text string, otherwise func(fake.Request) fake.Answer) func(fake.Request) fake.Answer {
	return func(req fake.Request) fake.Answer {
		if req.Offers("set_reminder") && req.Last().Role != "tool" {
			return remindCall(when, text)
		}
		return otherwise(req)
	}
}

func newReminderRig(t *testing.T, options rigOptions) *rig {
	r := newRig(t, options)
	r.SetVenue(r.venueFor(hall, garden))
	return r
}

// askForReminder has a member ask to be reminded of a text in 20 minutes, and returns their message.
func (r *rig) askForReminder(place Place, who, text string) Message {
	m := message(who, "remind me in 20 minutes: "+text)
	r.script(remindCall("in 20 minutes", text))
	r.send(place, m)
	return m
}

// remindAfter moves the agent's clock on, and returns what is delivered by then.
func (r *rig) remindAfter(d time.Duration) string {
	before := len(r.heard())
	r.clockAhead.Add(int64(d))
	r.jobs.Settle(r.Context(), store.ResearchJob)
	r.jobs.Settle(r.Context(), store.ReminderJob)
	return strings.Join(r.heard()[before:], "\n")
}

func (r *rig) reminders(place Place) []store.Reminder {
	archive, err := r.Export(r.Context(), place.Channel)
	testkit.Must(r, err)
	return archive.Reminders
}

func TestAReminderIsConfirmedAndComesOnceInTheVoiceThatPromisedIt(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	r.admin(hall, "server timezone:Tokyo")
	r.admin(hall, "mode persona:masaru")
	r.script(remindCall("20分後", "洗濯物を取り込む"))
	confirmed := r.say(hall, "春", "20分後に洗濯物を取り込むって教えて")
	due := r.reminders(hall)[0].Due
	testkit.Equal(t, due.Format("-07"), "+09")
	testkit.Contains(t, confirmed, "⏰ 春さんへ", fmt.Sprintf("%d:%02d", due.Hour(), due.Minute()), "洗濯物を取り込む")

	r.admin(hall, "mode persona:tsunko")
	r.restart()
	r.SetVenue(r.venueFor(hall))
	testkit.Equal(t, r.remindAfter(19*time.Minute), "")
	r.script(fake.Say("時間だメカ"))
	testkit.Equal(t, r.remindAfter(time.Minute), "時間だメカ\n⏰ 洗濯物を取り込む")
	testkit.Contains(t, r.model.Latest().Text(), "あなたはマサル", "「洗濯物を取り込む」")
	testkit.Equal(t, r.remindAfter(time.Minute), "")
	testkit.Contains(t, r.prompt(hall, "春", "ありがとう"), "時間だメカ")
}

func TestALateReminderSaysSoAndNeedsNoModel(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	r.askForReminder(hall, "Aki", "stretch")
	r.script(fake.Refuse(http.StatusUnauthorized, "no"))
	testkit.Equal(t, r.remindAfter(3*time.Hour+21*time.Minute), "⏰ stretch / This is 3 hours late. Sorry.")
}

func TestAReminderComesAsPlainTextOnceTheBudgetIsSpent(t *testing.T) {
	r := newReminderRig(t, rigOptions{change: func(c *Config) { c.Budget.EachServer = 1 }})
	r.askForReminder(hall, "Aki", "stretch")
	tomorrowToo := store.Usage{Day: time.Now().UTC().Add(20 * time.Minute).Format(time.DateOnly), Tokens: 9}
	testkit.Must(t, r.store.Spend(t.Context(), hall.Server, tomorrowToo))
	testkit.Equal(t, r.remindAfter(20*time.Minute), "⏰ stretch")
}

func TestAReminderDoesNotWaitLongForASlowModel(t *testing.T) {
	r := newReminderRig(t, rigOptions{personas: `personas: {a: {name: Nagi, prompt: p, skills: [set_reminder]}}`})
	r.askForReminder(hall, "Aki", "stretch")
	reminder := r.reminders(hall)[0]
	r.halt()
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(reminder.Due))
		r.boot(r.config)
		defer r.halt()
		r.SetVenue(r.venueFor(hall))
		worker := &schedule.Reminders{
			Store: r.turns.Store, States: r.turns.States, Locator: r.locator, Tasks: r.turns.Tasks,
			Ledger: r.desk.Ledger, Log: r.turns.Log, Now: time.Now,
			WordReminder: func(ctx context.Context, _ chat.State, _ store.Reminder) (string, error) {
				<-ctx.Done()
				return "", ctx.Err()
			},
		}
		_, err := worker.Do(t.Context(), store.Job{Place: hall.Place, Reminder: reminder.ID})
		testkit.Must(t, err)
		testkit.Equal(t, []any{r.heard()[1], time.Since(reminder.Due)}, []any{"⏰ stretch", 20 * time.Second})
	})
	r.boot(r.config)
}

func TestWhatCannotBeSetGetsAQuestion(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	for _, c := range []struct{ when, text, reason string }{
		{"some day", "tea", "the time is unclear"},
		{"2020-01-01T00:00:00Z", "tea", "that time has passed"},
		{time.Now().AddDate(2, 0, 0).Format(time.RFC3339), "tea", "more than a year"},
		{"in 5 minutes", " ", "the subject is missing"},
		{"in 5 minutes", strings.Repeat("茶", 301), "over 300 characters"},
	} {
		r.script(remindCall(c.when, c.text))
		testkit.Contains(t, r.say(hall, "Aki", "remind me"), "⏰ Nothing was set", c.reason)
		testkit.Contains(t, r.model.Latest().Last().Content, "Ask them")
	}
	testkit.Equal(t, len(r.reminders(hall)), 0)
}

func TestAMemberListsAndCancelsOnlyTheirOwn(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	for i := range 20 {
		r.askForReminder(garden, "Aki", fmt.Sprint("pill ", i, strings.Repeat("錠", 200)))
	}
	r.askForReminder(hall, "Aki", "one too many")
	testkit.Contains(t, r.heard()[20], "the limit for one member")
	r.askForReminder(hall, "Haru", "dentist")

	list := r.run(hall, "Aki", 0, "reminders")
	testkit.Equal(t, []any{list.Public, len(list.Picker.Choices), len([]rune(list.Text)) < 1950}, []any{false, 20, true})
	testkit.Contains(t, list.Text, "(elsewhere) — pill 0")
	testkit.Lacks(t, list.Text, "dentist")
	cancel := "reminders cancel:" + list.Picker.Choices[0].Value
	testkit.Contains(t, r.run(garden, "Haru", allRights, cancel).Text, "no longer there")
	testkit.Contains(t, r.run(hall, "Aki", 0, cancel).Text, "Cancelled")
	testkit.Equal(t, len(r.reminders(garden)), 19)
}

func TestEachAskerInASharedTurnGetsTheirOwnReminder(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	hold := make(chan struct{})
	calls := append(remindCall("in 5 minutes", "check the oven").Calls, remindCall("10分後", "薬を飲む").Calls...)
	r.script(fake.Answer{Text: "hi", Hold: hold}, fake.Answer{Calls: calls})
	r.Hear(hall, message("Mio", "hello"), r)
	r.awaitRequests(1)
	r.Hear(hall, message("春", "10分後に薬を飲むってリマインドして"), r)
	r.Hear(hall, message("Aki", "remind me in 5 minutes about the oven"), r)
	r.Hear(hall, message("Mio", "I should check the oven too"), r)
	close(hold)
	r.Wait(t.Context())
	set := r.reminders(hall)
	testkit.Equal(t, []string{set[0].Name, set[1].Name}, []string{"Aki", "春"})
}

func TestAReminderWaitsForTheReplyToASharedTurn(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	first, confirming := make(chan struct{}), make(chan struct{})
	r.script(fake.Answer{Text: "hi", Hold: first}, remindCall("in 1 minute", "oven"), fake.Answer{Text: "Sure.", Hold: confirming})
	r.Hear(hall, message("Mio", "hello"), r)
	r.awaitRequests(1)
	r.Hear(hall, message("Haru", "nice day"), r)
	r.Hear(hall, message("Aki", "remind me in 1 minute about the oven"), r)
	close(first)
	r.awaitRequests(3)
	testkit.Equal(t, r.remindAfter(time.Minute+time.Second), "")
	close(confirming)
	r.Wait(t.Context())
	testkit.Contains(t, r.remindAfter(time.Minute), "⏰ oven")
}

func TestASmallModelsReminderLosesTheCueThatItRecites(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	r.askForReminder(hall, "Aki", "stretch")
	small := newRig(t, rigOptions{provider: llm.Config{ToolMode: llm.ToolsRouted}})
	small.script(fake.Say("Time to stretch!\n(Reply in one or two sentences.)"))
	r.config.Personas = small.config.Personas
	r.restart()
	r.SetVenue(r.venueFor(hall))
	testkit.Equal(t, r.remindAfter(20*time.Minute), "Time to stretch!\n⏰ stretch")
}

func TestTwoThingsForOneTimeMakeOneReminder(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	r.script(remindCall("in 5 minutes", "tea"), remindCall("in 5 minutes", "tea"), remindCall("in 5 minutes", "cake"))
	r.say(hall, "Aki", "remind me in 5 minutes of tea, and of cake")
	testkit.Equal(t, r.remindAfter(5*time.Minute), "ok\n⏰ tea / cake")
}

// stallingStore stops a turn just after its reminder has been stored.
type stallingStore struct {
	storage.Store
	added chan struct{}
}

func (s stallingStore) AddReminder(ctx context.Context, r store.Reminder, asked store.Message, epoch int64, limits store.ReminderLimits) error {
	err := s.Store.AddReminder(ctx, r, asked, epoch, limits)
	close(s.added)
	<-ctx.Done()
	return err
}

func TestTheNextMessageCanCorrectTheTime(t *testing.T) {
	for _, c := range []struct {
		who, message, first, second string
		left                        int
	}{
		{"Aki", "Actually, make it 40 minutes", "call Mum", "Call mum", 1},
		{"Aki", "やっぱり40分後にして", "薬を飲む", "薬を飲む", 1},
		{"Aki", "actually, remind me in 40 minutes too", "call Mum", "call Mum", 2},
		{"Aki", "やっぱり40分後にも教えて", "薬を飲む", "薬を飲む", 2},
		{"Aki", "remind me in 40 minutes to call Mum", "call Mum", "call Mum", 2},
		{"Aki", "actually, remind me in 40 minutes to call Dad", "call Mum", "call Dad", 2},
		{"Ben", "Actually, make it 40 minutes", "call Mum", "call Mum", 2},
	} {
		t.Run(c.who+" "+c.message, func(t *testing.T) {
			r := newReminderRig(t, rigOptions{})
			r.askForReminder(hall, "Aki", c.first)
			r.script(remindCall("in 40 minutes", c.second))
			r.say(hall, c.who, c.message)
			left := r.reminders(hall)
			testkit.Equal(t, len(left), c.left)
			testkit.Equal(t, time.Until(left[len(left)-1].Due).Round(5*time.Minute), 40*time.Minute)
		})
	}
}

func TestUndoingACorrectionBringsTheEarlierReminderBack(t *testing.T) {
	for correction, text := range map[string]string{"Actually, make it %d minutes": "call Mum", "やっぱり%d分後にして": "薬を飲む"} {
		t.Run(text, func(t *testing.T) {
			r := newReminderRig(t, rigOptions{})
			r.askForReminder(hall, "Aki", text)
			history := [][]store.Reminder{r.reminders(hall)}
			for _, minutes := range []int{40, 50} {
				r.script(remindCall(fmt.Sprintf("in %d minutes", minutes), text))
				r.say(hall, "Aki", fmt.Sprintf(correction, minutes))
				history = append(history, r.reminders(hall))
			}
			r.restart()
			r.SetVenue(r.venueFor(hall))
			for _, earlier := range [][]store.Reminder{history[1], history[0]} {
				r.run(hall, "Aki", 0, "undo")
				left := r.reminders(hall)
				testkit.Equal(t, len(left), 1)
				testkit.Equal(t, left[0].ID, earlier[0].ID)
				testkit.Equal(t, left[0].Sources, earlier[0].Sources)
			}
			testkit.Contains(t, r.remindAfter(21*time.Minute), "⏰ "+text)
		})
	}
}

func TestUndoBringsBackNoReminderThatIsOverOrWasNotCorrected(t *testing.T) {
	for name, c := range map[string]struct {
		second string
		wait   time.Duration
	}{
		"its time has passed": {"call Mum", 21 * time.Minute},
		"it was cancelled":    {"call Dad", 0},
	} {
		t.Run(name, func(t *testing.T) {
			r := newReminderRig(t, rigOptions{})
			r.askForReminder(hall, "Aki", "call Mum")
			first := r.reminders(hall)[0]
			r.script(remindCall("in 40 minutes", c.second))
			r.say(hall, "Aki", "Actually, in 40 minutes: "+c.second)
			r.run(hall, "Aki", 0, "reminders cancel:"+first.ID)
			r.remindAfter(c.wait)
			r.run(hall, "Aki", 0, "undo")
			testkit.Equal(t, len(r.reminders(hall)), 0)
		})
	}
}

func TestAKillBeforeTheResultNeitherLosesNorRepeatsAReminder(t *testing.T) {
	r := newRig(t, rigOptions{})
	stalling := stallingStore{storage.Extend(r.store), make(chan struct{})}
	config := r.config
	config.Store = stalling
	r.Agent = New(config)
	r.script(remindCall("in 20 minutes", "stretch"), remindCall("in 21 minutes", "do stretches"))
	r.Hear(hall, message("Aki", "remind me in 20 minutes to stretch"), r)
	<-stalling.added
	r.restart()
	r.recoverAll()
	testkit.Equal(t, len(r.reminders(hall)), 1)
	testkit.Equal(t, strings.Count(strings.Join(r.heard(), ""), "⏰ Reminder for Aki"), 1)
}

func TestAnErasureInASharedTurnLeavesTheOthersReminderConfirmed(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	hold := make(chan struct{})
	r.script(fake.Answer{Text: "hi", Hold: hold}, remindCall("in 5 minutes", "oven"), fake.Answer{Hold: make(chan struct{})}, remindCall("in 6 minutes", "the oven"))
	r.Hear(hall, message("Mio", "hello"), r)
	r.awaitRequests(1)
	other := message("Haru", "nice day")
	r.Hear(hall, other, r)
	r.Hear(hall, message("Aki", "remind me in 5 minutes about the oven"), r)
	close(hold)
	r.awaitRequests(3)
	testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{other.ID}))
	r.Wait(t.Context())
	testkit.Equal(t, len(r.reminders(hall)), 1)
	testkit.Equal(t, strings.Count(strings.Join(r.heard(), ""), "⏰ Reminder for Aki"), 1)
}

func TestRetryKeepsOneReminderAndUndoTakesItBack(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	r.askForReminder(hall, "Aki", "stretch")
	r.run(hall, "Aki", 0, "retry")
	r.Wait(t.Context())
	testkit.Equal(t, r.heard()[1], r.heard()[0])

	// With its reply deleted, a retry has no call to reuse.
	testkit.Must(t, r.Deleted(t.Context(), hall.Channel, r.stored(hall)[1].Posts))
	r.script(remindCall("in 25 minutes", "do stretches"))
	r.run(hall, "Aki", 0, "retry")
	r.Wait(t.Context())
	testkit.Equal(t, []any{r.heard()[2], len(r.reminders(hall))}, []any{r.heard()[0], 1})
	r.run(hall, "Aki", 0, "undo")
	testkit.Equal(t, r.remindAfter(time.Hour), "")
}

func TestAReminderOutlivesItsTalkButNotAnErasure(t *testing.T) {
	erasures := map[string]func(*rig, Message) error{
		"nothing": func(r *rig, m Message) error {
			m.Text += " please"
			return r.Edited(r.Context(), hall.Channel, m)
		},
		"deletion": func(r *rig, m Message) error { return r.Deleted(r.Context(), hall.Channel, []string{m.ID}) },
		"edit": func(r *rig, m Message) error {
			m.Text = "remind me in 20 minutes"
			return r.Edited(r.Context(), hall.Channel, m)
		},
		"channel deleted": func(r *rig, _ Message) error { return r.ChannelDeleted(r.Context(), hall.Server, hall.Channel) },
		"server left": func(r *rig, _ Message) error {
			testkit.Must(r, r.SetMember(r.Context(), hall.Server, false))
			return r.Expire(r.Context(), time.Now().AddDate(0, 0, 8))
		},
	}
	for _, scope := range []string{"me", "everywhere", "channel"} {
		erasures[scope] = func(r *rig, _ Message) error {
			r.run(hall, "Aki", allRights, "forget confirm:yes scope:"+scope)
			return nil
		}
	}
	for name, erase := range erasures {
		t.Run(name, func(t *testing.T) {
			r := newReminderRig(t, rigOptions{change: func(c *Config) { c.Retention = time.Hour }})
			r.admin(hall, "channel memory:off")
			m := r.askForReminder(hall, "Aki", "精神科の予約")
			r.endAndSummarise(hall)
			testkit.Must(t, r.Expire(t.Context(), time.Now().AddDate(0, 0, 1)))
			testkit.Equal(t, []int{len(r.stored(hall)), len(r.reminders(hall))}, []int{0, 1})
			testkit.Must(t, erase(r, m))
			testkit.Equal(t, len(r.reminders(hall)) == 1, name == "nothing")
			testkit.Equal(t, strings.Contains(r.remindAfter(20*time.Minute), "精神科"), name == "nothing")
		})
	}
}

func TestAReminderGoesWithAnEarlierMessageThatItRepeats(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	r.say(hall, "Haru", "My door code is zx8841")
	r.script(remindCall("in 20 minutes", "code zx8841"))
	r.say(hall, "Aki", "remind me of that in 20 minutes")
	r.askForReminder(hall, "Aki", "stretch")
	r.run(hall, "Haru", 0, "forget scope:me confirm:yes")
	testkit.Equal(t, r.remindAfter(20*time.Minute), "ok\n⏰ stretch")
}

func TestADeliveredReminderIsForgottenWithItsMessage(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	m := r.askForReminder(hall, "Aki", "精神科の予約")
	r.endAndSummarise(hall)
	r.remindAfter(20 * time.Minute)
	testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{m.ID}))
	testkit.Equal(t, len(r.stored(hall)), 0)
}

func TestAReminderWaitsAWeekWhereItMayNotCome(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	r.askForReminder(hall, "Aki", "stretch")
	r.askForReminder(garden, "Haru", "dentist")
	r.admin(hall, "channel reply:off")
	r.admin(garden, "block user:id:Haru")
	testkit.Equal(t, r.remindAfter(time.Hour), "")
	r.admin(hall, "channel reply:mention")
	testkit.Contains(t, r.remindAfter(time.Minute), "⏰ stretch", "late")
	testkit.Equal(t, []any{r.remindAfter(6 * 24 * time.Hour), len(r.reminders(garden))}, []any{"", 1})
	testkit.Equal(t, []any{r.remindAfter(24 * time.Hour), len(r.reminders(garden))}, []any{"", 0})
}

// newResearchRig has had Aki ask for a look-up in three hours.
func newResearchRig(t *testing.T) *rig {
	web := fakeweb.New(t, time.Now())
	r := newReminderRig(t, rigOptions{change: func(c *Config) { c.Services = skill.Services{SearchURL: web.URL} }})
	r.admin(hall, "mode persona:tsunko")
	r.script(fake.Use("research_later", `{"topic":"height of Fuji","when":"in 3 hours"}`))
	testkit.Contains(t, r.say(hall, "Aki", "look into the height of Fuji, and tell me in 3 hours"), "⏰ Findings for Aki")
	return r
}

func TestALookUpIsResearchedAheadAndBroughtOnTime(t *testing.T) {
	r := newResearchRig(t)
	r.script(fake.Use("web_search", `{"query":"Fuji"}`), fake.Say("It is 3,776 m high."))
	testkit.Equal(t, r.remindAfter(2*time.Hour), "")
	testkit.Equal(t, r.reminders(hall)[0].LookUp.Findings.Text, "It is 3,776 m high.")
	r.restart()
	r.SetVenue(r.venueFor(hall))
	testkit.Contains(t, r.remindAfter(time.Hour), "ok\n🔎 height of Fuji\nIt is 3,776 m high. / 🔎 ", "/wiki/Fuji")
}

func TestALookUpThatFailsSaysSo(t *testing.T) {
	r := newResearchRig(t)
	r.script(fake.Use("web_search", `{"query":"forbidden"}`), fake.Say("A guess."), fake.Refuse(http.StatusUnauthorized, "no"))
	testkit.Equal(t, r.remindAfter(2*time.Hour), "")
	testkit.Equal(t, r.remindAfter(time.Hour), "🔎 height of Fuji\nI could not look this up. Please ask again.")
}

func TestASmallModelResearchesAndRemindsWithoutTools(t *testing.T) {
	r := newResearchRig(t)
	small := newRig(t, rigOptions{provider: llm.Config{ToolMode: llm.ToolsRouted}})
	small.script(fake.Say("A volcano."), fake.Say("Here."))
	r.config.Personas = small.config.Personas
	r.restart()
	r.SetVenue(r.venueFor(hall))
	testkit.Contains(t, r.remindAfter(3*time.Hour), "Here.\n🔎 height of Fuji\nA volcano. / 🔎 ")
	for _, req := range small.model.Requests() {
		testkit.Equal(t, len(req.Tools), 0)
	}
}

func TestAReminderWaitsWhileTheServersRepliesAreOff(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	r.askForReminder(hall, "Aki", "stretch")
	r.admin(hall, "server reply:off")
	testkit.Equal(t, r.remindAfter(time.Hour), "")
	r.admin(hall, "channel reply:mention")
	testkit.Contains(t, r.remindAfter(time.Minute), "⏰ stretch")
}

func TestInRoutedModeThisMeansWhatAMessageRepliesTo(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.say(hall, "Aki", "my visa runs out soon")
	m := message("Aki", "remind me about this in 10 minutes")
	m.Quote = &Message{ID: r.stored(hall)[1].Posts[0], WithBot: true}
	testkit.Contains(t, r.send(hall, m), ": my visa runs out soon")

	m = message("Aki", "remind me about this in 20 minutes")
	m.Quote = new(message("春", "チケットは今夜から発売"))
	r.send(hall, m)
	testkit.Equal(t, r.reminders(hall)[1].Text, "this")
}

func TestInRoutedModeALookUpWithNoTopicGetsAQuestion(t *testing.T) {
	for _, c := range []struct{ request, answer, topic string }{
		{"look into this overnight", "why is ice slippery?", "why is ice slippery?"},
		{"これ、明日の朝までに調べといて", "オーロラの仕組み", "オーロラの仕組み"},
		{"look into this overnight", "never mind", ""},
		{"これ、明日の朝までに調べといて", "やっぱりいいや", ""},
	} {
		r := newRoutedRig(t, rigOptions{})
		r.admin(hall, "mode persona:tsunko")
		r.say(hall, "Aki", c.request)
		testkit.Equal(t, len(r.reminders(hall)), 0)
		r.say(hall, "Aki", c.answer)
		topics := ""
		for _, set := range r.reminders(hall) {
			topics += set.Text
		}
		testkit.Equal(t, topics, c.topic)
	}
}

func TestItsAskerMayUndoADeliveredReminder(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	r.askForReminder(hall, "Aki", "stretch")
	r.remindAfter(20 * time.Minute)
	r.run(hall, "Haru", 0, "undo")
	testkit.Equal(t, len(r.stored(hall)), 3)
	r.run(hall, "Aki", 0, "undo")
	testkit.Equal(t, len(r.stored(hall)), 2)
}
