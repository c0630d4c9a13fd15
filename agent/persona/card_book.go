package persona

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"omen/internal/clip"
	"omen/internal/i18n"
)

// This file turns a card's lorebook into lore.

// cardBook is a lorebook as a card's JSON has it.
type cardBook struct {
	Depth      float64                    `json:"scan_depth,omitempty"`
	Budget     float64                    `json:"token_budget,omitempty"`
	Recursive  bool                       `json:"recursive_scanning"`
	Entries    bookEntries                `json:"entries"`
	Extensions map[string]json.RawMessage `json:"extensions"`
}

type bookEntries []bookEntry

// UnmarshalJSON takes a list, or SillyTavern's object of numbered entries. It
// skips a field of the wrong type rather than lose the whole book.
func (entries *bookEntries) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		json.Unmarshal(data, (*[]bookEntry)(entries))
		return nil
	}
	var byNumber map[string]bookEntry
	json.Unmarshal(data, &byNumber)
	numerically := func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }
	for _, number := range slices.SortedFunc(maps.Keys(byNumber), numerically) {
		*entries = append(*entries, byNumber[number])
	}
	return nil
}

// bookEntry is one entry of a cardBook. It omits use_regex, because SillyTavern
// sets that on every entry, and only a key written as /…/ is meant as a pattern.
type bookEntry struct {
	Keys          looseList  `json:"keys"`
	Secondary     looseList  `json:"secondary_keys"`
	Content       string     `json:"content"`
	Enabled       *looseBool `json:"enabled"`
	Order         float64    `json:"insertion_order"`
	Priority      float64    `json:"priority"`
	Constant      bool       `json:"constant"`
	Selective     *looseBool `json:"selective"`
	CaseSensitive bool       `json:"case_sensitive"`
	// Extensions has SillyTavern's own settings, which override the standard fields.
	Extensions struct {
		Probability    json.Number `json:"probability,omitempty"`
		UseProbability *bool       `json:"useProbability,omitempty"`
		Logic          int         `json:"selectiveLogic"`
		Depth          float64     `json:"scan_depth,omitempty"`
		CaseSensitive  *bool       `json:"case_sensitive,omitempty"`
		Position       float64     `json:"position,omitempty"`
		Sticky         float64     `json:"sticky,omitempty"`
		Cooldown       float64     `json:"cooldown,omitempty"`
		Delay          float64     `json:"delay,omitempty"`
	} `json:"extensions"`

	// These are the names in SillyTavern's World Info files.
	OldKeys      []string `json:"key,omitempty"`
	OldSecondary []string `json:"keysecondary,omitempty"`
	OldOrder     float64  `json:"order,omitempty"`
	OldDisabled  bool     `json:"disable,omitempty"`
}

// looseBool also takes 1 and "true", as editors write them.
type looseBool bool

func (b *looseBool) UnmarshalJSON(data []byte) error {
	word := strings.ToLower(strings.Trim(string(data), `"`))
	*b = word != "false" && word != "0" && word != ""
	return nil
}

// trueOrUnset reads a setting whose default is true.
func (b *looseBool) trueOrUnset() bool { return b == nil || bool(*b) }

// looseList also takes numbers, and one text with commas.
type looseList []string

func (l *looseList) UnmarshalJSON(data []byte) error {
	var joined string
	if err := json.Unmarshal(data, &joined); err == nil {
		*l = strings.Split(joined, ",")
	}
	var items []json.RawMessage
	json.Unmarshal(data, &items) // Anything but an array leaves items empty.
	for _, item := range items {
		*l = append(*l, stringOrNumber(item))
	}
	return nil
}

// stringOrNumber returns "" for any other JSON value, and for a negative number.
func stringOrNumber(value json.RawMessage) string {
	if value[0] >= '0' && value[0] <= '9' {
		return string(value)
	}
	var text string
	json.Unmarshal(value, &text)
	return text
}

var (
	decorator = regexp.MustCompile(`(?m)^[ \t]*@@@?\w.*\n?`)

	leftEntries = i18n.Text{EN: "%d pieces of lore that are disabled, empty or without keys", JA: "無効、空、またはキーのないロア%d件"}
	leftSetting = i18n.Text{EN: "the lore's %s", JA: "ロアの %s"}
	leftRegex   = i18n.Text{EN: "the key %s, a regular expression that Go cannot read", JA: "キー %s（Go では読めない正規表現です）"}
)

// bounded converts a card's number to an int from least to maxLevel.
func bounded(n float64, least int) int { return int(min(max(n, float64(least)), maxLevel)) }

func (im *Imported) readBook(book *cardBook) {
	if book == nil {
		return
	}
	im.Book = Book{LoreBudget: bounded(book.Budget, 0), LoreDepth: bounded(book.Depth, 0), LoreRecursive: book.Recursive}
	unusable := 0
	for _, e := range book.Entries[:min(len(book.Entries), 2*maxLore)] {
		entry, usable := e.convert()
		if !usable {
			unusable++
			continue
		}
		im.Lore = append(im.Lore, entry)
		im.reportBadKeys(entry)
		im.reportUnusedSettings(e)
	}
	if unusable > 0 {
		im.leaveOut(leftEntries, unusable)
	}
}

func (im *Imported) reportBadKeys(entry CardEntry) {
	for _, key := range slices.Concat(entry.Keys, entry.SecondaryKeys) {
		if _, err := compileKey(key, false); err != nil && len(im.LeftOut) < reportKeysUpTo {
			im.leaveOut(leftRegex, clip.To(key, quoteLength))
		}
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
	entry.Text = Tidy(decorator.ReplaceAllString(Tidy(e.Content), ""))
	entry.Trigger = Trigger{
		Keys:          tidyAll(append(e.Keys, e.OldKeys...)),
		Constant:      e.Constant,
		CaseSensitive: *cmp.Or(e.Extensions.CaseSensitive, &e.CaseSensitive),
		Order:         bounded(cmp.Or(e.Order, e.OldOrder), -maxLevel),
		Priority:      bounded(e.Priority, -maxLevel),
		Depth:         bounded(e.Extensions.Depth, 0),
	}
	if e.Selective.trueOrUnset() {
		entry.SecondaryKeys = tidyAll(append(e.Secondary, e.OldSecondary...))
	}
	if logic := e.Extensions.Logic; logic > 0 && logic < len(logics) && entry.SecondaryKeys != nil {
		entry.Logic = logics[logic]
	}
	probability := e.probability()
	if probability < 1 {
		entry.Chance = probability // A Chance of zero already means always.
	}

	enabled := e.Enabled.trueOrUnset() && !e.OldDisabled
	canTrigger := (entry.Keys != nil || entry.Constant) && probability > 0
	return entry, enabled && canTrigger && entry.Text != ""
}

// probability returns how often a match counts, to three decimals. 1 means always.
func (e bookEntry) probability() float64 {
	percent, err := e.Extensions.Probability.Float64()
	switchedOff := e.Extensions.UseProbability != nil && !*e.Extensions.UseProbability
	if err != nil || percent >= 100 || switchedOff {
		return 1
	}
	return math.Round(percent*10) / 1000
}
