package llm

import (
	"math"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func wantingOdds() Request {
	req := greeting()
	req.WantsOdds = true
	return req
}

func TestOddsAddUpTheSpellingsOfAToken(t *testing.T) {
	answer := fake.Answer{Text: "no", Odds: map[string]float64{"no": 0.5, " No": 0.25, "yes": 0.125}}
	r := newRig(t, Config{}, answer, answer)
	odds := r.ask(wantingOdds()).Odds
	testkit.Equal(t, math.Round(odds["no"]/odds["yes"]), 6)

	r.ask(greeting())
	testkit.Lacks(t, string(r.Latest().Raw), "logprobs")
}

func TestAServerThatRefusesOddsIsNotAskedForThemAgain(t *testing.T) {
	r := newRig(t, Config{})
	r.Answer(enforce(rule{having("logprobs"), fake.Refuse(400, "`logprobs` is not supported with this model")}))
	testkit.Equal(t, r.ask(wantingOdds()).Odds, nil)
	requests := r.count()
	r.ask(wantingOdds())
	testkit.Equal(t, r.count(), requests+1)
}

func TestOddsOfAnUnknownShapeDoNotCostTheReply(t *testing.T) {
	r := newRig(t, Config{}, fake.Answer{Body: `{"choices":[{"message":{"content":"yes"},"logprobs":[0.5]}]}`})
	reply := r.ask(wantingOdds())
	testkit.Equal(t, reply.Text, "yes")
	testkit.Equal(t, reply.Odds, nil)
}
