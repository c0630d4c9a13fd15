package lore

import (
	"slices"
	"strings"

	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

// Omissions counts what an import could not honour.
type Omissions struct {
	// Skipped counts the entries that were left out, by the reason.
	Skipped []Omission
	// Ignored counts the imported entries that have a setting, a macro or a key which does nothing here.
	Ignored []Omission
	// HasMore is set if Ignored has had no room for some.
	HasMore bool
}

// Omission is one thing that was not honoured, and how many entries have it.
type Omission struct {
	What  i18n.Text
	Count int
}

const (
	// mostIgnored and quoteLength let the whole report fit in one Discord message.
	mostIgnored = 18
	quoteLength = 32
)

var (
	disabled = i18n.Text{EN: "disabled", JA: "無効"}
	empty    = i18n.Text{EN: "without text", JA: "本文なし"}
	keyless  = i18n.Text{EN: "without keys", JA: "キーなし"}

	unreadableKey = i18n.Text{EN: "the key `%s`, which Go cannot read as a regular expression", JA: "キー `%s`（Go では読めない正規表現）"}
	bareRegex     = i18n.Text{EN: "`use_regex` for a key that is not written as /…/", JA: "/…/ の形でないキーの `use_regex`"}
)

// unusedSettings are those of SillyTavern that do nothing here, by their names in World Info.
var unusedSettings = []string{
	"cooldown", "delay", "vectorized", "useGroupScoring", "ignoreBudget", "triggers", "automationId", "outletName",
	"matchPersonaDescription", "matchCharacterDescription", "matchCharacterPersonality",
	"matchCharacterDepthPrompt", "matchScenario", "matchCreatorNotes",
}

var (
	// unfilledMacro matches the start of a macro, up to the end of its name.
	unfilledMacro = lazyregexp.New(`\{\{\s*([^{}:\s]+)`)
	// regexSyntax matches what a key of words is unlikely to have.
	regexSyntax = lazyregexp.New(`^[^/].*(?:[|\\\[^$]|\.[*+])|^[\\\[^]`)
)

// tally counts one more entry for an omission, and lists the omission if it is new.
func tally(omissions []Omission, what i18n.Text) []Omission {
	i := slices.IndexFunc(omissions, func(o Omission) bool { return o.What == what })
	if i < 0 {
		return append(omissions, Omission{What: what, Count: 1})
	}
	omissions[i].Count++
	return omissions
}

func (o *Omissions) skip(reason i18n.Text) { o.Skipped = tally(o.Skipped, reason) }

func (o *Omissions) ignore(what i18n.Text) {
	o.Ignored = tally(o.Ignored, what)
	if len(o.Ignored) > mostIgnored {
		o.Ignored = o.Ignored[:mostIgnored]
		o.HasMore = true
	}
}

// quotable shortens a text from the file, and keeps it from closing the backticks around it.
func quotable(text string) string {
	return strings.ReplaceAll(clip.To(CleanName(text), quoteLength), "`", "'")
}

// NoteUnreadableKeys takes the keys that Content.Encode returns.
func (o *Omissions) NoteUnreadableKeys(keys []string) {
	for _, key := range keys {
		o.ignore(unreadableKey.With(quotable(key)))
	}
}

// ignoreUnused counts the settings, decorators and macros of an imported entry that do nothing here.
func (o *Omissions) ignoreUnused(entry Entry, s settings, decorators []string) {
	var names []string
	if s.count("position") > 1 { // 0 and 1 are just before and after the character.
		names = append(names, "position")
	}
	for _, name := range unusedSettings {
		if s.isOn(settingName(name)) {
			names = append(names, name)
		}
	}
	if s.count("delayuntilrecursion") > 1 {
		names = append(names, "delayUntilRecursion > 1")
	}
	if len(s.characterFilter().Tags) > 0 {
		names = append(names, "characterFilter.tags")
	}
	written := slices.Concat(decorators, unknownMacros(entry.Text))
	written = slices.DeleteFunc(written, func(name string) bool { return name == activate || name == dontActivate })
	slices.Sort(written)
	for _, name := range append(names, slices.Compact(written)...) {
		o.ignore(i18n.Same("`" + quotable(name) + "`"))
	}
	if s.isOn("useregex") && slices.ContainsFunc(entry.Keys, regexSyntax.MatchString) {
		o.ignore(bareRegex)
	}
}

// unknownMacros returns the macros that would stay in a prompt as they are written, as {{name}}.
func unknownMacros(text string) (macros []string) {
	if !strings.Contains(text, "{{") {
		return nil
	}
	for _, match := range unfilledMacro.FindAllStringSubmatch(persona.Macros{}.Fill(text), mostIgnored) {
		macros = append(macros, "{{"+match[1]+"}}")
	}
	return macros
}
