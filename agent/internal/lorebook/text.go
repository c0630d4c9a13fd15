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
type textForm uint8

const (
	// foldedWords ignores case, width, the kind of kana and punctuation.
	foldedWords textForm = iota
	lowerCaseWords
	exactWords
	// katakanaRuns finds リン neither in プリン nor in りんご.
	katakanaRuns
	// caselessText is for the clues of regular expressions.
	caselessText
	textFormCount
)

func (f textForm) of(text string) string {
	switch f {
	case foldedWords:
		return spelling.MarkWords(strings.TrimSpace(spelling.Words(text)))
	case caselessText:
		return caseless(text)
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

// in returns the texts in a form.
func (s *searchText) in(form textForm) *rewrittenText {
	if s.forms[form] == nil {
		s.prepare(form)
	}
	return s.forms[form]
}

func (s *searchText) prepare(form textForm) {
	texts := s.texts
	if form == caselessText {
		texts = s.forPatterns
	}
	s.forms[form] = rewrite(texts, form)
}

// mayHaveAny is never false of a text that has any of the needles that were probed for.
func (s *searchText) mayHaveAny(probes []probe) bool {
	for _, p := range probes {
		if s.in(p.form).sieve.mayHave(p.sketch) {
			return true
		}
	}
	return false
}

func (s *searchText) has(t *term) bool {
	if t.needles != nil {
		hasNeedle := s.mayHaveAny(t.probes) && slices.ContainsFunc(t.needles, s.in(t.form).has)
		if !hasNeedle {
			return false
		}
	}
	if t.pattern == nil {
		return true
	}
	found, known := s.patternResults[t.pattern]
	if !known {
		found = slices.ContainsFunc(s.forPatterns, t.pattern.matches)
		s.patternResults[t.pattern] = found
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
