package bot

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"omen/internal/testkit"
)

// silentTransport never answers.
type silentTransport struct{}

func (silentTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	<-req.Context().Done()
	return nil, req.Context().Err()
}

func TestARequestThatGetsNoAnswerTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rest := newRESTClient(Config{})
		rest.session.Client.Transport = silentTransport{}
		began := time.Now()
		err := rest.do(t.Context(), call{method: http.MethodGet, path: "/users/@me", noRetry: true})
		testkit.Equal(t, errors.Is(err, context.DeadlineExceeded), true)
		testkit.Equal(t, time.Since(began), requestTimeout)
	})
}

func TestAFirewallsPageIsNotQuoted(t *testing.T) {
	firewall := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "<html><h1>Blocked</h1></html>", http.StatusForbidden)
	}))
	defer firewall.Close()
	_, err := Check(t.Context(), Config{Token: "token", APIURL: firewall.URL})
	testkit.Contains(t, err.Error(), "403 Forbidden, not from Discord's API")
	testkit.Lacks(t, err.Error(), "<html>")
}
