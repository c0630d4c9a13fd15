package intake

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// This file has JSON values that card editors write in more than one type.

// Bool also takes 1 and "true".
type Bool bool

func (b *Bool) UnmarshalJSON(data []byte) error {
	if number, isNumber := NumberIn(data); isNumber {
		*b = number != 0
		return nil
	}
	word := strings.ToLower(strings.Trim(string(data), `"`))
	*b = word != "false" && word != "" && word != "null"
	return nil
}

// TrueOrUnset reads a setting whose default is true.
func (b *Bool) TrueOrUnset() bool { return b == nil || bool(*b) }

// Number also takes "10". Anything that is not a number is zero.
type Number float64

func (n *Number) UnmarshalJSON(data []byte) error {
	number, _ := NumberIn(data)
	*n = Number(number)
	return nil
}

// NumberIn reads a JSON number, or a string that holds one.
func NumberIn(value json.RawMessage) (number float64, ok bool) {
	text := strings.Trim(norm.NFKC.String(string(value)), `" `)
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) {
		return 0, false
	}
	return number, true
}

// mostListed is more items than any file may have, and bounds the work of splitting a text.
const mostListed = 100_000

// List also takes numbers, and one text with commas.
type List []string

func (l *List) UnmarshalJSON(data []byte) error {
	var joined string
	if err := json.Unmarshal(data, &joined); err == nil && joined != "" {
		*l = strings.SplitN(joined, ",", mostListed)
	}
	var items []json.RawMessage
	json.Unmarshal(data, &items) // Anything but an array leaves items empty.
	for _, item := range items {
		*l = append(*l, stringOrNumber(item))
	}
	return nil
}

// stringOrNumber returns "" for any other JSON value, and for a negative number.
func stringOrNumber(value json.RawMessage) string {
	if value[0] >= '0' && value[0] <= '9' {
		return string(value)
	}
	var text string
	json.Unmarshal(value, &text)
	return text
}
