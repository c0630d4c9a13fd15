package lorebook

import (
	"index/suffixarray"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"omen/internal/spelling"
)

// textForm is a way to rewrite a text and a key, so that the key matches just where
// its bytes occur in the text.
type textForm int

const (
	// foldedWords ignores case, width, the kind of kana and punctuation.
	foldedWords textForm = iota
	lowerCaseWords
	exactWords
	// katakanaRuns finds リン neither in プリン nor in りんご.
	katakanaRuns
	textFormCount
)

func (f textForm) of(text string) string {
	if f == foldedWords {
		return spelling.MarkWords(strings.TrimSpace(spelling.Words(text)))
	}
	text = norm.NFKC.String(text)
	switch f {
	case lowerCaseWords:
		return spelling.MarkWords(strings.ToLower(text))
	case exactWords:
		return spelling.MarkWords(text)
	}
	return spelling.MarkRuns(text, func(r rune) bool { return r >= 'ァ' && r <= 'ヺ' || r == 'ー' })
}

// searchText is one or more texts in which keys are sought. It prepares each form when
// a key first needs it, so the time to seek a word does not grow with the texts.
type searchText struct {
	texts []string
	forms [textFormCount]*rewrittenText
	// forPatterns has the texts that regular expressions search, as written and in the usual widths.
	forPatterns []string
	// caseless is forPatterns, joined and in one case, once a pattern has needed it.
	caseless string
	// patternResults spares a later pass from searching again.
	patternResults map[*pattern]bool
}

// newSearchText lets regular expressions search the first patternBytes of the texts.
func newSearchText(texts []string, patternBytes int) *searchText {
	s := &searchText{texts: texts, patternResults: map[*pattern]bool{}}
	for _, text := range texts {
		if patternBytes == 0 {
			break
		}
		text = text[:min(len(text), patternBytes)]
		patternBytes -= len(text)
		s.forPatterns = append(s.forPatterns, slices.Compact([]string{text, norm.NFKC.String(text)})...)
	}
	return s
}

func (s *searchText) has(t *term) bool {
	if t.pattern != nil {
		return s.hasPattern(t.pattern)
	}
	if s.forms[t.form] == nil {
		s.forms[t.form] = rewrite(s.texts, t.form)
	}
	text := s.forms[t.form]
	return text.sieve.mayHave(t.sketch) && slices.ContainsFunc(t.needles, text.has)
}

func (s *searchText) hasPattern(p *pattern) bool {
	if s.caseless == "" {
		s.caseless = caseless(strings.Join(s.forPatterns, "\n"))
	}
	if !p.mayMatch(s.caseless) {
		return false
	}
	found, known := s.patternResults[p]
	if !known {
		found = slices.ContainsFunc(s.forPatterns, p.matches)
		s.patternResults[p] = found
	}
	return found
}

// rewrittenText is some texts in one form.
type rewrittenText struct {
	joined string
	sieve  sieve
	// index is made only for a text that is too long to be read through for each key.
	index *suffixarray.Index
}

// longestUnindexed is in bytes.
const longestUnindexed = 16 << 10

func rewrite(texts []string, form textForm) *rewrittenText {
	var joined strings.Builder
	for _, text := range texts {
		joined.WriteString(form.of(text))
		joined.WriteByte(0) // No key runs from one text into the next.
	}
	r := &rewrittenText{joined: joined.String(), sieve: newSieve(joined.String())}
	if len(r.joined) > longestUnindexed {
		r.index = suffixarray.New([]byte(r.joined))
	}
	return r
}

func (r *rewrittenText) has(needle string) bool {
	if r.index == nil {
		return strings.Contains(r.joined, needle)
	}
	return r.index.Lookup([]byte(needle), 1) != nil
}
