package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/google/jsonschema-go/jsonschema"
	openai "github.com/sashabaranov/go-openai"

	"omen/agent/llm/internal/sift"
	"omen/internal/i18n"
)

// toolsOnOffer is a request's tools, written for the model.
type toolsOnOffer struct {
	from []Tool
	// Either native is set, for the request's tools field, or guide, for the system message.
	native json.RawMessage
	guide  string
	size   size
}

// write is called each time that a prompt is measured, so it caches its last result.
func (last *toolsOnOffer) write(req Request, native bool) toolsOnOffer {
	if slices.Equal(last.from, req.Tools) {
		return *last
	}
	*last = toolsOnOffer{from: slices.Clone(req.Tools)}
	if !native {
		last.guide = describeTools(req.Tools, req.Lang)
		return *last
	}
	// openai.Tool would encode each function twice over.
	type tool struct {
		Type     openai.ToolType           `json:"type"`
		Function openai.FunctionDefinition `json:"function"`
	}
	var tools []tool
	for _, t := range req.Tools {
		function := openai.FunctionDefinition{Name: t.Name, Description: t.Description, Parameters: encodeSchema(t.Parameters)}
		tools = append(tools, tool{openai.ToolTypeFunction, function})
	}
	last.native = mustJSON(tools)
	last.size = measure(string(last.native)).plus(size{narrow: toolsOverhead})
	return *last
}

// encodedSchemas has each schema's JSON for as long as the schema lives. Encoding
// schemas anew would be the largest part of building a short prompt.
var encodedSchemas sync.Map

func encodeSchema(schema *jsonschema.Schema) json.RawMessage {
	key := weak.Make(schema)
	if encoded, known := encodedSchemas.Load(key); known {
		return encoded.(json.RawMessage)
	}
	encoded, known := encodedSchemas.LoadOrStore(key, mustJSON(schema))
	if !known {
		runtime.AddCleanup(schema, func(key weak.Pointer[jsonschema.Schema]) { encodedSchemas.Delete(key) }, key)
	}
	return encoded.(json.RawMessage)
}

var toolsGuide = i18n.Text{
	EN: `You have access to the following tools:
<tools>
%s</tools>

To call a tool, answer in this format and wait for the result. If no tool is needed, answer in plain words.
<tool_call>{"name": "tool_name", "arguments": {"argument": "value"}}</tool_call>`,
	JA: `次のツールを使えます。
<tools>
%s</tools>

ツールを使うときは次の形式で答え、結果を待ってください。ツールが要らないときは、ふつうの言葉で答えてください。
<tool_call>{"name": "tool_name", "arguments": {"argument": "value"}}</tool_call>`,
}

// describeTools writes signatures, which take half the tokens of JSON Schema.
func describeTools(tools []Tool, lang string) string {
	var b strings.Builder
	for _, tool := range tools {
		fmt.Fprintf(&b, "%s(%s): %s\n", tool.Name, signature(tool.Parameters), tool.Description)
		for _, name := range sift.ParameterOrder(tool.Parameters) {
			if description := tool.Parameters.Properties[name].Description; description != "" {
				fmt.Fprintf(&b, "  %s: %s\n", name, description)
			}
		}
	}
	return toolsGuide.In(lang, b.String())
}

func signature(object *jsonschema.Schema) string {
	var parameters []string
	for _, name := range sift.ParameterOrder(object) {
		optional := "?"
		if slices.Contains(object.Required, name) {
			optional = ""
		}
		parameters = append(parameters, name+optional+": "+typeName(object.Properties[name]))
	}
	return strings.Join(parameters, ", ")
}

func typeName(schema *jsonschema.Schema) string {
	switch {
	case len(schema.Enum) > 0:
		var values []string
		for _, v := range schema.Enum {
			values = append(values, string(mustJSON(v)))
		}
		return strings.Join(values, "|")
	case schema.Items != nil:
		return "[" + typeName(schema.Items) + "]"
	case len(schema.Properties) > 0:
		return "{" + signature(schema) + "}"
	}
	return cmp.Or(schema.Type, strings.Join(schema.Types, "|"), "any")
}
