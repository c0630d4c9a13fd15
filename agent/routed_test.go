package agent

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"omen/agent/llm"
	"omen/agent/skill"
	fake "omen/internal/fakemodel"
	"omen/internal/fakeweb"
	"omen/internal/testkit"
	"omen/store"
)

func isRouter(req fake.Request) bool {
	return strings.HasPrefix(req.System(), "You sort chat messages")
}

// labelling answers the router with a label, any second question with the arguments,
// and all else plainly.
func labelling(label, arguments string) func(fake.Request) fake.Answer {
	return func(req fake.Request) fake.Answer {
		switch {
		case !isRouter(req):
			return plainAnswers(req)
		case req.Has("response_format"):
			return fake.Say(arguments)
		}
		return fake.Say(label)
	}
}

func newRoutedRig(t *testing.T, options rigOptions) *rig {
	options.provider.ToolMode = llm.ToolsRouted
	r := newRig(t, options)
	r.model.Answer(labelling("story", "{}"))
	return r
}

func TestRoutedModeSwitchesAndDrawsBeforeTheCharacterSpeaks(t *testing.T) {
	var trace testkit.Log
	r := newRoutedRig(t, rigOptions{change: func(c *Config) { c.Trace = func(line string) { fmt.Fprintln(&trace, line) } }})
	r.admin(hall, "mode persona:masaru")
	reply := r.say(hall, "春", "運勢を占って")
	testkit.Contains(t, reply, "ok / 🎭 占い師 / 🔮 ")
	testkit.Contains(t, trace.String(), `change_chat_mode({"mode":"fortune_teller"}) → `, "fortune_telling({}) → ")

	requests := r.model.Requests()
	testkit.Equal(t, len(requests), 2)
	_, drawn, _ := strings.Cut(reply, "🔮 ")
	testkit.Contains(t, requests[1].Last().Content, "「"+drawn+"が出ました。」")
	testkit.Lacks(t, string(requests[1].Raw), `"tools"`, "fortune_telling", "<note>", "tool_call")

	testkit.Contains(t, r.say(hall, "春", "もう一回！"), "🔮")
	testkit.Contains(t, r.say(hall, "春", "おやすみ"), "👋")
}

var clockInPrompt = regexp.MustCompile(`(?:\w+day )?\d{4}-\d\d-\d\d(?:\(.\))?|\d\d:\d\d`)

func TestTheLeanPromptOnlyGrows(t *testing.T) {
	const personas = `
personas:
  nagi:
    name: {en: Nagi, ja: 凪}
    prompt: {en: You keep a lighthouse. Call get_location when asked where., ja: あなたは灯台守です。場所を聞かれたら get_location を使います。}
    skills: [get_location]
    rules: "{{original}}"
    reminder: {en: Speak softly., ja: 静かに話す。}
    examples: [{en: The tide turns., ja: 潮が変わるね。}]
    dialogues: [{user: {en: Windy today., ja: 風が強いね。}, reply: {en: "It sings, {{user}}.", ja: 歌っているんだよ。}}]
    lore: [{keys: [lamp, ランプ], text: {en: The lamp is a century old., ja: ランプは百年前のもの。}}]
`
	for lang, lines := range map[string][]string{"en": {"Nice lamp.", "Where are you?", "That lamp again."}, "ja": {"いいランプだね", "どこにいるの？", "またランプの話"}} {
		r := newRoutedRig(t, rigOptions{personas: personas, change: func(c *Config) { c.Location = "Cape Muroto" }})
		before := ""
		for i, line := range lines {
			r.model.Answer(labelling([]string{"story", "where", "story"}[i], ""))
			r.say(hall, "Aki", line)
			now := r.model.Latest().Transcript()
			if !strings.HasPrefix(now, before) {
				t.Fatalf("the prompt\n%s\ndoes not go on from\n%s", now, before)
			}
			before = now
		}
		// The time is told again if the talk runs into the next ten minutes.
		if len(regexp.MustCompile(`\d\d:\d\d`).FindAllString(before, -1)) == 1 {
			testkit.Golden(t, "lean-"+lang, clockInPrompt.ReplaceAllString(before, "…"))
		}
	}
}

func TestOtherModesShowDialoguesAsExamples(t *testing.T) {
	r := newRig(t, rigOptions{personas: "personas: {a: {name: A, prompt: P, dialogues: [{user: 元気？, reply: まあね。}]}}"})
	r.say(hall, "春", "こんにちは")
	testkit.Contains(t, r.model.Latest().System(), "「元気？」に対して：まあね。")
}

func TestACharacterWithNoDiceIsToldToMakeUpNoRoll(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.model.Answer(labelling("talk", "{}"))
	testkit.Contains(t, r.prompt(hall, "Aki", "roll 2d6 for me"), "You cannot do that here")
	for range 2 {
		r.script(fake.Say("I can't do that here. Sorry!"))
		testkit.Equal(t, r.say(hall, "Aki", "roll 2d6"), "I can't do that here. Sorry!")
	}
	r.model.Answer(labelling("talk", "{}"))
	testkit.Lacks(t, r.prompt(hall, "Aki", "Let's roll the dice and order sushi"), "You cannot do that here")
}

func TestACharacterWhoIsCalledIsToldSoOnce(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.model.Answer(labelling("call Masaru", "{}"))
	testkit.Contains(t, r.prompt(hall, "Aki", "Get me Masaru."), "They have called for you")
	r.model.Answer(labelling("talk", "{}"))
	testkit.Lacks(t, r.prompt(hall, "Aki", "Nice to see you."), "They have called for you")
}

func TestABriefingDoesNotOutliveWhatItRetells(t *testing.T) {
	for name, forgetIn := range map[string]Place{"the same channel": hall, "another channel": garden} {
		t.Run(name, func(t *testing.T) {
			r := newRoutedRig(t, rigOptions{})
			source, here := forgetIn, hall
			source.IsPublic = func(string) bool { return true }
			here.IsPublic = source.IsPublic
			r.admin(here, "server memory:server")
			r.say(source, "春", "金庫の暗証番号はカワセミだよ")
			r.endAndSummarise(source)
			testkit.Contains(t, r.prompt(here, "Aki", "金庫の暗証番号は何だっけ"), "カワセミ")
			testkit.Contains(t, r.prompt(here, "Aki", "なるほど"), "カワセミ")
			r.run(source, "春", 0, "forget scope:me confirm:yes")
			testkit.Lacks(t, r.prompt(here, "Aki", "ふうん"), "カワセミ")
		})
	}
}

func TestALockHoldsInRoutedMode(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.admin(hall, "mode persona:masaru")
	r.admin(hall, "channel lock:true")
	testkit.Equal(t, r.say(hall, "Aki", "Tell my fortune, please."), "ok")
	testkit.Contains(t, r.model.Latest().Last().Content, "You cannot do that here")
	testkit.Equal(t, r.say(hall, "Aki", "Goodbye!"), "ok")
}

func TestAFailedRouterLeavesPlainTalk(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.script(fake.Refuse(http.StatusForbidden, "not today"))
	testkit.Equal(t, r.say(hall, "春", "占って"), "ok")
	testkit.Contains(t, r.log.String(), "the router failed", "not today")
}

func TestTheRouterCountsAgainstTheBudget(t *testing.T) {
	r := newRoutedRig(t, rigOptions{change: func(c *Config) { c.Budget.WholeBot = 500 }})
	testkit.Contains(t, r.say(hall, "Aki", "Hello"), "token budget")
	testkit.Equal(t, len(r.model.Requests()), 1)
}

func TestARoutedSkillIsNotRunAgainAfterAKillOrARetry(t *testing.T) {
	var runs atomic.Int64
	robot := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, "walk number %d", runs.Add(1)) }))
	defer robot.Close()
	r := newRoutedRig(t, rigOptions{personas: `
personas: {bot: {name: Bot, prompt: P, skills: [walk]}}
skills: {walk: {description: Walk., parameters: {properties: {metres: {type: number}}}, http: {url: "` + robot.URL + `"}, allow: [everyone]}}`})
	r.model.Answer(func(req fake.Request) fake.Answer {
		if isRouter(req) {
			return labelling("walk", `{"metres":1}`)(req)
		}
		return fake.Answer{Hold: make(chan struct{})}
	})
	r.Hear(hall, message("春", "歩いて"), r)
	r.awaitRequests(3)
	r.model.Answer(labelling("walk", `{"metres":2}`))
	r.restart()
	r.SetVenue(routedVenue{r})
	testkit.Must(t, r.Recover(t.Context(), func(string) bool { return true }))
	r.Wait(t.Context())
	testkit.Equal(t, r.heard(), []string{"ok / ⚙ walk"})

	r.run(hall, "春", 0, "retry")
	r.Wait(t.Context())
	testkit.Equal(t, len(r.heard()), 2)
	testkit.Contains(t, r.model.Latest().Last().Content, "walk number 1")
	testkit.Equal(t, runs.Load(), 1)
}

type routedVenue struct{ audience Audience }

func (routedVenue) Owns(string) bool { return true }

func (v routedVenue) Locate(context.Context, store.Place) (Place, Audience, bool) {
	return hall, v.audience, true
}

func TestRoutedResearchUsesNoTools(t *testing.T) {
	web := fakeweb.New(t, time.Now())
	r := newRoutedRig(t, rigOptions{change: func(c *Config) {
		c.Services = skill.Services{WeatherURL: web.URL, GeocodingURL: web.URL, WikipediaURL: web.URL}
	}})
	r.admin(hall, "mode persona:ayaka")
	r.model.Answer(labelling("weather 大阪", ""))
	testkit.Contains(t, r.say(hall, "春", "明日の大阪の天気は？"), "降水確率85%")
	r.model.Answer(labelling("search 富士山", ""))
	testkit.Contains(t, r.say(hall, "春", "富士山について調べて"), "🔎")
	spoken := false
	for _, req := range r.model.Requests() {
		testkit.Equal(t, len(req.Tools), 0)
		spoken = spoken || strings.Contains(req.Last().Content, "結果：the gist")
	}
	testkit.Equal(t, spoken, true)
}

func TestAReplyIsToldToOpenWithTheResult(t *testing.T) {
	web := fakeweb.New(t, time.Now())
	const en, ja = 0, 1
	// The character's own hand and the verdict follow from each other, as the member throws rock.
	openings := map[string][]string{
		"✊": {"“A draw, I threw rock too!”", "「グーであいこ！」"},
		"✋": {"“I won with paper!”", "「パーで勝った！」"},
		"✌": {"“I lost with scissors!”", "「チョキで負けた！」"},
	}
	for lang, talk := range map[int]struct{ hand, question, city, sky string }{
		en: {"Rock!", "Will it rain in Osaka tomorrow?", "Osaka", "“rain”"},
		ja: {"グー！", "明日の大阪の天気は？", "大阪", "「雨」"},
	} {
		r := newRoutedRig(t, rigOptions{change: func(c *Config) {
			c.Services = skill.Services{WeatherURL: web.URL, GeocodingURL: web.URL}
		}})
		r.admin(hall, "mode persona:rock_paper_scissors_boy")
		r.model.Answer(labelling("throw rock", ""))
		for range 8 {
			hands := regexp.MustCompile(`[✊✋✌]`).FindAllString(r.say(hall, "Aki", talk.hand), -1)
			testkit.Contains(t, r.model.Latest().Last().Content, openings[hands[1]][lang])
		}
		r.model.Answer(labelling("weather "+talk.city, ""))
		r.say(hall, "Aki", talk.question)
		testkit.Contains(t, r.model.Latest().Last().Content, talk.sky, "85%")
	}
}

func TestASmallModelsSlipsAreCorrected(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.admin(hall, "mode persona:masaru")
	writes := func(reply string) {
		r.model.Answer(func(req fake.Request) fake.Answer {
			if isRouter(req) {
				return fake.Say("story")
			}
			return fake.Say(reply)
		})
	}
	writes("A mecanum wheel, MECA!")
	testkit.Equal(t, r.say(hall, "Aki", "Hi"), "A mecanum wheel, メカ!")
	writes("I process data, MEMORY…")
	testkit.Equal(t, r.say(hall, "Aki", "Do you dream?"), "I process data, メカ…")
	writes("やあ\n（ここで短くお礼を言う。）\n(^_^)\nメカですか？")
	testkit.Equal(t, r.say(hall, "Aki", "ねえ"), "やあ\n(^_^)\nメカですか？")
	writes("うん\nメカですか？")
	testkit.Equal(t, r.say(hall, "Aki", "そう"), "うん")
	writes("ボクは元気メカ。人間のあいだでは、どんな靴が流行っているメカ？")
	testkit.Equal(t, r.say(hall, "Aki", "元気？"), "ボクは元気メカ。")
	testkit.Equal(t, r.say(hall, "Aki", "元気？"), "ボクは元気メカ。人間のあいだでは、どんな靴が流行っているメカ？")
	writes("Yes! It is 3.5 km to the station. I run there.")
	r.say(hall, "Aki", "Is it far?")
	writes("Yes! It is 3.5 km to the station. Buses go too.")
	testkit.Equal(t, r.say(hall, "Aki", "Really?"), "Yes! Buses go too.")
	testkit.Equal(t, r.say(hall, "Aki", "How far, again?"), "Yes! It is 3.5 km to the station. Buses go too.")
	writes("今日は" + strings.Repeat("注意深く、", 40) + "注意")
	testkit.Equal(t, r.say(hall, "Aki", "へえ"), "今日は注意深く、…")
}

func TestACopiedSampleIsWrittenAgainOnce(t *testing.T) {
	r := newRoutedRig(t, rigOptions{personas: "personas: {a: {name: A, prompt: P, dialogues: [{user: やあ, reply: ようこそ、旅の方。}]}}"})
	r.model.Answer(func(req fake.Request) fake.Answer {
		if strings.Contains(req.Last().Content, "新しい言葉で") && strings.Contains(req.Last().Content, "こんにちは") {
			return fake.Say("よく来たね。")
		}
		return fake.Say("ようこそ、旅の方！")
	})
	testkit.Equal(t, r.say(hall, "春", "こんにちは"), "よく来たね。")
	testkit.Equal(t, r.say(hall, "春", "やあ"), "ようこそ、旅の方！")
	testkit.Equal(t, len(slices.DeleteFunc(r.model.Requests(), isRouter)), 4)
}

func TestACharacterIsToldThatItRemembersNothingOfAStranger(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.say(hall, "春", "私のこと、覚えてる？")
	testkit.Contains(t, r.model.Latest().Last().Content, "春から前に聞いた話は、何も覚えていない")
	r.say(hall, "秋", "うちの猫はモナカだよ")
	r.say(hall, "秋", "私のこと、覚えてる？")
	testkit.Lacks(t, r.model.Latest().Text(), "秋から前に聞いた話")
}

func TestASmallModelIsNotAskedForAdvice(t *testing.T) {
	r := newRoutedRig(t, rigOptions{personas: "personas: {a: {name: A, prompt: P, reflect: true}}"})
	r.model.Answer(fake.Script(fake.Say("まあ、それはそれは、たいへん結構なことでございますわね。")))
	for _, line := range []string{"こんにちは", "いい天気だね", "散歩したよ"} {
		r.say(hall, "春", line)
		r.Settle(t.Context())
	}
	testkit.Equal(t, len(slices.DeleteFunc(r.model.Requests(), isRouter)), 3)
	testkit.Contains(t, r.model.Latest().Last().Content, "同じ言い回しが続いています")
}

func TestACharacterIsRemindedOfItsTicAfterEachLapse(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.admin(hall, "mode persona:masaru")
	for _, turn := range []struct {
		message, reply string
		isReminded     bool
	}{
		{"Hello", "Good to see you, メカ!", false},
		{"I went for a walk", "Walks are fine things.", false},
		{"It was cold out", "Wear a scarf.", true},
		{"I have a red one", "Red suits you, メカ.", true},
		{"Thanks", "Any time, メカ.", false},
	} {
		r.model.Answer(func(fake.Request) fake.Answer { return fake.Say(turn.reply) })
		r.say(hall, "Aki", turn.message)
		testkit.Equal(t, strings.Contains(r.model.Latest().Last().Content, "lacked your “メカ”"), turn.isReminded)
	}
}

func TestOnlyATicThatTheMannerNamesIsInsistedOn(t *testing.T) {
	const sailor = `personas: {a: {name: A, prompt: P, manner: %s, dialogues: [{user: Hi, reply: "Ahoy, eh."}, {user: Bye, reply: "Fair winds, eh!"}]}}`
	for manner, want := range map[string]bool{"End sentences with Eh.": true, "Be brief.": false} {
		r := newRoutedRig(t, rigOptions{personas: fmt.Sprintf(sailor, manner)})
		r.model.Answer(fake.Script(fake.Say("It is behind the shed.")))
		r.say(hall, "Aki", "Hello")
		r.say(hall, "Aki", "I went for a walk")
		testkit.Equal(t, strings.Contains(r.model.Latest().Text(), "lacked your"), want)
	}
}

func TestMasarusTicIsMovedToTheEndOfAJapaneseSentence(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.admin(hall, "mode persona:masaru")
	r.model.Answer(func(fake.Request) fake.Answer {
		return fake.Say("それは、メカのような楽しい時間です。\n\nメカ：私は猫ではありません。")
	})
	testkit.Equal(t, r.say(hall, "春", "猫が寝てる"), "それは、楽しい時間ですメカ。")
	r.model.Answer(fake.Script(fake.Say("ボクはメカ、駅で人を見ています。")))
	testkit.Equal(t, r.say(hall, "春", "何してる？"), "ボクは、駅で人を見ていますメカ。")
	r.model.Answer(fake.Script(fake.Say("こんにちはメカ、さすがメカ、すごいメカ！")))
	testkit.Equal(t, r.say(hall, "春", "できた"), "こんにちはメカ、さすがメカ、すごいメカ！")
}
