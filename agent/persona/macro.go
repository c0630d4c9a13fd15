package persona

import (
	"cmp"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"omen/internal/i18n"
)

// Macros are what {{char}}, {{user}} and their kin stand for.
type Macros struct {
	Char, User, Lang string
	// Now is zero where there is no real clock.
	Now  time.Time
	Idle time.Duration
	// Fresh has {{random}} and {{roll}} drawn anew. Without it a text always reads
	// the same, as the start of a prompt must.
	Fresh bool
}

var (
	macro     = regexp.MustCompile(`(?is)\{\{((?:[^{}]|\{\{\w+\}\})*)\}\}|<(bot|char|user)>`)
	macroName = regexp.MustCompile(`(?s)^\s*(//|\w+)\s*(?:::|:|\s|$)?(.*)$`)
	dice      = regexp.MustCompile(`(?i)^(?:(\d{1,2})?d)?([1-9]\d{0,8})([+-]\d{1,8})?$`)
	trimmed   = regexp.MustCompile(`\s*\x00\s*`)
)

var someone = i18n.Text{EN: "the user", JA: "相手"}

// Macros returns those that need only the persona.
func (p *Persona) Macros(lang string) Macros {
	return Macros{Char: cmp.Or(p.Nickname, p.Name.In(lang)), Lang: lang}
}

// Fill replaces the macros that it knows, and leaves any other as it is.
func (m Macros) Fill(text string) string {
	if !strings.ContainsAny(text, "{<") {
		return text
	}
	hash := fnv.New64a()
	hash.Write([]byte(text))
	steady := rand.New(rand.NewPCG(hash.Sum64(), 0))
	filled := macro.ReplaceAllStringFunc(text, func(whole string) string {
		if value, known := m.value(whole, steady); known {
			return value
		}
		return whole
	})
	return strings.TrimSpace(trimmed.ReplaceAllString(filled, ""))
}

func (m Macros) value(whole string, steady *rand.Rand) (_ string, known bool) {
	match := macro.FindStringSubmatch(whole)
	parts := macroName.FindStringSubmatch(match[1] + match[2])
	if parts == nil {
		return "", false
	}
	name, argument, draw := strings.ToLower(parts[1]), parts[2], steady.IntN
	if m.Fresh && name != "pick" {
		draw = rand.IntN
	}
	switch name {
	case "char", "bot":
		return m.Char, true
	case "user":
		return cmp.Or(m.User, someone.In(m.Lang)), true
	case "//", "comment", "hidden_key", "original", "noop":
		return "", true
	case "newline":
		return "\n", true
	case "trim":
		return "\x00", true
	case "reverse":
		runes := []rune(m.Fill(argument))
		slices.Reverse(runes)
		return string(runes), true
	case "random", "pick":
		options := strings.Split(argument, "::")
		if len(options) == 1 {
			options = strings.Split(strings.ReplaceAll(argument, `\,`, "\x01"), ",")
		}
		return m.Fill(strings.TrimSpace(strings.ReplaceAll(options[draw(len(options))], "\x01", ","))), true
	case "roll":
		return roll(strings.TrimSpace(argument), draw)
	}
	clock, known := map[string]string{
		"time": m.Now.Format("15:04"), "isotime": m.Now.Format("15:04"), "weekday": m.Now.Format("Monday"),
		"date": m.Now.Format(time.DateOnly), "isodate": m.Now.Format(time.DateOnly), "idle_duration": i18n.Span(m.Idle, m.Lang),
	}[name]
	if m.Now.IsZero() {
		return "", known
	}
	return clock, known
}

func roll(formula string, draw func(int) int) (string, bool) {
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

// unknownMacros lists those in a text that Fill would leave.
func unknownMacros(text string) (unknown []string) {
	for _, whole := range macro.FindAllString(text, -1) {
		if _, known := (Macros{}).value(whole, rand.New(rand.NewPCG(0, 0))); !known {
			unknown = append(unknown, whole)
		}
	}
	return unknown
}
