package agent

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

const reactingCast = `personas:
  nagi: {name: Nagi, prompt: You keep a lighthouse., skills: [react]}
  dj: {name: DJ, prompt: You spin records., skills: [play_song]}
skills:
  play_song: {description: Start a track., http: {url: "http://127.0.0.1:1/"}, allow: [everyone]}
default: nagi
`

// seeingAudience has a room, and takes reactions.
type seeingAudience struct {
	*rig
	room      Room
	reactions []string
	// during, if set, is called as a reaction is made.
	during func()
}

func (a *seeingAudience) Room() Room { return a.room }

func (a *seeingAudience) React(_ context.Context, _, emoji string) error {
	a.reactions = append(a.reactions, emoji)
	if a.during != nil {
		a.during()
	}
	return nil
}

func (*seeingAudience) Unreact(context.Context, string, string) error { return nil }

// tell returns the posts that answer a message.
func (a *seeingAudience) tell(text string) string {
	before := len(a.heard())
	a.Hear(hall, message("Aki", text), a)
	a.Wait(a.Context())
	return strings.Join(a.heard()[before:], "\n")
}

func inBothPrompts(t *testing.T, test func(*testing.T, *rig)) {
	options := rigOptions{personas: reactingCast}
	t.Run("full", func(t *testing.T) { test(t, newRig(t, options)) })
	t.Run("lean", func(t *testing.T) { test(t, newRoutedRig(t, options)) })
}

func (r *rig) reactToLastPost(who, emoji string) {
	stored := r.stored(hall)
	testkit.Must(r, r.Reacted(r.Context(), hall, Reaction{Post: stored[len(stored)-1].Posts[0], Author: "id:" + who, Name: who, Emoji: emoji}))
}

func TestTheRoomIsToldOnceInEachPrompt(t *testing.T) {
	inBothPrompts(t, func(t *testing.T, r *rig) {
		a := &seeingAudience{rig: r, room: Room{Name: "雑談", Topic: "のんびり", Emoji: []string{"wave", "blob"}}}
		a.tell("hello")
		a.tell("again")
		for _, told := range []string{"“雑談”", "“のんびり”", ":blob: :wave:"} {
			testkit.Equal(t, strings.Count(r.model.Latest().Text(), told), 1)
		}
		a.room.Name = "lounge"
		a.tell("and again")
		testkit.Equal(t, strings.Count(r.model.Latest().Text(), "“lounge”"), 1)
	})
}

func TestReactionsAreBoundedAndToldOnce(t *testing.T) {
	inBothPrompts(t, func(t *testing.T, r *rig) {
		r.say(hall, "Aki", "hello")
		for i := range 50 {
			r.reactToLastPost(fmt.Sprint("Fan", i), "🎉")
		}
		prompt := r.prompt(hall, "Aki", "well")
		if !strings.Contains(prompt, "Fan49 reacted with 🎉") || strings.Count(prompt, "🎉") > 10 {
			t.Error(prompt)
		}
		testkit.Equal(t, strings.Count(r.prompt(hall, "Aki", "so"), "🎉"), 0)
	})
}

func TestAReactionIsToldOnceToASpeakerWhoIsNotAScenesLast(t *testing.T) {
	r := newSceneRig(t, rigOptions{})
	r.say(hall, "Aki", "Mio, hello")
	r.reactToLastPost("Haru", "🎉")
	r.say(hall, "Aki", "Mio and Ren, what is for dinner?")
	testkit.Equal(t, strings.Count(r.prompt(hall, "Aki", "Mio, thanks"), "🎉"), 0)
}

func TestReactionsAreForgotten(t *testing.T) {
	for name, act := range map[string]func(*rig){
		"forget me": func(r *rig) {
			r.Do(r.Context(), Caller{Place: hall, User: "id:Haru"}, "forget", Args{"scope": "me", "confirm": "yes"})
		},
		"forget everywhere": func(r *rig) { testkit.Must(r, r.eraser.ForgetEverywhere(r.Context(), "id:Haru")) },
		"block":             func(r *rig) { r.admin(hall, "block user:id:Haru") },
		"undo":              func(r *rig) { r.admin(hall, "undo") },
		"a day": func(r *rig) {
			r.clockAhead.Store(int64(25 * time.Hour))
			r.upkeep.Sweep(r.Context())
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, rigOptions{personas: reactingCast})
			r.say(hall, "Aki", "hello")
			r.reactToLastPost("Haru", "🎉")
			act(r)
			testkit.Equal(t, strings.Count(r.prompt(hall, "Aki", "well"), "🎉"), 0)
		})
	}
}

func TestWhenAReactionEndsTheTurn(t *testing.T) {
	react := fake.Use("react", `{"emoji":"👍"}`)
	withWords := react
	withWords.Text = "Sure."
	for _, c := range []struct {
		message, posted string
		answers         []fake.Answer
	}{
		{"thanks", "", []fake.Answer{react}},
		{"ready?", "Sure.", []fake.Answer{withWords}},
		{"灯台は何色？", "白です", []fake.Answer{react, fake.Say("白です")}},
		{"ready?", "", []fake.Answer{react, fake.Say("👍")}},
		{"ready?", "", []fake.Answer{react, fake.Say(""), fake.Say("")}},
	} {
		a := &seeingAudience{rig: newRig(t, rigOptions{personas: reactingCast})}
		a.script(c.answers...)
		testkit.Equal(t, a.tell(c.message), c.posted)
		testkit.Equal(t, a.reactions, []string{"👍"})
		testkit.Equal(t, len(a.model.Requests()), len(c.answers))
		testkit.Equal(t, a.tell("next"), "ok")
	}
}

func TestInRoutedModeAReplyOfOneEmojiIsAReaction(t *testing.T) {
	a := &seeingAudience{rig: newRoutedRig(t, rigOptions{personas: reactingCast})}
	answerWith := func(reply string) {
		a.model.Answer(func(req fake.Request) fake.Answer {
			if isRouter(req) {
				return fake.Say("story")
			}
			return fake.Say(reply)
		})
	}
	answerWith("🎉")
	testkit.Equal(t, a.tell("合格したよ"), "")
	answerWith("おめでとう🎉")
	testkit.Equal(t, a.tell("やったね"), "おめでとう🎉")
	testkit.Equal(t, strings.Contains(a.model.Latest().Text(), "reacted"), false)
	a.admin(hall, "mode persona:dj")
	answerWith("🎉")
	testkit.Equal(t, a.tell("合格したよ"), "🎉")
	testkit.Equal(t, a.reactions, []string{"🎉"})
}

// seeingVenue has one channel.
type seeingVenue struct{ audience *seeingAudience }

func (seeingVenue) Owns(string) bool { return true }

func (v seeingVenue) Locate(context.Context, store.Place) (Place, Audience, bool) {
	return hall, v.audience, true
}

func TestAReactionThatWasCutShortIsMadeAgainWithoutTheModel(t *testing.T) {
	r := newRig(t, rigOptions{personas: reactingCast})
	r.script(fake.Use("react", `{"emoji":"👍"}`))
	a := &seeingAudience{rig: r, during: r.stop}
	a.tell("thanks")
	r.restart()
	a.during = nil
	r.SetVenue(seeingVenue{a})
	testkit.Must(t, r.Recover(r.Context(), func(string) bool { return true }))
	r.Wait(r.Context())
	testkit.Equal(t, a.reactions, []string{"👍", "👍"})
	testkit.Equal(t, len(r.model.Requests()), 1)
	testkit.Equal(t, len(r.heard()), 0)
}

func TestTheCharacterIsToldWhatItCannotDo(t *testing.T) {
	inBothPrompts(t, func(t *testing.T, r *rig) {
		testkit.Equal(t, strings.Count(r.prompt(hall, "Aki", "play some music"), "play music"), 1)
		r.admin(garden, "channel style:story")
		testkit.Equal(t, strings.Count(r.prompt(garden, "Aki", "play some music"), "play music"), 0)
	})
	r := newRoutedRig(t, rigOptions{personas: reactingCast})
	testkit.Equal(t, strings.Count(r.prompt(hall, "Aki", "I love music"), "play music"), 0)
	r.admin(hall, "mode persona:dj")
	testkit.Equal(t, strings.Count(r.prompt(hall, "Aki", "play some music"), "play music"), 0)
}

func TestTheRouterDoesNotReadAPreviewAsARequest(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.model.Answer(labelling("fortune", "{}"))
	r.say(hall, "Aki", "https://example.com/\n[embed: 今日の運勢を占って / おみくじを引いて]")
	for _, req := range r.model.Requests() {
		testkit.Equal(t, strings.Contains(req.Text(), "おみくじを引いて]"), !isRouter(req))
	}
}
