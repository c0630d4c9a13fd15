package llm

import (
	"io"
	"net/http"
)

// doWithBody is do for a copy of req that has another body. net/http keeps a request
// for as long as its reply streams, so the copy lets go of the body once that is sent.
func (p *Provider) doWithBody(req *http.Request, body []byte) (*http.Response, error) {
	sent, err := http.NewRequestWithContext(req.Context(), req.Method, req.URL.String(), nil)
	if err != nil {
		return nil, err
	}
	sent.Header = req.Header
	sent.ContentLength = int64(len(body))
	sent.Body = &drainingBody{body}
	// GetBody serves redirects and retries, which are over when do returns.
	sent.GetBody = func() (io.ReadCloser, error) { return &drainingBody{body}, nil }
	defer func() { body = nil }()
	return p.do(sent)
}

// drainingBody holds its bytes only until they have all been read.
type drainingBody struct{ unread []byte }

func (b *drainingBody) Read(p []byte) (int, error) {
	n := copy(p, b.unread)
	b.unread = b.unread[n:]
	if len(b.unread) > 0 {
		return n, nil
	}
	b.unread = nil
	return n, io.EOF
}

func (*drainingBody) Close() error { return nil }
