package lore

import (
	"cmp"
	"encoding/json"
	"strings"

	"omen/agent/internal/intake"
	"omen/agent/internal/lorebook"
)

// This file reads SillyTavern's settings of an entry, under any of their spellings.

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

func (s settings) title() string { return cmp.Or(nameIn(s["comment"]), nameIn(s["name"])) }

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
