package persona

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"

	"omen/internal/i18n"
)

// This file turns a card's lorebook into lore.

// cardBook is a lorebook as a card's JSON has it.
type cardBook struct {
	Depth      looseNumber                `json:"scan_depth,omitempty"`
	Budget     looseNumber                `json:"token_budget,omitempty"`
	Recursive  looseBool                  `json:"recursive_scanning"`
	Entries    bookEntries                `json:"entries"`
	Extensions map[string]json.RawMessage `json:"extensions"`
}

type bookEntries []bookEntry

// UnmarshalJSON skips a field of the wrong type rather than lose the whole book. Its
// only error is a Fault for too many keys.
func (entries *bookEntries) UnmarshalJSON(data []byte) error {
	*entries = nil
	keys := 0
	for _, item := range listedOrNumbered(data) {
		var entry bookEntry
		json.Unmarshal(item, &entry)
		keys += len(entry.allKeys())
		if keys > maxLoreKeys {
			return fault(tooManyKeys, maxLoreKeys)
		}
		*entries = append(*entries, entry)
	}
	return nil
}

// listedOrNumbered returns the items of a list, or of SillyTavern's object of numbered entries.
func listedOrNumbered(data []byte) (items []json.RawMessage) {
	if data[0] != '{' {
		json.Unmarshal(data, &items) // Anything but an array leaves items empty.
		return items
	}
	var byNumber jsonFields
	json.Unmarshal(data, &byNumber)
	numerically := func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }
	for _, number := range slices.SortedFunc(maps.Keys(byNumber), numerically) {
		items = append(items, byNumber[number])
	}
	return items
}

// bookEntry is one entry of a cardBook. It omits use_regex, because SillyTavern
// sets that on every entry, and only a key written as /…/ is meant as a pattern.
type bookEntry struct {
	Keys          looseList   `json:"keys"`
	Secondary     looseList   `json:"secondary_keys"`
	Content       string      `json:"content"`
	Enabled       *looseBool  `json:"enabled"`
	Order         looseNumber `json:"insertion_order"`
	Priority      looseNumber `json:"priority"`
	Constant      looseBool   `json:"constant"`
	Selective     *looseBool  `json:"selective"`
	CaseSensitive looseBool   `json:"case_sensitive"`
	// Extensions has SillyTavern's own settings, which override the standard fields.
	Extensions struct {
		Probability    json.RawMessage `json:"probability,omitempty"`
		UseProbability *looseBool      `json:"useProbability,omitempty"`
		Logic          looseNumber     `json:"selectiveLogic"`
		Depth          looseNumber     `json:"scan_depth,omitempty"`
		CaseSensitive  *looseBool      `json:"case_sensitive,omitempty"`
		Position       looseNumber     `json:"position,omitempty"`
		Sticky         looseNumber     `json:"sticky,omitempty"`
		Cooldown       looseNumber     `json:"cooldown,omitempty"`
		Delay          looseNumber     `json:"delay,omitempty"`
	} `json:"extensions"`

	// These are the names in SillyTavern's World Info files.
	OldKeys      looseList   `json:"key,omitempty"`
	OldSecondary looseList   `json:"keysecondary,omitempty"`
	OldOrder     looseNumber `json:"order,omitempty"`
	OldDisabled  looseBool   `json:"disable,omitempty"`
}

func (e bookEntry) isEnabled() bool { return e.Enabled.trueOrUnset() && !bool(e.OldDisabled) }

func (e bookEntry) allKeys() []string {
	return slices.Concat(e.Keys, e.Secondary, e.OldKeys, e.OldSecondary)
}

var (
	decorator = regexp.MustCompile(`(?m)^[ \t]*@@@?\w.*\n?`)

	leftEntries = i18n.Text{EN: "%d pieces of lore that are disabled, empty or without keys", JA: "無効、空、またはキーのないロア%d件"}
	leftSetting = i18n.Text{EN: "the lore's %s", JA: "ロアの %s"}
	leftRegex   = i18n.Text{EN: "the key %s, a regular expression that Go cannot read", JA: "キー %s（Go では読めない正規表現です）"}
)

// bounded converts a card's number to an int from least to maxLevel.
func bounded(n looseNumber, least int) int { return int(min(max(n, looseNumber(least)), maxLevel)) }

func (im *Imported) readBook(book *cardBook) {
	if book == nil {
		return
	}
	im.Book = Book{LoreBudget: bounded(book.Budget, 0), LoreDepth: bounded(book.Depth, 0), LoreRecursive: bool(book.Recursive)}
	unusable := 0
	for _, e := range book.Entries {
		entry, usable := e.convert()
		if !usable {
			unusable++
			continue
		}
		im.Lore = append(im.Lore, entry)
		im.reportUnusedSettings(e)
	}
	if unusable > 0 {
		im.leaveOut(leftEntries, unusable)
	}
}

func (im *Imported) reportUnusedSettings(e bookEntry) {
	if e.Extensions.Sticky+e.Extensions.Cooldown+e.Extensions.Delay > 0 {
		im.leaveOut(leftSetting, "sticky, cooldown, delay")
	}
	if e.Extensions.Position > 1 {
		im.leaveOut(leftSetting, "position")
	}
	if decorator.MatchString(e.Content) {
		im.leaveOut(leftSetting, "@@decorators")
	}
}

// convert returns the entry in Omen's form, and whether it could ever enter a prompt.
func (e bookEntry) convert() (entry CardEntry, usable bool) {
	if !e.isEnabled() {
		return CardEntry{}, false
	}
	entry.Text = Tidy(decorator.ReplaceAllString(Tidy(e.Content), ""))
	entry.Trigger = Trigger{
		Keys:          tidyAll(append(e.Keys, e.OldKeys...)),
		Constant:      bool(e.Constant),
		CaseSensitive: bool(*cmp.Or(e.Extensions.CaseSensitive, &e.CaseSensitive)),
		Order:         bounded(cmp.Or(e.Order, e.OldOrder), -maxLevel),
		Priority:      bounded(e.Priority, -maxLevel),
		Depth:         bounded(e.Extensions.Depth, 0),
	}
	if e.Selective.trueOrUnset() {
		entry.SecondaryKeys = tidyAll(append(e.Secondary, e.OldSecondary...))
	}
	if logic := bounded(e.Extensions.Logic, 0); logic > 0 && logic < len(logics) && entry.SecondaryKeys != nil {
		entry.Logic = logics[logic]
	}
	probability := e.probability()
	if probability < 1 {
		entry.Chance = probability // A Chance of zero already means always.
	}

	canTrigger := (entry.Keys != nil || entry.Constant) && probability > 0
	return entry, canTrigger && entry.Text != ""
}

// probability returns how often a match counts, to three decimals. 1 means always.
func (e bookEntry) probability() float64 {
	percent, isSet := numberIn(e.Extensions.Probability)
	if !isSet || percent >= 100 || !e.Extensions.UseProbability.trueOrUnset() {
		return 1
	}
	return math.Round(percent*10) / 1000
}
