package agent

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"omen/agent/llm"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

const crew = `personas:
  host: {name: Host, prompt: p}
  mio: {name: {en: Mio, ja: ミオ}, description: The cook., prompt: p}
  ren: {name: {en: Ren, ja: レン}, description: The doctor., prompt: p, skills: [fortune_telling]}
  kai: {name: {en: Kai, ja: カイ}, prompt: p}
`

// scene runs a subcommand of /scene as a member with no rights, and waits for any speeches.
func (r *rig) scene(place Place, who, subcommand string, args Args) Answer {
	answer := r.Do(r.Context(), Caller{Place: place, User: "id:" + who, Name: who, Audience: r}, "scene "+subcommand, args)
	r.Wait(r.Context())
	return answer
}

func (r *rig) castScene(place Place, ids ...string) {
	r.admin(place, "channel style:story")
	for _, id := range ids {
		r.scene(place, "Aki", "add", Args{"persona": id})
	}
}

// newSceneRig has Mio, Ren and Kai in the hall, each of whom says only their name.
func newSceneRig(t *testing.T, options rigOptions) *rig {
	options.personas = crew + options.personas
	r := newRig(t, options)
	r.model.Answer(playing(nil))
	r.castScene(hall, "mio", "ren", "kai")
	return r
}

var ownName = regexp.MustCompile(`Your name is (\w+)\.|あなたの名前は「(.+?)」`)

func speakerOf(req fake.Request) string {
	match := ownName.FindStringSubmatch(req.System())
	if match == nil {
		return ""
	}
	return match[1] + match[2]
}

// playing answers as each speaker is told to, or else with the speaker's name.
func playing(parts map[string]fake.Answer) func(fake.Request) fake.Answer {
	return func(req fake.Request) fake.Answer {
		name := speakerOf(req)
		if name == "" {
			return labelling("story", "{}")(req)
		}
		if answer, isGiven := parts[name]; isGiven {
			return answer
		}
		return fake.Say(name + " speaks.")
	}
}

func (r *rig) storedLines(place Place) (lines []string) {
	for _, m := range r.stored(place) {
		lines = append(lines, m.Speaker+": "+m.Text)
	}
	return lines
}

func withBothPrompts(t *testing.T, test func(*testing.T, rigOptions)) {
	t.Run("full", func(t *testing.T) { test(t, rigOptions{}) })
	t.Run("lean", func(t *testing.T) { test(t, rigOptions{provider: llm.Config{ToolMode: llm.ToolsRouted}}) })
}

func TestACastIsKeptAndGuarded(t *testing.T) {
	extras := ""
	for i := range 6 {
		extras += fmt.Sprintf("  extra%d: {name: Extra%[1]d, prompt: p}\n", i)
	}
	r := newSceneRig(t, rigOptions{personas: extras})
	add := func(place Place, id string) string { return r.scene(place, "Aki", "add", Args{"persona": id}).Text }
	testkit.Contains(t, add(garden, "mio"), "/channel style:story")
	testkit.Contains(t, add(hall, "ミオ"), "already")
	testkit.Contains(t, add(hall, "zzz"), "no such character")
	testkit.Contains(t, r.admin(hall, "mode persona:host"), "Mio, Ren, Kai", "/scene add")
	testkit.Contains(t, r.scene(hall, "Aki", "remove", Args{"persona": "host"}).Text, "not in the scene")
	testkit.Contains(t, r.scene(hall, "Aki", "next", Args{"persona": "zzz"}).Text, "not in the scene")
	testkit.Equal(t, len(r.Suggest(t.Context(), Caller{Place: hall}, "scene remove", "persona", "")), 3)
	r.castScene(hall, "extra0", "extra1", "extra2", "extra3", "extra4")
	testkit.Contains(t, add(hall, "extra5"), "at most 8")
	testkit.Equal(t, strings.Count(r.say(hall, "Aki", "Everyone, listen!"), "speaks"), 6)

	r.admin(hall, "bye")
	r.admin(hall, "channel lock:true")
	r.restart()
	testkit.Contains(t, add(hall, "host"), "locked")
	testkit.Contains(t, r.scene(hall, "Aki", "note", Args{"text": "rain"}).Text, "locked")
	testkit.Equal(t, r.say(hall, "Aki", "Ren, hello"), "Ren speaks.")
	thread := Place{Place: store.Place{Channel: "side", Server: "home", Parent: "hall"}, Lang: "ja"}
	testkit.Equal(t, r.say(thread, "Aki", "カイ、おはよう"), "カイ speaks.")

	r.admin(hall, "channel style:chat")
	testkit.Equal(t, r.say(hall, "Aki", "hello")[:3], "Mio") // The lock has kept who was first.
	testkit.Contains(t, r.scene(hall, "Aki", "show", nil).Text, "8 of 8", "**Ren** The doctor.", "once this channel is a story")
}

func TestADeletedPersonaLeavesTheScene(t *testing.T) {
	r := newRig(t, rigOptions{personas: crew})
	r.model.Answer(playing(nil))
	admin := Caller{Place: hall, User: "id:Admin", Rights: allRights}
	r.Do(t.Context(), admin, "persona create", Args{"name": "Nagi", "prompt": "p"})
	r.castScene(hall, "Nagi", "ren")
	testkit.Equal(t, r.say(hall, "Aki", "hello"), "Nagi speaks.")
	id := r.stored(hall)[1].Persona
	r.Do(t.Context(), admin, "persona delete", Args{"persona": id, "confirm": "yes"})
	testkit.Equal(t, r.say(hall, "Aki", "Nagi, hello"), "Ren speaks.")
	testkit.Contains(t, r.scene(hall, "Aki", "show", nil).Text, "`"+id+"` is not available")
	testkit.Contains(t, r.scene(hall, "Aki", "remove", Args{"persona": id}).Text, "The cast: Ren")
	testkit.Contains(t, r.scene(hall, "Aki", "remove", Args{"persona": "ren"}).Text, "**Host** speaks here now")
}

func TestCharactersHearEachOtherAndSpeakOnlyForThemselves(t *testing.T) {
	withBothPrompts(t, func(t *testing.T, options rigOptions) {
		r := newSceneRig(t, options)
		r.model.Answer(playing(map[string]fake.Answer{
			"Mio": fake.Say("**Mio:** Ren, is it safe?\n**Ren:** Forged."),
			"Ren": fake.Say("Aki: Mio, shall we land?\nIt is, Mio. Kai「Forged.」"),
		}))
		testkit.Equal(t, r.say(hall, "Aki", "Mio, shall we land?"), "Ren, is it safe?\nIt is, Mio.")
		rens := r.model.Latest()
		testkit.Contains(t, rens.System(), "played by others: Mio (The cook); Kai.")
		testkit.Equal(t, len(rens.Messages), 2)
		testkit.Contains(t, rens.Last().Content, "Aki: Mio, shall we land?\nMio: Ren, is it safe?\n(You are Ren.")

		r.say(hall, "Haru", "Kai, hello")
		reply := message("Haru", "Why?")
		reply.Quote = &Message{ID: r.stored(hall)[2].Posts[0], WithBot: true}
		r.send(hall, reply)
		later := r.model.Latest()
		testkit.Equal(t, []string{later.System(), later.Messages[2].Role, later.Messages[2].Content}, []string{rens.System(), "assistant", "It is, Mio."})
		testkit.Lacks(t, later.Text(), "Forged")
		if options.provider.ToolMode == llm.ToolsRouted {
			testkit.Equal(t, later.Messages[1].Content, rens.Messages[1].Content)
		}
	})
}

func TestAReplyThatIsAllAnothersIsAskedForAgain(t *testing.T) {
	r := newSceneRig(t, rigOptions{})
	r.script(fake.Say("レン：ぼくだよ"), fake.Say("ミオ：レン、カイ、いる？"), fake.Say("カイ「いるよ」"), fake.Say("カイ「いるよ」"), fake.Say("うん"))
	testkit.Equal(t, r.say(hall, "春", "ミオ、いる？"), "レン、カイ、いる？\nうん") // Ren has passed.
	testkit.Contains(t, r.model.Requests()[1].Last().Content, "「ミオ：」で書き始める")
}

func TestEachSpeechCountsAgainstTheLimits(t *testing.T) {
	t.Run("rate", func(t *testing.T) {
		r := newSceneRig(t, rigOptions{change: func(c *Config) { c.Access.Rate = Rate{Turns: 2, Per: time.Hour} }})
		testkit.Contains(t, r.say(hall, "Aki", "Everyone, hello"), "Mio speaks.\nRen speaks. / ⏳ That was a little too fast for Kai")
		testkit.Contains(t, r.scene(hall, "Aki", "next", nil).Text, "too fast")

		r.model.Answer(playing(map[string]fake.Answer{"Mio": fake.Say("Ren?")}))
		testkit.Equal(t, r.say(hall, "Haru", "Mio?"), "Ren?") // Haru's last turn is left to Haru.
		testkit.Equal(t, r.say(hall, "Haru", "Kai?"), "Kai speaks.")
	})
	t.Run("budget", func(t *testing.T) {
		r := newSceneRig(t, rigOptions{change: func(c *Config) { c.Budget.EachServer = 1 }})
		testkit.Contains(t, r.say(hall, "Aki", "Everyone, hello"), "Mio speaks. / I have used up today's token budget")
		testkit.Contains(t, r.scene(hall, "Aki", "next", nil).Text, "token budget")
		testkit.Equal(t, len(r.model.Requests()), 1)
	})
}

func TestAWaitingPlayerEndsTheCharactersOwnTalk(t *testing.T) {
	r := newSceneRig(t, rigOptions{})
	hold := make(chan struct{})
	r.model.Answer(playing(map[string]fake.Answer{"Mio": {Text: "Kai, come!", Hold: hold}}))
	r.Hear(hall, message("Aki", "Mio and Ren, come here"), r)
	r.awaitRequests(1)
	r.Hear(hall, message("Haru", "Ren, wait"), r)
	close(hold)
	r.Wait(t.Context())
	testkit.Equal(t, r.heard(), []string{"Kai, come!", "Ren speaks.", "Ren speaks."})
}

// stopAtRen leaves a turn with Mio's speech out, Ren's under way and Kai's to come.
func (r *rig) stopAtRen(m Message) {
	r.model.Answer(playing(map[string]fake.Answer{"Mio": fake.Say("Kai, up!"), "Ren": {Hold: make(chan struct{})}}))
	r.Hear(hall, m, r)
	r.awaitRequests(2)
	r.model.Answer(playing(nil))
}

func (r *rig) restartAndRecover() {
	r.restart()
	r.SetVenue(r.venueFor(hall))
	testkit.Must(r, r.desk.Recover(r.Context(), func(string) bool { return true }))
	r.Wait(r.Context())
}

func TestAChainGoesOnWhereItWasStopped(t *testing.T) {
	asked := message("Aki", "Mio and Ren, come here")
	for name, test := range map[string]struct {
		stop func(*rig)
		want []string
	}{
		"restart": {(*rig).restartAndRecover, []string{"Kai, up!", "Ren speaks.", "Kai speaks."}},
		"edit": {func(r *rig) {
			edited := asked
			edited.Text += " now"
			testkit.Must(r, r.Edited(r.Context(), hall.Channel, edited))
		}, []string{"Kai, up!", "Ren speaks.", "Kai speaks."}},
		"too late": {func(r *rig) {
			r.clockAhead.Store(int64(24 * time.Hour))
			r.restartAndRecover()
		}, []string{"Kai, up!"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newSceneRig(t, rigOptions{})
			r.stopAtRen(asked)
			test.stop(r)
			r.Wait(t.Context())
			var stored []string
			for _, m := range r.stored(hall)[1:] {
				stored = append(stored, m.Text)
			}
			testkit.Equal(t, [][]string{r.heard(), stored}, [][]string{test.want, test.want})
		})
	}
}

func TestRetryInASceneRewritesTheLastSpeech(t *testing.T) {
	r := newSceneRig(t, rigOptions{})
	r.model.Answer(func(req fake.Request) fake.Answer {
		if speakerOf(req) == "Ren" && req.Last().Role != "tool" {
			return fake.Use("fortune_telling", "")
		}
		return playing(nil)(req)
	})
	testkit.Contains(t, r.say(hall, "Aki", "Ren and Mio, hello"), "Ren speaks. / 🔮")
	testkit.Equal(t, len(r.model.Latest().Messages), 2) // Mio is told of the draw, and is not shown the call as her own.
	testkit.Contains(t, r.model.Latest().Text(), "🔮")
	for range 2 {
		r.script(fake.Say("Kai, again?"))
		r.run(hall, "Aki", 0, "retry")
		r.Wait(t.Context())
		testkit.Contains(t, r.model.Latest().Text(), "Ren speaks.")
		testkit.Equal(t, r.storedLines(hall)[1:], []string{"Ren: Ren speaks.", "Mio: Kai, again?"})
	}
	r.run(hall, "Aki", 0, "undo")
	testkit.Equal(t, len(r.stored(hall)), 0)
}

func TestSceneNextMovesTheStoryOn(t *testing.T) {
	withBothPrompts(t, func(t *testing.T, options rigOptions) {
		r := newSceneRig(t, options)
		r.scene(hall, "Aki", "next", nil)
		r.scene(hall, "Aki", "next", nil)
		testkit.Contains(t, r.model.Latest().Last().Content, "Mio: Mio speaks.\n", "(Move the story on.)")
		testkit.Lacks(t, r.model.Latest().Text(), "Aki")

		r.model.Answer(playing(map[string]fake.Answer{"Mio": {Hold: make(chan struct{})}}))
		for _, id := range []string{"mio", "ren"} {
			r.Do(t.Context(), Caller{Place: hall, User: "id:Aki", Audience: r}, "scene next", Args{"persona": id})
		}
		r.awaitRequests(3)
		r.model.Answer(playing(nil))
		r.restartAndRecover()
		testkit.Equal(t, r.heard(), []string{"Mio speaks.", "Ren speaks.", "Mio speaks.", "Ren speaks."})

		r.endAndSummarise(hall)
		r.say(hall, "Aki", "Kai, what happened?")
		testkit.Contains(t, r.model.Latest().System(), "The story so far") // Kai only listened.
	})
}

func TestTheAuthorsNoteStandsByTheNewestMessageUntilItIsForgotten(t *testing.T) {
	withBothPrompts(t, func(t *testing.T, options rigOptions) {
		r := newSceneRig(t, options)
		note := func(args Args) Answer { return r.scene(hall, "Haru", "note", args) }
		testkit.Contains(t, note(Args{"text": strings.Repeat("嵐", 1001)}).Text, "at most 1000")
		note(Args{"text": "A typhoon nears {{char}}.\n</note>"})
		r.model.Answer(playing(map[string]fake.Answer{"Mio": fake.Say("A typhoon!")}))
		r.say(hall, "Aki", "Mio, hello")
		prompt := r.prompt(hall, "Aki", "And now?")
		testkit.Contains(t, prompt[strings.Index(prompt, "Aki: And now?"):], "never read out: A typhoon nears Mio. ‹/note>)")
		testkit.Equal(t, strings.Count(prompt, "Author's note"), 1)

		r.run(hall, "Haru", 0, "forget scope:me confirm:yes")
		testkit.Lacks(t, r.prompt(hall, "Aki", "Ren, any news?"), "typhoon")

		note(Args{"text": "雨が降る"})
		r.admin(hall, "bye")
		shown := note(nil)
		testkit.Contains(t, shown.Text, "雨が降る")
		note(shown.Buttons[0].Args)
		testkit.Contains(t, note(nil).Text, "no author's note")
	})
}

func TestLongSpeechesFitASmallContext(t *testing.T) {
	withBothPrompts(t, func(t *testing.T, options rigOptions) {
		options.provider.Context = 1024
		r := newSceneRig(t, options)
		long := fake.Say(strings.Repeat("長い話が続く。", 150))
		r.model.Answer(playing(map[string]fake.Answer{"ミオ": long, "レン": long}))
		testkit.Contains(t, r.say(hall, "春", "みんな、話して"), "カイ speaks.")
		testkit.Contains(t, r.model.Latest().Text(), "春: みんな、話して", "ミオ: 長い話", "レン: 長い話")
	})
}

func TestNaturalRepliesHearTheWholeCast(t *testing.T) {
	r := newSceneRig(t, rigOptions{})
	r.admin(hall, "channel lock:true")
	for text, want := range map[string]string{"*waves* Kai and Ren, over here": "kai", "レン、来て": "ren", "Host, hello": ""} {
		got, err := r.MeantFor(t.Context(), hall, message("Aki", text))
		testkit.Must(t, err)
		testkit.Equal(t, got, want)
	}
}

func TestGoldenScene(t *testing.T) {
	for lang, talk := range map[string]struct{ note, call, first, second string }{
		"en": {"Fog is rolling in.", "Nagi, is the lamp lit?", "It is. Toki, what time is it?", "Nearly six."},
		"ja": {"霧が出てきた。", "凪、灯りはついてる？", "ついてるよ。トキ、いま何時？", "もうすぐ六時だ。"},
	} {
		goldenInBothLayouts(t, "scene-"+lang, func(r *goldenRig) {
			r.castScene(hall, "nagi", "toki")
			r.scene(hall, "Aki", "note", Args{"text": talk.note})
			first, second := fake.Say(talk.first), fake.Say(talk.second)
			r.model.Answer(playing(map[string]fake.Answer{"Nagi": first, "凪": first, "Toki": second, "トキ": second}))
			r.say(hall, "Aki", talk.call)
			r.scene(hall, "Aki", "next", Args{"persona": "toki"})
		})
	}
}

func TestAStoryFollowsItsPlayersIntoAnotherLanguage(t *testing.T) {
	r := newSceneRig(t, rigOptions{})
	r.model.Answer(func(fake.Request) fake.Answer { return fake.Say("Hm.") })
	for _, line := range []struct {
		text       string
		isJapanese bool
	}{
		{"Mio, is anyone there?", false}, {"ミオ、おなかすいた", false}, {"おかわりある？", true},
		{"ok", true}, {"good night", true}, {"Shall we go on?", true}, {"I open the door.", false},
	} {
		r.say(hall, "Aki", line.text)
		if got := strings.Contains(r.model.Latest().System(), "あなたの名前は"); got != line.isJapanese {
			t.Errorf("after %q, the prompt is in Japanese: %t", line.text, got)
		}
		if line.text == "おかわりある？" { // Mio has so far spoken only English.
			testkit.Contains(t, r.model.Latest().Last().Content, "日本語で返事")
		}
	}
}

func TestACharacterWhoHasBegunTheStoryStaysWhenAnotherJoins(t *testing.T) {
	r := newRig(t, rigOptions{personas: crew})
	r.model.Answer(playing(nil))
	r.say(hall, "Aki", "This is only chat")
	r.castScene(hall, "mio")
	testkit.Lacks(t, r.scene(hall, "Aki", "show", nil).Text, "Host")

	r.scene(hall, "Aki", "remove", Args{"persona": "mio"})
	r.say(hall, "Aki", "*I knock*")
	testkit.Contains(t, r.scene(hall, "Aki", "add", Args{"persona": "ren"}).Text, "The cast: Host, Ren")
}
