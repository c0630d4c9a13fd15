package when

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"omen/internal/lazyregexp"
)

// taken stands in for each byte that belongs to a piece already.
const taken = "\x00"

// scanned is a text with its pieces, in the order in which they stand.
type scanned struct {
	folded
	pieces []piece
	// rest is the folded text with the pieces taken out. Its offsets are the same.
	rest string
}

func scan(typed string) scanned {
	s := scanned{folded: fold(typed)}
	s.rest = s.text
	for _, f := range grammar() {
		for _, found := range f.pattern.FindAllStringSubmatchIndex(s.rest, -1) {
			m := match{text: s.rest, pattern: f.pattern, offsets: found}
			p, ok := f.read(m)
			if !ok {
				continue
			}
			p.words = strings.TrimRight(m.group(0), " ")
			p.Span = Span{found[0], found[0] + len(p.words)}
			s.pieces = append(s.pieces, p)
			s.rest = s.rest[:p.Start] + strings.Repeat(taken, len(p.words)) + s.rest[p.End:]
		}
	}
	slices.SortFunc(s.pieces, func(a, b piece) int { return a.Start - b.Start })
	return s
}

// quote returns pieces as they were typed.
func (s scanned) quote(typed string, pieces []piece) string {
	var words []string
	for _, p := range pieces {
		at := s.typed(p.Span)
		words = append(words, typed[at.Start:at.End])
	}
	return strings.Join(words, " ")
}

// match is a form that was found in a text.
type match struct {
	text    string
	pattern *regexp.Regexp
	offsets []int
}

func (m match) group(i int) string {
	if m.offsets[2*i] < 0 {
		return ""
	}
	return m.text[m.offsets[2*i]:m.offsets[2*i+1]]
}

// named returns what the named part of the pattern matched, or "".
func (m match) named(name string) string {
	for i, groupName := range m.pattern.SubexpNames() {
		if groupName == name && m.group(i) != "" {
			return m.group(i)
		}
	}
	return ""
}

// number returns zero for a part that is missing.
func (m match) number(name string) int {
	n, _ := strconv.Atoi(m.named(name))
	return n
}

func (m match) before() string { return m.text[:m.offsets[0]] }
func (m match) after() string  { return m.text[m.offsets[1]:] }

func hasAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func startsWithAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(text, word) })
}

// glue matches what may stand around the pieces of a time without changing it.
var glue = lazyregexp.New(`^(?:[\x00\s,.!?~@()、。-]|\b(?:at|on|in|the|of|by|for|and|or|around|about|approx|like|ish|sharp|exactly|this|coming|` +
	`when|it'?s|is|just|say|it|meant?|right|from now|local|server|time|please)\b|までに?|ごろ|頃|[くぐ]らい|ちょうど|ぴったり|きっかり|あたり|だけ|になったら|[のにはでかと])*$`)

func isGlue(text string) bool { return glue.MatchString(text) }
