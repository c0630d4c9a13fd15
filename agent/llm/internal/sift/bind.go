package sift

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"omen/agent/internal/lenient"
)

// This file writes a call's arguments as the JSON that the tool's schema asks for.

// bind writes arguments as a JSON object. Unnamed ones take the schema's
// parameters in order, and nulls are left out.
func bind(arguments []lenient.Field, schema *jsonschema.Schema) string {
	var pairs []string
	order := ParameterOrder(schema)
	position := 0
	for _, f := range arguments {
		isUnnamed := f.Key == "" || schema.Properties[f.Key] == nil && positionalKey.MatchString(f.Key)
		if isUnnamed {
			position++
			if position > len(order) {
				continue
			}
			f.Key = order[position-1]
		}
		if f.Kind != lenient.Null {
			pairs = append(pairs, quote(f.Key)+":"+encode(f.Value, schema.Properties[f.Key]))
		}
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

// ParameterOrder is the declared order, or failing that the required first.
func ParameterOrder(object *jsonschema.Schema) []string {
	var names []string
	for _, name := range slices.Concat(object.PropertyOrder, object.Required, slices.Sorted(maps.Keys(object.Properties))) {
		if object.Properties[name] != nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// encode writes a value as JSON, in the type that the schema asks for where
// the text allows it.
func encode(v lenient.Value, schema *jsonschema.Schema) string {
	if schema == nil {
		schema = &jsonschema.Schema{}
	}
	wantsText := schema.Type == "string" || slices.Contains(schema.Types, "string")
	hasType := schema.Type != "" || len(schema.Types) > 0
	if v.IsText() && hasType && !wantsText {
		if inner, ok := lenient.Parse(v.Text); ok && !inner.IsText() && inner.Kind != lenient.Call {
			v = inner
		}
	}
	switch {
	case v.Kind == lenient.Object:
		return bind(v.Fields, schema)
	case v.Kind == lenient.List:
		items := make([]string, len(v.Fields))
		for i, item := range v.Fields {
			items[i] = encode(item.Value, schema.Items)
		}
		return "[" + strings.Join(items, ",") + "]"
	case v.Kind == lenient.Null:
		return "null"
	case v.Kind == lenient.Literal && !wantsText:
		return strings.ToLower(v.Text)
	}
	return quote(v.Text)
}

func quote(text string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(b.String(), "\n")
}
