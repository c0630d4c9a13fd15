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

// This file turns a card's lorebook into lore, and back.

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
	Keys          []string `json:"keys"`
	Secondary     []string `json:"secondary_keys"`
	Content       string   `json:"content"`
	Enabled       *bool    `json:"enabled"`
	Order         float64  `json:"insertion_order"`
	Priority      float64  `json:"priority"`
	Constant      bool     `json:"constant"`
	Selective     *bool    `json:"selective"`
	CaseSensitive bool     `json:"case_sensitive"`
	// SillyTavern's real settings, which win.
	Extensions struct {
		Probability    *float64 `json:"probability,omitempty"`
		UseProbability *bool    `json:"useProbability,omitempty"`
		Logic          int      `json:"selectiveLogic"`
		Depth          float64  `json:"scan_depth,omitempty"`
		CaseSensitive  *bool    `json:"case_sensitive,omitempty"`
		Position       float64  `json:"position,omitempty"`
		Sticky         float64  `json:"sticky,omitempty"`
		Cooldown       float64  `json:"cooldown,omitempty"`
		Delay          float64  `json:"delay,omitempty"`
	} `json:"extensions"`

	OldKeys      []string `json:"key,omitempty"`
	OldSecondary []string `json:"keysecondary,omitempty"`
	OldOrder     float64  `json:"order,omitempty"`
	OldDisabled  bool     `json:"disable,omitempty"`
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
	if e.Selective == nil || *e.Selective {
		entry.SecondaryKeys = tidyAll(append(e.Secondary, e.OldSecondary...))
	}
	if x.Logic > 0 && x.Logic < len(logics) && entry.SecondaryKeys != nil {
		entry.Logic = logics[x.Logic]
	}
	used = (e.Enabled == nil || *e.Enabled) && !e.OldDisabled && entry.Text != "" && (entry.Keys != nil || entry.Constant)
	if x.Probability != nil && *x.Probability < 100 && (x.UseProbability == nil || *x.UseProbability) {
		entry.Chance = math.Round(*x.Probability*10) / 1000
		used = used && entry.Chance > 0
	}
	if entry.Chance == 1 {
		entry.Chance = 0
	}
	return entry, used
}

func (c *Card) book() *cardBook {
	if len(c.Lore) == 0 && c.Book == (Book{}) {
		return nil
	}
	book := &cardBook{Depth: float64(c.LoreDepth), Budget: float64(c.LoreBudget), Recursive: c.LoreRecursive, Entries: bookEntries{}, Extensions: map[string]json.RawMessage{}}
	for _, entry := range c.Lore {
		e := bookEntry{
			Keys: append([]string{}, entry.Keys...), Secondary: append([]string{}, entry.SecondaryKeys...), Content: entry.Text, Enabled: new(true), Selective: new(entry.SecondaryKeys != nil),
			Order: float64(entry.Order), Priority: float64(entry.Priority), Constant: entry.Constant, CaseSensitive: entry.CaseSensitive,
		}
		e.Extensions.Logic, e.Extensions.Depth = max(slices.Index(logics, strings.ToLower(entry.Logic)), 0), float64(entry.Depth)
		if entry.Chance > 0 {
			e.Extensions.Probability, e.Extensions.UseProbability = new(entry.Chance*100), new(true)
		}
		book.Entries = append(book.Entries, e)
	}
	return book
}
