package persona

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"
)

const (
	// Everyone, in an allow list, lets all use a skill.
	Everyone = "everyone"
	// MCPPrefix marks a server among a persona's skills.
	MCPPrefix = "mcp:"

	skillTimeout = 30 * time.Second
)

// Access is what the owner's HTTP skills and MCP servers have in common.
type Access struct {
	// Allow lists Everyone, or ids of users, roles, channels or servers.
	Allow   []string
	URL     string
	Headers map[string]string
	Timeout time.Duration
	// Unset lists the variables that it needs and the environment lacks.
	Unset   []string
	secrets []string
}

// Redact removes the values that came from the environment from a text.
func (a Access) Redact(text string) string {
	for _, secret := range a.secrets {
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
	// AskedBy are messages that call for it, and NotAskedBy near misses that do not.
	// They teach the router.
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
	toolName  = regexp.MustCompile(`^[\w-]{1,64}$`)
	reference = regexp.MustCompile(`\$\{\w+\}`)
)

// expand reads a text in which ${NAME} stands for a variable.
func (p *parser) expand(n *yaml.Node, a *Access) string {
	return reference.ReplaceAllStringFunc(p.scalar(n), func(ref string) string {
		name := ref[2 : len(ref)-1]
		value := p.env.Getenv(name)
		if p.set.Variables = append(p.set.Variables, name); value == "" {
			a.Unset = append(a.Unset, name)
		} else if len(value) >= 6 {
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

// endpoint returns the fields that say where and how to connect.
func (p *parser) endpoint(a *Access) fields {
	a.Timeout = skillTimeout
	return fields{
		"headers": func(n *yaml.Node) { a.Headers = p.expandAll(n, a) },
		"timeout": func(n *yaml.Node) { a.Timeout = p.duration(n) },
		"url": func(n *yaml.Node) {
			a.URL = p.expand(n, a)
			if u, err := url.Parse(a.URL); a.Unset == nil && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
				p.fail(n, "url must start with http:// or https:// and a host, which cannot hold an {argument}")
			}
		},
	}
}

func (p *parser) allow(a *Access) func(*yaml.Node) {
	return func(n *yaml.Node) {
		for _, item := range p.list(n) {
			a.Allow = append(a.Allow, strings.TrimPrefix(p.scalar(item), "@"))
		}
	}
}

func (p *parser) needsAllow(key *yaml.Node, a Access) {
	if a.Allow == nil {
		p.fail(key, "%s needs allow: [everyone], or the ids of users, roles, channels or servers", key.Value)
	}
}

func (p *parser) httpSkill(key, n *yaml.Node) HTTPSkill {
	s := HTTPSkill{Method: http.MethodPost, Parameters: &jsonschema.Schema{Type: "object"}}
	before, request := len(p.faults), p.endpoint(&s.Access)
	request["method"] = func(n *yaml.Node) {
		n.Value = strings.ToUpper(n.Value)
		s.Method = p.oneOf(n, "method", []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete})
	}
	p.fields(n, fields{
		"description":  func(n *yaml.Node) { s.Description = p.text(n).EN },
		"parameters":   func(n *yaml.Node) { s.Parameters = p.schema(n) },
		"http":         func(n *yaml.Node) { p.fields(n, request) },
		"allow":        p.allow(&s.Access),
		"asked_by":     func(n *yaml.Node) { s.AskedBy = p.scalars(n) },
		"not_asked_by": func(n *yaml.Node) { s.NotAskedBy = p.scalars(n) },
	})
	if s.Parameters.Properties == nil {
		s.Parameters.Properties = map[string]*jsonschema.Schema{}
	}
	switch {
	case len(p.faults) > before:
	case !toolName.MatchString(key.Value):
		p.fail(key, "a skill's name must be up to 64 ASCII letters, digits, _ and -")
	case s.Description == "" || s.URL == "" && s.Unset == nil:
		p.fail(key, "%s needs a description, and a url under http", key.Value)
	default:
		p.needsAllow(key, s.Access)
	}
	for _, placeholder := range Placeholder.FindAllString(s.URL, -1) {
		if !slices.Contains(s.Parameters.Required, strings.Trim(placeholder, "{}")) {
			p.fail(key, "%s in the url of %s must be a required parameter", placeholder, key.Value)
		}
	}
	return s
}

// schema keeps the order of the properties, by which unnamed arguments are placed.
func (p *parser) schema(n *yaml.Node) *jsonschema.Schema {
	schema := &jsonschema.Schema{}
	err := json.Unmarshal([]byte(p.jsonObject(n)), schema)
	if err == nil {
		schema.Type = cmp.Or(schema.Type, "object")
		_, err = schema.Resolve(nil)
	}
	if err != nil || schema.Type != "object" {
		p.fail(n, "parameters must be the JSON Schema of an object, with properties as keys and required as a list")
		return &jsonschema.Schema{}
	}
	for key, properties := range p.entries(n) {
		if key.Value == "properties" {
			for name := range p.entries(properties) {
				schema.PropertyOrder = append(schema.PropertyOrder, name.Value)
			}
		}
	}
	for _, name := range schema.Required {
		if schema.Properties[name] == nil {
			p.fail(n, "%q is required but is not among the properties", name)
		}
	}
	for name, property := range schema.Properties {
		if property == nil || !slices.Contains(strings.Split(" string number integer boolean array object", " "), property.Type) {
			p.fail(n, "the type of %s must be string, number, integer, boolean, array or object", name)
		}
	}
	return schema
}

func (p *parser) mcpServer(key, n *yaml.Node) (s MCPServer) {
	before, known := len(p.faults), p.endpoint(&s.Access)
	known["allow"] = p.allow(&s.Access)
	known["env"] = func(n *yaml.Node) { s.Env = p.expandAll(n, &s.Access) }
	known["command"] = func(n *yaml.Node) {
		for _, word := range p.list(n) {
			s.Command = append(s.Command, p.expand(word, &s.Access))
		}
	}
	switch p.fields(n, known); {
	case len(p.faults) > before:
	case (s.Command == nil) == (s.URL == "") && s.Unset == nil:
		p.fail(key, "%s needs either a command, as a list of words, or a url", key.Value)
	default:
		p.needsAllow(key, s.Access)
	}
	return s
}
