package skill

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omen/internal/testkit"
)

// serveTool gives the rig's persona an MCP tool named plan.
func (r *rig) serveTool(schema string) {
	server := mcp.NewServer(&mcp.Implementation{Name: "toy"}, nil)
	server.AddTool(&mcp.Tool{Name: "plan", InputSchema: json.RawMessage(schema)}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{}, nil
	})
	r.web.Mux.Handle("/mcp", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	r.own("mcp:toy", `mcp: {toy: {url: "%s/mcp", allow: [everyone]}}`, r.web.URL)
}

func (r *rig) offeredSchema(name string) string {
	skills := r.library.For(r.Context(), r.Scene)
	schema, err := json.Marshal(skills[slices.IndexFunc(skills, func(s Skill) bool { return s.Name == name })].Parameters)
	testkit.Must(r.T, err)
	return string(schema)
}

func TestReferencesInASchemaAreInlined(t *testing.T) {
	for name, test := range map[string]struct{ given, want string }{
		"a definition, described where it is used": {
			`"properties":{"to":{"$ref":"#/$defs/港","description":"行き先"}},"$defs":{"港":{"type":"string","description":"a port"}}`,
			`{"to":{"type":"string","description":"行き先"}}`,
		},
		"an older draft, in a list and a choice": {
			`"properties":{"a":{"anyOf":[{"items":{"$ref":"#/definitions/a~1b"}}]}},"definitions":{"a/b":{"$ref":"#/definitions/c%20d"},"c d":{"type":"integer"}}`,
			`{"a":{"anyOf":[{"items":{"type":"integer"}}]}}`,
		},
		"another property": {
			`"properties":{"a":{"anyOf":[{"type":"string"}]},"b":{"$ref":"#/properties/a/anyOf/0"}}`,
			`{"a":{"anyOf":[{"type":"string"}]},"b":{"type":"string"}}`,
		},
		"the root": {
			`"$ref":"#/$defs/all","$defs":{"all":{"properties":{"a":{"type":"string"}}}}`,
			`{"a":{"type":"string"}}`,
		},
		"a cycle": {
			`"properties":{"a":{"$ref":"#/$defs/n"}},"$defs":{"n":{"type":"object","properties":{"next":{"$ref":"#/$defs/n"}}}}`,
			`{"a":{"type":"object","properties":{"next":{"type":"object"}}}}`,
		},
		"what cannot be found": {
			`"properties":{"a":{"$ref":"other.json#/a"},"b":{"$ref":"#/$defs/absent","type":"integer"}}`,
			`{"a":{"description":"Any value."},"b":{"type":"integer"}}`,
		},
		"definitions under a keyword of the server's own": {
			`"properties":{"a":{"$ref":"#/components/schemas/A"}},"components":{"schemas":{"A":{"items":{"$ref":"#/components/schemas/B"}},"B":{"type":"string"}}}`,
			`{"a":{"items":{"type":"string"}}}`,
		},
		"a definition that allows anything": {
			`"properties":{"a":{"$ref":"#/$defs/any"}},"$defs":{"any":{}}`,
			`{"a":{"description":"Any value."}}`,
		},
		"properties named like keywords": {
			`"properties":{"definitions":{"$ref":"#/$defs/s"},"enum":{"$ref":"#/$defs/s"}},"$defs":{"s":{"type":"string"}}`,
			`{"definitions":{"type":"string"},"enum":{"type":"string"}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, nil)
			r.serveTool(`{"type":"object",` + test.given + "}")
			testkit.Equal(t, r.offeredSchema("plan"), `{"type":"object","properties":`+test.want+"}")
		})
	}
}

func TestReferencesThatMultiplyAreInlinedOnlySoFar(t *testing.T) {
	var definitions []string
	for i := range 40 {
		definitions = append(definitions, fmt.Sprintf(`"%d":{"type":"object","properties":{"a":{"$ref":"#/$defs/%d"},"b":{"$ref":"#/$defs/%[2]d"}}}`, i, i+1))
	}
	r := newRig(t, nil)
	r.serveTool(`{"type":"object","properties":{"a":{"$ref":"#/$defs/0"}},"$defs":{` + strings.Join(definitions, ",") + "}}")
	schema := r.offeredSchema("plan")
	testkit.Lacks(t, schema, "$ref")
	if len(schema) > 32<<10 {
		t.Errorf("the schema has %d bytes", len(schema))
	}
}

func TestArgumentsAreCheckedAgainstTheWholeSchema(t *testing.T) {
	r := newRig(t, nil)
	r.serveTool(`{"type":"object","properties":{"n":{"type":"integer"},"next":{"$ref":"#"}}}`)
	testkit.Equal(t, r.call("plan", `{"next":{"next":{"n":1}}}`), "Done.")
	testkit.Contains(t, r.call("plan", `{"next":{"next":{"n":"一"}}}`), "bad arguments")
}

func TestReferencesInAnHTTPSkillAreInlined(t *testing.T) {
	r := newRig(t, nil)
	r.own("plan", `skills: {plan: {description: d, allow: everyone, http: {url: %q}, parameters: {
  properties: {z: {type: array, items: {$ref: "#/$defs/s"}}, a: {type: string}}, $defs: {s: {type: string}}}}}`, r.web.URL)
	testkit.Equal(t, r.offeredSchema("plan"), `{"type":"object","properties":{"z":{"type":"array","items":{"type":"string"}},"a":{"type":"string"}}}`)
}
