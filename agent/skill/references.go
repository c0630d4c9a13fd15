package skill

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// maxInlined is how many bytes of definitions are copied into one schema. A few lines of
// references that refer to each other could otherwise fill any memory.
const maxInlined = 16 << 10

// withoutReferences returns a schema in which each $ref is replaced by what it refers to, as
// some providers refuse a request with references, and small models do not follow them.
// A schema that has none is returned itself.
func withoutReferences(schema *jsonschema.Schema) *jsonschema.Schema {
	if !hasReferences(schema) {
		return schema
	}
	document, err := json.Marshal(schema)
	if err != nil {
		return schema
	}
	in := inliner{root: &jsonValue{text: document}, bytesLeft: maxInlined}
	inlined := schema.CloneSchemas()
	in.inline(inlined, []string{"#"})
	if inlined.Properties == nil {
		inlined.Properties = map[string]*jsonschema.Schema{}
	}
	return inlined
}

func hasReferences(s *jsonschema.Schema) bool {
	hasOwn := s.Ref != "" || s.DynamicRef != "" || s.Defs != nil || s.Definitions != nil
	return hasOwn || slices.ContainsFunc(subschemas(s), hasReferences)
}

// subschemas returns the schemas directly within a schema, other than its definitions.
func subschemas(s *jsonschema.Schema) []*jsonschema.Schema {
	var all []*jsonschema.Schema
	for _, named := range []map[string]*jsonschema.Schema{s.Properties, s.PatternProperties, s.DependentSchemas, s.DependencySchemas} {
		for _, name := range slices.Sorted(maps.Keys(named)) {
			all = append(all, named[name])
		}
	}
	all = slices.Concat(all, s.AllOf, s.AnyOf, s.OneOf, s.PrefixItems, s.ItemsArray, []*jsonschema.Schema{
		s.Items, s.AdditionalItems, s.Contains, s.UnevaluatedItems, s.AdditionalProperties, s.PropertyNames,
		s.UnevaluatedProperties, s.Not, s.If, s.Then, s.Else, s.ContentSchema,
	})
	return slices.DeleteFunc(all, func(s *jsonschema.Schema) bool { return s == nil })
}

type inliner struct {
	root      *jsonValue
	bytesLeft int
}

// inline changes a schema in place. within has the references that led to it.
func (in *inliner) inline(s *jsonschema.Schema, within []string) {
	for s.Ref != "" || s.DynamicRef != "" {
		reference := cmp.Or(s.Ref, s.DynamicRef)
		s.Ref = ""
		s.DynamicRef = ""
		target := in.root.at(reference)
		if target == nil || slices.Contains(within, reference) || len(target.text) > in.bytesLeft {
			keepOnlyType(s, target)
			break
		}
		in.bytesLeft -= len(target.text)
		within = append(slices.Clip(within), reference)
		fillFrom(s, target)
		if string(target.text) == "true" { // This is how an empty schema is written.
			keepOnlyType(s, nil)
		}
	}
	s.ID = ""
	s.Defs = nil
	s.Definitions = nil
	s.Extra = maps.Clone(s.Extra) // The original schema shares it.
	maps.DeleteFunc(s.Extra, mayHoldDefinitions)
	for _, inner := range subschemas(s) {
		in.inline(inner, within)
	}
}

// mayHoldDefinitions reports whether an unknown keyword is an object, as OpenAPI's components is.
func mayHoldDefinitions(_ string, value any) bool {
	_, isObject := value.(map[string]any)
	return isObject
}

// fillFrom gives a schema the keywords of the target that it does not have itself.
func fillFrom(s *jsonschema.Schema, target *jsonValue) {
	ownText, _ := json.Marshal(s) // The whole document has been encoded before.
	keywords := map[string]json.RawMessage{}
	for _, source := range []*jsonValue{target, {text: ownText}} {
		for keyword, value := range source.children() {
			if keywords[keyword] == nil || string(value.text) != "{}" {
				keywords[keyword] = value.text
			}
		}
	}
	text, _ := json.Marshal(keywords)
	var filled jsonschema.Schema
	if json.Unmarshal(text, &filled) == nil {
		filled.PropertyOrder = s.PropertyOrder
		*s = filled
	}
}

// keepOnlyType stands in for a target that is not inlined. The target may be nil.
func keepOnlyType(s *jsonschema.Schema, target *jsonValue) {
	if s.Type != "" || s.Types != nil {
		return
	}
	if kind := target.children()["type"]; kind != nil {
		json.Unmarshal(kind.text, &s.Type) // A list of types counts as any type.
	}
	if s.Type == "" { // An empty schema would be written as true, which providers refuse too.
		s.Description = cmp.Or(s.Description, "Any value.")
	}
}

// jsonValue is a part of a JSON document, whose own parts are read once, when they are needed.
type jsonValue struct {
	text  json.RawMessage
	parts map[string]*jsonValue
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// at follows a reference such as #/$defs/name. It returns nil for any that leads nowhere, or
// out of the document.
func (v *jsonValue) at(reference string) *jsonValue {
	unescaped, err := url.PathUnescape(reference)
	steps := strings.Split(unescaped, "/")
	if err != nil || steps[0] != "#" {
		return nil
	}
	for _, step := range steps[1:] {
		v = v.children()[pointerEscapes.Replace(step)]
	}
	return v
}

// children returns an object's fields or a list's items. v may be nil.
func (v *jsonValue) children() map[string]*jsonValue {
	if v == nil {
		return nil
	}
	if v.parts != nil {
		return v.parts
	}
	v.parts = map[string]*jsonValue{}
	var fields map[string]json.RawMessage
	var items []json.RawMessage
	if json.Unmarshal(v.text, &fields) != nil {
		json.Unmarshal(v.text, &items) // Any other value has no parts.
	}
	for name, text := range fields {
		v.parts[name] = &jsonValue{text: text}
	}
	for i, text := range items {
		v.parts[strconv.Itoa(i)] = &jsonValue{text: text}
	}
	return v.parts
}
