package sift

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"omen/agent/internal/lenient"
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
	arguments []lenient.Field
	broken    bool
}

// invocations returns the calls that a value stands for. A value that markup
// has announced is trusted; any other must look like a call and nothing else.
func (s *sifter) invocations(v lenient.Value, marked bool) ([]invocation, bool) {
	switch v.Kind {
	case lenient.List:
		var all []invocation
		for i, item := range v.Fields {
			found, ok := s.invocations(item.Value, marked)
			if !ok && !(item.Broken && i > 0) {
				return nil, false
			}
			all = append(all, found...)
		}
		return all, len(all) > 0
	case lenient.Call:
		if v.Text == "print" && len(v.Fields) == 1 {
			return s.invocations(v.Fields[0].Value, marked)
		}
		prose := slices.ContainsFunc(v.Fields, func(f lenient.Field) bool { return f.Kind == lenient.Bare })
		return []invocation{{v.Text, v.Fields, v.Broken}}, marked || !prose && s.tool(v.Text) != nil
	case lenient.Object:
		if inner, ok := v.Get(wrapperKeys...); ok && (inner.Kind == lenient.Object || inner.Kind == lenient.List) {
			return s.invocations(inner.Value, marked || strings.HasSuffix(inner.Key, "_calls"))
		}
		call, ok := s.objectCall(v, marked)
		return []invocation{call}, ok
	}
	return nil, false
}

func (s *sifter) objectCall(v lenient.Value, marked bool) (invocation, bool) {
	name, named := v.Get(nameKeys...)
	if !named {
		// A call that has lost its name is hidden, as no tool may be guessed for it.
		if given, _ := v.Get("arguments"); len(v.Fields) == 1 && len(given.Fields) > 0 && given.Kind == lenient.Object {
			return invocation{}, slices.ContainsFunc(s.Tools, func(t Tool) bool { return s.fits(t.Name, given.Fields) })
		}
		// {"get_weather": {"city": …}}
		if len(v.Fields) == 1 && v.Fields[0].Kind == lenient.Object && (marked || s.fits(v.Fields[0].Key, v.Fields[0].Fields)) {
			return invocation{v.Fields[0].Key, v.Fields[0].Fields, v.Broken}, true
		}
		return invocation{}, false
	}
	if !name.IsText() && name.Kind != lenient.Null {
		return invocation{}, false
	}
	call := invocation{name: name.Text, arguments: positional(v), broken: v.Broken}
	tool := s.tool(call.name)
	// declared: the object has a place that can only be for arguments.
	declared := len(call.arguments) > 0
	carrier, carried := v.Get(argumentKeys...)
	if carried {
		call.arguments, declared = argumentsIn(carrier.Value), true
	}
	others := 0
	for _, f := range v.Fields {
		switch {
		case f.Key == name.Key || f.Key == carrier.Key || f.Key == "type" || f.Key == "id" || positionalKey.MatchString(f.Key):
		case tool != nil && tool.Parameters.Properties[f.Key] != nil:
			call.arguments = append(call.arguments, f)
		default:
			others++
		}
	}

	// Ordinary records have a name or an action too; few have a function or tool.
	telling := name.Key != "name" && name.Key != "action"
	switch {
	case name.Kind == lenient.Null || strings.EqualFold(name.Text, "none") || name.Text == "":
		return invocation{}, marked || telling && others == 0
	case marked:
		return call, true
	case isDefinition(v, carrier, tool != nil):
		return call, false
	case tool != nil:
		return call, declared || others == 0 && (telling || strings.Contains(call.name, "_") && (v.Broken || s.fits(call.name, call.arguments)))
	}
	return call, declared && others == 0 && identifier.MatchString(call.name) &&
		strings.Contains(call.name, "_") && (telling || carrier.Key == "arguments" && carrier.Kind == lenient.Object)
}

// isDefinition recognises a tool being declared rather than called. A schema given
// as the arguments of an offered tool is a small model's clumsy call.
func isDefinition(v lenient.Value, carrier lenient.Field, offered bool) bool {
	_, described := v.Get("description")
	properties, _ := carrier.Get("properties")
	return described || properties.Kind == lenient.Object && !(offered && carrier.Key == "arguments")
}

// fits reports whether the fields are exactly such as the named tool takes.
func (s *sifter) fits(name string, fields []lenient.Field) bool {
	tool := s.tool(name)
	return tool != nil && len(fields) >= len(tool.Parameters.Required) &&
		!slices.ContainsFunc(fields, func(f lenient.Field) bool { return tool.Parameters.Properties[f.Key] == nil })
}

// positional returns the values of parameter, parameter1 and so on, in order.
func positional(v lenient.Value) []lenient.Field {
	number := func(f lenient.Field) int {
		n, _ := strconv.Atoi(positionalKey.FindStringSubmatch(f.Key)[1])
		return n
	}
	fields := slices.DeleteFunc(slices.Clone(v.Fields), func(f lenient.Field) bool { return !positionalKey.MatchString(f.Key) })
	slices.SortStableFunc(fields, func(a, b lenient.Field) int { return cmp.Compare(number(a), number(b)) })
	if len(fields) == 1 && fields[0].Kind == lenient.Object && len(fields[0].Fields) > 0 {
		return fields[0].Fields
	}
	for i := range fields {
		fields[i].Key = ""
	}
	return fields
}

// argumentsIn reads an object or list, one written inside a string, or a lone
// argument.
func argumentsIn(v lenient.Value) []lenient.Field {
	if v.Kind == lenient.Quoted {
		if inner, ok := lenient.Parse(v.Text); ok && inner.Kind == lenient.Object {
			return inner.Fields
		}
	}
	if v.Kind == lenient.Object || v.Kind == lenient.List {
		return v.Fields
	}
	if v.Text == "" {
		return nil
	}
	return []lenient.Field{{Value: v}}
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
func bind(arguments []lenient.Field, schema *jsonschema.Schema) string {
	var pairs []string
	position := 0
	for _, f := range arguments {
		if f.Key == "" || schema.Properties[f.Key] == nil && positionalKey.MatchString(f.Key) {
			if position++; position > len(schema.PropertyOrder) {
				continue
			}
			f.Key = schema.PropertyOrder[position-1]
		}
		if f.Kind != lenient.Null {
			pairs = append(pairs, quote(f.Key)+":"+encode(f.Value, schema.Properties[f.Key]))
		}
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

// encode writes a value as JSON, in the type that the schema asks for where
// the text allows it.
func encode(v lenient.Value, schema *jsonschema.Schema) string {
	if schema == nil {
		schema = &jsonschema.Schema{}
	}
	wantsText := schema.Type == "string" || slices.Contains(schema.Types, "string")
	if v.IsText() && !wantsText && (schema.Type != "" || len(schema.Types) > 0) {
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
	arguments, whole := lenient.Parse(cmp.Or(strings.TrimSpace(call.Arguments), "{}"))
	if !whole || arguments.Kind == lenient.Bare || arguments.Kind == lenient.Literal {
		return call, false
	}
	return Call{tool.Name, bind(argumentsIn(arguments), tool.Parameters)}, true
}
