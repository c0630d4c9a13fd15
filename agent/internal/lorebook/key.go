package lorebook

import (
	"iter"
	"strings"

	"golang.org/x/text/unicode/norm"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/spelling"
)

var textBadPattern = i18n.Text{
	EN: "the key %s is not a regular expression that Go can read",
	JA: "キーワード %s は、Go の正規表現として読めません",
}

// loreKey is a key as its author wrote it. It matches if any of its terms does.
type loreKey []term

// term is one word, phrase or regular expression of a key.
type term struct {
	// pattern is nil unless the term is a regular expression.
	pattern *pattern
	// needles are the ways in which the term can stand in a text that has the form. For a
	// regular expression, they are its clues.
	needles []string
	form    textForm
	// A text can have the term only if it passes one of the probes. Nil says nothing.
	probes []probe
}

var (
	shortKatakana = lazyregexp.New(`^[ァ-ヺー]{1,2}$`)
	// betweenPatterns tells /a/、/b/ from one regular expression with a comma in it.
	betweenPatterns = lazyregexp.New(`/[gimsuy]*[、，]\s*/`)
	pluralEndings   = []string{"", "s", "es"}
)

// compileKeys readies the entry for a search, and returns an error for each bad key.
func (e *Entry) compileKeys(fill func(string) string) []error {
	var keyErrors, secondaryErrors []error
	e.keys, keyErrors = e.compileEach(e.Keys, fill)
	e.secondary, secondaryErrors = e.compileEach(e.SecondaryKeys, fill)
	e.probes = probesOf(e.keys)
	return append(keyErrors, secondaryErrors...)
}

// probesOf gathers the probes of all the keys, or returns nil if some key has none.
func probesOf(keys []loreKey) (all []probe) {
	for _, key := range keys {
		for _, t := range key {
			if t.probes == nil {
				return nil
			}
			all = append(all, t.probes...)
		}
	}
	return all
}

// compileEach leaves out bad and empty keys, and returns an error for each bad key.
func (e *Entry) compileEach(keys []string, fill func(string) string) (compiled []loreKey, errs []error) {
	for _, key := range keys {
		var terms loreKey
		for item := range keyItems(fill(key)) {
			t, err := compileTerm(item, e.CaseSensitive, e.rules.PartialWords)
			if err != nil {
				errs = append(errs, i18n.Errorf(textBadPattern, item))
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
func compileTerm(item string, caseSensitive, partialWords bool) (term, error) {
	if expression, isPattern := expressionOf(item); isPattern {
		return patternTerm(expression)
	}
	normalized := norm.NFKC.String(item)
	if shortKatakana.MatchString(normalized) {
		return literalTerm(katakanaRuns, katakanaRuns.of(item)), nil
	}
	form := foldedWords
	switch {
	case caseSensitive:
		form = exactWords
	case spelling.Fold(item) == "" || strings.ContainsAny(normalized, "+#"):
		form = lowerCaseWords // Folding drops symbols, which would turn C++ into C.
	}
	singular := form.of(item)
	if partialWords {
		unanchored := strings.TrimSuffix(strings.TrimPrefix(singular, spelling.RunStart), spelling.RunEnd)
		return literalTerm(form, unanchored), nil
	}
	stem, endsInWord := strings.CutSuffix(singular, spelling.RunEnd)
	if !endsInWord {
		return literalTerm(form, singular), nil
	}
	t := term{form: form, probes: []probe{{form, sketchOf(stem)}}}
	for _, ending := range pluralEndings {
		t.needles = append(t.needles, stem+ending+spelling.RunEnd)
	}
	return t, nil
}

func patternTerm(expression string) (term, error) {
	p, err := parsePattern(expression)
	if err != nil {
		return term{}, err
	}
	t := term{pattern: p, form: caselessText, needles: p.clues}
	for _, clue := range p.clues {
		t.probes = append(t.probes, probe{caselessText, sketchOf(clue)})
	}
	return t, nil
}

func literalTerm(form textForm, needle string) term {
	return term{form: form, needles: []string{needle}, probes: []probe{{form, sketchOf(needle)}}}
}

// foundIn reports whether any of the texts has the key.
func (k loreKey) foundIn(texts []*searchText) bool {
	for i := range k {
		for _, text := range texts {
			if text.has(&k[i]) {
				return true
			}
		}
	}
	return false
}
