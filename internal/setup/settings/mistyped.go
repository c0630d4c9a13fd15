package settings

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"omen/internal/i18n"
	"omen/internal/spelling"
)

var (
	textMistyped = i18n.Text{EN: "%s is not a setting; did you mean %s?", JA: "%s という設定はありません。%s の間違いではありませんか？"}
	textUnknown  = i18n.Text{
		EN: "%s is not a setting; .env.example lists them all",
		JA: "%s という設定はありません。設定の一覧は .env.example にあります",
	}
)

// otherBotsNames maps what other bots call a setting to Omen's name for it.
var otherBotsNames = map[string]string{
	"DISCORD_BOT_TOKEN": "DISCORD_TOKEN",
	"BOT_TOKEN":         "DISCORD_TOKEN",
	"TOKEN":             "DISCORD_TOKEN",
	"OPENAI_API_BASE":   "OPENAI_BASE_URL",
	"OPENAI_KEY":        "OPENAI_API_KEY",
	"OPENAI_MODEL":      "OMEN_MODEL",
}

// Mistyped returns a warning for each variable that looks meant for Omen but is
// not a setting. The variables that the personas file reads are exempt.
func (s *Settings) Mistyped(personaVariables []string) []i18n.Text {
	known := slices.Sorted(maps.Keys(s.table()))
	var warnings []i18n.Text
	for _, name := range s.namesSet() {
		if slices.Contains(known, name) || slices.Contains(personaVariables, name) {
			continue
		}
		closest := cmp.Or(spelling.Closest(name, known), spelling.Closest("OMEN_"+name, known), otherBotsNames[name])
		switch {
		case closest != "":
			warnings = append(warnings, s.withOrigin(name, textMistyped.With(name, closest)))
		case strings.HasPrefix(name, "OMEN_"):
			warnings = append(warnings, s.withOrigin(name, textUnknown.With(name)))
		}
	}
	return warnings
}

// namesSet returns every name in .env and the environment's OMEN_ names, sorted.
func (s *Settings) namesSet() []string {
	names := slices.Collect(maps.Keys(s.fromFile))
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "OMEN_") && value != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
