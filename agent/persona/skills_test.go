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

func TestReadingAMethodLeavesItsAnchorAsWritten(t *testing.T) {
	set, err := Parse("p.yaml", `
skills:
  tides:
    description: Tells the tide.
    http: {url: "http://localhost:1/", method: &verb get}
    allow: [everyone]
personas: {nagi: {name: Nagi, prompt: *verb}}
`, env)
	testkit.Must(t, err)
	testkit.Equal(t, set.Skills["tides"].Method, "GET")
	testkit.Equal(t, set.Default.Prompt.EN, "get")
}
