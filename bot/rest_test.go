package bot

import (
	"context"
	"errors"
	"net/http"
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
