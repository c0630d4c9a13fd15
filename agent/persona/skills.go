package persona

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

var (
	textBadURL = i18n.Text{
		EN: "url must start with http:// or https:// and a host, which cannot hold an {argument}",
		JA: "url は http:// か https:// とホスト名で始めてください。ホスト名に {引数} は使えません",
	}
	textNeedsAllow = i18n.Text{
		EN: "%s needs allow: [everyone], or the ids of users, roles, channels or servers",
		JA: "%s には allow が必要です。[everyone] か、ユーザー・ロール・チャンネル・サーバーの ID を書いてください",
	}
	textOptionalPlaceholder = i18n.Text{
		EN: "%s in the url of %s must be a required parameter",
		JA: "%[2]s の url にある %[1]s は、required のパラメーターにしてください",
	}
	textBadSkillName = i18n.Text{
		EN: "a skill's name must be up to 64 ASCII letters, digits, _ and -",
		JA: "スキルの名前は、半角英数字、_、- で64文字以内にしてください",
	}
	textIncompleteSkill = i18n.Text{
		EN: "%s needs a description, and a url under http",
		JA: "%s には description と、http の下の url が必要です",
	}
	textBadSchema = i18n.Text{
		EN: "parameters must be the JSON Schema of an object, with properties as keys and required as a list",
		JA: "parameters には、オブジェクトの JSON Schema を書いてください。properties はキーと値、required はリストです",
	}
	textUnknownRequired = i18n.Text{
		EN: "%q is required but is not among the properties",
		JA: "%q は required にありますが、properties にありません",
	}
	textBadParameterType = i18n.Text{
		EN: "the type of %s must be string, number, integer, boolean, array or object",
		JA: "%s の type は、string、number、integer、boolean、array、object のどれかにしてください",
	}
	textCommandOrURL = i18n.Text{
		EN: "%s needs either a command, as a list of words, or a url",
		JA: "%s には、command（単語のリスト）か url のどちらか一方が必要です",
	}
)

const (
	// Everyone, in an allow list, lets every member use a skill.
	Everyone = "everyone"
	// MCPPrefix marks an MCP server among a persona's skills.
	MCPPrefix = "mcp:"

	skillTimeout = 30 * time.Second
	// shortestSecret keeps Redact from replacing short values, which ordinary text may contain.
	shortestSecret = 6
)

// Access is what the owner's HTTP skills and MCP servers have in common.
type Access struct {
	// Allow lists Everyone, or ids of users, roles, channels or servers.
	Allow   []string
	URL     string
	Headers map[string]string
	Timeout time.Duration
	// Unset lists the variables that the skill or server needs and the environment lacks.
	Unset []string
	// secrets are the values that came from the environment.
	secrets []string
}

// Redact removes the values that came from the environment from a text.
func (a Access) Redact(text string) string {
	// A secret that is part of a longer one must come later, or the rest of the longer would be left.
	longestFirst := func(a, b string) int { return len(b) - len(a) }
	for _, secret := range slices.SortedFunc(slices.Values(a.secrets), longestFirst) {
		text = strings.ReplaceAll(text, secret, "[secret]")
	}
	return text
}

// HTTPSkill is a skill that the owner serves.
type HTTPSkill struct {
	Access
	Description string
	Parameters  *jsonschema.Schema
	Method      string
	// AskedBy has messages that call for the skill, and NotAskedBy has near misses
	// that do not. Both are examples for the router.
	AskedBy, NotAskedBy []string
}

// MCPServer has either a Command or a URL.
type MCPServer struct {
	Access
	Command []string
	Env     map[string]string
}

// Placeholder matches an argument's place in an HTTP skill's URL.
var Placeholder = regexp.MustCompile(`\{\w+\}`)

var (
	toolName          = lazyregexp.New(`^[\w-]{1,64}$`)
	variableReference = lazyregexp.New(`\$\{\w+\}`)

	httpMethods = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	// parameterTypes includes "", since a parameter need not have a type.
	parameterTypes = []string{"", "string", "number", "integer", "boolean", "array", "object"}
)

// expand reads a text in which ${NAME} stands for a variable.
func (p *parser) expand(n *yaml.Node, a *Access) string {
	return variableReference.ReplaceAllStringFunc(p.scalar(n), func(ref string) string {
		name := ref[2 : len(ref)-1]
		value := p.getenv(name)
		if value == "" {
			a.Unset = append(a.Unset, name)
		} else if len(value) >= shortestSecret {
			a.secrets = append(a.secrets, value)
		}
		return value
	})
}

func (p *parser) expandAll(n *yaml.Node, a *Access) map[string]string {
	values := map[string]string{}
	for key, value := range p.entries(n) {
		values[key.Value] = p.expand(value, a)
	}
	return values
}

// endpointFields returns the readers of the keys that say where and how to connect.
func (p *parser) endpointFields(a *Access) fields {
	return fields{
		"headers": func(n *yaml.Node) { a.Headers = p.expandAll(n, a) },
		"timeout": func(n *yaml.Node) { a.Timeout = p.duration(n) },
		"url": func(n *yaml.Node) {
			a.URL = p.expand(n, a)
			if a.Unset == nil && !isHTTPURL(a.URL) {
				p.fail(n, textBadURL)
			}
		},
	}
}

func isHTTPURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

func (p *parser) allowList(n *yaml.Node) []string {
	var allowed []string
	for _, item := range p.list(n) {
		allowed = append(allowed, strings.TrimPrefix(p.scalar(item), "@"))
	}
	return allowed
}

func (p *parser) requireAllowList(key *yaml.Node, a Access) {
	if a.Allow == nil {
		p.fail(key, textNeedsAllow, key.Value)
	}
}

func (p *parser) httpSkill(key, n *yaml.Node) HTTPSkill {
	s := HTTPSkill{
		Access:     Access{Timeout: skillTimeout},
		Method:     http.MethodPost,
		Parameters: &jsonschema.Schema{Type: "object"},
	}
	httpFields := p.endpointFields(&s.Access)
	httpFields["method"] = func(n *yaml.Node) {
		upperCase := *n // An alias may share the node.
		upperCase.Value = strings.ToUpper(n.Value)
		s.Method = p.oneOf(&upperCase, "method", httpMethods)
	}
	wellFormed := p.fields(n, fields{
		"description":  func(n *yaml.Node) { s.Description = p.text(n).EN },
		"parameters":   func(n *yaml.Node) { s.Parameters = p.schema(n) },
		"http":         func(n *yaml.Node) { p.fields(n, httpFields) },
		"allow":        func(n *yaml.Node) { s.Allow = p.allowList(n) },
		"asked_by":     func(n *yaml.Node) { s.AskedBy = p.scalars(n) },
		"not_asked_by": func(n *yaml.Node) { s.NotAskedBy = p.scalars(n) },
	})
	if s.Parameters.Properties == nil {
		s.Parameters.Properties = map[string]*jsonschema.Schema{}
	}
	if wellFormed {
		p.checkHTTPSkill(key, s)
	}
	for _, placeholder := range Placeholder.FindAllString(s.URL, -1) {
		if !slices.Contains(s.Parameters.Required, strings.Trim(placeholder, "{}")) {
			p.fail(key, textOptionalPlaceholder, placeholder, key.Value)
		}
	}
	return s
}

func (p *parser) checkHTTPSkill(key *yaml.Node, s HTTPSkill) {
	lacksURL := s.URL == "" && s.Unset == nil // An unset variable may leave the URL empty.
	switch {
	case !toolName.MatchString(key.Value):
		p.fail(key, textBadSkillName)
	case s.Description == "" || lacksURL:
		p.fail(key, textIncompleteSkill, key.Value)
	default:
		p.requireAllowList(key, s.Access)
	}
}

// schema reads the JSON Schema of a skill's parameters.
func (p *parser) schema(n *yaml.Node) *jsonschema.Schema {
	schema := &jsonschema.Schema{}
	err := json.Unmarshal([]byte(p.jsonObject(n)), schema)
	if err == nil {
		schema.Type = cmp.Or(schema.Type, "object")
		_, err = schema.Resolve(nil)
	}
	if err != nil || schema.Type != "object" {
		p.fail(n, textBadSchema)
		return &jsonschema.Schema{}
	}
	schema.PropertyOrder = p.propertyOrder(n)
	for _, name := range schema.Required {
		if schema.Properties[name] == nil {
			p.fail(n, textUnknownRequired, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		property := schema.Properties[name]
		if property == nil || !slices.Contains(parameterTypes, property.Type) {
			p.fail(n, textBadParameterType, name)
		}
	}
	return schema
}

// propertyOrder lists a schema's properties as the author wrote them. A model's
// unnamed arguments are matched to the properties in this order.
func (p *parser) propertyOrder(schema *yaml.Node) []string {
	var names []string
	for key, properties := range p.entries(schema) {
		if key.Value == "properties" {
			for name := range p.entries(properties) {
				names = append(names, name.Value)
			}
		}
	}
	return names
}

func (p *parser) mcpServer(key, n *yaml.Node) MCPServer {
	s := MCPServer{Access: Access{Timeout: skillTimeout}}
	known := p.endpointFields(&s.Access)
	known["allow"] = func(n *yaml.Node) { s.Allow = p.allowList(n) }
	known["env"] = func(n *yaml.Node) { s.Env = p.expandAll(n, &s.Access) }
	known["command"] = func(n *yaml.Node) {
		for _, word := range p.list(n) {
			s.Command = append(s.Command, p.expand(word, &s.Access))
		}
	}
	if wellFormed := p.fields(n, known); !wellFormed {
		return s
	}
	bothOrNeither := (s.Command == nil) == (s.URL == "")
	if bothOrNeither && s.Unset == nil {
		p.fail(key, textCommandOrURL, key.Value)
		return s
	}
	p.requireAllowList(key, s.Access)
	return s
}
