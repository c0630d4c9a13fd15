package agent

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"omen/internal/testkit"
)

func TestTheStudioSpendsTheWholeBotsBudgetAndIsNeverRefused(t *testing.T) {
	for path, form := range map[string]url.Values{
		"/characters/masaru/say": {"text": {"こんにちは"}},
		"/new/sentence":          {"sentence": {"a grumpy cat who keeps a lighthouse"}},
		"/health/eval":           {},
	} {
		t.Run(path, func(t *testing.T) {
			r := newRig(t, rigOptions{change: func(c *Config) { c.Budget = Budget{WholeBot: 1, EachServer: 1} }})
			studio := r.NewStudio(StudioConfig{Address: "127.0.0.1:1", Lang: "en"})
			defer studio.Close()
			entry := httptest.NewRecorder()
			studio.ServeHTTP(entry, httptest.NewRequest(http.MethodGet, studio.Link(), nil))
			usage := func() (here, everywhere int64) {
				report, err := r.ledger.Report(t.Context(), hall.Server)
				testkit.Must(t, err)
				return report.Here.Tokens, report.Everywhere.Tokens
			}

			for range 2 { // The first post spends the budget.
				_, before := usage()
				post := httptest.NewRequest(http.MethodPost, "http://127.0.0.1:1"+path, strings.NewReader(form.Encode()))
				post.Header.Set("Content-Type", "application/x-www-form-urlencoded")
				post.AddCookie(entry.Result().Cookies()[0])
				studio.ServeHTTP(httptest.NewRecorder(), post)
				testkit.Eventually(t, "the tokens to be counted", func() bool {
					_, after := usage()
					return after > before
				})
			}
			here, _ := usage()
			testkit.Equal(t, here, 0)
			testkit.Contains(t, r.say(hall, "Aki", "hello"), "token budget")
		})
	}
}
