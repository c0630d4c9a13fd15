package main

import (
	"testing"

	"omen/internal/testkit"
)

func TestANamedProviderWithoutAKeyIsNamed(t *testing.T) {
	in := newInstall(t)
	// Should Omen try the provider after all, the request goes no further than a stand-in.
	in.set("HTTPS_PROXY=" + in.discord.URL)
	writeProvider := func(fields string) {
		in.write("personas.yaml", `
providers:
  paid: {base_url: "https://api.openai.com/v1"`+fields+`}
personas:
  nagi: {name: 凪, prompt: 灯台守。, provider: paid}
`)
	}

	writeProvider(", api_key_env: PAID_KEY")
	for _, got := range []string{in.expect(2, "", "chat").stderr, in.expect(2, "", "eval").stderr, in.expect(1, "", "check", "--offline").stdout} {
		testkit.Contains(t, got, "provider paid has no API key: set PAID_KEY in .env")
		testkit.Lacks(t, got, "OPENAI_API_KEY", "guided through set-up")
	}

	writeProvider("")
	in.set("OMEN_LANG=ja")
	testkit.Contains(t, in.expect(2, "", "chat").stderr, "プロバイダー paid", "api_key_env")
}
