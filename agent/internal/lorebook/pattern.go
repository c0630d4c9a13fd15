package lorebook

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"omen/internal/lazyregexp"
)

// pattern is a lore key that is a regular expression.
type pattern struct {
	// size is about how many characters the expression has with its repeats written
	// out. The memory that it takes, and the time to search with it, grow with that.
	size int
	// shortest is no more than the length of any text that matches.
	shortest int
	// Any text that matches has one of the clues, whatever its case. Nil says nothing.
	clues []string
	// compiled waits for a text that could match, so that loading a persona stays cheap.
	compiled func() *regexp.Regexp
}

// expressionOf turns a key written as /…/, with JavaScript's flags, into Go's syntax.
func expressionOf(key string) (expression string, isPattern bool) {
	last := strings.LastIndex(key, "/")
	if last < 2 || key[0] != '/' || strings.Contains(key, "\n") {
		return "", false
	}
	body, flags := key[1:last], key[last+1:]
	if strings.Trim(flags, "gimsuy") != "" {
		return "", false
	}
	goFlags := strings.Map(func(r rune) rune {
		if strings.ContainsRune("ims", r) {
			return r
		}
		return -1
	}, flags)
	return "(?" + goFlags + ":" + escape.ReplaceAllStringFunc(body, inGoSyntax) + ")", true
}

// escape matches JavaScript's escapes for a code point and for a script. It matches an escaped
// backslash too, so that the letters after one are not taken for an escape.
var escape = lazyregexp.New(`\\\\|\\u[[:xdigit:]]{4}|\\u\{[[:xdigit:]]+\}|\\[pP]\{(?:Script|sc)=`)

// inGoSyntax leaves half of a surrogate pair unreadable, as it could never match.
func inGoSyntax(escaped string) string {
	if strings.HasSuffix(escaped, "=") {
		return escaped[:len(`\p{`)]
	}
	digits := strings.Trim(escaped, `\u{}`)
	code, err := strconv.ParseInt(digits, 16, 32)
	if err != nil || utf16.IsSurrogate(rune(code)) {
		return escaped
	}
	return `\x{` + digits + `}`
}

func parsePattern(expression string) (*pattern, error) {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	// An expression that parses also compiles.
	p := &pattern{compiled: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
	p.size, p.shortest = measure(tree)
	p.clues = cluesOf(tree)
	return p, nil
}

// measure returns the size and the shortest match of a part of an expression.
func measure(part *syntax.Regexp) (size, shortest int) {
	for _, sub := range part.Sub {
		subSize, subShortest := measure(sub)
		size += subSize
		shortest += subShortest
	}
	switch part.Op {
	case syntax.OpLiteral:
		return len(part.Rune), len(part.Rune)
	case syntax.OpCharClass:
		return 1 + len(part.Rune)/64, 1 // A class such as \pL is a long list of ranges.
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return size + 1, shortest
	case syntax.OpRepeat:
		return size * max(part.Min, part.Max, 1), shortest * part.Min
	}
	return size + 1, 0
}

func (p *pattern) matches(text string) bool {
	return len(text) >= p.shortest && p.compiled().MatchString(text)
}

// cluesOf returns literals of which any match of a part of an expression has at least one.
func cluesOf(part *syntax.Regexp) (clues []string) {
	switch part.Op {
	case syntax.OpLiteral:
		return []string{caseless(string(part.Rune))}
	case syntax.OpCapture, syntax.OpPlus:
		return cluesOf(part.Sub[0])
	case syntax.OpRepeat:
		if part.Min > 0 {
			return cluesOf(part.Sub[0])
		}
	case syntax.OpConcat:
		for _, sub := range part.Sub {
			if ofSub := cluesOf(sub); shortestLength(ofSub) > shortestLength(clues) {
				clues = ofSub
			}
		}
	case syntax.OpAlternate:
		for _, sub := range part.Sub {
			ofSub := cluesOf(sub)
			if ofSub == nil {
				return nil
			}
			clues = append(clues, ofSub...)
		}
	}
	return clues
}

func shortestLength(texts []string) int {
	if len(texts) == 0 {
		return 0
	}
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}

// caseless gives one form to all the letters that the flag i takes for the same.
func caseless(text string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf {
			return unicode.ToUpper(r)
		}
		least := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			least = min(least, other)
		}
		return least
	}, text)
}
