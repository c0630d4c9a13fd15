package lorebook

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"omen/agent/internal/intake"
	"omen/internal/lazyregexp"
)

// This file reads the entries of a lorebook's JSON, in a card or in a file of its own.

// BookJSON is a lorebook as a card's JSON has it.
type BookJSON struct {
	Depth      intake.Number              `json:"scan_depth,omitempty"`
	Budget     intake.Number              `json:"token_budget,omitempty"`
	Recursive  intake.Bool                `json:"recursive_scanning"`
	Entries    EntriesJSON                `json:"entries"`
	Extensions map[string]json.RawMessage `json:"extensions"`
}

// EntriesJSON are the entries of a BookJSON.
type EntriesJSON []EntryJSON

// UnmarshalJSON skips a field of the wrong type rather than lose the whole book. Its
// only error is a Fault for too many keys.
func (entries *EntriesJSON) UnmarshalJSON(data []byte) error {
	*entries = nil
	keys := 0
	for _, item := range ListedOrNumbered(data) {
		var entry EntryJSON
		json.Unmarshal(item, &entry)
		keys += len(entry.AllKeys())
		if keys > MaxKeys {
			return intake.Faultf(TooManyKeys, MaxKeys)
		}
		*entries = append(*entries, entry)
	}
	return nil
}

// ListedOrNumbered returns the items of a list, or of SillyTavern's object of numbered entries.
func ListedOrNumbered(data []byte) (items []json.RawMessage) {
	if data[0] != '{' {
		json.Unmarshal(data, &items) // Anything but an array leaves items empty.
		return items
	}
	var byNumber map[string]json.RawMessage
	json.Unmarshal(data, &byNumber)
	numerically := func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }
	for _, number := range slices.SortedFunc(maps.Keys(byNumber), numerically) {
		items = append(items, byNumber[number])
	}
	return items
}

// EntryJSON is one entry of a BookJSON. It omits use_regex, because SillyTavern
// sets that on every entry, and only a key written as /…/ is meant as a pattern.
type EntryJSON struct {
	Keys          intake.List   `json:"keys"`
	Secondary     intake.List   `json:"secondary_keys"`
	Content       string        `json:"content"`
	Enabled       *intake.Bool  `json:"enabled"`
	Order         intake.Number `json:"insertion_order"`
	Priority      intake.Number `json:"priority"`
	Constant      intake.Bool   `json:"constant"`
	Selective     *intake.Bool  `json:"selective"`
	CaseSensitive intake.Bool   `json:"case_sensitive"`
	// Extensions has SillyTavern's own settings, which override the standard fields.
	Extensions struct {
		Probability    json.RawMessage `json:"probability,omitempty"`
		UseProbability *intake.Bool    `json:"useProbability,omitempty"`
		Logic          intake.Number   `json:"selectiveLogic"`
		Depth          intake.Number   `json:"scan_depth,omitempty"`
		CaseSensitive  *intake.Bool    `json:"case_sensitive,omitempty"`
		Position       intake.Number   `json:"position,omitempty"`
		Sticky         intake.Number   `json:"sticky,omitempty"`
		Cooldown       intake.Number   `json:"cooldown,omitempty"`
		Delay          intake.Number   `json:"delay,omitempty"`
	} `json:"extensions"`

	// These are the names in SillyTavern's World Info files.
	OldKeys           intake.List     `json:"key,omitempty"`
	OldSecondary      intake.List     `json:"keysecondary,omitempty"`
	OldOrder          intake.Number   `json:"order,omitempty"`
	OldDisabled       intake.Bool     `json:"disable,omitempty"`
	OldProbability    json.RawMessage `json:"probability,omitempty"`
	OldUseProbability *intake.Bool    `json:"useProbability,omitempty"`
	OldLogic          intake.Number   `json:"selectiveLogic,omitempty"`
	OldDepth          intake.Number   `json:"scanDepth,omitempty"`
	OldCaseSensitive  *intake.Bool    `json:"caseSensitive,omitempty"`
}

// IsEnabled reports whether the author has left the entry on.
func (e EntryJSON) IsEnabled() bool { return e.Enabled.TrueOrUnset() && !bool(e.OldDisabled) }

// AllKeys returns the keys as they are written, under any name.
func (e EntryJSON) AllKeys() []string {
	return slices.Concat(merged(e.Keys, e.OldKeys), merged(e.Secondary, e.OldSecondary))
}

// merged joins the keys under two names. Chub writes the same list under both.
func merged(keys, oldKeys []string) []string {
	if slices.Equal(keys, oldKeys) {
		return keys
	}
	return slices.Concat(keys, oldKeys)
}

// largest is the bound on any number of a lorebook, as in personas.yaml.
const largest = 1e9

// Count converts a lorebook's number to an int that is not negative.
func Count(n intake.Number) int { return max(bounded(n), 0) }

func bounded(n intake.Number) int { return int(min(max(n, -largest), largest)) }

var decorator = lazyregexp.New(`(?m)^[ \t]*@@@?\w.*\n?`)

// Text returns the entry's content without its decorators.
func (e EntryJSON) Text() string {
	text := intake.Tidy(e.Content)
	if !strings.Contains(text, "@@") {
		return text
	}
	return intake.Tidy(decorator.ReplaceAllString(text, ""))
}

// Decorators returns the name of each decorator in the content, as "@@depth".
func (e EntryJSON) Decorators() (names []string) {
	if !strings.Contains(e.Content, "@@") {
		return nil
	}
	for _, line := range decorator.FindAllString(intake.Tidy(e.Content), -1) {
		names = append(names, strings.Fields(line)[0])
	}
	return names
}

// Trigger returns the entry's settings in Omen's form.
func (e EntryJSON) Trigger() Trigger {
	t := Trigger{
		Keys:          intake.TidyAll(merged(e.Keys, e.OldKeys)),
		Constant:      bool(e.Constant),
		CaseSensitive: bool(*cmp.Or(e.OldCaseSensitive, e.Extensions.CaseSensitive, &e.CaseSensitive)),
		Order:         bounded(cmp.Or(e.Order, e.OldOrder)),
		Priority:      bounded(e.Priority),
		Depth:         Count(cmp.Or(e.OldDepth, e.Extensions.Depth)),
	}
	if e.Selective.TrueOrUnset() {
		t.SecondaryKeys = intake.TidyAll(merged(e.Secondary, e.OldSecondary))
	}
	if logic := Count(cmp.Or(e.OldLogic, e.Extensions.Logic)); logic > 0 && logic < len(Logics) && t.SecondaryKeys != nil {
		t.Logic = Logics[logic]
	}
	if probability := e.Probability(); probability < 1 {
		t.Chance = probability // A Chance of zero already means always.
	}
	return t
}

// Probability returns how often a match counts, to three decimals. 1 means always.
func (e EntryJSON) Probability() float64 {
	percent, isSet := intake.NumberIn(e.OldProbability)
	if !isSet {
		percent, isSet = intake.NumberIn(e.Extensions.Probability)
	}
	if !isSet || percent >= 100 || !cmp.Or(e.OldUseProbability, e.Extensions.UseProbability).TrueOrUnset() {
		return 1
	}
	return math.Round(percent*10) / 1000
}
