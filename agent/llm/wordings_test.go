package llm

import (
	"errors"
	"net/http"
	"sync/atomic"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestOtherWordingsOfACause(t *testing.T) {
	const name = "acme/tide-guardrail-uncensored"
	stopped := func(reason string) fake.Answer {
		return sse(`{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}`)
	}
	for title, test := range map[string]struct {
		answer fake.Answer
		want   error
	}{
		"a mistyped name with a filter's word": {fake.Refuse(400, name+" is not a valid model ID"), ErrUnknownModel},
		"an outage of that model":              {fake.Refuse(502, name+" is down"), nil},
		"an outage of its upstream":            {fake.Refuse(502, "tide-uncensored-v2 is down"), nil},
		"an outage of the filter":              {fake.Refuse(503, "The moderation service is unavailable"), nil},
		"a model that the key may not use":     {fake.Refuse(401, "key not allowed to access model. Tried to access "+name), ErrUnknownModel},
		"a list of the right names":            {fake.Refuse(400, "The supported API model names are a or b, but you passed "+name), ErrUnknownModel},
		"no such model, in Chinese":            {fake.Refuse(400, "模型不存在，请检查模型代码。"), ErrUnknownModel},
		"a key that is needed for the model":   {fake.Refuse(401, "A valid key is needed to access the model"), ErrKey},
		"a leaked key":                         {fake.Refuse(403, "Your API key was reported as leaked."), ErrKey},
		"a closed account":                     {fake.Refuse(400, "This organization has been disabled."), ErrKey},
		"an account closed for its content":    {fake.Refuse(403, "Your account has been suspended under our usage policies."), ErrKey},
		"a bad key under 200":                  {sse(`{"error":{"message":"Invalid API key"}}`), ErrKey},
		"a status in a string":                 {sse(`{"error":{"message":"No.","code":"402"}}`), ErrCredit},
		"spent prepayment":                     {fake.Refuse(429, "Your prepayment credits are depleted."), ErrCredit},
		"a spending cap":                       {fake.Refuse(429, "Your project has exceeded its monthly spending cap."), ErrCredit},
		"a proxy's budget":                     {fake.Refuse(400, "Budget has been exceeded! Current cost: 5.1"), ErrCredit},
		"a reseller's quota":                   {fake.Refuse(403, "用户额度不足"), ErrCredit},
		"a daily limit":                        {fake.Refuse(429, "Rate limit exceeded: free-models-per-day"), ErrQuota},
		"a limit for each minute":              {fake.Refuse(429, "You exceeded your current quota, please check your plan and billing details."), nil},
		"a reply stopped as a refusal":         {stopped("refusal"), ErrFiltered},
		"a reply stopped as sensitive":         {stopped("sensitive"), ErrFiltered},
		"a reply stopped for safety":           {stopped("SAFETY"), ErrFiltered},
	} {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, Config{Model: name})
			r.Answer(fake.Script(test.answer))
			_, err := r.chat(greeting()).attempt(t.Context(), Route{Provider: r.provider}, false)
			for _, cause := range []error{ErrRejected, ErrFiltered, ErrKey, ErrCredit, ErrQuota, ErrUnknownModel} {
				want := cause == test.want || cause == ErrRejected && test.want == ErrFiltered
				if errors.Is(err, cause) != want {
					t.Errorf("errors.Is(%q, %q) should be %t", err, cause, want)
				}
			}
		})
	}
}

func TestTheWaitThatAServerNamesTellsAQuotaFromARateLimit(t *testing.T) {
	p := newRig(t, Config{}).provider
	for wait, isQuota := range map[string]bool{"9": false, "7200": true} {
		err := p.refusal(429, http.Header{"Retry-After": {wait}}, []byte("Rate limit reached on requests per day"))
		testkit.Equal(t, errors.Is(err, ErrQuota), isQuota)
	}
}

func TestAModelThatTheKeyMayNotUseBenchesNoOtherModel(t *testing.T) {
	first := newRig(t, Config{}, fake.Refuse(401, "key not allowed to access model. Tried to access mistyped"))
	second := newRig(t, Config{})
	for _, model := range []string{"mistyped", fake.Name} {
		chat := first.chat(greeting())
		chat.Routes = []Route{{Provider: first.provider, Model: model}, {Provider: second.provider}}
		_, err := chat.Run(t.Context())
		testkit.Must(t, err)
	}
	testkit.Equal(t, []int{first.count(), second.count()}, []int{2, 1})
}

func TestAServerThatWasDownBehindAProxyIsAskedAboutItselfAgain(t *testing.T) {
	r := newRig(t, Config{Model: fake.Name}, fake.Refuse(502, "Bad Gateway"))
	var lists atomic.Int32
	r.Handle("/v1/models", func(w http.ResponseWriter, _ *http.Request) {
		if lists.Add(1) == 1 {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		w.Write([]byte(`{"data":[{"id":"` + fake.Name + `","context_length":2048}]}`))
	})
	r.ask(greeting())
	abilities, err := Route{Provider: r.provider}.Abilities(t.Context())
	testkit.Must(t, err)
	testkit.Equal(t, abilities.Context, 2048)
}
