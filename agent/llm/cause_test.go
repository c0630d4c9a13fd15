package llm

import (
	"errors"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestARefusalMatchesItsCause(t *testing.T) {
	for name, test := range map[string]struct {
		answer fake.Answer
		want   error
	}{
		"no cause given":           {fake.Refuse(400, "Bad request"), ErrRejected},
		"a firewall's page":        {fake.Answer{Status: 403, Body: "<html>Blocked</html>"}, ErrRejected},
		"legal reasons":            {fake.Refuse(451, "no"), ErrRejected},
		"a filter named in a code": {fake.Answer{Status: 400, Body: `{"error":{"message":"No.","code":"content_filter"}}`}, ErrFiltered},
		"a filter named in words":  {fake.Refuse(400, "Content Exists Risk"), ErrFiltered},
		"moderation":               {fake.Refuse(403, "This model requires moderation."), ErrFiltered},
		"a filter within a stream": {sse(`{"error":{"message":"Output blocked by content filtering policy"}}`), ErrFiltered},
		"a filtered reply":         {sse(`{"choices":[{"delta":{},"finish_reason":"content_filter"}]}`), ErrFiltered},
		"401":                      {fake.Refuse(401, "no"), ErrKey},
		"a bad key under 400":      {fake.Refuse(400, "API key not valid. Please pass a valid API key."), ErrKey},
		"402":                      {fake.Refuse(402, "no"), ErrCredit},
		"no credit under 400":      {fake.Refuse(400, "Your credit balance is too low"), ErrCredit},
		"no credit under 429":      {fake.Answer{Status: 429, Body: `{"error":{"message":"No.","code":"insufficient_quota"}}`}, ErrCredit},
		"no credit, in Chinese":    {fake.Refuse(429, "余额不足或无可用资源包,请充值。"), ErrCredit},
		"a spent quota":            {fake.Answer{Status: 429, Body: `{"error":{"message":"Suspended.","type":"exceeded_current_quota_error"}}`}, ErrCredit},
		"a monthly cap":            {fake.Refuse(400, "You have reached your specified API usage limits."), ErrCredit},
		"404":                      {fake.Refuse(404, "no"), ErrUnknownModel},
		"no such model under 400":  {fake.Refuse(400, "Model Not Exist"), ErrUnknownModel},
		"an overflow":              {fake.Refuse(400, "prompt is too long"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Config{})
			r.Answer(fake.Script(test.answer))
			_, err := r.try(greeting())
			for _, cause := range []error{ErrRejected, ErrFiltered, ErrKey, ErrCredit, ErrUnknownModel} {
				want := cause == test.want || cause == ErrRejected && test.want == ErrFiltered
				if errors.Is(err, cause) != want {
					t.Errorf("errors.Is(%q, %q) should be %t", err, cause, want)
				}
			}
		})
	}
}

func TestARejectedPromptBenchesNoProviderAndTeachesNothing(t *testing.T) {
	first := newRig(t, Config{}, fake.Refuse(400, "Your thinking about tools was flagged"))
	second := newRig(t, Config{})
	chat := first.chat(greeting())
	chat.Routes = append(chat.Routes, Route{Provider: second.provider})
	for range 2 {
		_, err := chat.Run(t.Context())
		testkit.Must(t, err)
	}
	testkit.Equal(t, []int{first.count(), second.count()}, []int{2, 1})
	testkit.Equal(t, string(first.Latest().Raw), string(first.Requests()[0].Raw))
}
