package persona

import (
	"testing"

	"omen/internal/testkit"
)

func TestASecretThatHoldsAnotherIsRedactedWhole(t *testing.T) {
	variables := map[string]string{"ACCOUNT": "harbour", "TOKEN": "harbour:s3cret"}
	set, err := Parse("p.yaml", `
mcp:
  tides:
    url: http://localhost:1/${ACCOUNT}
    headers: {Authorization: "${TOKEN}"}
    allow: [everyone]
personas: {nagi: {name: Nagi, prompt: Calm.}}
`, Environment{Getenv: func(name string) string { return variables[name] }})
	testkit.Must(t, err)
	testkit.Equal(t, set.MCP["tides"].Redact("harbour sent harbour:s3cret"), "[secret] sent [secret]")
}
