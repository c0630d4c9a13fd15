// Package lorebook finds the entries of a lorebook (World Info) that messages trigger. It
// serves a persona's own lore and the lore that a server shares.
package lorebook

import (
	"slices"
	"strings"

	"omen/internal/i18n"
	"omen/internal/spelling"
)

// Logics are the ways in which secondary keys can count. Each stands at the index
// that is SillyTavern's number for it.
var Logics = []string{"any", "not_all", "not_any", "all"}

// Trigger says when a piece of lore enters the prompt.
type Trigger struct {
	Keys          []string `json:"keys" yaml:"keys,flow,omitempty"`
	SecondaryKeys []string `json:"secondary_keys" yaml:"secondary_keys,flow,omitempty"`
	// Logic says how many secondary keys must match: any, all, not_any or not_all.
	// Empty means any.
	Logic    string `json:"logic,omitempty" yaml:"logic,omitempty"`
	Constant bool   `json:"constant" yaml:"constant,omitempty"`
	// Lore of a lower Order is written first, and lore of a lower Priority is dropped first.
	Order    int `json:"order" yaml:"order,omitempty"`
	Priority int `json:"priority,omitempty" yaml:"priority,omitempty"`
	// Chance is the probability that a match counts. Zero means always.
	Chance        float64 `json:"chance,omitempty" yaml:"chance,omitempty"`
	Depth         int     `json:"depth,omitempty" yaml:"depth,omitempty"`
	CaseSensitive bool    `json:"case_sensitive,omitempty" yaml:"case_sensitive,omitempty"`
}

// Rules are SillyTavern's further settings of an entry, which only shared lore has.
type Rules struct {
	// PartialWords lets a key match inside a longer word.
	PartialWords bool `json:"partial_words,omitempty"`
	// Sticky is how many messages are searched beyond the entry's depth.
	Sticky int `json:"sticky,omitempty"`

	// ExcludeRecursion keeps other entries from triggering this entry, and PreventRecursion
	// keeps this entry from triggering others.
	ExcludeRecursion bool `json:"exclude_recursion,omitempty"`
	PreventRecursion bool `json:"prevent_recursion,omitempty"`
	// DelayUntilRecursion holds the entry back until another has been found.
	DelayUntilRecursion bool `json:"delay_until_recursion,omitempty"`
	// IgnoresMessages has only other entries searched for the keys.
	IgnoresMessages bool `json:"ignores_messages,omitempty"`

	// Of the entries that match and share a group, one is drawn by its GroupWeight, unless
	// one has GroupOverride.
	Groups        []string `json:"groups,omitempty"`
	GroupWeight   int      `json:"group_weight,omitempty"`
	GroupOverride bool     `json:"group_override,omitempty"`

	// Characters, if there are any, are the only personas who know the entry. With
	// ExcludesCharacters, they are the only personas who do not.
	Characters         []string `json:"characters,omitempty"`
	ExcludesCharacters bool     `json:"excludes_characters,omitempty"`
}

// Entry is a text that enters the prompt when its keys come up.
type Entry struct {
	Trigger
	Text i18n.Text `json:"text"`

	keys, secondary []loreKey
	// probes gathers the probes of all the keys, as they alone rule out most entries.
	probes []probe
	// The rules have their Characters folded.
	rules Rules
	// hasOpenMacros is set if the keys depend on who speaks, and so are compiled for each Scan.
	hasOpenMacros bool
}

// Book is a lorebook that is ready to be searched. It is safe for concurrent use.
type Book struct {
	Entries []Entry
	// Depth is how many of the latest messages are searched. Zero means the default.
	Depth     int
	Recursive bool
	// RecursionBytes, unless it is zero, bounds the text of entries that the first step of
	// recursion searches. Each later step searches half as much.
	RecursionBytes int
}

// Compile returns an entry of one persona, and an error for each bad key. A bad or empty
// key is ignored. fill replaces the macros in a key.
func Compile(trigger Trigger, text i18n.Text, fill func(string) string) (Entry, []error) {
	e := Entry{Trigger: trigger, Text: text}
	errs := e.compileKeys(fill)
	return e, errs
}

// CompileShared returns an entry that any persona may know. It ignores bad keys.
func CompileShared(trigger Trigger, rules Rules, text string) Entry {
	e := Entry{Trigger: trigger, Text: i18n.Same(text), rules: rules}
	e.rules.Characters = foldAll(rules.Characters)
	e.hasOpenMacros = slices.ContainsFunc(trigger.Keys, MayHaveMacro) || slices.ContainsFunc(trigger.SecondaryKeys, MayHaveMacro)
	if !e.hasOpenMacros {
		e.compileKeys(func(key string) string { return key })
	}
	return e
}

// MayHaveMacro reports whether a key could hold a macro such as {{char}} or <BOT>.
func MayHaveMacro(key string) bool { return strings.Contains(key, "{{") || strings.Contains(key, "<") }

func foldAll(names []string) (folded []string) {
	for _, name := range names {
		folded = append(folded, spelling.Fold(name))
	}
	return folded
}
