package lore

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"omen/agent/internal/intake"
	"omen/agent/internal/lorebook"
	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/i18n"
)

// This file turns the entries of a file into Content.

const (
	// MaxName is the greatest length of a book's name or an entry's title, in characters.
	MaxName = 80
	// maxListed bounds an entry's groups, and the characters of its filter.
	maxListed = 50
)

var (
	noEntries     = i18n.Text{EN: "the lorebook has no entries", JA: "ロアブックに項目がありません"}
	noUsableEntry = i18n.Text{
		EN: "none of the lorebook's %d entries can be used: each is disabled, or has no `content` or no keys",
		JA: "ロアブックの%d件の項目は、どれも使えません。無効になっているか、`content` またはキーがありません",
	}
	tooManyListed = i18n.Text{EN: "an entry names more than %d groups or characters", JA: "グループまたはキャラクターの指定が%d個を超える項目があります"}
	tooMuchText   = i18n.Text{EN: "the lorebook has more than %d MiB of text", JA: "ロアブックの本文が %d MiB を超えています"}
)

// Book is the result of reading a file.
type Book struct {
	// Name is empty if the file gives none.
	Name string
	Content
	Omissions Omissions
}

// Read reads SillyTavern's World Info, a lorebook_v3 or a bare character_book. Its error is
// an intake.Fault.
func Read(file []byte) (*Book, error) {
	found, err := findBook(file)
	if err != nil {
		return nil, err
	}
	// World Info leaves recursion to SillyTavern's own settings, where it is on by default.
	isWorldInfo := found.Entries[0] == '{'
	book := &Book{Name: textIn(found.Name), Content: Content{
		Depth:     lorebook.Count(found.Depth),
		Budget:    lorebook.Count(found.Budget),
		Recursive: bool(*cmp.Or(found.Recursive, new(intake.Bool(isWorldInfo)))),
	}}
	items := lorebook.ListedOrNumbered(found.Entries)
	var spent spending
	for _, item := range items {
		if err := book.readEntry(item, &spent); err != nil {
			return nil, err
		}
	}
	switch {
	case len(items) == 0:
		return nil, intake.Faultf(noEntries)
	case len(book.Entries) == 0:
		return nil, intake.Faultf(noUsableEntry, len(items))
	}
	return book, nil
}

// spending is what the entries so far have used of the limits.
type spending struct{ keys, bytes int }

func (b *Book) readEntry(item json.RawMessage, spent *spending) error {
	var e lorebook.EntryJSON
	json.Unmarshal(item, &e) // A field of the wrong type is left empty.
	if !e.IsEnabled() {
		b.Omissions.skip(disabled)
		return nil
	}
	spent.keys += len(e.AllKeys())
	spent.bytes += len(e.Content)
	switch {
	case spent.keys > lorebook.MaxKeys:
		return intake.Faultf(lorebook.TooManyKeys, lorebook.MaxKeys)
	case spent.bytes > maxScopeBytes:
		return intake.Faultf(tooMuchText, maxScopeBytes>>20)
	}

	s := settingsOf(item)
	entry := Entry{Title: s.title(), Text: e.Text(), Trigger: e.Trigger(), Rules: s.rules()}
	decorators := e.Decorators()
	isForced := slices.Contains(decorators, activate)
	entry.Constant = entry.Constant || isForced
	if !s.has("order") && !s.has("insertionorder") {
		entry.Order = DefaultOrder
	}
	if !s.has("priority") { // SillyTavern then keeps the higher order when room is short.
		entry.Priority = entry.Order
	}

	switch {
	case len(entry.Groups) > maxListed || len(entry.Characters) > maxListed:
		return intake.Faultf(tooManyListed, maxListed)
	case e.Probability() <= 0 || slices.Contains(decorators, dontActivate) && !isForced:
		b.Omissions.skip(disabled)
	case entry.Text == "":
		b.Omissions.skip(empty)
	case entry.Keys == nil && !entry.Constant:
		b.Omissions.skip(keyless)
	default:
		b.Entries = append(b.Entries, entry)
		b.Omissions.noteEntry(entry, s, decorators)
	}
	return nil
}

// These are the two decorators that SillyTavern obeys.
const (
	activate     = "@@activate"
	dontActivate = "@@dont_activate"
)

// settings has an entry's fields that are not null. World Info has scanDepth where a card has
// extensions.scan_depth, so both stand under scandepth.
type settings map[string]json.RawMessage

func settingName(written string) string { return strings.ToLower(strings.ReplaceAll(written, "_", "")) }

func settingsOf(entry json.RawMessage) settings {
	var own, extensions map[string]json.RawMessage
	json.Unmarshal(entry, &own)
	json.Unmarshal(own["extensions"], &extensions)
	s := make(settings, len(own))
	for _, fields := range []map[string]json.RawMessage{extensions, own} {
		for name, value := range fields {
			// A card's own position is a word, and SillyTavern's number for it is in the extensions.
			isCardPosition := name == "position" && value[0] == '"' && s.has(name)
			if string(value) != "null" && !isCardPosition {
				s[settingName(name)] = value
			}
		}
	}
	return s
}

func (s settings) has(name string) bool { return s[name] != nil }

// isOn reports whether a setting has anything but false, zero or nothing.
func (s settings) isOn(name string) bool {
	var on intake.Bool
	on.UnmarshalJSON(s[name])
	return bool(on) && strings.Trim(string(s[name]), "[]{} \t\n") != ""
}

// isZero is false of a setting that is missing or is no number.
func (s settings) isZero(name string) bool {
	number, isNumber := intake.NumberIn(s[name])
	return isNumber && number == 0
}

func (s settings) count(name string) int {
	number, _ := intake.NumberIn(s[name])
	return lorebook.Count(intake.Number(number))
}

// textIn returns a JSON string as a name, or "" for any other value.
func textIn(value json.RawMessage) string {
	var text string
	json.Unmarshal(value, &text)
	return CleanName(text)
}

// CleanName returns a name on one line, and no longer than MaxName.
func CleanName(name string) string {
	return clip.To(persona.OneLine(name[:min(len(name), 100*MaxName)]), MaxName)
}

func (s settings) title() string { return cmp.Or(textIn(s["comment"]), textIn(s["name"])) }

// characterFilter names characters by the files of their avatars. Its tags are ids that mean
// something only to the SillyTavern that wrote them.
type characterFilter struct {
	IsExclude intake.Bool `json:"isExclude"`
	Names     intake.List `json:"names"`
	Tags      intake.List `json:"tags"`
}

func (s settings) characterFilter() (filter characterFilter) {
	json.Unmarshal(s["characterfilter"], &filter)
	return filter
}

func (s settings) rules() lorebook.Rules {
	rules := lorebook.Rules{
		PartialWords:        s.has("matchwholewords") && !s.isOn("matchwholewords"),
		Sticky:              s.count("sticky"),
		ExcludeRecursion:    s.isOn("excluderecursion"),
		PreventRecursion:    s.isOn("preventrecursion"),
		DelayUntilRecursion: s.isOn("delayuntilrecursion"),
		IgnoresMessages:     s.isZero("scandepth"),
	}
	var groups intake.List
	json.Unmarshal(s["group"], &groups)
	rules.Groups = intake.TidyAll(groups)
	if rules.Groups != nil {
		const defaultWeight = 100
		rules.GroupWeight = cmp.Or(s.count("groupweight"), defaultWeight)
		rules.GroupOverride = s.isOn("groupoverride")
	}
	filter := s.characterFilter()
	for _, name := range intake.TidyAll(filter.Names) {
		// The characters that come with SillyTavern have this before their names.
		rules.Characters = append(rules.Characters, strings.TrimPrefix(name, "default_"))
		rules.ExcludesCharacters = bool(filter.IsExclude)
	}
	return rules
}
