package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"omen/agent/llm"
	"omen/agent/memory"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

type fact struct {
	About    string `json:"about"`
	Text     string `json:"text"`
	Lasts    string `json:"lasts"`
	Replaces []int  `json:"replaces"`
}

func digest(summary string, facts ...fact) fake.Answer {
	data, _ := json.Marshal(facts)
	return fake.Say(fmt.Sprintf(`{"summary":%q,"facts":%s}`, summary, data))
}

// talk holds a conversation of one exchange, and ends it with the given digest.
func (r *rig) talk(place Place, who, text, reply string, gist fake.Answer) {
	r.script(fake.Say(reply), gist)
	r.say(place, who, text)
	r.endAndSummarise(place)
}

func (r *rig) facts(place Place) (texts []string) {
	facts, err := r.store.Facts(r.Context(), place.Channel)
	testkit.Must(r, err)
	for _, f := range facts {
		texts = append(texts, f.Text)
	}
	return texts
}

func TestASmallModelsSlipsInFactsAreMended(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.talk(hall, "Aki", "My cat is called Mochi. I would love a nap. 蜂を飼っています。", "Your bees are a good sign.", digest("s",
		fact{About: "Aki", Text: "My cat is called Mochi.", Lasts: "today"},
		fact{About: "Aki", Text: "蜂を飼っている", Lasts: "week"},
		fact{About: "Aki", Text: "would love a nap", Lasts: "today"},
		fact{About: "Fortune Teller", Text: "Your bees are a good sign."}))
	facts, err := r.store.Facts(t.Context(), hall.Channel)
	testkit.Must(t, err)
	lasting := map[string]bool{}
	for _, f := range facts {
		lasting[f.Text] = f.Expires.IsZero()
	}
	testkit.Equal(t, lasting, map[string]bool{"My cat is called Mochi.": true, "蜂を飼っている": true, "would love a nap": false})
}

func TestFactsBelongToWhoeverSaidThem(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.script(fake.Say("I love salad."), fake.Say("No, I hate natto."), digest("s",
		fact{About: "Aki", Text: "keeps bees"},
		fact{About: "Fortune Teller", Text: "loves salad"},
		fact{About: "Fortune Teller", Text: "adores natto"},
		fact{About: "Aki", Text: "owes money"},
		fact{About: "Nobody", Text: "keeps bees"},
		fact{About: "Haru", Text: "犬を飼っている"}))
	r.say(hall, "Aki", "I keep bees. What do you like?")
	r.say(hall, "Haru", "You adore natto. Aki owes money. 犬を飼っています")
	r.endAndSummarise(hall)
	testkit.Equal(t, r.model.Latest().Has("response_format"), true)
	testkit.Equal(t, r.facts(hall), []string{"keeps bees", "loves salad", "犬を飼っている"})

	got := r.prompt(hall, "Haru", "hello")
	testkit.Contains(t, got, "loves salad", "What you know about Haru:", "犬を飼っている")
	testkit.Lacks(t, got, "bees")
	r.admin(hall, "mode persona:tsunko")
	testkit.Lacks(t, r.prompt(hall, "Aki", "hello"), "loves salad")
}

func TestNewFactsReplaceOldOnesAndPlansExpire(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.talk(hall, "Aki", "大阪に住んでいて、猫が好きです", "ok", digest("s", fact{About: "Aki", Text: "猫が好き"}, fact{About: "Aki", Text: "大阪に住んでいる"}))
	r.talk(hall, "Aki", "今は札幌に住んでいます。パンを買いに行くところ", "ok", digest("s",
		fact{About: "Aki", Text: "札幌に住んでいる", Replaces: []int{1, 2, 99}}, fact{About: "Aki", Text: "パンを買いに行く", Lasts: "today"}))
	testkit.Equal(t, r.facts(hall), []string{"猫が好き", "札幌に住んでいる", "パンを買いに行く"})

	session, _ := r.store.Session(t.Context(), hall.Place)
	later, err := r.history.Memory.Recall(t.Context(), []store.Session{session}, memory.Query{Text: "パン", About: []string{"id:Aki"}, Now: time.Now().Add(48 * time.Hour)})
	testkit.Must(t, err)
	testkit.Lacks(t, fmt.Sprint(later.Facts, later.Lines), "パンを買いに行く ")
	testkit.Equal(t, len(later.Facts), 2)
}

func TestFactsSurviveUnreadableOutput(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.talk(hall, "Aki", "I own a kite", "ok", digest("s", fact{About: "Aki", Text: "owns a kite"}))
	before := r.facts(hall)
	testkit.Equal(t, before, []string{"owns a kite"})

	for output, summary := range map[string]string{
		`{"summary":"cut off","facts":[{"about":"Aki","te`:            "cut off",
		"```json\n{\"facts\":null,\"summary\":[\"a.\",\"b.\"]}\n```":  "a. b.",
		`{"summary":"mistyped","facts":[7,{"about":3}]}`:              "mistyped",
		`{"facts":[{"about":"Aki","text":"tea","replaces":[1]}], "su`: "the gist", // asked again, in plain words
		"Again. Again. Again. Again.":                                 "Again.",
	} {
		r.talk(hall, "Aki", "tea", "ok", fake.Say(output))
		all := r.summaries(hall)
		testkit.Equal(t, all[len(all)-1], summary)
		testkit.Equal(t, r.facts(hall), before)
	}
}

func TestThereIsNoGapBetweenTheWindowAndRecall(t *testing.T) {
	r := newRig(t, rigOptions{provider: llm.Config{Context: 2048}})
	r.say(hall, "Aki", "うちの猫はモチといいます")
	for i := range 30 { // no summary is ever written
		r.say(hall, "Aki", fmt.Sprint("filler ", i, strings.Repeat(" more", 30)))
		requests := len(r.model.Requests())
		testkit.Equal(t, strings.Count(r.prompt(hall, "Aki", "猫の名前は？"), "モチといいます"), 1)
		testkit.Equal(t, len(r.model.Requests()), requests+1)
	}
	testkit.Contains(t, r.model.Latest().Last().Content, time.Now().UTC().Format("2006-01-"), " Aki: うちの猫はモチといいます")
	testkit.Lacks(t, r.prompt(hall, "Aki", "ありがとう！"), "モチ")
}

func TestMemoryOffKeepsNothingPastTheConversation(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.talk(hall, "Aki", "I grow olives", "ok", digest("about olives", fact{About: "Aki", Text: "grows olives"}))
	testkit.Contains(t, r.admin(hall, "channel memory:off"), "kept but not used")
	testkit.Lacks(t, r.prompt(hall, "Aki", "what do I grow? plums"), "olives")
	testkit.Contains(t, r.prompt(hall, "Aki", "and?"), "plums")
	requests := len(r.model.Requests())
	r.endAndSummarise(hall)
	testkit.Equal(t, []int{len(r.stored(hall)), len(r.model.Requests())}, []int{2, requests})

	r.say(hall, "Aki", "plums again")
	r.config.Idle = time.Nanosecond
	r.restart()
	testkit.Lacks(t, r.prompt(hall, "Aki", "after a silence"), "plums")
	testkit.Equal(t, len(r.stored(hall)), 4)
}

func TestACorrectedFactIsPinnedAndItsLinesLeaveRecall(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.talk(hall, "Aki", "I live in Osaka", "Osaka! I love salad.", digest("Aki lives in Osaka. They chatted.",
		fact{About: "Aki", Text: "lives in Osaka"}, fact{About: "Fortune Teller", Text: "loves salad"}))
	list := r.run(hall, "Aki", 0, "memory")
	mine, hers, summary := list.Picker.Choices[0].Value, list.Picker.Choices[1].Value, list.Picker.Choices[2].Value
	testkit.Equal(t, list.Public, false)
	testkit.Lacks(t, r.run(hall, "Haru", allRights, "memory").Text, "- lives", " lives in Osaka\n")
	testkit.Contains(t, r.run(hall, "Haru", allRights, "memory delete:"+mine).Text, "no longer there")
	for _, ref := range []string{hers, summary} {
		testkit.Contains(t, r.run(hall, "Aki", 0, "memory delete:"+ref).Text, "Manage Messages")
	}

	r.run(hall, "Aki", 0, "memory edit:"+mine+" text:lives_in_Sapporo")
	r.script(fake.Say("ok"), digest("s", fact{About: "Aki", Text: "lives on the Moon", Replaces: []int{1}}))
	got := r.prompt(hall, "Aki", "I live on the Moon. Where do I live?")
	testkit.Contains(t, got, "lives_in_Sapporo", "They chatted.")
	testkit.Lacks(t, got, "Osaka")
	r.endAndSummarise(hall)
	r.run(hall, "Mod", ManageMessages, "memory delete:"+hers)
	testkit.Equal(t, r.facts(hall), []string{"lives_in_Sapporo"})
}

func TestMemoryPagesFitAMessageAndReachEveryEntry(t *testing.T) {
	r := newRig(t, rigOptions{})
	for i := range 8 {
		r.talk(hall, "Aki", "x", "ok", fake.Say(fmt.Sprint("第", i, strings.Repeat("長", 900))))
	}
	seen := ""
	for args := (Args{}); args != nil; {
		page := r.Do(t.Context(), Caller{Place: hall, User: "id:Aki"}, "memory", args)
		seen += page.Text
		args = nil
		if len([]rune(page.Text)) > 2000 {
			t.Fatalf("a page of %d characters", len([]rune(page.Text)))
		}
		if page.Buttons[1].Label == "More" {
			args = page.Buttons[1].Args
		}
	}
	testkit.Equal(t, strings.Count(seen, "第"), 8)
}

func TestMeaningFindsWhatWordsMissAndADeadServerIsLeftAlone(t *testing.T) {
	embedder := fake.New(t, nil)
	texts := embedder.Embed(func(ctx context.Context, text string) []float32 {
		if strings.Contains(text, "stall") {
			<-ctx.Done()
		}
		if strings.Contains(text, "Mochi") || strings.Contains(text, "ペット") {
			return []float32{1, 0}
		}
		return []float32{0, 1}
	})
	r := newRig(t, rigOptions{change: func(c *Config) {
		c.Embedder = llm.Route{Provider: llm.NewProvider(llm.Config{BaseURL: embedder.URL}, c.Log), Model: "e"}
	}})
	for _, text := range []string{"rainy again", "Mochi scratched the sofa", "long meeting"} {
		r.talk(hall, "Aki", text, "ok", fake.Say("gist"))
	}
	r.restart()
	embedded := len(texts())
	found, err := r.Search(t.Context(), hall.Channel, "", "ペットの話", 40)
	testkit.Must(t, err)
	testkit.Equal(t, found[0].Text, "Mochi scratched the sofa")
	testkit.Equal(t, texts()[embedded:], []string{"ペットの話"}) // the rest came from the store

	testkit.Contains(t, r.prompt(hall, "Aki", "stall: the sofa?"), "Mochi")
	r.say(hall, "Aki", "stall again")
	testkit.Equal(t, strings.Count(r.log.String(), "words alone"), 1)
}
