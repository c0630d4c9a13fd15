package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"omen/agent/llm"
	"omen/bot"
	"omen/internal/i18n"
	"omen/internal/spelling"
)

type settings struct {
	discord         bot.Config
	model           llm.Config
	backgroundModel string
	skillRounds     int
	personas        string
	store           string
	idle            time.Duration
	lang            string
	zone            *time.Location
	location        string

	// file holds what .env sets.
	file map[string]assignment
}

// readers gives each setting the function that takes its value.
func (s *settings) readers() map[string]func(string) error {
	return map[string]func(string) error{
		"DISCORD_TOKEN":         into(&s.discord.Token, func(v string) (string, error) { return secret(bot.CleanToken(v)) }),
		"DISCORD_API_URL":       into(&s.discord.APIURL, webAddress),
		"OPENAI_BASE_URL":       into(&s.model.BaseURL, func(v string) (string, error) { return llm.ParseBaseURL(narrow(v)) }),
		"OPENAI_API_KEY":        into(&s.model.APIKey, secret),
		"OMEN_MODEL":            into(&s.model.Model, verbatim),
		"OMEN_BACKGROUND_MODEL": into(&s.backgroundModel, verbatim),
		"OMEN_TOOL_MODE":        into(&s.model.ToolMode, oneOf(llm.ToolsAuto, llm.ToolsNative, llm.ToolsPrompt)),
		"OMEN_CONTEXT":          into(&s.model.Context, atLeast(256)),
		"OMEN_CONCURRENCY":      into(&s.model.Concurrency, atLeast(1)),
		"OMEN_SKILL_ROUNDS":     into(&s.skillRounds, atLeast(1)),
		"OMEN_PERSONAS":         into(&s.personas, verbatim),
		"OMEN_STORE":            into(&s.store, storeFile),
		"OMEN_IDLE":             into(&s.idle, duration),
		"OMEN_LANG":             into(&s.lang, language),
		"TZ":                    into(&s.zone, timeZone),
		"OMEN_LOCATION":         into(&s.location, verbatim),
		"OMEN_DISCORD_RATE":     into(&s.discord.Rate, orOff(atLeast(1))),
	}
}

// loadSettings reads the environment and .env. The environment wins, and an
// empty value counts as none.
func loadSettings() (*settings, error) {
	s := &settings{
		discord:     bot.Config{APIURL: bot.API, Rate: 50},
		model:       llm.Config{BaseURL: llm.OpenAI, ToolMode: llm.ToolsAuto},
		skillRounds: 4,
		store:       "omen.db",
		idle:        30 * time.Minute,
		lang:        i18n.FromLocale(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LANG"))),
		zone:        time.Local,
		file:        map[string]assignment{},
	}
	assignments, err := readEnvFile(envFile)
	if err != nil {
		return nil, usageError{err}
	}
	for _, a := range assignments {
		if a.value != "" {
			s.file[a.name] = a
		}
	}

	readers := s.readers()
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(readers)) {
		value := s.getenv(name)
		if value == "" || name == "TZ" && os.Getenv(name) != "" { // Go has read that one, in all its forms
			continue
		}
		if err := readers[name](value); err != nil {
			faults = append(faults, fmt.Errorf("%s%s is %w", s.origin(name), name, err))
		}
	}
	if faults != nil {
		return nil, usageError{errors.Join(faults...)}
	}
	s.discord.Lang = s.lang
	return s, nil
}

func (s *settings) getenv(name string) string {
	// Docker's --env-file keeps the quotes.
	value := strings.TrimFunc(os.Getenv(name), isSpace)
	if len(value) > 1 && value[0] == value[len(value)-1] && strings.ContainsAny(value[:1], `"'`) {
		value = value[1 : len(value)-1]
	}
	return cmp.Or(value, s.file[name].value)
}

func (s *settings) origin(name string) string {
	if os.Getenv(name) != "" {
		return ""
	}
	return fmt.Sprintf("%s, line %d: ", envFile, s.file[name].line)
}

// strays describes names that look meant for Omen but mean nothing to it.
// Those in used belong to the personas file.
func (s *settings) strays(used []string) []string {
	known := slices.Sorted(maps.Keys(s.readers()))
	names := slices.Collect(maps.Keys(s.file))
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OMEN_") && value != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var strays []string
	for _, name := range slices.Compact(names) {
		closest := cmp.Or(spelling.Closest(name, known), spelling.Closest("OMEN_"+name, known), otherBotsNames[name])
		switch {
		case slices.Contains(known, name) || slices.Contains(used, name):
		case closest != "":
			strays = append(strays, fmt.Sprintf("%s%s is not a setting; did you mean %s?", s.origin(name), name, closest))
		case strings.HasPrefix(name, "OMEN_"):
			strays = append(strays, fmt.Sprintf("%s%s is not a setting; .env.example lists them all", s.origin(name), name))
		}
	}
	return strays
}

var otherBotsNames = map[string]string{
	"DISCORD_BOT_TOKEN": "DISCORD_TOKEN", "BOT_TOKEN": "DISCORD_TOKEN", "TOKEN": "DISCORD_TOKEN",
	"OPENAI_API_BASE": "OPENAI_BASE_URL", "OPENAI_KEY": "OPENAI_API_KEY", "OPENAI_MODEL": "OMEN_MODEL",
}

func into[T any](field *T, parse func(string) (T, error)) func(string) error {
	return func(value string) (err error) {
		*field, err = parse(value)
		return err
	}
}

// narrow undoes a Japanese keyboard's full-width letters and digits.
func narrow(value string) string { return norm.NFKC.String(value) }

func verbatim(value string) (string, error) { return value, nil }

func secret(value string) (string, error) {
	if strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", errors.New("not a key: it has a space or a character outside ASCII, so copy it again")
	}
	return value, nil
}

func webAddress(value string) (string, error) {
	u, err := url.Parse(narrow(value))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("not an address that starts with http:// or https://")
	}
	return strings.TrimRight(u.String(), "/"), nil
}

func storeFile(value string) (string, error) {
	if strings.Contains(value, "://") {
		return "", errors.New("an address, but must be the path of a file")
	}
	return value, nil
}

func oneOf(allowed ...string) func(string) (string, error) {
	return func(value string) (string, error) {
		if chosen := strings.ToLower(narrow(value)); slices.Contains(allowed, chosen) {
			return chosen, nil
		}
		return "", fmt.Errorf("%q; %s", value, spelling.Hint(value, allowed))
	}
}

func language(value string) (string, error) {
	if end := strings.IndexAny(value, "_-."); end > 0 {
		value = value[:end]
	}
	return oneOf(i18n.Japanese, i18n.English)(value)
}

func atLeast(least int) func(string) (int, error) {
	return func(value string) (int, error) {
		n, err := strconv.Atoi(narrow(value))
		if err != nil || n < least {
			return 0, fmt.Errorf("%q, not a whole number of at least %d", value, least)
		}
		return n, nil
	}
}

func orOff[T any](parse func(string) (T, error)) func(string) (T, error) {
	return func(value string) (off T, err error) {
		if strings.EqualFold(narrow(value), "off") {
			return off, nil
		}
		return parse(value)
	}
}

// duration adds days to Go's units.
func duration(value string) (time.Duration, error) {
	text, scale := strings.ToLower(strings.ReplaceAll(narrow(value), " ", "")), time.Duration(1)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		text, scale = days+"h", 24
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 || d > 100*365*24*time.Hour/scale {
		return 0, fmt.Errorf("%q, not a length of time such as 90s, 30m, 2h or 180d", value)
	}
	return d * scale, nil
}

func timeZone(value string) (*time.Location, error) {
	zone, err := time.LoadLocation(narrow(value))
	if err != nil {
		return nil, fmt.Errorf("%q, not a time zone such as Asia/Tokyo", value)
	}
	return zone, nil
}
