package emoji

import "testing"

func TestOnly(t *testing.T) {
	for text, want := range map[string]string{
		" 👍\n": "👍", "❤️": "❤️", "👩🏽‍🚀": "👩🏽‍🚀", "🇯🇵": "🇯🇵", "1️⃣": "1️⃣", "‼️": "‼️",
		":blob_cat:": ":blob_cat:", "<a:party:123>": ":party:",
		"": "", "1": "", "草": "", "？": "", "👍👍": "", "いいね👍": "", ":a: :b:": "", "../👍": "",
	} {
		if got := Only(text); got != want {
			t.Errorf("Only(%q) = %q, want %q", text, got, want)
		}
	}
}
