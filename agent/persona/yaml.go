package persona

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/unicode/norm"

	"omen/internal/spelling"
)

const maxFaults = 10

// document walks YAML nodes and collects faults in an author's terms, which the
// library's own decoding would give in Go's.
type document struct {
	filename string
	lines    []string
	faults   []string
}

var (
	trailingSpace = regexp.MustCompile(`(?m)[\pZ\t]+$`)
	// What a Japanese keyboard or a web page puts where YAML needs ASCII.
	wideSyntax = regexp.MustCompile(`^ *(?:[\x{3000}\x{a0}]+ *(?:\w+[:：]|- )|\w+(?:：|:[\x{3000}\x{a0}])|-[\x{3000}\x{a0}])`)
	tabIndent  = regexp.MustCompile(`^ *\t`)
)

func (d *document) load(text string) *yaml.Node {
	text = trailingSpace.ReplaceAllString(text, "")
	d.lines = strings.Split(text, "\n")
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var root, second yaml.Node
	err := decoder.Decode(&root)
	if err == nil && decoder.Decode(&second) != io.EOF && (second.Kind == 0 || !isNull(second.Content[0])) {
		d.failAt(second.Line, "a second document begins after ---; keep everything in one")
	}
	if loadErr, ok := errors.AsType[*yaml.LoadError](err); ok {
		line, cause := loadErr.Mark.Line, loadErr.Message
		if from := loadErr.ContextMark.Line; from > 0 && from != line {
			cause += fmt.Sprintf(" (%s, from line %d)", loadErr.ContextMsg, from)
		}
		if strings.Contains(cause, "mapping values are not allowed") {
			cause += `; check the indentation, and put text that contains ": " in quotes`
		}
		d.failAt(line, cause)
	} else if err == io.EOF {
		return &yaml.Node{Kind: yaml.MappingNode, Line: 1}
	} else if err != nil {
		d.failAt(1, err.Error())
	}
	if len(d.faults) > 0 {
		return nil
	}
	return root.Content[0]
}

func (d *document) fail(n *yaml.Node, format string, args ...any) {
	d.failAt(n.Line, fmt.Sprintf(format, args...))
}

func (d *document) failAt(line int, cause string) {
	// The parser often notices a bad character a line later.
	for _, at := range []int{line, line - 1} {
		if at < 1 || at > len(d.lines) {
			continue
		}
		if wideSyntax.MatchString(d.lines[at-1]) {
			line, cause = at, "a full-width or no-break space, or a full-width colon, stands where YAML needs a plain one"
		} else if tabIndent.MatchString(d.lines[at-1]) && at == line {
			cause = "this line is indented with a tab; use spaces"
		}
	}
	if fault := fmt.Sprintf("%s, line %d: %s", d.filename, max(line, 1), cause); !slices.Contains(d.faults, fault) && len(d.faults) < maxFaults {
		d.faults = append(d.faults, fault)
	}
}

func (d *document) err() error {
	if len(d.faults) == 0 {
		return nil
	}
	return errors.New(strings.Join(d.faults, "\n"))
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// entries yields a mapping's keys and values, with those of merge keys.
func (d *document) entries(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		seen, merged := map[string]*yaml.Node{}, map[*yaml.Node]bool{}
		// Breadth first, as a mapping's own keys win over those that it merges.
		for queue := []*yaml.Node{n}; len(queue) > 0; queue = queue[1:] {
			mapping := queue[0]
			if mapping == nil || isNull(mapping) || merged[mapping] {
				continue
			}
			if merged[mapping] = true; mapping.Kind != yaml.MappingNode {
				d.fail(mapping, "expected lines of key: value here")
				continue
			}
			for pair := range slices.Chunk(mapping.Content, 2) {
				key, value := resolve(pair[0]), resolve(pair[1])
				switch first := seen[key.Value]; {
				case key.Value == "<<":
					queue = append(queue, d.list(value)...)
				case first != nil && mapping == n:
					d.fail(key, "%s is already set on line %d", key.Value, first.Line)
				case first == nil:
					if seen[key.Value] = key; !yield(key, value) {
						return
					}
				}
			}
		}
	}
}

// fields gives each key of a mapping the function that reads its value.
type fields map[string]func(*yaml.Node)

func (d *document) fields(n *yaml.Node, known fields) {
	for key, value := range d.entries(n) {
		read, ok := known[key.Value]
		switch {
		case !ok && isNull(value) && n.Style&yaml.FlowStyle != 0:
			d.fail(key, "%q is cut off by a comma; inside { }, put text with commas in quotes", key.Value)
		case !ok:
			d.fail(key, "unknown key %q; %s", key.Value, spelling.Hint(key.Value, slices.Sorted(maps.Keys(known))))
		case !isNull(value):
			read(value)
		}
	}
}

// list takes a lone value for a list of one.
func (d *document) list(n *yaml.Node) []*yaml.Node {
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	var items []*yaml.Node
	for _, item := range n.Content {
		if !isNull(resolve(item)) {
			items = append(items, resolve(item))
		}
	}
	return items
}

func (d *document) scalar(n *yaml.Node) string {
	if n.Kind != yaml.ScalarNode {
		d.fail(n, `expected text here; put it in quotes if it starts with [ or {, or contains ": "`)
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

func (d *document) number(n *yaml.Node, least, most float64) float64 {
	number, err := strconv.ParseFloat(norm.NFKC.String(d.scalar(n)), 64)
	if err != nil || math.IsNaN(number) || number < least || number > most {
		d.fail(n, "%q is not a number from %v to %v", n.Value, least, most)
	}
	return number
}

func (d *document) integer(n *yaml.Node, least int) int {
	number, err := strconv.Atoi(norm.NFKC.String(d.scalar(n)))
	if err != nil || number < least {
		d.fail(n, "%q is not a whole number of at least %d", n.Value, least)
	}
	return number
}

func (d *document) boolean(n *yaml.Node) bool {
	word := strings.ToLower(norm.NFKC.String(d.scalar(n)))
	if !slices.Contains([]string{"true", "yes", "on", "false", "no", "off"}, word) {
		d.fail(n, "%q is not true or false", n.Value)
	}
	return word == "true" || word == "yes" || word == "on"
}

func (d *document) duration(n *yaml.Node) time.Duration {
	length, err := time.ParseDuration(norm.NFKC.String(d.scalar(n)))
	if err != nil || length <= 0 {
		d.fail(n, "%q is not a length of time such as 90s or 5m", n.Value)
	}
	return length
}
