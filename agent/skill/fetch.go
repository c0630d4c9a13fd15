package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

const (
	maxPageSize  = 3 << 20 // after decompression; the rest is left unread
	maxRedirects = 5
)

var (
	guardian   = ssrf.New(ssrf.WithAnyPort())
	errPrivate = errors.New("that address is private, so it may not be read")
)

// guard sees the address that a name has resolved to, just before each
// connection, so neither DNS nor a redirect gets around it.
func guard(network, address string, conn syscall.RawConn) error {
	if guardian.Safe(network, address, conn) != nil {
		return errPrivate
	}
	return nil
}

// newFetcher returns the one client that reads addresses which members give. It
// uses no proxy, as the guard would then see only the proxy's address.
func newFetcher(allowed []string) *http.Client {
	return &http.Client{
		Timeout: serviceTimeout,
		Transport: &http.Transport{
			DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
				host, _, _ := net.SplitHostPort(address)
				dialer := net.Dialer{Control: guard}
				if slices.ContainsFunc(allowed, func(a string) bool { return strings.EqualFold(a, host) || strings.EqualFold(a, address) }) {
					dialer.Control = nil
				}
				return dialer.DialContext(ctx, network, address)
			},
			ForceAttemptHTTP2:      true,
			MaxResponseHeaderBytes: 64 << 10,
			MaxIdleConns:           16,
			IdleConnTimeout:        30 * time.Second,
		},
		CheckRedirect: func(_ *http.Request, via []*http.Request) error {
			if len(via) > maxRedirects {
				return errors.New("it redirects too often")
			}
			return nil
		},
	}
}

// page is a fetched document.
type page struct {
	address     *url.URL // after redirects
	contentType string
	body        []byte
}

func (l *Library) fetch(ctx context.Context, address string) (page, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return page{}, withoutAddress(err)
	}
	req.Header = http.Header{"User-Agent": {l.userAgent()}, "Accept": {"text/html,text/*;q=0.9,*/*;q=0.1"}}
	resp, err := l.fetcher.Do(req)
	if errors.Is(err, errPrivate) {
		return page{}, errPrivate // The wrapped error would tell the address that the name resolved to.
	}
	if err != nil {
		return page{}, withoutAddress(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return page{}, statusError{resp.StatusCode, http.StatusText(resp.StatusCode)}
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxPageSize))
	if err != nil {
		return page{}, fmt.Errorf("it was cut off: %w", withoutAddress(err))
	}
	return page{resp.Request.URL, cmp.Or(resp.Header.Get("Content-Type"), http.DetectContentType(body)), body}, nil
}
