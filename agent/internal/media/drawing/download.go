package drawing

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"code.dny.dev/ssrf"

	"omen/agent/internal/media"
)

// download fetches a picture that the server has given by its address.
func download(ctx context.Context, service media.Service, address string) ([]byte, error) {
	data, err := get(ctx, service, address)
	if err != nil {
		return nil, fmt.Errorf("%w: fetch it from its address: %w", ErrNoPicture, media.WithoutAddress(err))
	}
	return data, nil
}

// get reads one byte more than MaxBytes at most.
func get(ctx context.Context, service media.Service, address string) ([]byte, error) {
	server, err := url.Parse(service.BaseURL + "/")
	if err != nil {
		return nil, err
	}
	target, err := server.Parse(address) // A local server may give only a path.
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, err
	}
	client := http.Client{Transport: guardedTransport{server: server, key: service.APIKey}}
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("status %d", resp.StatusCode)
	}
	return io.ReadAll(io.LimitReader(resp.Body, MaxBytes+1))
}

// guardedTransport reaches the image server itself and public addresses, and nothing else on the
// owner's network. It sees each redirect too. Only the image server gets the key.
type guardedTransport struct {
	server *url.URL
	key    string
}

func (g guardedTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme != g.server.Scheme || req.URL.Host != g.server.Host {
		// There is no proxy, as the guard would then see only the proxy's address.
		dialer := net.Dialer{Control: ssrf.New(ssrf.WithAnyPort()).Safe}
		public := &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}
		return public.RoundTrip(req)
	}
	if g.key != "" {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", "Bearer "+g.key)
	}
	return http.DefaultTransport.RoundTrip(req)
}
