package lenient

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"omen/internal/testkit"
)

func FuzzRead(f *testing.F) {
	for text := range mistyped {
		f.Add(text)
	}
	f.Add(`はい。{"summary":"猫の話","facts":[{"about":"Aki"},{"about":"Ha`)
	f.Fuzz(func(t *testing.T, text string) {
		// A value does not depend on where the stream was split.
		whole := scannerOf(text, len(text))
		bytewise := scannerOf(text, 1)
		// go-cmp takes exponential time over deeply nested lists.
		if !reflect.DeepEqual(bytewise.Value(), whole.Value()) || bytewise.Pos != whole.Pos {
			t.Fatal("the value depends on the split")
		}

		// What is salvaged is JSON that the reply has, and is all of an object that is whole.
		salvaged := map[string]json.RawMessage{}
		for _, field := range Salvage(text) {
			for _, part := range append(field.Items, field.Value) {
				if part != nil && (!json.Valid(part) || !strings.Contains(text, string(part))) {
					t.Fatalf("salvaged %s", part)
				}
			}
			salvaged[field.Key] = field.Value
		}
		var decoded map[string]json.RawMessage
		if Decode(text, &decoded) == nil {
			testkit.Equal(t, salvaged, decoded)
		}

		// Any text comes back unchanged from well-formed JSON.
		text = strings.ToValidUTF8(text, "")
		quoted, _ := json.Marshal(text)
		v, isWhole := Parse(`{"a":` + string(quoted) + `,"b":[` + string(quoted) + `]}`)
		if want := "(a='" + text + "' b=('" + text + "'))"; written(v) != want || !isWhole {
			t.Fatalf("%s was read as %s", quoted, written(v))
		}
	})
}

func scannerOf(text string, chunkLength int) *Scanner {
	return &Scanner{Next: func() (string, bool) {
		chunk := text[:min(chunkLength, len(text))]
		text = text[len(chunk):]
		return chunk, chunk != ""
	}}
}
