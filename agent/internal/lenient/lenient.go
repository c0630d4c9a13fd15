// Package lenient reads the JSON that models write.
//
// Decode and Salvage read an answer that was asked for as JSON. They pass over the words
// around it, but do not guess at bad syntax. Parse and Scanner read tool calls, which
// small models write with any quotes, as Python, or with a bracket missing.
package lenient

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// ErrNoObject means that a reply has no opening brace, and so is plain words.
var ErrNoObject = errors.New("the reply has no JSON object")

// Decode reads the first JSON object in a model's reply, which starts at the first brace,
// and ignores the words around it. It returns ErrNoObject if there is none, and another
// error if the object is cut off, is malformed or does not fit into.
func Decode(reply string, into any) error {
	object, found := fromFirstBrace(reply)
	if !found {
		return ErrNoObject
	}
	if err := json.NewDecoder(strings.NewReader(object)).Decode(into); err != nil {
		return fmt.Errorf("read the reply's JSON object: %w", err)
	}
	return nil
}

func fromFirstBrace(reply string) (string, bool) {
	start := strings.IndexByte(reply, '{')
	if start < 0 {
		return "", false
	}
	return reply[start:], true
}

// Salvaged is what could be read of one field of an object.
type Salvaged struct {
	Key string
	// Value is nil if the value was cut off or malformed.
	Value json.RawMessage
	// Items are the whole items at the start of a list, even if the list is not whole.
	Items []json.RawMessage
}

// Salvage returns the fields of the first JSON object in a model's reply, in order, up to
// the point where the object is cut off or malformed.
func Salvage(reply string) []Salvaged {
	object, found := fromFirstBrace(reply)
	if !found {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(object))
	decoder.Token() // The opening brace is known to be there.
	var fields []Salvaged
	for decoder.More() {
		token, _ := decoder.Token()
		key, isKey := token.(string)
		if !isKey {
			break
		}
		field := Salvaged{Key: key}
		afterKey := strings.TrimSpace(object[decoder.InputOffset():])
		if value, hasColon := strings.CutPrefix(afterKey, ":"); hasColon {
			field.Items = wholeItems(value)
		}
		err := decoder.Decode(&field.Value)
		fields = append(fields, field)
		if err != nil {
			break
		}
	}
	return fields
}

// wholeItems returns nil unless the text starts with a list.
func wholeItems(text string) []json.RawMessage {
	decoder := json.NewDecoder(strings.NewReader(text))
	if opening, _ := decoder.Token(); opening != json.Delim('[') {
		return nil
	}
	var items []json.RawMessage
	for decoder.More() {
		var item json.RawMessage
		if decoder.Decode(&item) != nil {
			break
		}
		items = append(items, item)
	}
	return items
}
