package persona

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/unicode/norm"

	"omen/internal/i18n"
	"omen/internal/spelling"
)

// This file reads plain values from YAML nodes. Each method records a fault if the
// node does not hold its kind of value.

var (
	textNotScalar = i18n.Text{
		EN: `expected text here; put it in quotes if it starts with [ or {, or contains ": "`,
		JA: "ここには文字列を書いてください。[ や { で始まる文や、「: 」を含む文は、引用符で囲みます",
	}
	textNotNumber   = i18n.Text{EN: "%q is not a number from %v to %v", JA: "%q は %v〜%v の数値ではありません"}
	textNotInteger  = i18n.Text{EN: "%q is not a whole number of at least %d", JA: "%q は %d 以上の整数ではありません"}
	textNotBoolean  = i18n.Text{EN: "%q is not true or false", JA: "%q ではなく、true か false を書いてください"}
	textNotDuration = i18n.Text{
		EN: "%q is not a length of time such as 90s, 5m or 2h",
		JA: "%q は時間の長さとして読めません。90s、5m、2時間 のように書いてください",
	}
	textUnknownName = i18n.Text{EN: "unknown %s %q; %s", JA: "%s に %q は指定できません。%s"}
	textNotJSON     = i18n.Text{EN: "this must be keys and values that JSON can hold", JA: "ここには、JSON で表せるキーと値を書いてください"}
)

func (d *document) scalar(n *yaml.Node) string {
	if n.Kind != yaml.ScalarNode {
		d.fail(n, textNotScalar)
	}
	if n.Style == 0 && swallowedSyntax.MatchString(n.Value) {
		d.hasSwallowedSyntax = true
	}
	return strings.TrimSpace(n.Value)
}

func (d *document) scalars(n *yaml.Node) []string {
	all := []string{}
	for _, item := range d.list(n) {
		all = append(all, d.scalar(item))
	}
	return all
}

// halfWidthScalar turns full-width digits and letters into ASCII.
func (d *document) halfWidthScalar(n *yaml.Node) string { return norm.NFKC.String(d.scalar(n)) }

func (d *document) number(n *yaml.Node, least, most float64) float64 {
	number, err := strconv.ParseFloat(d.halfWidthScalar(n), 64)
	if err != nil || math.IsNaN(number) || number < least || number > most {
		d.fail(n, textNotNumber, n.Value, least, most)
	}
	return number
}

func (d *document) integer(n *yaml.Node, least int) int {
	number, err := strconv.Atoi(d.halfWidthScalar(n))
	if err != nil || number < least {
		d.fail(n, textNotInteger, n.Value, least)
	}
	return number
}

func (d *document) boolean(n *yaml.Node) bool {
	switch strings.ToLower(d.halfWidthScalar(n)) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
		return false
	}
	d.fail(n, textNotBoolean, n.Value)
	return false
}

func (d *document) duration(n *yaml.Node) time.Duration {
	length, ok := i18n.ParseSpan(d.scalar(n))
	if !ok {
		d.fail(n, textNotDuration, n.Value)
	}
	return length
}

// oneOf reads a name that must be among the known names. kind says what they name.
func (d *document) oneOf(n *yaml.Node, kind string, known []string) string {
	name := d.scalar(n)
	if !slices.Contains(known, name) && n.Kind == yaml.ScalarNode {
		d.fail(n, textUnknownName, kind, name, spelling.Suggest(name, known))
	}
	return name
}

// jsonObject converts a mapping of any shape to JSON.
func (d *document) jsonObject(n *yaml.Node) string {
	var object map[string]any
	if err := n.Decode(&object); err == nil {
		if data, err := json.Marshal(object); err == nil {
			return string(data)
		}
	}
	d.fail(n, textNotJSON)
	return ""
}

// text reads a string or {ja, en}. A language left out takes the other's text.
func (d *document) text(n *yaml.Node) i18n.Text {
	if n.Kind != yaml.MappingNode {
		return i18n.Same(d.scalar(n))
	}
	var t i18n.Text
	d.fields(n, fields{
		i18n.English:  func(n *yaml.Node) { t.EN = d.scalar(n) },
		i18n.Japanese: func(n *yaml.Node) { t.JA = d.scalar(n) },
	})
	return i18n.Text{EN: t.In(i18n.English), JA: t.In(i18n.Japanese)}
}

// texts reads a list of texts, or {ja, en} with a list for each.
func (d *document) texts(n *yaml.Node) []i18n.Text {
	texts := []i18n.Text{}
	if n.Kind != yaml.MappingNode {
		for _, item := range d.list(n) {
			texts = append(texts, d.text(item))
		}
		return texts
	}
	var en, ja []*yaml.Node
	d.fields(n, fields{
		i18n.English:  func(n *yaml.Node) { en = d.list(n) },
		i18n.Japanese: func(n *yaml.Node) { ja = d.list(n) },
	})
	if len(en) == 0 {
		en = ja
	} else if len(ja) == 0 {
		ja = en
	}
	// The shorter list repeats, rather than borrow texts in the other language.
	for i := range max(len(en), len(ja)) {
		texts = append(texts, i18n.Text{EN: d.scalar(en[i%len(en)]), JA: d.scalar(ja[i%len(ja)])})
	}
	return texts
}
