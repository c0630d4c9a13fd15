package agent

import (
	"testing"

	"omen/agent/llm"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestANoticeIsTrueAndCostsNoLineThatIsNotAtFault(t *testing.T) {
	const model = "acme/tide-uncensored"
	for notice, answer := range map[string]fake.Answer{
		"利用上限":       fake.Refuse(429, "Rate limit exceeded: free-models-per-day"),
		"モデルが見つからない": fake.Refuse(400, model+" is not a valid model ID"),
	} {
		r := newRig(t, rigOptions{provider: llm.Config{Model: model}})
		r.model.Answer(fake.Script(answer))
		testkit.Contains(t, r.say(hall, "Aki", "猫の名前はモチです"), notice)
		testkit.Equal(t, len(r.model.Requests()), 1)
		r.model.Answer(fake.Script(fake.Say("ok")))
		r.say(hall, "Aki", "もう一度")
		testkit.Contains(t, r.model.Latest().Text(), "モチ")
	}
}
