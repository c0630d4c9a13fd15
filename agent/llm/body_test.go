package llm

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"omen/internal/testkit"
)

func TestARedirectedRequestKeepsItsBody(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/old", http.RedirectHandler("/new", http.StatusTemporaryRedirect))
	mux.HandleFunc("/new", func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		w.Write(body)
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/old", nil)
	testkit.Must(t, err)

	sent := strings.Repeat("こんばんは。", 4000) // It takes several reads.
	resp, err := new(Provider).doWithBody(req, []byte(sent))
	testkit.Must(t, err)
	defer resp.Body.Close()
	echoed, err := io.ReadAll(resp.Body)
	testkit.Must(t, err)
	testkit.Equal(t, string(echoed), sent)
}
