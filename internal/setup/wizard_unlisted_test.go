package setup

import (
	"io"
	"net/http"
	"testing"

	"omen/internal/testkit"
)

func TestSetUpTakesATypedNameAfterAListOfNoUse(t *testing.T) {
	for name, test := range map[string]struct {
		status int
		body   string
	}{
		"a rate limit":         {429, ""},
		"a route that is down": {503, "Service Unavailable"},
		"a login page":         {200, "<html>Sign in</html>"},
		"a bare array":         {200, `[{"id":"alpha"}]`},
		"entries with no id":   {200, `{"data":[{"name":"alpha"},"beta"]}`},
	} {
		t.Run(name, func(t *testing.T) {
			model := newModel(t)
			model.Handle("/v1/models", func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(test.status)
				io.WriteString(w, test.body)
			})
			_, env := runSetUp(t, "en", "", nil, "6", model.URL, "secret:sk-key", "typed-model", "", "", "2")
			testkit.Contains(t, env, "OMEN_MODEL=typed-model\n")
		})
	}
}

func TestSetUpOffersToTryANameThatTheListLacks(t *testing.T) {
	model := newModel(t)
	model.Serve("/v1/models", `{"data":[{"id":"alpha"},{"id":"beta"}]}`)
	said, env := runSetUp(t, "ja", "", nil, "6", model.URL, "secret:sk-key", "9", "alpah", "", "my-alias", "2", "", "", "2")
	testkit.Contains(t, said, "alpah は一覧にありません")
	testkit.Contains(t, env, "OMEN_MODEL=my-alias\n")
}
