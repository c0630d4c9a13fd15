package sift

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"omen/agent/internal/lenient"
	"omen/internal/lazyregexp"
)

// This file decides which values are calls.

var (
	nameKeys     = []string{"name", "function", "tool", "tool_name", "function_name", "action", "skill", "recipient_name"}
	argumentKeys = []string{"arguments", "parameters", "args", "params", "action_input", "tool_input", "input"}
	wrapperKeys  = []string{"tool_calls", "tool_call", "function_call", "tool_uses", "function", "tool"}

	positionalKey = lazyregexp.New(`^(?i:parameter|param|argument|arg)_?(\d*)$`)
	identifier    = lazyregexp.New(`^[A-Za-z_][\w.-]*$`)
)

// invocation is a call as the model wrote it. With no name it is the model's
// way to say that it calls nothing.
type invocation struct {
	name      string
	arguments []lenient.Field
	broken    bool
}

// invocationOf returns the call of a name with arguments in any shape that argumentsIn reads.
func invocationOf(name string, arguments lenient.Value) invocation {
	return invocation{name, argumentsIn(arguments), arguments.Broken}
}

// bareCalls reads a JSON or Python value that is nothing but calls.
func (s *sifter) bareCalls() bool {
	if s.Pos < s.plainUntil {
		return false
	}
	v := s.Value()
	if action, _ := v.Get("action"); action.Text == "Final Answer" { // This is ReAct, written as JSON.
		answer, _ := v.Get("action_input")
		s.write(answer.Text)
		return true
	}
	found, ok := s.invocations(v, false)
	if !ok {
		s.plainUntil = s.Pos
		return false
	}
	s.record(found)
	s.skipLeftovers()
	return true
}

// skipLeftovers drops surplus closing braces and a separator after a call.
func (s *sifter) skipLeftovers() {
	for s.TakeAny("}｝") {
	}
	end := s.Pos
	s.SkipBlanks()
	if !s.TakeAny(";,，") {
		s.Pos = end
	}
}

// invocations returns the calls that a value stands for. A value that markup
// has announced is trusted; any other must look like a call and nothing else.
func (s *sifter) invocations(v lenient.Value, marked bool) ([]invocation, bool) {
	switch v.Kind {
	case lenient.List:
		var all []invocation
		for i, item := range v.Fields {
			found, ok := s.invocations(item.Value, marked)
			isCutOffTail := item.Broken && i > 0
			if !ok && !isCutOffTail {
				return nil, false
			}
			all = append(all, found...)
		}
		return all, len(all) > 0
	case lenient.Call:
		if v.Text == "print" && len(v.Fields) == 1 {
			return s.invocations(v.Fields[0].Value, marked)
		}
		isProse := slices.ContainsFunc(v.Fields, func(f lenient.Field) bool { return f.Kind == lenient.Bare })
		isCall := marked || (!isProse && s.tool(v.Text) != nil)
		return []invocation{{v.Text, v.Fields, v.Broken}}, isCall
	case lenient.Object:
		if inner, ok := v.Get(wrapperKeys...); ok && (inner.Kind == lenient.Object || inner.Kind == lenient.List) {
			return s.invocations(inner.Value, marked || strings.HasSuffix(inner.Key, "_calls"))
		}
		call, ok := s.objectCall(v, marked)
		return []invocation{call}, ok
	}
	return nil, false
}

// objectCall reads an object such as {"name": …, "arguments": …}.
func (s *sifter) objectCall(v lenient.Value, marked bool) (invocation, bool) {
	name, named := v.Get(nameKeys...)
	if !named {
		return s.namelessCall(v, marked)
	}
	if !name.IsText() && name.Kind != lenient.Null {
		return invocation{}, false
	}
	call := invocation{name: name.Text, arguments: positional(v), broken: v.Broken}
	carrier, hasCarrier := v.Get(argumentKeys...)
	hasPlaceForArguments := hasCarrier || len(call.arguments) > 0
	if hasCarrier {
		call.arguments = argumentsIn(carrier.Value)
	}
	tool := s.tool(call.name)
	loose, hasStrayFields := looseArguments(v, tool, name.Key, carrier.Key)
	call.arguments = append(call.arguments, loose...)

	// Ordinary records have a name or an action too; few have a function or tool.
	hasCallKey := name.Key != "name" && name.Key != "action"
	isSnakeCase := strings.Contains(call.name, "_")
	switch {
	case name.Kind == lenient.Null || isNoTool(name.Text):
		return invocation{}, marked || hasCallKey && !hasStrayFields
	case marked:
		return call, true
	case isDefinition(v, carrier, tool != nil):
		return call, false
	case tool != nil:
		suitsTool := isSnakeCase && (v.Broken || s.fits(call.name, call.arguments))
		return call, hasPlaceForArguments || !hasStrayFields && (hasCallKey || suitsTool)
	}
	// The tool is unknown, so every sign of a call is needed.
	hasToolsName := isSnakeCase && identifier.MatchString(call.name)
	hasCallsShape := hasCallKey || carrier.Key == "arguments" && carrier.Kind == lenient.Object
	return call, hasPlaceForArguments && !hasStrayFields && hasToolsName && hasCallsShape
}

// namelessCall reads an object that has no field for the tool's name.
func (s *sifter) namelessCall(v lenient.Value, marked bool) (invocation, bool) {
	if len(v.Fields) != 1 || v.Fields[0].Kind != lenient.Object {
		return invocation{}, false
	}
	only := v.Fields[0]
	// A call that has lost its name is hidden, as no tool may be guessed for it.
	if strings.EqualFold(only.Key, "arguments") && len(only.Fields) > 0 {
		return invocation{}, slices.ContainsFunc(s.Tools, func(t Tool) bool { return s.fits(t.Name, only.Fields) })
	}
	// The key may be the name, as in {"get_weather": {"city": …}}.
	if marked || s.fits(only.Key, only.Fields) {
		return invocation{only.Key, only.Fields, v.Broken}, true
	}
	return invocation{}, false
}

// looseArguments returns the tool's arguments that stand beside the name, and reports
// whether the object has fields that belong to no call. The tool may be nil.
func looseArguments(v lenient.Value, tool *Tool, nameKey, carrierKey string) (loose []lenient.Field, hasStrayFields bool) {
	for _, f := range v.Fields {
		switch {
		case f.Key == nameKey, f.Key == carrierKey, f.Key == "type", f.Key == "id", positionalKey.MatchString(f.Key):
			// These are the call's own fields.
		case tool != nil && tool.Parameters.Properties[f.Key] != nil:
			loose = append(loose, f)
		default:
			hasStrayFields = true
		}
	}
	return loose, hasStrayFields
}

// isDefinition recognises a tool being declared rather than called. A schema given
// as the arguments of an offered tool is a small model's clumsy call.
func isDefinition(v lenient.Value, carrier lenient.Field, offered bool) bool {
	_, described := v.Get("description")
	properties, _ := carrier.Get("properties")
	isClumsyCall := offered && carrier.Key == "arguments"
	return described || (properties.Kind == lenient.Object && !isClumsyCall)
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

// argumentsIn reads an object, a list, an object written inside a string, or a lone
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

// record adds calls to the result, less those that are cut off or call nothing.
func (s *sifter) record(found []invocation) {
	for _, call := range found {
		if call.broken || isNoTool(call.name) {
			continue
		}
		if tool := s.tool(call.name); tool != nil {
			s.result.Calls = append(s.result.Calls, Call{tool.Name, bind(call.arguments, tool.Parameters)})
		} else {
			s.result.Unknown = append(s.result.Unknown, Call{call.name, bind(call.arguments, &jsonschema.Schema{})})
		}
	}
}

// isNoTool reports whether a name is a model's way to say that it calls nothing.
func isNoTool(name string) bool { return name == "" || strings.EqualFold(name, "none") }

// Mend gives a native call the leniency of a call found in text. It reports false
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
