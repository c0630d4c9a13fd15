package fakemodel

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestOnlyASmallPNGOrJPEGIsTaken(t *testing.T) {
	const png, webP = "\x89PNG\r\n\x1a\n", "RIFF\x00\x00\x00\x00WEBPVP8 "
	server := New(t, Script(Say("ok")))
	for _, test := range []struct {
		name, kind, data string
		want             int
	}{
		{"a small PNG", "png", png, http.StatusOK},
		{"a large PNG", "png", png + strings.Repeat("x", 3<<20), http.StatusBadRequest},
		{"a WebP", "webp", webP, http.StatusBadRequest},
		{"a WebP under another name", "png", webP, http.StatusBadRequest},
	} {
		address := "data:image/" + test.kind + ";base64," + base64.StdEncoding.EncodeToString([]byte(test.data))
		body := fmt.Sprintf(`{"model":"m","messages":[{"role":"user","content":[{"text":"look"},{"image_url":{"url":%q}}]}]}`, address)
		resp, err := http.Post(server.URL+"/chat/completions", "application/json", strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		resp.Body.Close()
		if resp.StatusCode != test.want {
			t.Errorf("%s got the status %d", test.name, resp.StatusCode)
		}
	}
}
