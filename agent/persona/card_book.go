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

type cardBook struct {
	Depth      float64                    `json:"scan_depth,omitempty"`
	Budget     float64                    `json:"token_budget,omitempty"`
	Recursive  bool                       `json:"recursive_scanning"`
	Entries    bookEntries                `json:"entries"`
	Extensions map[string]json.RawMessage `json:"extensions"`
}

type bookEntries []bookEntry

// UnmarshalJSON also takes SillyTavern's object of entries, and passes over a
// field of the wrong type rather than lose the book.
func (entries *bookEntries) UnmarshalJSON(data []byte) error {
	var byNumber map[string]bookEntry
	if data[0] != '{' {
		json.Unmarshal(data, (*[]bookEntry)(entries))
		return nil
	}
	json.Unmarshal(data, &byNumber)
	for _, key := range slices.SortedFunc(maps.Keys(byNumber), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }) {
		*entries = append(*entries, byNumber[key])
	}
	return nil
}

// bookEntry has no use_regex: SillyTavern sets it on every entry, and only a key
// written as /…/ is meant as one.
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
	// SillyTavern's real settings, which win.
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

	OldKeys      []string `json:"key,omitempty"`
	OldSecondary []string `json:"keysecondary,omitempty"`
	OldOrder     float64  `json:"order,omitempty"`
	OldDisabled  bool     `json:"disable,omitempty"`
}

// looseBool also takes 1 and "true", as editors write them.
type looseBool bool

func (b *looseBool) UnmarshalJSON(data []byte) error {
	*b = looseBool(!slices.Contains([]string{"false", "0", ""}, strings.ToLower(strings.Trim(string(data), `"`))))
	return nil
}

// looseList also takes numbers, and one text with commas.
type looseList []string

func (l *looseList) UnmarshalJSON(data []byte) error {
	var text string
	var items []json.RawMessage
	if json.Unmarshal(data, &text) == nil {
		*l = strings.Split(text, ",")
	}
	json.Unmarshal(data, &items) // anything else is no list
	for _, item := range items {
		if text = ""; json.Unmarshal(item, &text) != nil && item[0] >= '0' && item[0] <= '9' {
			text = string(item)
		}
		*l = append(*l, text)
	}
	return nil
}

var (
	decorator = regexp.MustCompile(`(?m)^[ \t]*@@@?\w.*\n?`)

	leftEntries = i18n.Text{EN: "%d pieces of lore that are disabled, empty or without keys", JA: "無効、空、またはキーのないロア%d件"}
	leftSetting = i18n.Text{EN: "the lore's %s", JA: "ロアの %s"}
	leftRegex   = i18n.Text{EN: "the key %s, a regular expression that Go cannot read", JA: "キー %s（Go では読めない正規表現です）"}
)

func bounded(n float64, least int) int { return int(min(max(n, float64(least)), maxLevel)) }

func (im *Imported) readBook(book *cardBook) {
	if book == nil {
		return
	}
	im.Book = Book{LoreBudget: bounded(book.Budget, 0), LoreDepth: bounded(book.Depth, 0), LoreRecursive: book.Recursive}
	unused := 0
	for _, e := range book.Entries[:min(len(book.Entries), 2*maxLore)] {
		entry, used := e.entry()
		if !used {
			unused++
			continue
		}
		im.Lore = append(im.Lore, entry)
		for _, key := range slices.Concat(entry.Keys, entry.SecondaryKeys) {
			if _, err := compileKey(key, false); err != nil && len(im.LeftOut) < 20 {
				im.leave(leftRegex, clip.To(key, 40))
			}
		}
		if x := e.Extensions; x.Sticky+x.Cooldown+x.Delay > 0 {
			im.leave(leftSetting, "sticky, cooldown, delay")
		}
		if e.Extensions.Position > 1 {
			im.leave(leftSetting, "position")
		}
		if decorator.MatchString(e.Content) {
			im.leave(leftSetting, "@@decorators")
		}
	}
	if unused > 0 {
		im.leave(leftEntries, unused)
	}
}

func (e bookEntry) entry() (entry CardEntry, used bool) {
	x := e.Extensions
	entry.Text = Tidy(decorator.ReplaceAllString(Tidy(e.Content), ""))
	entry.Trigger = Trigger{
		Keys: tidyAll(append(e.Keys, e.OldKeys...)), Constant: e.Constant, CaseSensitive: *cmp.Or(x.CaseSensitive, &e.CaseSensitive),
		Order: bounded(cmp.Or(e.Order, e.OldOrder), -maxLevel), Priority: bounded(e.Priority, -maxLevel), Depth: bounded(x.Depth, 0),
	}
	if e.Selective == nil || bool(*e.Selective) {
		entry.SecondaryKeys = tidyAll(append(e.Secondary, e.OldSecondary...))
	}
	if x.Logic > 0 && x.Logic < len(logics) && entry.SecondaryKeys != nil {
		entry.Logic = logics[x.Logic]
	}
	used = (e.Enabled == nil || bool(*e.Enabled)) && !e.OldDisabled && entry.Text != "" && (entry.Keys != nil || entry.Constant)
	if percent, err := x.Probability.Float64(); err == nil && percent < 100 && (x.UseProbability == nil || *x.UseProbability) {
		entry.Chance = math.Round(percent*10) / 1000
		used = used && entry.Chance > 0
	}
	if entry.Chance == 1 {
		entry.Chance = 0
	}
	return entry, used
}
