package sift

import (
	"slices"
	"strings"

	"omen/agent/internal/lenient"
	"omen/internal/spelling"
)

// This file finds the offered tool that a model means.

// tool resolves a name, with any namespace, case or evident misspelling.
func (s *sifter) tool(name string) *Tool {
	name = strings.TrimSuffix(strings.TrimSpace(name), ".call")
	last := name[strings.LastIndexAny(name, ".:")+1:]
	strictestFirst := []func(known string) bool{
		func(known string) bool { return known == name },
		func(known string) bool { return spelling.Fold(known) == spelling.Fold(name) },
		func(known string) bool { return spelling.Fold(known) == spelling.Fold(last) },
		func(known string) bool { return misspelt(last, known) },
	}
	for _, same := range strictestFirst {
		if i := slices.IndexFunc(s.Tools, func(t Tool) bool { return same(t.Name) }); i >= 0 {
			return &s.Tools[i]
		}
	}
	return nil
}

// misspelt allows a wrong letter only in long words, as "set" is not "get", nor "talk" "walk".
func misspelt(name, known string) bool {
	split := func(r rune) bool { return r == '_' || r == '-' || r == ' ' }
	words, knownWords := strings.FieldsFunc(name, split), strings.FieldsFunc(known, split)
	if len(words) != len(knownWords) || spelling.Closest(name, []string{known}) == "" {
		return false
	}
	for i, word := range words {
		got, want := spelling.Fold(word), spelling.Fold(knownWords[i])
		isLongAndStartsAlike := len(want) >= 5 && got != "" && got[0] == want[0]
		if got != want && !isLongAndStartsAlike && !sameLetters(got, want) {
			return false
		}
	}
	return true
}

// sameLetters holds for words that differ by swapped or doubled letters.
func sameLetters(a, b string) bool {
	letters := func(word string) []byte { return slices.Compact(slices.Sorted(slices.Values([]byte(word)))) }
	return slices.Equal(letters(a), letters(b))
}

// fits reports whether the fields are exactly such as the named tool takes.
func (s *sifter) fits(name string, fields []lenient.Field) bool {
	tool := s.tool(name)
	if tool == nil || len(fields) < len(tool.Parameters.Required) {
		return false
	}
	isUnknown := func(f lenient.Field) bool { return tool.Parameters.Properties[f.Key] == nil }
	return !slices.ContainsFunc(fields, isUnknown)
}
