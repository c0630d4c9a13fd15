package persona

import (
	"cmp"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

// Macros holds the values of {{char}}, {{user}} and the other macros of character cards.
type Macros struct {
	Char, User, Lang string
	// Now is zero where there is no real clock.
	Now  time.Time
	Idle time.Duration
	// Fresh draws {{random}} and {{roll}} anew at each call. Otherwise a text always
	// reads the same, as the start of a prompt must for the prompt cache.
	Fresh bool
}

var (
	macro     = lazyregexp.New(`(?is)\{\{((?:[^{}]|\{\{\w+\}\})*)\}\}|<(bot|char|user)>`)
	macroName = lazyregexp.New(`(?s)^\s*(//|\w+)\s*(?:::|:|\s|$)?(.*)$`)
	dice      = lazyregexp.New(`(?i)^(?:(\d{1,2})?d)?([1-9]\d{0,8})([+-]\d{1,8})?$`)
	trimmed   = lazyregexp.New(`\s*` + trimMark + `\s*`)
)

// These control characters stand in for something while a text is being filled.
const (
	// trimMark stands for {{trim}}, and is removed with the spaces around it.
	trimMark = "\x00"
	// commaMark stands for an escaped comma in a list of options.
	commaMark = "\x01"
)

var unnamedUser = i18n.Text{EN: "the user", JA: "相手"}

// Macros returns the values that depend only on the persona.
func (p *Persona) Macros(lang string) Macros {
	return Macros{Char: cmp.Or(p.Nickname, p.Name.In(lang)), Lang: lang}
}

// Fill replaces the known macros in a text, and leaves any other as it is written.
func (m Macros) Fill(text string) string {
	start := strings.IndexAny(text, "{<")
	if start < 0 {
		return text
	}
	hash := fnv.New64a()
	hash.Write([]byte(text))
	seeded := rand.New(rand.NewPCG(hash.Sum64(), 0))
	filled := text[:start] + macro.ReplaceAllStringFunc(text[start:], func(whole string) string {
		if value, known := m.value(whole, seeded); known {
			return value
		}
		return whole
	})
	if strings.Contains(filled, trimMark) {
		filled = trimmed.ReplaceAllString(filled, "")
	}
	return strings.TrimSpace(filled)
}

// value returns what one macro stands for. seeded gives the same numbers for the same text.
func (m Macros) value(whole string, seeded *rand.Rand) (value string, known bool) {
	match := macro.FindStringSubmatch(whole)
	parts := macroName.FindStringSubmatch(match[1] + match[2])
	if parts == nil {
		return "", false
	}
	name := strings.ToLower(parts[1])
	argument := parts[2]
	draw := seeded.IntN
	if m.Fresh && name != "pick" {
		draw = rand.IntN
	}
	switch name {
	case "char", "bot":
		return m.Char, true
	case "user":
		return cmp.Or(m.User, unnamedUser.In(m.Lang)), true
	case "//", "comment", "hidden_key", "original", "noop":
		return "", true
	case "newline":
		return "\n", true
	case "trim":
		return trimMark, true
	case "reverse":
		runes := []rune(m.Fill(argument))
		slices.Reverse(runes)
		return string(runes), true
	case "random", "pick":
		return m.Fill(pickOption(argument, draw)), true
	case "roll":
		return roll(strings.TrimSpace(argument), draw)
	}
	value, known = m.clockValue(name)
	if m.Now.IsZero() {
		return "", known
	}
	return value, known
}

func (m Macros) clockValue(name string) (value string, known bool) {
	switch name {
	case "time", "isotime":
		return m.Now.Format("15:04"), true
	case "date", "isodate":
		return m.Now.Format(time.DateOnly), true
	case "weekday":
		return m.Now.Format("Monday"), true
	case "idle_duration":
		return i18n.Span(m.Idle, m.Lang), true
	}
	return "", false
}

// pickOption draws from a list that is separated by :: or else by commas.
func pickOption(list string, draw func(int) int) string {
	options := strings.Split(list, "::")
	if len(options) == 1 {
		options = strings.Split(strings.ReplaceAll(list, `\,`, commaMark), ",")
	}
	picked := options[draw(len(options))]
	return strings.TrimSpace(strings.ReplaceAll(picked, commaMark, ","))
}

// roll throws dice written as 6, d6 or 2d6+1.
func roll(formula string, draw func(int) int) (total string, valid bool) {
	parts := dice.FindStringSubmatch(formula)
	if parts == nil {
		return "", false
	}
	count, _ := strconv.Atoi(cmp.Or(parts[1], "1"))
	sides, _ := strconv.Atoi(parts[2])
	sum, _ := strconv.Atoi(cmp.Or(parts[3], "0"))
	for range count {
		sum += 1 + draw(sides)
	}
	return strconv.Itoa(sum), true
}

// unknownMacros lists the macros in a text that Fill would leave as they are, each once.
func unknownMacros(text string) (unknown []string) {
	seen := map[string]bool{}
	for _, whole := range macro.FindAllString(text, -1) {
		if seen[whole] {
			continue
		}
		seen[whole] = true
		if _, known := (Macros{}).value(whole, rand.New(rand.NewPCG(0, 0))); !known {
			unknown = append(unknown, whole)
		}
	}
	return unknown
}
