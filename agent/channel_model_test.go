package agent

import (
	"fmt"
	"strings"
	"testing"

	"omen/agent/llm"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func withProviders(address, settings string) string {
	return fmt.Sprintf(`providers:
  big: {base_url: %q, model: large, %s}
  private: {base_url: %[1]q, model: secret}
personas:
  plain: {name: Plain, prompt: I am Plain}
  pinned: {name: 固定, prompt: I am 固定, provider: default}
`, address, settings)
}

func TestAChannelChoosesAmongTheSelectableProviders(t *testing.T) {
	big := fake.New(t, func(fake.Request) fake.Answer { return fake.Say("from big") })
	r := newRig(t, rigOptions{personas: withProviders(big.URL, "selectable: true")})
	testkit.Equal(t, r.suggestions(hall, "channel", "model", ""), "default big")
	testkit.Equal(t, r.suggestions(hall, "channel", "model", "larg"), "big")
	testkit.Contains(t, r.admin(hall, "channel model:private reply:off"), "Choose from: default, big")
	testkit.Contains(t, r.admin(hall, "channel"), "reply: `mention`", "model: `default`")

	testkit.Contains(t, r.admin(hall, "channel model:ＢＩＧ"), "model: `big`")
	testkit.Contains(t, r.admin(hall, "status"), "model: `big`")
	testkit.Equal(t, r.say(hall, "Aki", "hi"), "from big")
	testkit.Equal(t, big.Latest().Model, "large")
	testkit.Equal(t, r.say(hall, "Aki", "固定さん、こんにちは"), "ok")
	testkit.Equal(t, r.say(garden, "Aki", "hi"), "ok")
	r.endAndSummarise(hall)
	testkit.Equal(t, isSummary(big.Latest()), true)

	r.savePersonas(withProviders(big.URL, ""))
	testkit.Equal(t, r.say(hall, "Aki", "hi"), "ok")
	testkit.Contains(t, r.admin(hall, "channel"), "`big` is no longer on offer")
	testkit.Lacks(t, r.admin(hall, "status")+r.admin(garden, "channel"), "model")
	testkit.Contains(t, r.admin(garden, "channel model:big"), "no other model")
	r.savePersonas("personas:\n  plain: {name: Plain, prompt: I am Plain}\n")
	testkit.Equal(t, r.say(hall, "Aki", "hi"), "ok")

	r.savePersonas(withProviders(big.URL, "selectable: true"))
	r.admin(hall, "mode persona:pinned")
	testkit.Contains(t, r.admin(hall, "channel"), "固定 has a model of their own")
	r.admin(hall, "channel model:default")
	r.admin(hall, "mode persona:plain")
	testkit.Equal(t, r.say(hall, "Aki", "hi"), "ok")
}

func TestAChosenProviderBringsItsToolModeAndContextAndCountsAgainstTheBudget(t *testing.T) {
	big := fake.New(t, plainAnswers)
	r := newRig(t, rigOptions{
		personas: withProviders(big.URL, "selectable: true, tool_mode: prompt, context: 2000"),
		provider: llm.Config{ToolMode: llm.ToolsNative, Context: 100_000},
		change:   func(c *Config) { c.Budget.EachServer = 1_000_000 },
	})
	r.say(hall, "Aki", "冒頭"+strings.Repeat("長い話。", 1500))
	testkit.Contains(t, r.prompt(hall, "Aki", "hi"), strings.Repeat("長い話。", 1500))
	testkit.Equal(t, r.model.Latest().Has("tools"), true)

	r.admin(hall, "channel model:big")
	spent := r.admin(hall, "usage")
	r.say(hall, "Aki", "hi")
	testkit.Equal(t, big.Latest().Has("tools"), false)
	testkit.Lacks(t, big.Latest().Text(), strings.Repeat("長い話。", 1500))
	testkit.Equal(t, r.admin(hall, "usage") != spent, true)
}
