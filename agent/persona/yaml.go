package persona

import (
	"errors"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"omen/agent/internal/yamltext"
	"omen/internal/fault"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/spelling"
)

var (
	textNotYAML       = i18n.Text{EN: "%v", JA: "YAML の書き方に誤りがあります：%v"}
	textSyntaxContext = i18n.Text{EN: "%s (%s, from line %d)", JA: "%[1]s（%[3]d 行目から、%[2]s）"}
	textStrayColon    = i18n.Text{
		EN: `%s; check the indentation, and put text that contains ": " in quotes`,
		JA: "%s。インデントを確認し、「: 」を含む文は引用符で囲んでください",
	}
	textSecondDocument = i18n.Text{
		EN: "a second document begins after ---; keep everything in one",
		JA: "--- のあとに2つ目のドキュメントがあります。1つにまとめてください",
	}
	textWideCharacter = i18n.Text{
		EN: "a full-width or no-break space, or a full-width colon, stands where YAML needs a plain one",
		JA: "半角で書くべきところに、全角スペース、ノーブレークスペース、全角コロンのどれかがあります",
	}
	textTabIndent = i18n.Text{EN: "this line is indented with a tab; use spaces", JA: "タブでインデントされています。半角スペースを使ってください"}
	textFence     = i18n.Text{
		EN: "%s is Markdown, not YAML; keep only what is between the two such lines",
		JA: "%s は Markdown の記号で、YAML ではありません。この記号の行に挟まれた部分だけを残してください",
	}
	textNotMapping  = i18n.Text{EN: "expected lines of key: value here", JA: "ここには「キー: 値」の形の行を書いてください"}
	textRepeatedKey = i18n.Text{EN: "%s is already set on line %d", JA: "%s は %d 行目ですでに設定されています"}
	textCutByComma  = i18n.Text{
		EN: "%q is cut off by a comma; inside { }, put text with commas in quotes",
		JA: "%q がカンマで切り離されています。{ } の中では、カンマを含む文を引用符で囲んでください",
	}
	textUnknownKey = i18n.Text{EN: "unknown key %q; %s", JA: "%q というキーはありません。%s"}
)

const maxFaults = 10

// document walks YAML nodes and collects faults in an author's terms. The
// library's own decoding would describe them in terms of Go types.
type document struct {
	filename string
	lines    []string
	// These number the first lines that match fenceStart and wideIndent, or are zero.
	fenceLine, wideIndentLine int
	faults                    fault.List
	// hasSwallowedSyntax is set if a no-break space seems to have turned a list or a mapping into a text.
	hasSwallowedSyntax bool
}

var (
	trailingSpace = lazyregexp.New(`(?m)[\pZ\t]+$`)
	// wideSyntax matches the spaces and colons that a Japanese keyboard or a web
	// page puts where YAML needs ASCII.
	wideSyntax = lazyregexp.New(`^ *(?:[\x{3000}\x{a0}]+ *(?:\w+[:：]|- )|\w+(?:：|:[\x{3000}\x{a0}])|-[\x{3000}\x{a0}])`)
	// wideIndent matches a line that looks indented, and to YAML is not.
	wideIndent = lazyregexp.New(`^[^\PZ ]`)
	fenceStart = lazyregexp.New("^(?:```|~~~)")
	tabIndent  = lazyregexp.New(`^ *\t`)
)

// load parses the text and returns its top node, or nil after a fault.
func (d *document) load(text string) *yaml.Node {
	text = trailingSpace.ReplaceAllString(text, "")
	d.lines = strings.Split(text, "\n")
	d.fenceLine = 1 + slices.IndexFunc(d.lines, fenceStart.MatchString)
	d.wideIndentLine = 1 + slices.IndexFunc(d.lines, wideIndent.MatchString)
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var root yaml.Node
	err := decoder.Decode(&root)
	if err == io.EOF {
		return &yaml.Node{Kind: yaml.MappingNode, Line: 1}
	}
	if err != nil {
		d.failAt(describeSyntaxError(err))
		return nil
	}
	if line, found := secondDocument(decoder); found {
		d.failAt(line, textSecondDocument)
		return nil
	}
	return root.Content[0]
}

// secondDocument reports whether anything but an empty document is left to decode.
func secondDocument(decoder *yaml.Decoder) (line int, found bool) {
	var second yaml.Node
	if err := decoder.Decode(&second); err == io.EOF {
		return 0, false
	}
	unreadable := second.Kind == 0
	return second.Line, unreadable || !yamltext.IsNull(second.Content[0])
}

func describeSyntaxError(err error) (line int, cause i18n.Text) {
	loadErr, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return 1, textNotYAML.With(err)
	}
	line = loadErr.Mark.Line
	cause = textNotYAML.With(loadErr.Message)
	if from := loadErr.ContextMark.Line; from > 0 && from != line {
		cause = textSyntaxContext.With(cause, loadErr.ContextMsg, from)
	}
	if strings.Contains(cause.EN, "mapping values are not allowed") {
		cause = textStrayColon.With(cause)
	}
	return line, cause
}

func (d *document) fail(n *yaml.Node, format i18n.Text, args ...any) {
	d.failAt(n.Line, format.With(args...))
}

// failAt records a fault, unless it is a repeat or there are maxFaults already.
func (d *document) failAt(line int, cause i18n.Text) {
	line, cause = d.blameBadCharacter(line, cause)
	found := fault.Fault{File: d.filename, Line: max(line, 1), Cause: cause}
	if len(d.faults) < maxFaults && !slices.Contains(d.faults, found) {
		d.faults = append(d.faults, found)
	}
}

// blameBadCharacter replaces a fault with its real cause, if that is a character
// that looks right in an editor. The parser often notices one a line late.
func (d *document) blameBadCharacter(line int, cause i18n.Text) (int, i18n.Text) {
	if d.wideIndentLine > 0 && d.wideIndentLine <= line {
		return d.wideIndentLine, textWideCharacter
	}
	for _, suspect := range []int{line - 1, line} {
		if wideSyntax.MatchString(d.line(suspect)) {
			return suspect, textWideCharacter
		}
	}
	if tabIndent.MatchString(d.line(line)) {
		return line, textTabIndent
	}
	if d.fenceLine > 0 {
		return d.fenceLine, textFence.With(fenceStart.FindString(d.line(d.fenceLine)))
	}
	return line, cause
}

// line returns the line with a number counted from 1, or "" if there is none.
func (d *document) line(number int) string {
	if number < 1 || number > len(d.lines) {
		return ""
	}
	return d.lines[number-1]
}

func (d *document) err() error {
	if len(d.faults) == 0 {
		return nil
	}
	return d.faults
}

// entries yields a mapping's keys and values, including what it merges with <<.
// A nil node is an empty mapping.
func (d *document) entries(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		seenKeys := map[string]*yaml.Node{}
		visited := map[*yaml.Node]bool{}
		// The search is breadth first, as a mapping's own keys win over merged keys.
		queue := []*yaml.Node{n}
		for len(queue) > 0 {
			mapping := queue[0]
			queue = queue[1:]
			if mapping == nil || yamltext.IsNull(mapping) || visited[mapping] {
				continue
			}
			visited[mapping] = true
			if mapping.Kind != yaml.MappingNode {
				d.fail(mapping, textNotMapping)
				continue
			}
			for pair := range slices.Chunk(mapping.Content, 2) {
				key, value := yamltext.Resolve(pair[0]), yamltext.Resolve(pair[1])
				earlier := seenKeys[key.Value]
				switch {
				case key.Value == "<<":
					queue = append(queue, d.list(value)...)
				case earlier == nil:
					seenKeys[key.Value] = key
					if !yield(key, value) {
						return
					}
				case mapping == n:
					d.fail(key, textRepeatedKey, key.Value, earlier.Line)
				}
			}
		}
	}
}

// fields gives each key of a mapping the function that reads its value.
type fields map[string]func(*yaml.Node)

// fields reads a mapping, and reports whether that recorded no fault. Callers
// check for missing keys only then, because a key that seems to be missing may
// only be mistyped.
func (d *document) fields(n *yaml.Node, known fields) (wellFormed bool) {
	faultsBefore := len(d.faults)
	for key, value := range d.entries(n) {
		read, ok := known[key.Value]
		switch {
		case !ok && yamltext.IsNull(value) && n.Style&yaml.FlowStyle != 0:
			d.fail(key, textCutByComma, key.Value)
		case !ok:
			d.fail(key, textUnknownKey, key.Value, spelling.Suggest(key.Value, slices.Sorted(maps.Keys(known))))
		case !yamltext.IsNull(value):
			read(value)
		}
	}
	return len(d.faults) == faultsBefore
}

// list returns a sequence's items, less the empty ones. A lone value counts as a
// list of one.
func (d *document) list(n *yaml.Node) []*yaml.Node {
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	var items []*yaml.Node
	for _, item := range n.Content {
		if item := yamltext.Resolve(item); !yamltext.IsNull(item) {
			items = append(items, item)
		}
	}
	return items
}
