package secrets

import (
	"testing"

	"omen/internal/testkit"
)

func TestHide(t *testing.T) {
	known := []string{"", "ollama", "pw1", "first-key-123456", "first-key-987654321"}
	for text, want := range map[string]string{
		"キーfirst-key-123456は無効です":                    "キー[secret]は無効です",
		"bad: first-key-987654321, first-key-123456": "bad: [secret], [secret]",
		"the first-key of all":                       "the first-key of all",
		"cut off at first-key-98…":                   "cut off at [secret]…",
		"pw1 is wrong for pw12; run ollama":          "[secret] is wrong for pw12; run ollama",
		`Get "http://me:p@ss/w@host/v1": EOF`:        `Get "http://[secret]@host/v1": EOF`,
		"http://host/mcp?api_key=abc&page=2":         "http://host/mcp?api_key=[secret]&page=2",
		"host=db password=合言葉 will be created":       "host=db password=[secret] will be created",
		`OMEN_CONTEXT is "sk-0123456789abcdefgh"`:    `OMEN_CONTEXT is "[secret]"`,
		"Put it in .env as DISCORD_TOKEN=…":          "Put it in .env as DISCORD_TOKEN=…",
	} {
		testkit.Equal(t, Hide(text, known), want)
	}
}

func TestOnlySecretsAreFoundInValues(t *testing.T) {
	testkit.Equal(t, In("Authorization", "Bearer abc"), []string{"Bearer abc", "abc"})
	testkit.Equal(t, In("url", "https://me:pw@host/?token=abc&page=2"), []string{"pw", "abc"})
	testkit.Equal(t, In("OMEN_DAILY_TOKENS", "500k"), nil)
}
