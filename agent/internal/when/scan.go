package when

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"omen/internal/lazyregexp"
)

// kind is a sort of piece.
type kind int

const (
	instant    kind = iota // 2027-01-05T10:00:00Z
	delay                  // in 20 minutes
	lead                   // 10 minutes before
	date                   // Jan 5
	dayOfMonth             // the 3rd
	nearDay                // tomorrow
	weekday                // Friday
	week                   // next week
	nextMonth              // next month
	dayPart                // morning
	clock                  // half past six
	zone                   // JST
	vague                  // later
	choice                 // 2 or 3 hours
	repeating              // every day
	bygone                 // yesterday
)

// piece is a few words that say one thing about a time.
type piece struct {
	Span
	kind  kind
	words string
	// at is the time of an instant.
	at time.Time
	// months, days and length make up a delay or a lead. days also counts a nearDay from today.
	months, days int
	length       time.Duration
	// hour and minute are those of a clock, whose minute is negative in "quarter to 5".
	hour, minute int
	// isExact is set for a clock whose hour is known to be out of 24.
	isExact bool
	part    part
	// isToday is set for a part that also names its day: "tonight".
	isToday bool
	// isBare is set for a delay with no "in" or 後, which may be how long something takes.
	isBare bool
}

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
