package agent

import (
	"context"
	"fmt"
	"io"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	fake "omen/internal/fakemodel"
	"omen/internal/fakeweb"
	"omen/internal/testkit"
)

// These tests keep the requests that reach the model in testdata/prompts, so that a
// change to a prompt is seen in review. `go test ./agent -run Golden -update` rewrites them.
//
// Each test runs on a synctest clock from goldenStart, and no persona has a skill that
// draws lots, so the files hold the requests with nothing scrubbed.

var goldenStart = time.Date(2026, time.April, 6, 15, 4, 0, 0, time.UTC)

// goldenRig is a rig whose clock moves only when the test sleeps.
type goldenRig struct {
	*rig
	// firstKept is the index of the first request that goes into the golden file.
	firstKept int
}

// golden plays a conversation with the personas in testdata/prompts/personas.yaml,
// and compares its requests with testdata/prompts/NAME.golden.
func golden(t *testing.T, name string, provider llm.Config, play func(*goldenRig)) {
	t.Run(name, func(t *testing.T) {
		model := fake.New(t, plainAnswers)
		provider.BaseURL = withoutKeepAlive(t, model.URL)
		web := withoutKeepAlive(t, fakeweb.New(t, goldenStart).URL)
		services := skill.Services{WeatherURL: web, GeocodingURL: web, WikipediaURL: web}
		var requests []fake.Request
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(goldenStart))
			r := newGoldenRig(t, model, provider, services)
			play(r)
			requests = model.Requests()[r.firstKept:]
			testkit.Lacks(t, r.log.String(), "level=ERROR")
		})
		testkit.Golden(t, "prompts/"+name, describeRequests(requests))
	})
}

// withoutKeepAlive returns the address of a proxy that closes each connection after
// one request. A synctest clock stands still while a connection is open.
func withoutKeepAlive(t *testing.T, baseURL string) string {
	target, err := url.Parse(baseURL)
	testkit.Must(t, err)
	proxy := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: target.Scheme, Host: target.Host}))
	proxy.Config.SetKeepAlivesEnabled(false)
	proxy.Start()
	t.Cleanup(proxy.Close)
	return proxy.URL + target.Path
}

// newGoldenRig differs from newRig in taking a model that was started outside the
// synctest bubble, where its listener cannot stop the clock.
func newGoldenRig(t *testing.T, model *fake.Server, provider llm.Config, services skill.Services) *goldenRig {
	r := &rig{TB: t, model: model, log: &testkit.Log{}, dir: t.TempDir()}
	env := persona.Environment{Provider: provider, Skills: skill.Names(), Getenv: os.Getenv}
	personas, err := persona.Open(filepath.Join("testdata", "prompts", "personas.yaml"), "", env, r.log.Logger())
	testkit.Must(t, err)
	r.boot(Config{
		Personas: personas, Log: r.log.Logger(), Services: services,
		Idle: time.Hour, SkillRounds: 4, Zone: time.UTC, Location: "Cape Muroto",
	})
	t.Cleanup(r.halt)
	return &goldenRig{rig: r}
}

// keepFromHere leaves the requests so far out of the golden file.
func (r *goldenRig) keepFromHere() { r.firstKept = len(r.model.Requests()) }

// exchange has a member write a little later, and the character give the reply.
func (r *goldenRig) exchange(who, text, reply string) {
	time.Sleep(10 * time.Second)
	r.answerWith("story", reply)
	r.say(hall, who, text)
}

// answerWith gives the router a label, a look-up a "yes", and every other request the reply.
func (r *goldenRig) answerWith(label, reply string) {
	r.model.Answer(func(req fake.Request) fake.Answer {
		if strings.HasPrefix(req.System(), "You sort chat messages") {
			return fake.Say(label)
		}
		if isWeighing(req) {
			return fake.Say("yes")
		}
		return fake.Say(reply)
	})
}

// endWith ends the conversation, and answers the request for its summary.
func (r *goldenRig) endWith(summary string) {
	r.script(fake.Say(summary))
	r.endAndSummarise(hall)
}

func describeRequests(requests []fake.Request) string {
	var b strings.Builder
	for i, req := range requests {
		fmt.Fprintf(&b, "======== request %d of %d\n", i+1, len(requests))
		for _, field := range []string{"temperature", "max_tokens", "response_format"} {
			if req.Has(field) {
				fmt.Fprintf(&b, "%s: %s\n", field, req.Fields[field])
			}
		}
		for _, tool := range req.Tools {
			fmt.Fprintf(&b, "tool: %s\n", tool.Function.Name)
		}
		b.WriteString(withCallsAsText(req).Transcript())
	}
	return b.String()
}

// withCallsAsText makes native tool calls visible in a transcript.
func withCallsAsText(req fake.Request) fake.Request {
	req.Messages = slices.Clone(req.Messages)
	for i, m := range req.Messages {
		for _, call := range m.ToolCalls {
			req.Messages[i].Content += fmt.Sprintf("«calls %s %s»", call.Function.Name, call.Function.Arguments)
		}
	}
	return req
}

var (
	nativeModel = llm.Config{ToolMode: llm.ToolsNative}
	promptModel = llm.Config{ToolMode: llm.ToolsPrompt}
	routedModel = llm.Config{ToolMode: llm.ToolsRouted}
)

// goldenInBothLayouts plays a conversation in native mode, whose layout prompt mode
// shares, and in routed mode, which has a layout of its own.
func goldenInBothLayouts(t *testing.T, name string, play func(*goldenRig)) {
	golden(t, name+"-native", nativeModel, play)
	golden(t, name+"-routed", routedModel, play)
}

func TestGoldenToolModes(t *testing.T) {
	for lang, talk := range map[string]struct{ greeting, welcome, question, answer, thanks string }{
		"en": {"Good afternoon.", "Welcome, Aki.", "Where are you?", "At Cape Muroto.", "Thank you."},
		"ja": {"こんにちは", "ようこそ。", "いまどこにいるの？", "室戸岬だよ。", "ありがとう"},
	} {
		play := func(lookUp func(*goldenRig)) func(*goldenRig) {
			return func(r *goldenRig) {
				r.exchange("Aki", talk.greeting, talk.welcome)
				r.keepFromHere()
				lookUp(r)
				r.say(hall, "Aki", talk.question)
				time.Sleep(12 * time.Minute)
				r.exchange("春", talk.thanks, "ok")
			}
		}
		golden(t, "mode-native-"+lang, nativeModel, play(func(r *goldenRig) {
			r.script(fake.Use("get_location", "{}"), fake.Say(talk.answer))
		}))
		golden(t, "mode-prompt-"+lang, promptModel, play(func(r *goldenRig) {
			r.script(fake.Say(`<tool_call>{"name": "get_location", "arguments": {}}</tool_call>`), fake.Say(talk.answer))
		}))
		golden(t, "mode-routed-"+lang, routedModel, play(func(r *goldenRig) {
			r.answerWith("where", talk.answer)
		}))
	}
}

func TestGoldenWarmUp(t *testing.T) {
	golden(t, "warm-up", routedModel, func(r *goldenRig) {
		testkit.Must(r, r.Warm(r.Context(), "ja"))
	})
}

func TestGoldenSwitchThenSkill(t *testing.T) {
	golden(t, "switch-native", nativeModel, func(r *goldenRig) {
		r.exchange("Aki", "Good afternoon.", "Welcome, Aki.")
		r.keepFromHere()
		handOver := fake.Use("change_chat_mode", `{"mode":"toki"}`)
		handOver.Text = "Toki will know."
		r.script(handOver, fake.Use("get_current_time", "{}"), fake.Say("Four past three."))
		testkit.Contains(r, r.say(hall, "Aki", "Ask Toki what time it is."), "🎭 Toki")
		r.exchange("Aki", "Thank you.", "ok")
	})
	golden(t, "switch-routed", routedModel, func(r *goldenRig) {
		r.exchange("春", "こんにちは", "ようこそ。")
		r.keepFromHere()
		r.answerWith("time 大阪", "0時4分です。")
		testkit.Contains(r, r.say(hall, "春", "トキに代わって。大阪はいま何時？"), "🎭 トキ")
		r.exchange("春", "ありがとう", "ok")
	})
}

func TestGoldenStory(t *testing.T) {
	goldenInBothLayouts(t, "story", func(r *goldenRig) {
		r.admin(hall, "channel style:story")
		r.exchange("Aki", "*hides a brass key under the stairs*", "*pretends not to have seen*")
		r.keepFromHere()
		r.endWith("Aki hid a brass key under the stairs, and Nagi saw.")
		time.Sleep(48 * time.Hour)
		r.exchange("Aki", "*comes back for the brass key*", "*looks up*")
		// Toki was not in the first scene, so must not be told of it.
		r.admin(hall, "mode persona:toki")
		r.exchange("Aki", "Have you seen a brass key?", "ok")
	})
}

func TestGoldenMemory(t *testing.T) {
	for lang, talk := range map[string]struct{ news, reply, digest, question, answer string }{
		"en": {
			news:  "My cat is called Mochi, and she sleeps in the bread bin.",
			reply: "I keep a tame gull myself.",
			digest: `{"summary": "Aki told Nagi about a cat.", "facts": [
				{"about": "Aki", "text": "Aki's cat is called Mochi.", "lasts": "long"},
				{"about": "Nagi", "text": "Nagi keeps a tame gull.", "lasts": "long"}]}`,
			question: "Do you remember where my cat sleeps?",
			answer:   "bread bin",
		},
		"ja": {
			news:  "うちの猫の名前はモナカで、いつも炊飯器の上で寝ているよ",
			reply: "わたしはカモメを飼っているよ。",
			digest: `{"summary": "Akiは凪に猫の話をした。", "facts": [
				{"about": "Aki", "text": "猫の名前はモナカ。", "lasts": "long"},
				{"about": "凪", "text": "カモメを飼っている。", "lasts": "long"}]}`,
			question: "うちの猫がどこで寝るか、覚えてる？",
			answer:   "炊飯器の上",
		},
	} {
		goldenInBothLayouts(t, "memory-"+lang, func(r *goldenRig) {
			r.exchange("Aki", talk.news, talk.reply)
			r.endWith(talk.digest)
			time.Sleep(72 * time.Hour)
			r.restart()
			r.keepFromHere()
			r.exchange("Aki", talk.question, talk.answer)
		})
		// The second request for a summary also lists the facts that the first one found.
		golden(t, "summary-"+lang, nativeModel, func(r *goldenRig) {
			r.exchange("Aki", talk.news, talk.reply)
			r.endWith(talk.digest)
			r.exchange("Aki", talk.question, "ok")
			r.keepFromHere()
			r.endWith(`{"summary": "the gist", "facts": []}`)
		})
	}
}

func TestGoldenLore(t *testing.T) {
	goldenInBothLayouts(t, "lore", func(r *goldenRig) {
		r.admin(hall, "mode persona:shiori")
		r.exchange("Aki", "Good afternoon.", "Hush, please.")
		r.keepFromHere()
		r.exchange("Aki", "I heard a noise from the cellar.", "Nothing at all.")
		r.exchange("Aki", "その地図を見せて", "ok")
	})
}

func TestGoldenLife(t *testing.T) {
	goldenInBothLayouts(t, "life", func(r *goldenRig) {
		r.admin(hall, "mode persona:hermit")
		r.admin(hall, "status")
		time.Sleep(4 * time.Hour)
		r.exchange("Aki", "How was your day?", "Long.")
		r.endWith("Aki asked after the hermit.")
		time.Sleep(7 * time.Hour)
		r.exchange("春", "起きてる？", "ok")
	})
}

func TestGoldenLifeChoice(t *testing.T) {
	for _, lang := range []string{"en", "ja"} {
		golden(t, "life-choice-"+lang, nativeModel, func(r *goldenRig) {
			place := hall
			place.Lang = lang
			r.admin(place, "mode persona:hermit")
			// The hermit has too little rice for a feast, so the first choice is refused.
			r.script(fake.Say(`{"action": "feast"}`), fake.Say(`{"action": "sing"}`))
			r.admin(place, "tick")
		})
	}
}

func TestGoldenQuoteOverheardAndAttachment(t *testing.T) {
	goldenInBothLayouts(t, "surroundings", func(r *goldenRig) {
		for _, line := range []string{"The ferry is late again.", "フェリーは欠航だって"} {
			r.Overhear(hall.Channel, message("春", line))
			time.Sleep(10 * time.Second)
		}
		const timetable = "Ferry: 09:30, 14:00\n最終便：18:15\n"
		m := message("Aki", "Is that true? Here is the timetable.")
		m.Quote = new(message("Fuyu", "No boats sail on Mondays."))
		m.Attachments = []Attachment{
			{Name: "timetable.txt", Type: "text/plain", Size: len(timetable), Open: func(context.Context) (io.ReadCloser, error) {
				return io.NopCloser(strings.NewReader(timetable)), nil
			}},
			{Name: "horn.ogg", Type: "audio/ogg"},
		}
		r.answerWith("story", "Boats sail every day.")
		r.send(hall, m)
		r.exchange("Aki", "Good.", "ok")
	})
}

func TestGoldenSmallContext(t *testing.T) {
	play := func(r *goldenRig) {
		r.exchange("Aki", "The password of the boathouse is kingfisher.", "I shall keep it safe.")
		for day := 1; day <= 14; day++ {
			entry := fmt.Sprintf("Log of day %d. %s", day, strings.Repeat("The wind rose and fell. 波は高かった。", 6))
			r.exchange("Aki", entry, fmt.Sprintf("Day %d is noted.", day))
		}
		r.keepFromHere()
		r.exchange("Aki", "What is the password of the boathouse?", "Kingfisher.")
		r.answerWith("story", `{"summary": "Aki read out the log.", "facts": []}`)
		r.Settle(r.Context())
		r.exchange("Aki", "Thank you.", "ok")
	}
	golden(t, "small-context-native", llm.Config{ToolMode: llm.ToolsNative, Context: 2048}, play)
	golden(t, "small-context-routed", llm.Config{ToolMode: llm.ToolsRouted, Context: 2048}, play)
}

func TestGoldenAdvice(t *testing.T) {
	for lang, talk := range map[string]struct{ greeting, slip, advice, question string }{
		"en": {"Good afternoon.", "Yo.", "Speak with more grace.", "How are you?"},
		"ja": {"こんにちは", "よう。", "もっと上品に話す。", "元気？"},
	} {
		golden(t, "advice-"+lang, nativeModel, func(r *goldenRig) {
			r.admin(hall, "mode persona:reika")
			r.script(fake.Say("<thought>A guest.</thought>"+talk.slip), fake.Say(`{"advice": "`+talk.advice+`"}`))
			for _, text := range []string{talk.greeting, talk.question} {
				r.say(hall, "Aki", text)
				r.Settle(r.Context())
				time.Sleep(10 * time.Second)
			}
		})
	}
}
