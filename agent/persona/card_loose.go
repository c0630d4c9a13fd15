package persona

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// This file has JSON values that card editors write in more than one type.

// looseBool also takes 1 and "true".
type looseBool bool

func (b *looseBool) UnmarshalJSON(data []byte) error {
	word := strings.ToLower(strings.Trim(string(data), `"`))
	*b = word != "false" && word != "0" && word != "" && word != "null"
	return nil
}

// trueOrUnset reads a setting whose default is true.
func (b *looseBool) trueOrUnset() bool { return b == nil || bool(*b) }

// looseNumber also takes "10". Anything that is not a number is zero.
type looseNumber float64

func (n *looseNumber) UnmarshalJSON(data []byte) error {
	number, _ := numberIn(data)
	*n = looseNumber(number)
	return nil
}

// numberIn reads a JSON number, or a string that holds one.
func numberIn(value json.RawMessage) (number float64, ok bool) {
	text := strings.Trim(norm.NFKC.String(string(value)), `" `)
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) {
		return 0, false
	}
	return number, true
}

// looseList also takes numbers, and one text with commas.
type looseList []string

func (l *looseList) UnmarshalJSON(data []byte) error {
	var joined string
	if err := json.Unmarshal(data, &joined); err == nil && joined != "" {
		*l = strings.SplitN(joined, ",", maxLoreKeys+1) // That many are enough to refuse the card.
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
