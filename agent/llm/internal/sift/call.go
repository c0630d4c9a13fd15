package sift

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"omen/internal/spelling"
)

// This file decides which values are calls, and binds their arguments.

var (
	nameKeys     = []string{"name", "function", "tool", "tool_name", "function_name", "action", "skill", "recipient_name"}
	argumentKeys = []string{"arguments", "parameters", "args", "params", "action_input", "tool_input", "input"}
	wrapperKeys  = []string{"tool_calls", "tool_call", "function_call", "tool_uses", "function", "tool"}

	positionalKey = regexp.MustCompile(`^(?i:parameter|param|argument|arg)_?(\d*)$`)
	identifier    = regexp.MustCompile(`^[A-Za-z_][\w.-]*$`)
)

// invocation is a call as the model wrote it. With no name it is the model's
// way to say that it calls nothing.
type invocation struct {
	name      string
	arguments []field
	broken    bool
}

// invocations returns the calls that a value stands for. A value that markup
// has announced is trusted; any other must look like a call and nothing else.
func (s *sifter) invocations(v value, marked bool) ([]invocation, bool) {
	switch v.kind {
	case list:
		var all []invocation
		for i, item := range v.fields {
			found, ok := s.invocations(item.value, marked)
			if !ok && !(item.broken && i > 0) {
				return nil, false
			}
			all = append(all, found...)
		}
		return all, len(all) > 0
	case invoke:
		if v.text == "print" && len(v.fields) == 1 {
			return s.invocations(v.fields[0].value, marked)
		}
		prose := slices.ContainsFunc(v.fields, func(f field) bool { return f.kind == bare })
		return []invocation{{v.text, v.fields, v.broken}}, marked || !prose && s.tool(v.text) != nil
	case object:
		if inner, ok := v.get(wrapperKeys...); ok && (inner.kind == object || inner.kind == list) {
			return s.invocations(inner.value, marked || strings.HasSuffix(inner.key, "_calls"))
		}
		call, ok := s.objectCall(v, marked)
		return []invocation{call}, ok
	}
	return nil, false
}

func (s *sifter) objectCall(v value, marked bool) (invocation, bool) {
	name, named := v.get(nameKeys...)
	if !named {
		// A call that has lost its name is hidden, as no tool may be guessed for it.
		if given, _ := v.get("arguments"); len(v.fields) == 1 && len(given.fields) > 0 && given.kind == object {
			return invocation{}, slices.ContainsFunc(s.Tools, func(t Tool) bool { return s.fits(t.Name, given.fields) })
		}
		// {"get_weather": {"city": …}}
		if len(v.fields) == 1 && v.fields[0].kind == object && (marked || s.fits(v.fields[0].key, v.fields[0].fields)) {
			return invocation{v.fields[0].key, v.fields[0].fields, v.broken}, true
		}
		return invocation{}, false
	}
	if !name.isText() && name.kind != null {
		return invocation{}, false
	}
	call := invocation{name: name.text, arguments: positional(v), broken: v.broken}
	tool := s.tool(call.name)
	// declared: the object has a place that can only be for arguments.
	declared := len(call.arguments) > 0
	carrier, carried := v.get(argumentKeys...)
	if carried {
		call.arguments, declared = argumentsIn(carrier.value), true
	}
	others := 0
	for _, f := range v.fields {
		switch {
		case f.key == name.key || f.key == carrier.key || f.key == "type" || f.key == "id" || positionalKey.MatchString(f.key):
		case tool != nil && tool.Parameters.Properties[f.key] != nil:
			call.arguments = append(call.arguments, f)
		default:
			others++
		}
	}

	// Ordinary records have a name or an action too; few have a function or tool.
	telling := name.key != "name" && name.key != "action"
	switch {
	case name.kind == null || strings.EqualFold(name.text, "none") || name.text == "":
		return invocation{}, marked || telling && others == 0
	case marked:
		return call, true
	case isDefinition(v, carrier, tool != nil):
		return call, false
	case tool != nil:
		return call, declared || others == 0 && (telling || strings.Contains(call.name, "_") && (v.broken || s.fits(call.name, call.arguments)))
	}
	return call, declared && others == 0 && identifier.MatchString(call.name) &&
		strings.Contains(call.name, "_") && (telling || carrier.key == "arguments" && carrier.kind == object)
}

// isDefinition recognises a tool being declared rather than called. A schema given
// as the arguments of an offered tool is a small model's clumsy call.
func isDefinition(v value, carrier field, offered bool) bool {
	_, described := v.get("description")
	properties, _ := carrier.get("properties")
	return described || properties.kind == object && !(offered && carrier.key == "arguments")
}

// fits reports whether the fields are exactly such as the named tool takes.
func (s *sifter) fits(name string, fields []field) bool {
	tool := s.tool(name)
	return tool != nil && len(fields) >= len(tool.Parameters.Required) &&
		!slices.ContainsFunc(fields, func(f field) bool { return tool.Parameters.Properties[f.key] == nil })
}

// positional returns the values of parameter, parameter1 and so on, in order.
func positional(v value) []field {
	number := func(f field) int {
		n, _ := strconv.Atoi(positionalKey.FindStringSubmatch(f.key)[1])
		return n
	}
	fields := slices.DeleteFunc(slices.Clone(v.fields), func(f field) bool { return !positionalKey.MatchString(f.key) })
	slices.SortStableFunc(fields, func(a, b field) int { return cmp.Compare(number(a), number(b)) })
	if len(fields) == 1 && fields[0].kind == object && len(fields[0].fields) > 0 {
		return fields[0].fields
	}
	for i := range fields {
		fields[i].key = ""
	}
	return fields
}

// argumentsIn reads an object or list, one written inside a string, or a lone
// argument.
func argumentsIn(v value) []field {
	if v.kind == quoted {
		if inner, ok := parse(v.text); ok && inner.kind == object {
			return inner.fields
		}
	}
	if v.kind == object || v.kind == list {
		return v.fields
	}
	if v.text == "" {
		return nil
	}
	return []field{{value: v}}
}

// tool resolves a name, with any namespace, case or evident misspelling.
func (s *sifter) tool(name string) *Tool {
	name = strings.TrimSuffix(strings.TrimSpace(name), ".call")
	last := name[strings.LastIndexAny(name, ".:")+1:]
	for _, same := range []func(string) bool{
		func(known string) bool { return known == name },
		func(known string) bool { return spelling.Fold(known) == spelling.Fold(name) },
		func(known string) bool { return spelling.Fold(known) == spelling.Fold(last) },
		func(known string) bool { return misspelt(last, known) },
	} {
		if i := slices.IndexFunc(s.Tools, func(t Tool) bool { return same(t.Name) }); i >= 0 {
			return &s.Tools[i]
		}
	}
	return nil
}

// misspelt allows slips only in long words: set is not get, nor talk walk.
func misspelt(name, known string) bool {
	split := func(r rune) bool { return r == '_' || r == '-' || r == ' ' }
	words, knownWords := strings.FieldsFunc(name, split), strings.FieldsFunc(known, split)
	if len(words) != len(knownWords) || spelling.Closest(name, []string{known}) == "" {
		return false
	}
	for i, word := range words {
		got, want := spelling.Fold(word), spelling.Fold(knownWords[i])
		long := len(want) >= 5 && got != "" && got[0] == want[0]
		if got != want && !long && !sameLetters(got, want) {
			return false
		}
	}
	return true
}

// sameLetters holds for words that differ by swapped or doubled letters.
func sameLetters(a, b string) bool {
	letters := func(word string) []byte { return slices.Compact(slices.Sorted(slices.Values([]byte(word)))) }
	return slices.Equal(letters(a), letters(b))
}

func (s *sifter) record(found []invocation) {
	for _, call := range found {
		switch tool := s.tool(call.name); {
		case call.broken || call.name == "" || strings.EqualFold(call.name, "none"):
		case tool == nil:
			s.result.Unknown = append(s.result.Unknown, Call{call.name, bind(call.arguments, &jsonschema.Schema{})})
		default:
			s.result.Calls = append(s.result.Calls, Call{tool.Name, bind(call.arguments, tool.Parameters)})
		}
	}
}

// bind writes arguments as a JSON object. Unnamed ones take the schema's
// parameters in order, and nulls are left out.
func bind(arguments []field, schema *jsonschema.Schema) string {
	var pairs []string
	position := 0
	for _, f := range arguments {
		if f.key == "" || schema.Properties[f.key] == nil && positionalKey.MatchString(f.key) {
			if position++; position > len(schema.PropertyOrder) {
				continue
			}
			f.key = schema.PropertyOrder[position-1]
		}
		if f.kind != null {
			pairs = append(pairs, quote(f.key)+":"+encode(f.value, schema.Properties[f.key]))
		}
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

// encode writes a value as JSON, in the type that the schema asks for where
// the text allows it.
func encode(v value, schema *jsonschema.Schema) string {
	if schema == nil {
		schema = &jsonschema.Schema{}
	}
	wantsText := schema.Type == "string" || slices.Contains(schema.Types, "string")
	if v.isText() && !wantsText && (schema.Type != "" || len(schema.Types) > 0) {
		if inner, ok := parse(v.text); ok && !inner.isText() && inner.kind != invoke {
			v = inner
		}
	}
	switch {
	case v.kind == object:
		return bind(v.fields, schema)
	case v.kind == list:
		items := make([]string, len(v.fields))
		for i, item := range v.fields {
			items[i] = encode(item.value, schema.Items)
		}
		return "[" + strings.Join(items, ",") + "]"
	case v.kind == null:
		return "null"
	case v.kind == literal && !wantsText:
		return strings.ToLower(v.text)
	}
	return quote(v.text)
}

func quote(text string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(b.String(), "\n")
}

// Mend gives a native call the leniency of one found in text. It reports false
// if the tool is unknown or the arguments are cut off.
func Mend(call Call, options Options) (Call, bool) {
	tool := (&sifter{Options: options}).tool(call.Name)
	if tool == nil {
		return call, false
	}
	arguments, whole := parse(cmp.Or(strings.TrimSpace(call.Arguments), "{}"))
	if !whole || arguments.kind == bare || arguments.kind == literal {
		return call, false
	}
	return Call{tool.Name, bind(argumentsIn(arguments), tool.Parameters)}, true
}
