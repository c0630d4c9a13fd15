package agent

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"omen/internal/testkit"
)

// liveModel is testkit.Live behind a proxy that ends with the test. The real server would keep
// idle connections open, and goleak would take those for a leak.
func liveModel(t *testing.T) (address, model string) {
	address, model = testkit.Live(t)
	server, err := url.Parse(address)
	testkit.Must(t, err)
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: server.Scheme, Host: server.Host})
	forward.Transport = &http.Transport{DisableKeepAlives: true}
	proxy := httptest.NewServer(forward)
	t.Cleanup(proxy.Close)
	return proxy.URL + server.Path, model
}
