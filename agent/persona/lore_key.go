package persona

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"omen/internal/spelling"
)

// searchText is a text in the forms in which lore keys are sought.
type searchText struct {
	raw string
	// normalized has full-width and half-width characters in their usual width.
	normalized string
	// words is the text as spelling.Words gives it.
	words string
}

func newSearchText(text string) searchText {
	return searchText{raw: text, normalized: norm.NFKC.String(text), words: spelling.Words(text)}
}

// loreKey reports whether a key occurs in a text.
type loreKey func(searchText) bool

func neverMatches(searchText) bool { return false }

var (
	slashedPattern = regexp.MustCompile(`^/(.+)/([gimsuy]*)$`)
	shortKatakana  = regexp.MustCompile(`^[ァ-ヺー]{1,2}$`)
)

func compileKeys(keys []string, caseSensitive bool, macros Macros) (compiled []loreKey, errs []error) {
	for _, key := range keys {
		key = macros.Fill(key)
		matches, err := compileKey(key, caseSensitive)
		if err != nil {
			errs = append(errs, err)
		}
		if err != nil || key == "" {
			matches = neverMatches
		}
		compiled = append(compiled, matches)
	}
	return compiled, errs
}

// compileKey takes /…/ for a regular expression, and anything else for words.
func compileKey(key string, caseSensitive bool) (loreKey, error) {
	if parts := slashedPattern.FindStringSubmatch(key); parts != nil {
		return patternKey(key, parts[1], parts[2])
	}
	// With a Japanese keyboard, a list of keys often arrives as one key with commas in it.
	first, rest, _ := strings.Cut(strings.ReplaceAll(key, "，", "、"), "、")
	if first != "" && rest != "" {
		matchesFirst, firstErr := compileKey(first, caseSensitive)
		matchesRest, restErr := compileKey(rest, caseSensitive)
		return func(s searchText) bool { return matchesFirst(s) || matchesRest(s) }, cmp.Or(firstErr, restErr)
	}
	text := newSearchText(key)
	if shortKatakana.MatchString(text.normalized) {
		return shortKatakanaKey(text.normalized), nil
	}
	return wordsKey(text, caseSensitive), nil
}

// patternKey compiles a JavaScript regular expression, less the flags that Go lacks.
func patternKey(key, expression, flags string) (loreKey, error) {
	goFlags := strings.Map(func(r rune) rune {
		if strings.ContainsRune("ims", r) {
			return r
		}
		return -1
	}, flags)
	pattern, err := regexp.Compile("(?" + goFlags + ":" + expression + ")")
	if err != nil {
		return nil, fmt.Errorf("the key %s is not a regular expression that Go can read", key)
	}
	return func(s searchText) bool { return pattern.MatchString(s.normalized) || pattern.MatchString(s.raw) }, nil
}

// shortKatakanaKey matches a name only in katakana and on its own, so that リン is
// found neither in プリン nor in りんご.
func shortKatakanaKey(name string) loreKey {
	alone := regexp.MustCompile(`(?:^|[^ァ-ヺー])` + name + `(?:$|[^ァ-ヺー])`)
	return func(s searchText) bool { return alone.MatchString(s.normalized) }
}

var pluralEndings = []string{"", "s", "es"}

// wordsKey matches whole words, and their English plurals.
func wordsKey(key searchText, caseSensitive bool) loreKey {
	words := strings.TrimSpace(key.words)
	// Reducing a key to its words drops its symbols, which would turn C++ into C.
	symbolsMatter := words == "" || strings.ContainsAny(key.normalized, "+#")
	return func(s searchText) bool {
		switch {
		case caseSensitive && !strings.Contains(s.normalized, key.normalized):
			return false
		case symbolsMatter:
			return strings.Contains(strings.ToLower(s.normalized), strings.ToLower(key.normalized))
		case !strings.Contains(s.words, words):
			return false // This spares the slower search for most keys.
		}
		return slices.ContainsFunc(pluralEndings, func(ending string) bool {
			return spelling.IndexWords(s.words, words+ending) >= 0
		})
	}
}
