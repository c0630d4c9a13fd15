package yamltext

import (
	"testing"

	"go.yaml.in/yaml/v4"

	"omen/internal/testkit"
)

func TestBracesThatBecomeABlockKeepTheirComment(t *testing.T) {
	edited, err := Edit("{} # まだ空。\n", func(top *yaml.Node) *yaml.Node { return With(top, "凪", With(nil, "name", String("Nagi"))) })
	testkit.Must(t, err)
	testkit.Equal(t, edited, "# まだ空。\n\n凪:\n  name: Nagi\n")
}
