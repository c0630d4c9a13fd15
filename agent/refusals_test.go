package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"omen/agent/llm"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

func TestAFailedTurnsNoticeNamesALastingCause(t *testing.T) {
	for _, test := range []struct {
		answer fake.Answer
		en, ja string
	}{
		{fake.Refuse(401, "no"), "API key", "API キー"},
		{fake.Refuse(402, "no"), "out of credit", "残高"},
		{fake.Refuse(404, "no"), "model's name", "モデル名"},
		{fake.Refuse(400, "This was flagged."), "content filter", "フィルター"},
		{fake.Refuse(400, "no"), "refused", "受け付け"},
	} {
		r := newRig(t, rigOptions{})
		r.model.Answer(fake.Script(test.answer))
		notices := r.say(hall, "Aki", "How are you today?") + r.say(garden, "Haru", "今日は元気ですか？")
		testkit.Contains(t, notices, test.en, test.ja)
		testkit.Lacks(t, notices, "in a moment", "少ししてから")
	}
}

// talkOfMany has a talk in which the fourth and the seventh message have a word.
func (r *rig) talkOfMany(word string) {
	for i := range 8 {
		text := fmt.Sprintf("第%d話です。", i)
		if i == 3 || i == 6 {
			text += word
		}
		r.say(hall, "Aki", text)
	}
}

func TestASummaryLeavesOutTheLinesThatAFilterStops(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.talkOfMany("禁句")
	r.model.Answer(fake.Filter("禁句", plainAnswers))
	r.endAndSummarise(hall)
	testkit.Equal(t, r.summaries(hall), []string{"the gist"})
	testkit.Contains(t, r.model.Latest().Text(), "第0話", "第2話", "第4話", "第5話", "第7話")
	testkit.Lacks(t, r.log.String(), "禁句")
}

func TestASummaryLeavesOutAKnownFactThatAFilterStops(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.say(hall, "Aki", "I like absinthe")
	r.script(fake.Say(`{"summary":"Drinks.","facts":[{"about":"Aki","text":"likes absinthe","lasts":"long"}]}`))
	r.endAndSummarise(hall)
	r.say(hall, "Aki", "猫の話")
	r.model.Answer(fake.Filter("absinthe", plainAnswers))
	r.endAndSummarise(hall)
	testkit.Equal(t, r.summaries(hall), []string{"Drinks.", "the gist"})
	testkit.Contains(t, r.model.Latest().Text(), "猫の話")
}

func TestASummaryGetsPastLinesThatAreStoppedOnlyTogether(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.talkOfMany("")
	r.model.Answer(func(req fake.Request) fake.Answer {
		if strings.Contains(req.Text(), "第0話") && strings.Contains(req.Text(), "第7話") {
			return fake.Answer{FinishReason: "content_filter"}
		}
		return plainAnswers(req)
	})
	r.endAndSummarise(hall)
	testkit.Equal(t, len(r.summaries(hall)), 2)
	testkit.Contains(t, r.model.Latest().Text(), "第7話")
}

func TestASummaryWaitsWhileEveryRequestIsRejected(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.talkOfMany("")
	r.model.Answer(fake.Script(fake.Refuse(403, "This region is not served.")))
	r.endAndSummarise(hall)
	r.model.Answer(plainAnswers)
	r.clockAhead.Add(int64(time.Minute))
	r.Settle(t.Context())
	testkit.Contains(t, r.model.Latest().Text(), "第0話", "第7話")
	testkit.Equal(t, r.summaries(hall), []string{"the gist"})
}

func TestASummaryThatIsAlwaysEmptyIsGivenUp(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.say(hall, "Aki", "猫の話")
	r.model.Answer(fake.AlwaysReason(1e6, nil))
	r.endAndSummarise(hall)
	for range 12 {
		r.clockAhead.Add(int64(time.Hour))
		r.Settle(t.Context())
	}
	jobs, err := r.store.DueJobs(t.Context(), time.Now().AddDate(1, 0, 0))
	testkit.Must(t, err)
	testkit.Equal(t, len(jobs), 0)
	testkit.Equal(t, len(r.stored(hall)), 2)
}

func TestASummaryThatKeepsGivingWayGetsToFinish(t *testing.T) {
	r := newRig(t, rigOptions{provider: llm.Config{Concurrency: 1}})
	r.say(hall, "Aki", "猫の話")
	began := make(chan struct{})
	finish := make(chan struct{})
	r.model.Answer(func(req fake.Request) fake.Answer {
		if !isSummary(req) {
			return fake.Say("ok")
		}
		began <- struct{}{}
		return fake.Answer{Text: "the gist", Hold: finish}
	})
	r.admin(hall, "bye")
	startSummary := func() {
		r.jobs.Wait(t.Context())
		go r.jobs.Settle(t.Context(), store.SummaryJob)
		<-began
	}
	for range 3 {
		startSummary()
		testkit.Equal(t, r.say(garden, "Haru", "hi"), "ok")
	}
	startSummary()
	// A person's request that has already ended asks for the slot, and leaves at once.
	ended, end := context.WithCancel(t.Context())
	end()
	set := r.config.Personas.Current()
	llm.Chat{Routes: r.Routes(set, set.Default)}.Run(ended)
	close(finish)
	r.jobs.Wait(t.Context())
	testkit.Equal(t, r.summaries(hall), []string{"the gist"})
}

// newEmbeddingRig has an embedding server whose filter stops the word 禁句.
func newEmbeddingRig(t *testing.T) (_ *rig, embedded func() []string) {
	embedder := fake.New(t, nil)
	embedded = embedder.Embed(func(context.Context, string) []float32 { return []float32{1, 2} })
	embedder.FilterEmbeddings("禁句")
	return newRig(t, rigOptions{change: func(c *Config) {
		c.Embedder = llm.Route{Provider: llm.NewProvider(llm.Config{BaseURL: embedder.URL}, c.Log), Model: "e"}
	}}), embedded
}

func TestAFilteredLineStopsNoOtherEmbedding(t *testing.T) {
	r, embedded := newEmbeddingRig(t)
	r.say(hall, "Aki", "猫の名前はモチです")
	r.endAndSummarise(hall)
	r.say(hall, "Aki", "禁句について覚えていますか？")
	r.say(hall, "Aki", "犬の名前を覚えていますか？")
	isAboutDog := func(text string) bool { return strings.Contains(text, "犬の名前") }
	testkit.Equal(t, slices.ContainsFunc(embedded(), isAboutDog), true)
	r.upkeep.Memory.CatchUp(t.Context())
	testkit.Contains(t, strings.Join(embedded(), "\n"), "猫の名前")
	testkit.Lacks(t, r.log.String(), "禁句")
}

func TestEmbeddingsInTheBackgroundCountAgainstTheirServer(t *testing.T) {
	r, _ := newEmbeddingRig(t)
	spent := func() int64 {
		here, _, err := r.store.Spent(t.Context(), hall.Server, r.config.Now().UTC().Format(time.DateOnly))
		testkit.Must(t, err)
		return here.Tokens
	}
	r.say(hall, "Aki", "猫の名前はモチです")
	r.admin(hall, "bye")
	r.jobs.Settle(t.Context(), store.SummaryJob)
	before := spent()
	r.upkeep.Embed(t.Context())
	testkit.Equal(t, spent()-before, 2*fake.EmbeddingTokens)
}
