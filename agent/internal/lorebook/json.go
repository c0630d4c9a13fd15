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
	WorldInfoKeys           intake.List     `json:"key,omitempty"`
	WorldInfoSecondary      intake.List     `json:"keysecondary,omitempty"`
	WorldInfoOrder          intake.Number   `json:"order,omitempty"`
	WorldInfoDisabled       intake.Bool     `json:"disable,omitempty"`
	WorldInfoProbability    json.RawMessage `json:"probability,omitempty"`
	WorldInfoUseProbability *intake.Bool    `json:"useProbability,omitempty"`
	WorldInfoLogic          intake.Number   `json:"selectiveLogic,omitempty"`
	WorldInfoDepth          intake.Number   `json:"scanDepth,omitempty"`
	WorldInfoCaseSensitive  *intake.Bool    `json:"caseSensitive,omitempty"`
}

// IsEnabled reports whether the author has left the entry on.
func (e EntryJSON) IsEnabled() bool { return e.Enabled.TrueOrUnset() && !bool(e.WorldInfoDisabled) }

// AllKeys returns the keys as they are written, under any name.
func (e EntryJSON) AllKeys() []string {
	return slices.Concat(merged(e.Keys, e.WorldInfoKeys), merged(e.Secondary, e.WorldInfoSecondary))
}

// merged joins the keys under two names. Chub writes the same list under both.
func merged(keys, worldInfoKeys []string) []string {
	if slices.Equal(keys, worldInfoKeys) {
		return keys
	}
	return slices.Concat(keys, worldInfoKeys)
}

// maxNumber is the bound on any number of a lorebook, as in personas.yaml.
const maxNumber = 1e9

// Count converts a lorebook's number to an int that is not negative.
func Count(n intake.Number) int { return max(bounded(n), 0) }

func bounded(n intake.Number) int { return int(min(max(n, -maxNumber), maxNumber)) }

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
		Keys:          intake.TidyAll(merged(e.Keys, e.WorldInfoKeys)),
		Constant:      bool(e.Constant),
		CaseSensitive: bool(*cmp.Or(e.WorldInfoCaseSensitive, e.Extensions.CaseSensitive, &e.CaseSensitive)),
		Order:         bounded(cmp.Or(e.Order, e.WorldInfoOrder)),
		Priority:      bounded(e.Priority),
		Depth:         Count(cmp.Or(e.WorldInfoDepth, e.Extensions.Depth)),
	}
	if e.Selective.TrueOrUnset() {
		t.SecondaryKeys = intake.TidyAll(merged(e.Secondary, e.WorldInfoSecondary))
	}
	logic := Count(cmp.Or(e.WorldInfoLogic, e.Extensions.Logic))
	if t.SecondaryKeys != nil && logic > 0 && logic < len(Logics) {
		t.Logic = Logics[logic]
	}
	if probability := e.Probability(); probability < 1 {
		t.Chance = probability // A Chance of zero already means always.
	}
	return t
}

// Probability returns how often a match counts, to three decimals. 1 means always.
func (e EntryJSON) Probability() float64 {
	percent, isSet := intake.NumberIn(e.WorldInfoProbability)
	if !isSet {
		percent, isSet = intake.NumberIn(e.Extensions.Probability)
	}
	isUsed := cmp.Or(e.WorldInfoUseProbability, e.Extensions.UseProbability).TrueOrUnset()
	if !isSet || !isUsed || percent >= 100 {
		return 1
	}
	return math.Round(percent*10) / 1000
}
