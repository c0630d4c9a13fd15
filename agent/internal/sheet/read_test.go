package sheet

import (
	"testing"

	"omen/agent/internal/yamltext"
	"omen/internal/testkit"
)

func TestAPlainStringStandsUnderItsLanguage(t *testing.T) {
	for name, path := range map[string]string{
		"Nagi": "name.en",
		"Lynn": "name.en",
		"なぎ":   "name.ja",
		"凪":    "name.ja",
	} {
		node, err := yamltext.Parse("name: " + name)
		testkit.Must(t, err)
		testkit.Equal(t, Read(node).At(path).Text, name)
	}
}
