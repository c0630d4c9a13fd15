package agent

import (
	"cmp"
	"context"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"omen/agent/llm"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

const (
	onlyAdult = `personas:
  yoru: {name: 夜子, aliases: [Nocturne], description: A lounge singer., prompt: I am 夜子, nsfw: true, greetings: [いらっしゃい], skills: [set_reminder]}
`
	adultFirst = onlyAdult + "  day: {name: Daisy, prompt: I am Daisy}\n  sun: {name: Sunny, prompt: I am Sunny}\n"
)

// adultVenue has hall and garden. Only hall can be age-restricted.
type adultVenue struct {
	Venue
	isRestricted atomic.Bool
}

func (v *adultVenue) IsAgeRestricted(place store.Place) bool {
	return v.isRestricted.Load() && cmp.Or(place.Parent, place.Channel) == hall.Channel
}

// restrictHall makes hall age-restricted, until the flag that it returns is cleared.
func (r *rig) restrictHall() *atomic.Bool {
	venue := &adultVenue{Venue: r.venueFor(hall, garden)}
	venue.isRestricted.Store(true)
	r.SetVenue(venue)
	return &venue.isRestricted
}

// sendFile runs a command whose file option has the given text.
func (r *rig) sendFile(place Place, who, command, text string) Answer {
	open := func(context.Context) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	caller := Caller{Place: place, User: "id:" + who, Name: who, Rights: allRights, Audience: r}
	caller.Files = map[string]Attachment{"1": {Name: "upload", Size: len(text), Open: open}}
	return r.Do(r.Context(), caller, command, Args{"file": "1"})
}

func (r *rig) suggestions(place Place, command, option, typed string) string {
	var values []string
	for _, choice := range r.Suggest(r.Context(), Caller{Place: place, Rights: allRights}, command, option, typed) {
		values = append(values, choice.Value)
	}
	return strings.Join(values, " ")
}

func TestAnNSFWPersonaCannotBeReachedOutsideAgeRestrictedChannels(t *testing.T) {
	for _, mode := range []string{llm.ToolsNative, llm.ToolsRouted} {
		t.Run(mode, func(t *testing.T) {
			r := newRig(t, rigOptions{personas: adultFirst, provider: llm.Config{ToolMode: mode}})
			r.restrictHall()
			testkit.Contains(t, r.admin(garden, "mode persona:夜子"), "only in age-restricted")
			testkit.Equal(t, r.suggestions(garden, "mode", "persona", ""), "day sun")
			testkit.Equal(t, r.suggestions(garden, "mode", "persona", "lounge singer"), "")
			testkit.Equal(t, len(r.run(garden, "Aki", 0, "mode").Picker.Choices), 2)
			testkit.Contains(t, r.admin(garden, "server persona:yoru"), "another character answers")
			testkit.Equal(t, r.NamesPersona(t.Context(), garden.Place, "hey Nocturne"), false)

			addressed := message("Aki", "hello")
			addressed.To = "yoru"
			testkit.Contains(t, r.send(garden, addressed), "so Daisy speaks here")
			r.say(garden, "Aki", "夜子さん、こんばんは")
			r.say(garden, "Aki", "switch to the lounge singer")
			r.say(Place{Place: store.Place{Channel: "dm"}, Lang: "en"}, "Aki", "hi")
			if mode == llm.ToolsNative {
				r.script(fake.Use("change_chat_mode", `{"mode":"yoru"}`))
				r.say(garden, "Aki", "anyone else?")
			}
			for _, req := range r.model.Requests() {
				testkit.Lacks(t, req.Text()+string(req.Fields["tools"]), "I am 夜子", "A lounge singer")
			}

			testkit.Equal(t, r.NamesPersona(t.Context(), hall.Place, "hey Nocturne"), true)
			testkit.Equal(t, r.suggestions(hall, "mode", "persona", "lounge singer"), "yoru")
			testkit.Contains(t, r.prompt(hall, "Aki", "hi"), "I am 夜子")
		})
	}
}

func TestAChannelThatLosesItsAgeRestrictionLosesItsNSFWPersona(t *testing.T) {
	r := newRig(t, rigOptions{personas: adultFirst})
	isRestricted := r.restrictHall()
	r.admin(hall, "mode persona:yoru")
	r.Wait(t.Context())
	testkit.Equal(t, r.heard(), []string{"いらっしゃい"})
	r.askForReminder(hall, "Aki", "洗濯物")

	isRestricted.Store(false)
	testkit.Contains(t, r.remindAfter(21*time.Minute), "洗濯物")
	testkit.Contains(t, r.model.Latest().System(), "I am Daisy")
	testkit.Contains(t, r.say(hall, "Aki", "ただいま"), "年齢制限", "Daisy")
	testkit.Equal(t, r.say(hall, "Aki", "hi"), "ok")
	testkit.Contains(t, r.model.Latest().System(), "I am Daisy")

	isRestricted.Store(true)
	testkit.Contains(t, r.prompt(hall, "Aki", "hi"), "I am 夜子")
}

func TestAReplyBegunByAPersonaWhoIsNowBarredIsNotPosted(t *testing.T) {
	r := newRig(t, rigOptions{personas: adultFirst})
	asked := store.Message{ID: "1", Turn: "1", Author: "id:Aki", Speaker: "Aki", Text: "hi", Time: time.Now()}
	_, err := r.store.Hear(t.Context(), hall.Place, "en", []store.Message{asked})
	testkit.Must(t, err)
	_, err = r.store.SaveReply(t.Context(), hall.Channel, 0, store.Message{Persona: "yoru", Turn: "1", Text: "大人の話", Time: time.Now()})
	testkit.Must(t, err)
	r.restrictHall().Store(false)
	testkit.Must(t, r.Recover(t.Context(), func(string) bool { return true }))
	r.Wait(t.Context())
	testkit.Equal(t, len(r.heard()), 0)
	testkit.Equal(t, len(r.stored(hall)), 1)
}

func TestWhereEveryPersonaIsNSFWNobodySpeaksElsewhere(t *testing.T) {
	r := newRig(t, rigOptions{personas: onlyAdult})
	r.restrictHall()
	testkit.Contains(t, r.say(garden, "Aki", "hi"), "only in age-restricted channels")
	testkit.Contains(t, r.admin(garden, "mode"), "only in age-restricted channels")
	r.admin(garden, "channel speak_first:true")
	r.runJobsAt(time.Date(2100, 1, 1, 15, 0, 0, 0, time.UTC))
	testkit.Equal(t, len(r.model.Requests())+len(r.stored(garden)), 0)
	testkit.Equal(t, r.say(hall, "Aki", "hi"), "ok")
}

func TestAServersOwnPersonaIsMarkedByItsCardOrByCommand(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.restrictHall()
	manage := func(command string, args Args) Answer {
		return r.Do(t.Context(), Caller{Place: garden, Rights: allRights}, command, args)
	}
	card := func(tags string) string {
		return `{"spec":"chara_card_v2","data":{"name":"ルナ","description":"d","tags":[` + tags + `]}}`
	}
	for tags, isMarked := range map[string]bool{`"Fantasy","NSFW"`: true, `"R-18"`: true, `"成人向け"`: true, `"SFW","not nsfw"`: false} {
		testkit.Equal(t, strings.Contains(r.sendFile(garden, "Admin", "persona import", card(tags)).Text, "🔞"), isMarked)
		testkit.Equal(t, strings.Contains(r.admin(garden, "mode persona:ルナ"), "🔞"), isMarked)
		testkit.Contains(t, manage("persona delete", Args{"persona": "ルナ", "confirm": "yes"}).Text, "is deleted")
	}

	r.sendFile(garden, "Admin", "persona import", card(""))
	testkit.Contains(t, manage("persona edit", Args{"persona": "ルナ", "nsfw": "true"}).Text, "🔞")
	testkit.Contains(t, r.sendFile(garden, "Admin", "persona import", card(`"nsfw"`)).Text, "replaces", "🔞")
	testkit.Contains(t, r.sendFile(garden, "Admin", "persona import", card("")).Text, "🔞")
	testkit.Contains(t, r.admin(hall, "mode persona:ルナ"), "speaks here now")
	testkit.Equal(t, len(strings.Fields(r.suggestions(garden, "persona edit", "persona", ""))), 1)

	// An export keeps the admin's choice, whatever the tags say.
	r.sendFile(garden, "Admin", "persona import", card(`"nsfw"`))
	manage("persona edit", Args{"persona": "ルナ", "nsfw": "false"})
	exported := manage("persona export", Args{"persona": "ルナ"}).File.Data
	away := Place{Place: store.Place{Channel: "away", Server: "elsewhere"}, Lang: "en"}
	testkit.Lacks(t, r.sendFile(away, "Admin", "persona import", string(exported)).Text, "🔞")
}
