package persona

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"omen/internal/spelling"
)

// loreKey is a key as its author wrote it. It matches if any of its terms does.
type loreKey []term

// term is one word, phrase or regular expression of a key.
type term struct {
	// pattern is nil unless the term is a regular expression.
	pattern *pattern
	// needles are the ways in which the term can stand in a text that has the form.
	needles []string
	form    textForm
}

var (
	shortKatakana = regexp.MustCompile(`^[ァ-ヺー]{1,2}$`)
	// betweenPatterns tells /a/、/b/ from one regular expression with a comma in it.
	betweenPatterns = regexp.MustCompile(`/[gimsuy]*[、，]\s*/`)
	pluralEndings   = []string{"", "s", "es"}
)

// compileKeys leaves out bad and empty keys, and returns an error for each bad key.
func compileKeys(keys []string, caseSensitive bool, macros Macros) (compiled []loreKey, errs []error) {
	for _, key := range keys {
		var terms loreKey
		for item := range keyItems(macros.Fill(key)) {
			t, err := compileTerm(item, caseSensitive)
			if err != nil {
				errs = append(errs, fmt.Errorf("the key %s is not a regular expression that Go can read", item))
				continue
			}
			terms = append(terms, t)
		}
		if terms != nil {
			compiled = append(compiled, terms)
		}
	}
	return compiled, errs
}

// keyItems splits a key at full-width commas, as a list that is typed on a Japanese
// keyboard often arrives as one key.
func keyItems(key string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if _, isPattern := expressionOf(key); isPattern && !betweenPatterns.MatchString(key) {
			yield(key)
			return
		}
		for item := range strings.FieldsFuncSeq(key, func(r rune) bool { return r == '、' || r == '，' }) {
			if item = strings.TrimSpace(item); item != "" && !yield(item) {
				return
			}
		}
	}
}

// compileTerm takes /…/ for a regular expression, and anything else for whole words
// and their English plurals.
func compileTerm(item string, caseSensitive bool) (term, error) {
	if expression, isPattern := expressionOf(item); isPattern {
		p, err := parsePattern(expression)
		return term{pattern: p}, err
	}
	normalized := norm.NFKC.String(item)
	if shortKatakana.MatchString(normalized) {
		return term{form: katakanaRuns, needles: []string{katakanaRuns.of(item)}}, nil
	}
	t := term{form: foldedWords}
	switch {
	case caseSensitive:
		t.form = exactWords
	case spelling.Fold(item) == "" || strings.ContainsAny(normalized, "+#"):
		t.form = lowerCaseWords // Folding drops symbols, which would turn C++ into C.
	}
	singular := t.form.of(item)
	stem, endsInWord := strings.CutSuffix(singular, spelling.RunEnd)
	if !endsInWord {
		t.needles = []string{singular}
		return t, nil
	}
	for _, ending := range pluralEndings {
		t.needles = append(t.needles, stem+ending+spelling.RunEnd)
	}
	return t, nil
}

// foundIn reports whether any of the texts has the key.
func (k loreKey) foundIn(texts []*searchText) bool {
	return slices.ContainsFunc(k, func(t term) bool {
		return slices.ContainsFunc(texts, func(text *searchText) bool { return text.has(t) })
	})
}
