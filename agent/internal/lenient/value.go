package lenient

import (
	"encoding/json"
	"strings"
	"unicode"
)

// This file reads JSON and Python literals as small models write them.

const maxDepth = 24

const (
	commas     = ",，、"
	colons     = ":：="
	quoteMarks = `"'“”‘’「」＂＇`
)

// Kind says what sort of value was written.
type Kind int

// The kinds of Value.
const (
	Invalid Kind = iota
	Null
	Literal // a number or boolean, as written
	Quoted
	Bare // an unquoted word or phrase
	List
	Object
	Call // name(arguments)
)

// Value is a value as the model wrote it.
type Value struct {
	Kind Kind
	// Text is a scalar's text, or the name that a Call calls.
	Text string
	// Fields have no keys in a List, nor where they are a Call's positional arguments.
	Fields []Field
	// Broken marks a value that was cut off or could not be read to its end. A value
	// that lacks only its closing bracket is not broken.
	Broken bool
}

// Field is a part of an object, a list or a call.
type Field struct {
	Key string
	Value
}

// IsText reports whether the value is a string, with quotes or without.
func (v Value) IsText() bool { return v.Kind == Quoted || v.Kind == Bare }

// Get returns the field for the first of the keys that the value has, ignoring case.
func (v Value) Get(keys ...string) (Field, bool) {
	for _, key := range keys {
		for _, f := range v.Fields {
			if strings.EqualFold(f.Key, key) {
				return f, true
			}
		}
	}
	return Field{}, false
}

// Parse reads a value, and reports whether the text is that one value, unbroken.
func Parse(text string) (Value, bool) {
	s := Scanner{ended: true}
	s.buf.WriteString(text)
	if !strings.ContainsAny(text, "{[(") {
		s.buf.WriteByte('\n') // A lone word is whole, but a word inside brackets may have been cut.
	}
	v := s.Value()
	s.SkipSpace()
	return v, !v.Broken && s.AtEnd()
}

// Value consumes the value that comes next, as far as it can be read.
func (s *Scanner) Value() Value { return s.value(0) }

// Arguments consumes the rest of a call whose name and opening bracket have been consumed.
// Any one of the closers ends the call.
func (s *Scanner) Arguments(name, closers string) Value {
	return s.items(Value{Kind: Call, Text: name}, closers, 0)
}

func (s *Scanner) value(depth int) Value {
	s.skipSpaceAndComments()
	switch {
	case depth > maxDepth:
		return Value{Broken: true}
	case s.TakeAny("{｛"):
		return s.object(depth)
	case s.TakeAny("["):
		return s.items(Value{Kind: List}, "]", depth)
	case s.TakeAny("("):
		return s.items(Value{Kind: List}, ")", depth)
	}
	if v, ok := s.quoted(); ok {
		return v
	}
	return s.word(depth)
}

func (s *Scanner) skipSpaceAndComments() {
	for {
		s.SkipSpace()
		switch {
		case s.Take("//"):
			s.Line()
		case s.Sees("/*"):
			s.Until("*/")
			s.Take("*/")
		default:
			return
		}
	}
}

func (s *Scanner) object(depth int) Value {
	if s.SeesAny("{｛") { // The braces are doubled, as in a format string.
		v := s.value(depth + 1)
		s.TakeAny("}｝")
		return v
	}
	v := Value{Kind: Object}
	afterComma := false
	for {
		end := s.Pos
		s.skipSpaceAndComments()
		if s.TakeAny("}｝") {
			return v
		}
		start := s.Pos
		key, ok := s.key()
		if !ok {
			// After a whole field only the brace is missing, unless another
			// field was on its way.
			s.Pos = start
			v.Broken = len(v.Fields) == 0 || afterComma || s.SeesAny(`"'“`)
			s.Pos = end
			return v
		}
		item := s.value(depth + 1)
		v.Fields = append(v.Fields, Field{key, item})
		if item.Broken {
			v.Broken = true
			return v
		}
		afterComma = s.takeComma()
	}
}

func (s *Scanner) takeComma() bool {
	end := s.Pos
	s.SkipSpace()
	if s.TakeAny(commas) {
		return true
	}
	s.Pos = end
	return false
}

// key reads a field's name and colon. Names are short words, so that prose
// after a brace is given up at once.
func (s *Scanner) key() (string, bool) {
	isQuoted := s.TakeAny(quoteMarks)
	key := s.Span(96, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-.$", r) || isQuoted && r == ' '
	})
	s.TakeAny(quoteMarks)
	s.SkipBlanks()
	return key, key != "" && s.TakeAny(colons)
}

// items reads a list or the arguments of a call into v, up to one of the closers.
func (s *Scanner) items(v Value, closers string, depth int) Value {
	expectsItem := true
	for {
		end := s.Pos
		s.skipSpaceAndComments()
		if s.TakeAny(closers) {
			return v
		}
		if !expectsItem || s.AtEnd() {
			lacksOnlyCloser := !expectsItem && (s.AtEnd() || s.SeesAny("<`}"))
			v.Broken = !lacksOnlyCloser
			s.Pos = end
			return v
		}
		var item Field
		if v.Kind == Call {
			item.Key = s.argumentName()
		}
		item.Value = s.value(depth + 1)
		v.Fields = append(v.Fields, item)
		if item.Broken {
			v.Broken = true
			return v
		}
		expectsItem = s.takeComma()
	}
}

// argumentName consumes nothing and returns "" before a positional argument.
func (s *Scanner) argumentName() string {
	start := s.Pos
	if name, named := s.key(); named {
		return name
	}
	s.Pos = start
	return ""
}

// word reads what has no quotes: a literal, a call or a bare phrase.
func (s *Scanner) word(depth int) Value {
	start := s.Pos
	if name := s.Name(); name != "" && s.TakeAny("(（") {
		return s.items(Value{Kind: Call, Text: name}, ")）", depth)
	}
	s.Pos = start
	text := strings.TrimSpace(s.Span(256, func(r rune) bool { return !strings.ContainsRune(",，{}｛｝[])）<\n\"", r) }))
	v := Value{Kind: Bare, Text: text, Broken: text == "" || !s.SeesAny(",，}｝])）<\n")}
	switch lower := strings.ToLower(text); {
	case lower == "null" || lower == "none" || lower == "nil":
		v.Kind = Null
	case lower == "true" || lower == "false" || isNumber(text):
		v.Kind = Literal
	}
	return v
}

func isNumber(text string) bool {
	return text != "" && strings.ContainsRune("-0123456789", rune(text[0])) && json.Valid([]byte(text))
}
