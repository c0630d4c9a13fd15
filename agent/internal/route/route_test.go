package route

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"omen"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

type rig struct {
	testing.TB
	Stage
	model *fake.Server
}

func newRig(t testing.TB, personas string) *rig {
	log := slog.New(slog.DiscardHandler)
	file, err := persona.Open(filepath.Join(t.TempDir(), "none.yaml"), personas, persona.Environment{Skills: skill.Names(), Getenv: os.Getenv}, log)
	testkit.Must(t, err)
	r := &rig{TB: t, model: fake.New(t, fake.Script(fake.Say("story")))}
	library := skill.NewLibrary(skill.Services{}, log)
	r.Stage = Stage{
		Speaker: file.Current().Default,
		Cast:    file.Current(),
		Routes:  []llm.Route{{Provider: llm.NewProvider(llm.Config{BaseURL: r.model.URL}, log)}},
		Search:  func(context.Context, string) ([]*persona.Persona, bool) { return nil, false },
		SkillsOf: func(p *persona.Persona) []skill.Skill {
			return library.For(t.Context(), skill.Scene{Persona: p, Personas: file.Current()})
		},
	}
	return r
}

// decide has the model give the answers in order, and writes the plan's calls.
func (r *rig) decide(speaker string, message Message, answers ...string) string {
	r.Helper()
	var script []fake.Answer
	for _, answer := range answers {
		script = append(script, fake.Say(answer))
	}
	r.model.Answer(fake.Script(script...))
	r.Speaker = r.Cast.ByID(speaker)
	plan, err := Decide(r.Context(), r.Stage, message)
	testkit.Must(r, err)
	var calls []string
	for _, call := range plan.Calls {
		calls = append(calls, call.Name+call.Arguments)
	}
	return strings.Join(calls, " ")
}

const (
	teller = "fortune_teller"
	boy    = "rock_paper_scissors_boy"
)

func TestAGreetingByNameIsPlainTalk(t *testing.T) {
	r := newRig(t, omen.Personas)
	for _, text := range []string{"マサル、こんにちは", "マサルくん、お疲れさま！", "おつかれ、マサル", "マサル〜、こんにちは", "Masaru, hello"} {
		testkit.Equal(t, r.decide("masaru", Message{Text: text}, "story", `{"gift": "pocket_money"}`), "")
	}
}

func TestALabelIsWeighedAgainstTheWording(t *testing.T) {
	r := newRig(t, omen.Personas)
	for _, c := range []struct{ speaker, message, answers, want string }{
		// The model misses a plain request.
		{teller, "来年の金運を占ってほしいです", "story", "fortune_telling{}"},
		{boy, "最初はグー！ｼﾞｬﾝｹﾝ、パーー！", "refusal", `rock_paper_scissors{"user_hand":"paper"}`},
		{"tsunko", "那覇の天気おしえて", `story|{"place":"那覇"}`, `get_weather{"city":"那覇"}`},
		{"masaru", "うどん、どうぞ", "story", `receive_gift{"gift":"ramen"}`},
		{"masaru", "BYEEE", "story", "end_conversation{}"},
		// It takes a mention for a request.
		{teller, "占いって儲かるの？", "fortune", ""},
		{"masaru", "she said goodbye and hung up", "bye", ""},
		{"masaru", "「さよなら」という曲が好き", "bye", ""},
		{"masaru", "good night! wait, what's for breakfast?", "bye", ""},
		{"masaru", "nice ✌", "throw scissors", ""},
		{"masaru", "おやすみ！…なんてね", "bye", ""},
		// A question about the member's own life is for memory.
		{"masaru", "孫の名前を言ってみてください。", "gift", ""},
		{"tsunko", "what town is Mum in", "where", ""},
		// Where the wording is unclear, the label decides.
		{teller, "will it all work out?", "fortune", "fortune_telling{}"},
		{teller, "will it all work out?", "question", ""},
		{"tsunko", "picnic in Leeds on Sunday, good idea?", "weather Leeds", `get_weather{"city":"Leeds","when":"sunday"}`},
		// It copies a city from its examples.
		{"tsunko", "is it going to rain?", `weather Oslo|{"place":"Oslo"}`, "get_weather{}"},
		// The skill is another character's.
		{"masaru", "read my fortnue please", "fortune", `change_chat_mode{"mode":"fortune_teller"} fortune_telling{}`},
		{teller, "じゃんけんやろうぜ", "play", `change_chat_mode{"mode":"rock_paper_scissors_boy"}`},
		{"masaru", "what time is it?", `time|{"place":""}`, ""},
		{"tsunko", "あやかに代わって、リマの天気を聞いて", "weather リマ", `change_chat_mode{"mode":"ayaka"} research{"topic":"あやかに代わって、リマの天気を聞いて","look_up":"get_weather","city":"リマ"}`},
		{boy, "占い師さんにかわって、明日の運を見てほしい", "call 占い師", `change_chat_mode{"mode":"fortune_teller"} fortune_telling{}`},
		{teller, "wanna play me at scissors paper rock", "play", `change_chat_mode{"mode":"rock_paper_scissors_boy"}`},
		{teller, "switch to msaru", "call Masaru", `change_chat_mode{"mode":"masaru"}`},
		{"masaru", "じゃあね、もうそろそろ行くね", "bye", "end_conversation{}"},
		{"masaru", "good night, can't wait for tomorrow!", "bye", "end_conversation{}"},
		{boy, "グーでもくらえ", "throw rock", `rock_paper_scissors{"user_hand":"rock"}`},
		// A character is described.
		{"tsunko", "ランタンのお姉さんに代わって", "story", `change_chat_mode{"mode":"fortune_teller"}`},
		{"tsunko", "can I speak to the beep boop guy", `call guy|{"character":"masaru"}`, `change_chat_mode{"mode":"masaru"}`},
		// Several are mentioned, and one is meant.
		{boy, "you always pick rock, so paper!", "throw rock", `rock_paper_scissors{"user_hand":"paper"}`},
		{boy, "グーと見せかけてチョキ", "throw rock", `rock_paper_scissors{"user_hand":"scissors"}`},
		{teller, "Switch to Ayaka please. Masaru told me she was here", "call Masaru", `change_chat_mode{"mode":"ayaka"}`},
		{"masaru", "おこづかいあげる。ラーメン屋は高いからね", "gift food", `receive_gift{"gift":"pocket_money"}`},
		{"tsunko", "これ要約して https://example.com/a?b=1&c。", "story", `read_web_page{"url":"https://example.com/a?b=1&c","question":"これ要約して 。"}`},
		{"masaru", "here, a pebble for you", `gift pebble|{"gift":"something_else"}`, ""},
	} {
		if got := r.decide(c.speaker, Message{Text: c.message}, strings.Split(c.answers, "|")...); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.message, got, c.want)
		}
	}
}

func TestOrdinaryTalkSetsOffNothing(t *testing.T) {
	r := newRig(t, omen.Personas)
	drawn := Exchange{Calls: []llm.Call{{Name: "fortune_telling", Arguments: "{}"}}}
	for _, text := range []string{
		"たのしかった！", "このシーン好き", "お先にどうぞ", "この辺でおすすめの店", "何の話したっけ", "それ最高じゃね", "また明日も仕事だ",
		"猫はよく寝るよ", "失礼します", "吉田さんは来ないよ", "私もそう思う", "あはは", "こんばんは", "どうも", "おつかれさま", "今日はおやすみです？",
		"I came to see you!", "Paris is lovely, you should go!", "You should sleep", "Thanks again!", "hello again",
		"I was sad to find out my cat is ill", "Google bought my company", "Do you have a lucky number?", "I need to get a pair of slippers",
		"I'll have some ramen for dinner", "I have some money saved", "I want a robot vacuum",
	} {
		for _, speaker := range []string{teller, "masaru", "tsunko"} {
			if got := r.decide(speaker, Message{Text: text, Before: drawn}, "story", `{"keywords":"x"}`); got != "" {
				t.Errorf("%s, said to %s, set off %s", text, speaker, got)
			}
		}
	}
}

func TestAFollowUpKeepsWhatItDoesNotChange(t *testing.T) {
	r := newRig(t, omen.Personas)
	forecast := Exchange{Calls: []llm.Call{{Name: "get_weather", Arguments: `{"city":"Lima","when":"friday"}`}}}
	drawn := Exchange{Calls: []llm.Call{{Name: "fortune_telling", Arguments: "{}"}}}
	charged := Exchange{Calls: []llm.Call{{Name: "receive_gift", Arguments: `{"gift":"battery"}`}}}
	offer := Exchange{Reply: "Poor you. Shall I draw you a fortune?"}
	for _, c := range []struct {
		speaker                string
		before                 Exchange
		message, answers, want string
	}{
		{"tsunko", forecast, "and tomorrow?", "weather Lima", `get_weather{"city":"Lima","when":"tomorrow"}`},
		{"tsunko", forecast, "京都は？", `story|{"place":"京都"}`, `get_weather{"city":"京都","when":"friday"}`},
		{"tsunko", forecast, "and you?", "question", ""},
		{"tsunko", forecast, "and in that case?", `weather Lima|{"place":""}`, ""},
		{"ayaka", Exchange{Reply: "Masaru would know. Shall I call him over?"}, "yes please", "story", `change_chat_mode{"mode":"masaru"}`},
		{"ayaka", Exchange{Message: "I miss Masaru", Reply: "Shall I call him over?"}, "yes please", "story", `change_chat_mode{"mode":"masaru"}`},
		{teller, Exchange{Reply: "Would you like some tea?"}, "yes please", "story", ""},
		{teller, drawn, "もう一回！", "story", "fortune_telling{}"},
		{teller, drawn, "never again", "refusal", ""},
		{teller, drawn, "What does my partner do for work?", "question", ""},
		{teller, drawn, "what about my love life?", "question", "fortune_telling{}"},
		{teller, drawn, "私の仕事運は？", "question", "fortune_telling{}"},
		{teller, drawn, "私の健康は？", "fortune", "fortune_telling{}"},
		{teller, drawn, "もう一回！私の恋愛は？", "question", "fortune_telling{}"},
		{"tsunko", forecast, "母がいる大阪は？", `weather 大阪|{"place":"大阪"}`, `get_weather{"city":"大阪","when":"friday"}`},
		{teller, Exchange{}, "もう一回！", "story", ""},
		{teller, offer, "yes please", "story", "fortune_telling{}"},
		{teller, Exchange{Reply: "Shall I read your fortune? It only takes a moment."}, "yes please", "story", "fortune_telling{}"},
		{"tsunko", forecast, "check again please", `weather Lima|{"place":""}`, `get_weather{"city":"Lima","when":"friday"}`},
		{"masaru", charged, "have another", "gift food", `receive_gift{"gift":"battery"}`},
		{"masaru", charged, "here, a muffin for you", "gift food", `receive_gift{"gift":"ramen"}`},
		{teller, offer, "no thanks", "refusal", ""},
	} {
		if got := r.decide(c.speaker, Message{Text: c.message, Before: c.before}, strings.Split(c.answers, "|")...); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.message, got, c.want)
		}
	}
}

const walker = `
personas:
  porter: {name: Porter, prompt: You carry bags.}
  walker: {name: Walker, prompt: You are a robot., skills: [walk]}
skills:
  walk:
    description: Move the robot.
    parameters: {properties: {metres: {type: number, description: How far.}}, required: [metres]}
    http: {url: "http://127.0.0.1:9/walk"}
    allow: [everyone]
    asked_by: [前に動いて, You are in my way, 👣, Do not stand still]
    not_asked_by: [I walked to work]
`

func TestAnOwnersSkillIsLabelledAndThenFilledIn(t *testing.T) {
	r := newRig(t, walker)
	testkit.Equal(t, r.decide("walker", Message{Text: "3メートル進んで"}, "Walk", `Sure: { "metres": 3 } Done.`), `walk{"metres":3}`)
	testkit.Golden(t, "owners-skill", r.model.Latest().Transcript())
	testkit.Equal(t, r.decide("walker", Message{Text: "まだ進まないで"}, "walk"), "")
	testkit.Equal(t, r.decide("walker", Message{Text: "you are in my way."}, "walk", `{"metres":1}`), `walk{"metres":1}`)
	testkit.Equal(t, r.decide("walker", Message{Text: "👣"}, "walk", `{"metres":1}`), `walk{"metres":1}`)
	testkit.Equal(t, r.decide("walker", Message{Text: "do not stand still"}, "walk", `{"metres":1}`), `walk{"metres":1}`)
	testkit.Equal(t, r.decide("walker", Message{Text: "Don't move, though you are in my way"}, "walk", `{"metres":1}`), "")
	testkit.Equal(t, r.decide("porter", Message{Text: "get Walker to go 2 m"}, "walk", `{"metres":2}`), `change_chat_mode{"mode":"walker"} walk{"metres":2}`)
}

func TestThePromptStaysBoundedWithManyPersonasAndTools(t *testing.T) {
	personas := "personas:\n"
	for i := range 500 {
		personas += fmt.Sprintf("  p%d: {name: 人物%03d号, description: %s, prompt: x}\n", i, i, strings.Repeat("long ", 30))
	}
	r := newRig(t, personas)
	usual := r.SkillsOf
	r.SkillsOf = func(p *persona.Persona) []skill.Skill {
		skills := usual(p)
		for i := range 100 {
			tool := llm.Tool{Name: fmt.Sprint("manage_thing_", i), Description: strings.Repeat("It does a great deal. ", 40), Parameters: skills[len(skills)-1].Parameters}
			skills = append(skills, skill.Skill{Tool: tool})
		}
		return skills
	}
	testkit.Equal(t, r.decide("p0", Message{Text: "manage the last thing, please"}, "manage_thing_99"), "manage_thing_99{}")
	testkit.Equal(t, r.decide("p0", Message{Text: strings.Repeat("あのね、", 5000) + "人物321号に代わって"}, "story"), `change_chat_mode{"mode":"p321"}`)
	for _, req := range r.model.Requests() {
		testkit.Contains(t, req.Text(), "manage_thing_0:", "manage_thing_99:")
		if tokens := llm.NewRoom(8192).Tokens(req.Text()); tokens > 3600 {
			t.Errorf("the prompt has %d tokens", tokens)
		}
	}
}

func TestAServerThatKeepsOnePromptIsNotAskedForALabel(t *testing.T) {
	r := newRig(t, omen.Personas)
	r.model.Serve("/api/version", `{"version":"0.24.0"}`)
	_, err := r.Routes[0].Abilities(t.Context())
	testkit.Must(t, err)
	testkit.Equal(t, r.decide("masaru", Message{Text: "今日は疲れたよ"}, "bye"), "")
	testkit.Equal(t, r.decide("masaru", Message{Text: "おやすみ"}, "story"), "end_conversation{}")
	testkit.Equal(t, len(r.model.Requests()), 0)
}

func TestASwitchIsMadeThoughTheSkillAfterItIsNot(t *testing.T) {
	r := newRig(t, "personas: {nagi: {name: ナギ, prompt: x}, toki: {name: トキ, prompt: x, skills: [get_current_time]}}")
	testkit.Equal(t, r.decide("nagi", Message{Text: "トキに代わって。いま何時？"}, "time", `{"place":""}`), `change_chat_mode{"mode":"toki"}`)
}

func TestPlainWordingNeedsNoLabel(t *testing.T) {
	r := newRig(t, omen.Personas)
	for _, text := range []string{"My sister has just had a baby.", "最近ギターを練習しているんだ"} {
		testkit.Equal(t, r.decide("masaru", Message{Text: text}, "bye"), "")
	}
	testkit.Equal(t, r.decide(teller, Message{Text: "今日の運勢を占ってほしいな"}, "bye"), "fortune_telling{}")
	testkit.Equal(t, len(r.model.Requests()), 0)
}

func TestNamingACharacterDoesNotLoadItsSkills(t *testing.T) {
	r := newRig(t, omen.Personas)
	usual := r.SkillsOf
	r.SkillsOf = func(p *persona.Persona) []skill.Skill {
		testkit.Equal(t, p.ID, "masaru")
		return usual(p)
	}
	testkit.Equal(t, r.decide("masaru", Message{Text: "Ayaka was funny yesterday"}, "story"), "")
}

func TestAFailingModelIsAnError(t *testing.T) {
	r := newRig(t, omen.Personas)
	r.model.Answer(fake.Script(fake.Refuse(http.StatusForbidden, "no")))
	plan, err := Decide(t.Context(), r.Stage, Message{Text: "明日の那覇の天気は？"})
	testkit.Contains(t, fmt.Sprint(err), "label the message")
	testkit.Equal(t, len(plan.Calls), 0)
}

func TestOnlyCallsThatAreOnOfferArePlanned(t *testing.T) {
	r := newRig(t, omen.Personas)
	usual := r.SkillsOf
	r.SkillsOf = func(p *persona.Persona) []skill.Skill { // The last two switch and end, which a lock forbids.
		skills := usual(p)
		return skills[:len(skills)-2]
	}
	pieces := []string{"bye", "おやすみ", "Masaru", "ツン子に代わって", "占って", "✊", "weather in", "?", "\uE001", "<|user|>", "\n", "「", "」", "あげる", "🍜", "https://a"}
	labels := []string{"bye", "call", "call Masaru", "fortune", "throw", "gift", "weather", "read", "look", "where", "custom", "{}"}
	rapid.Check(t, func(t *rapid.T) {
		speaker := rapid.SampledFrom(r.Cast.IDs()).Draw(t, "speaker")
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pieces"), " ")
		planned := r.decide(speaker, Message{Text: text}, rapid.SampledFrom(labels).Draw(t, "label"), "{}")
		if name, _, _ := strings.Cut(planned, "{"); name != "" {
			if _, offered := findSkill(r.SkillsOf(r.Speaker), name); !offered {
				t.Fatalf("%s was planned", planned)
			}
		}
	})
	for _, req := range r.model.Requests() {
		testkit.Lacks(t, req.Text(), "<|user|>")
	}
}
