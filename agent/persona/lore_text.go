package persona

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

// searchText is one or more texts in which keys are sought. It indexes each form when
// a key first needs it, so the time to seek a word does not grow with the texts.
type searchText struct {
	texts   []string
	indexes [textFormCount]*suffixarray.Index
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

func (s *searchText) has(t term) bool {
	if t.pattern != nil {
		return s.hasPattern(t.pattern)
	}
	index := s.index(t.form)
	return slices.ContainsFunc(t.needles, func(needle string) bool { return index.Lookup([]byte(needle), 1) != nil })
}

func (s *searchText) hasPattern(p *pattern) bool {
	found, known := s.patternResults[p]
	if !known {
		found = slices.ContainsFunc(s.forPatterns, p.matches)
		s.patternResults[p] = found
	}
	return found
}

func (s *searchText) index(form textForm) *suffixarray.Index {
	if s.indexes[form] == nil {
		var joined []byte
		for _, text := range s.texts {
			joined = append(joined, form.of(text)...)
			joined = append(joined, 0) // No key runs from one text into the next.
		}
		s.indexes[form] = suffixarray.New(joined)
	}
	return s.indexes[form]
}
