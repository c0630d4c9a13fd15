package draft

import (
	"encoding/json"
	"regexp"
	"strings"

	"omen/agent/internal/intake"
	"omen/agent/internal/lenient"
	"omen/agent/internal/mark"
	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/spelling"
)

var (
	leftBlank = i18n.Text{
		EN: "the model's draft was incomplete (missing: %s), so try again, or use a larger model",
		JA: "モデルの下書きに足りない項目（%s）がありました。もう一度試すか、より大きなモデルを使ってください",
	}
	copiedExample = i18n.Text{
		EN: "the model only copied the example that it was shown, so try again, or use a larger model",
		JA: "モデルが見本を書き写しただけでした。もう一度試すか、より大きなモデルを使ってください",
	}
)

// answers has a model's texts by the key of their field. Each is one line that is safe in a
// prompt. A field with no usable answer is absent.
type answers map[string]string

// withoutStrayCommas mends a small model's habit of opening a Japanese sentence with a comma.
var withoutStrayCommas = strings.NewReplacer("。、", "。", "！、", "！", "？、", "？")

// read takes what it can from a reply. Not every server enforces a schema, and a reply may be cut off.
func (f form) read(reply string) answers {
	inJSON := map[string]string{}
	for _, member := range lenient.Salvage(reply) {
		inJSON[spelling.Fold(member.Key)] = textOf(member.Value)
	}
	found := answers{}
	for _, field := range f.fields {
		text, isInJSON := inJSON[spelling.Fold(field.key)]
		if !isInJSON {
			text = labelled(reply, field.key)
		}
		text = clip.To(mark.Line(withoutStrayCommas.Replace(strings.TrimLeft(persona.OneLine(text), "、,"))), field.limit)
		if !field.isPlaceholder(text) {
			found[field.key] = text
		}
	}
	return found
}

// textOf reads a string, a number or a list of strings. Anything else gives "".
func textOf(value json.RawMessage) string {
	var text string
	var number json.Number
	var list []string
	switch {
	case json.Unmarshal(value, &text) == nil:
		return text
	case json.Unmarshal(value, &number) == nil:
		return number.String()
	case json.Unmarshal(value, &list) == nil:
		return strings.Join(list, " ")
	}
	return ""
}

// labelled finds the text after "key:" in Markdown, YAML or broken JSON.
func labelled(reply, key string) string {
	label := `(?im)(?:^|[{,])[\s*#"'-]*` + strings.ReplaceAll(key, "_", "[_ ]") + `["'*]*[ \t]*[:：][ \t*]*`
	const value = `(?:"(.*?)"[ \t]*(?:[,}]|\r?$)|'(.*?)'[ \t]*(?:[,}]|\r?$)|([^"'{\[\s].*))`
	match := regexp.MustCompile(label + value).FindStringSubmatch(reply)
	if match == nil {
		return ""
	}
	return strings.Join(match[1:], "")
}

// isPlaceholder reports whether a text has no words, or only repeats what the field asks for.
func (f field) isPlaceholder(text string) bool {
	folded := spelling.Fold(text)
	for _, placeholder := range []string{"", "null", "n/a", "string", f.hint.EN, f.hint.JA} {
		if folded == spelling.Fold(placeholder) {
			return true
		}
	}
	return false
}

// check refuses answers that lack one of the required keys, or are mostly the example's.
func (f form) check(found answers, lang string, required ...string) error {
	var missing []string
	for _, key := range required {
		if found[key] == "" {
			missing = append(missing, key)
		}
	}
	if missing != nil {
		return intake.Faultf(leftBlank, strings.Join(missing, ", "))
	}
	copied := 0
	for _, field := range f.fields {
		if field.choices == nil && spelling.IsSameName(found[field.key], field.example.In(lang)) {
			copied++
		}
	}
	if 2*copied > len(found) {
		return intake.Faultf(copiedExample)
	}
	return nil
}
