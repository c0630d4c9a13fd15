package draft

import (
	_ "embed"
	"fmt"
	"os"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"omen/agent/internal/yamltext"
	"omen/internal/i18n"
)

// lifePattern has all the numbers of a drafted life, and a $name for each value that lifeValues gives.
// No action but eating requires anything, and no need is a stock that can run out. So there is no dead
// end, and no appointment is missed.
//
//go:embed life.yaml
var lifePattern string

// optionalParts has the path in lifePattern of what is left out if the model gave no words for it.
var optionalParts = map[string]string{
	"work_event":   "actions.work.events",
	"habit":        "actions.habit",
	"outing":       "actions.outing",
	"outing_event": "actions.outing.events",
	"present":      "gifts.present",
}

var (
	eating      = i18n.Text{EN: "Eating %s", JA: "%sを食べる"}
	foodGift    = i18n.Text{EN: "Someone gives you %s or other food.", JA: "%sなどの食べ物をもらう。"}
	presentGift = i18n.Text{EN: "Someone gives you %s or another present.", JA: "%sなどの贈り物をもらう。"}
)

// lifeYAML fills lifePattern with the model's words.
func lifeYAML(words answers, times timetable, lang string) (string, error) {
	values := lifeValues(words, times, lang)
	whole := os.Expand(lifePattern, func(name string) string { return values[name] })
	return yamltext.Edit(whole, func(top *yaml.Node) *yaml.Node {
		for key, path := range optionalParts {
			if words[key] == "" {
				top = without(top, path)
			}
		}
		return top
	})
}

// lifeValues returns each value as YAML. Go quotes a string so that YAML reads it back the same.
func lifeValues(words answers, times timetable, lang string) map[string]string {
	values := map[string]string{
		"work_at":        strconv.Quote(times.Work.String()),
		"work_duration":  fmt.Sprint(times.Work.Length().Hours(), "h"),
		"habit_at":       strconv.Quote(times.Habit.String()),
		"habit_duration": fmt.Sprint(times.Habit.Length().Hours(), "h"),
		"eating":         strconv.Quote(eating.In(lang, words["food"])),
		"food_gift":      strconv.Quote(foodGift.In(lang, words["food"])),
		"present_gift":   strconv.Quote(presentGift.In(lang, words["present"])),
		// The model's words replace these two, if it gave any.
		"rest":  "{en: Resting, ja: ひと休み}",
		"sleep": "{en: Sleeping, ja: 睡眠}",
	}
	for key, text := range words {
		if text != "" {
			values[key] = strconv.Quote(text)
		}
	}
	return values
}

// without returns a copy of a mapping that lacks the entry at a dotted path.
func without(mapping *yaml.Node, path string) *yaml.Node {
	key, rest, isDeeper := strings.Cut(path, ".")
	inner := yamltext.Get(mapping, key)
	if !isDeeper || inner == nil {
		return yamltext.With(mapping, key, nil)
	}
	return yamltext.With(mapping, key, without(inner, rest))
}
