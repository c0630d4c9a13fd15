package sheet

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/unicode/norm"

	"omen/agent/internal/intake"
	"omen/agent/internal/yamltext"
	"omen/internal/i18n"
)

var personaField = func() *Field {
	whole := &Field{Kind: Group}
	for _, part := range Parts {
		whole.Fields = append(whole.Fields, part.Fields...)
	}
	return whole
}()

// Read returns the sheet of a persona's node. A nil node gives an empty sheet.
func Read(persona *yaml.Node) *Entry { return read(personaField, "", persona) }

// Replace gives an entry the values of a node.
func (e *Entry) Replace(n *yaml.Node) {
	*e = *read(e.Field, e.Path, n)
	for entry := range e.All() {
		entry.isNew = true
	}
}

func read(field *Field, path string, n *yaml.Node) *Entry {
	e := &Entry{Field: field, Path: path}
	n = yamltext.Resolve(n)
	switch field.Kind {
	case Text:
		e.readText(n)
	case Group:
		e.readFields(field.Fields, n)
	case Amounts:
		for _, pair := range yamltext.MergedPairs(n) {
			need := scalar(pair.Key)
			amount := e.readAmount(need, pair.Value)
			amount.keyInYAML = need
		}
	case List:
		for _, item := range itemsOf(field, n) {
			e.readItem(item)
		}
	case Map:
		for _, pair := range yamltext.MergedPairs(n) {
			item := e.readItem(pair.Value)
			item.Name = yamltext.Resolve(pair.Key).Value
		}
	case Words, Checks:
		var words []string
		for _, item := range yamltext.Items(n) {
			words = append(words, scalar(item))
		}
		e.Set(strings.Join(words, "\n"))
	case Flag:
		if slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(norm.NFKC.String(scalar(n)))) {
			e.Text = "true"
		}
	default:
		e.Text = scalar(n)
	}
	return e
}

func scalar(n *yaml.Node) string {
	if yamltext.IsNull(n) {
		return ""
	}
	return intake.Tidy(yamltext.Resolve(n).Value)
}

func (e *Entry) readChild(field *Field, step string, n *yaml.Node) *Entry {
	child := read(field, strings.TrimPrefix(e.Path+"."+step, "."), n)
	e.Children = append(e.Children, child)
	return child
}

func (e *Entry) readFields(fields []*Field, mapping *yaml.Node) {
	values := map[string]*yaml.Node{}
	for _, pair := range yamltext.MergedPairs(mapping) {
		values[yamltext.Resolve(pair.Key).Value] = pair.Value
	}
	for _, field := range fields {
		e.readChild(field, field.Key, values[field.Key])
	}
}

// readText puts a plain string under the language that it is written in.
func (e *Entry) readText(n *yaml.Node) {
	e.readFields(languages, n)
	text := scalar(n)
	if text == "" {
		return
	}
	// IsJapanese needs kana, so a text with no Latin vowel, such as a name in kanji, counts too.
	hasVowel := strings.ContainsAny(strings.ToLower(text), "aeiouy")
	if i18n.IsJapanese(text) || !hasVowel {
		e.japanese().Text = text
	} else {
		e.english().Text = text
	}
}

func (e *Entry) readAmount(need string, n *yaml.Node) *Entry {
	return e.readChild(&Field{Key: need, Kind: Plain, Label: i18n.Same(need)}, need, n)
}

func (e *Entry) readItem(n *yaml.Node) *Entry {
	item := e.readChild(e.Item, strconv.Itoa(e.itemsMade), n)
	item.number = e.itemsMade
	e.itemsMade++
	return item
}

// itemsOf returns the nodes of a List's items. Texts may be written as a list for each
// language, of which the shorter repeats.
func itemsOf(list *Field, n *yaml.Node) (items []*yaml.Node) {
	n = yamltext.Resolve(n)
	if list.Item.Kind != Text || n == nil || n.Kind != yaml.MappingNode {
		return yamltext.Items(n)
	}
	en := yamltext.Items(yamltext.Get(n, i18n.English))
	ja := yamltext.Items(yamltext.Get(n, i18n.Japanese))
	if len(en) == 0 || len(ja) == 0 {
		return append(en, ja...)
	}
	for i := range max(len(en), len(ja)) {
		item := yamltext.With(nil, i18n.English, en[i%len(en)])
		items = append(items, yamltext.With(item, i18n.Japanese, ja[i%len(ja)]))
	}
	return items
}
