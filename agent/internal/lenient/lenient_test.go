package lenient

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"omen/internal/testkit"
)

func TestDecodeIgnoresTheWordsAroundTheFirstObject(t *testing.T) {
	for reply, want := range map[string]string{
		`{"advice":"Be brief."}`:                      "Be brief.",
		`Sure: { "advice": "Be brief." } Done.`:       "Be brief.",
		"はい。\n```json\n{\"advice\":\"短く。\"}\n```":     "短く。",
		`{"advice":"first"} {"advice":"second"}`:      "first",
		`{"advice":"no } or {","more":{"advice":""}}`: "no } or {",
		`{}`: "",
	} {
		var answer struct{ Advice string }
		testkit.Must(t, Decode(reply, &answer))
		testkit.Equal(t, answer.Advice, want)
	}
}

func TestDecodeTellsPlainWordsFromABadObject(t *testing.T) {
	for reply, isPlain := range map[string]bool{
		"":                         true,
		"短く話して。":                   true,
		`["a list"]`:               true,
		`{"advice":"短`:             false,
		`{"advice":"Be brief."`:    false,
		`{"more":{"advice":"x"},`:  false,
		`{'more': {"advice":"x"}}`: false,
		`{"advice":3}`:             false,
	} {
		var answer struct{ Advice string }
		err := Decode(reply, &answer)
		if err == nil || errors.Is(err, ErrNoObject) != isPlain || answer.Advice != "" {
			t.Errorf("%s gave %q and %v", reply, answer.Advice, err)
		}
	}
}

func TestSalvageKeepsWhatIsWhole(t *testing.T) {
	for reply, want := range map[string]string{
		"plain words":                        "",
		`Here: {"a":"猫","b" : [1,2]} Done.`:  `a="猫"[] b=[1,2][1 2]`,
		`{"a":"猫","b":[{"c":1},{"c":2},{"c"`: `a="猫"[] b=[{"c":1} {"c":2}]`,
		`{"a":"猫","b":[{"c":1},oops],"d":1}`: `a="猫"[] b=[{"c":1}]`,
		`{"a":"猫","b`:                        `a="猫"[]`,
		`{"a":"ね`:                            `a=[]`,
	} {
		var fields []string
		for _, f := range Salvage(reply) {
			fields = append(fields, fmt.Sprintf("%s=%s%s", f.Key, f.Value, f.Items))
		}
		testkit.Equal(t, strings.Join(fields, " "), want)
	}
}

// written gives a value in one plain syntax, in which only text has quotes.
func written(v Value) string {
	switch {
	case v.IsText():
		return "'" + v.Text + "'"
	case v.Kind == Null:
		return "null"
	case v.Kind == Literal:
		return v.Text
	}
	var fields []string
	for _, f := range v.Fields {
		fields = append(fields, strings.TrimPrefix(f.Key+"="+written(f.Value), "="))
	}
	return v.Text + "(" + strings.Join(fields, " ") + ")"
}

var mistyped = map[string]string{
	`{"port":"呉","days":[1,2]}`:         `(port='呉' days=(1 2))`,
	`｛‘port’：‘呉’，‘fast’：True｝`:          `(port='呉' fast=True)`,
	`{port: 呉, day: None,}`:             `(port='呉' day=null)`,
	`{{"port":"呉" /* near */}}`:         `(port='呉')`,
	`{"port":"呉"`:                       `(port='呉')`,
	`{'port':'Land's End, west'}`:       `(port='Land's End, west')`,
	`{"port":"\ud83c\udf0a C:\dock"}`:   `(port='🌊 C:\dock')`,
	`api.get_tide("呉", day=「明日」, n=-2)`: `api.get_tide('呉' day='明日' n=-2)`,
}

func TestParseReadsWhatSmallModelsMistype(t *testing.T) {
	for text, want := range mistyped {
		v, whole := Parse(text)
		if got := written(v); got != want || !whole {
			t.Errorf("%s gave %s, whole: %v", text, got, whole)
		}
	}
}

func TestParseRefusesWhatIsCutOffOrFollowedByMore(t *testing.T) {
	for _, text := range []string{"", `{`, `{"port":"く`, `{"days":1`, `{"port":"呉",`, `[1,`, `{} and more`, strings.Repeat("[", 100)} {
		if v, whole := Parse(text); whole {
			t.Errorf("%s gave %s", text, written(v))
		}
	}
}

func TestAStreamGivesTheSameValueAByteAtATime(t *testing.T) {
	for text, want := range mistyped {
		s := Scanner{Next: func() (string, bool) {
			if text == "" {
				return "", false
			}
			chunk := text[:1]
			text = text[1:]
			return chunk, true
		}}
		testkit.Equal(t, written(s.Value()), want)
	}
}
