package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"omen/agent"
	"omen/agent/llm"
	"omen/agent/skill"
	"omen/bot"
	"omen/internal/i18n"
	"omen/internal/localmodel"
	"omen/internal/spelling"
)

type settings struct {
	discord           bot.Config
	model             llm.Config
	local             localmodel.Settings
	backgroundModel   string
	visionModel       string
	services          skill.Services
	skillRounds       int
	personas          string
	store             string
	key               []byte
	retention         time.Duration
	embedding         llm.Config
	idle              time.Duration
	lang              string
	zone              *time.Location
	location          string
	access            agent.Access
	budget            agent.Budget
	backupDir, listen string

	// file holds what .env sets.
	file map[string]assignment
}

// readers gives each setting the function that takes its value.
func (s *settings) readers() map[string]func(string) error {
	return map[string]func(string) error{
		"DISCORD_TOKEN":            into(&s.discord.Token, func(v string) (string, error) { return secret(bot.CleanToken(v)) }),
		"DISCORD_API_URL":          into(&s.discord.APIURL, webAddress),
		"OPENAI_BASE_URL":          into(&s.model.BaseURL, baseURL),
		"OPENAI_API_KEY":           into(&s.model.APIKey, secret),
		"OMEN_MODEL":               into(&s.model.Model, verbatim),
		"OMEN_BACKGROUND_MODEL":    into(&s.backgroundModel, verbatim),
		"OMEN_VISION_MODEL":        into(&s.visionModel, orOff(verbatim)),
		"OMEN_SEARCH_URL":          into(&s.services.SearchURL, webAddress),
		"BRAVE_API_KEY":            into(&s.services.BraveKey, secret),
		"OMEN_WEATHER_URL":         into(&s.services.WeatherURL, webAddress),
		"OMEN_GEOCODING_URL":       into(&s.services.GeocodingURL, webAddress),
		"OMEN_WIKIPEDIA_URL":       into(&s.services.WikipediaURL, webAddress),
		"OMEN_FETCH_ALLOW":         into(&s.services.FetchAllow, hosts),
		"OMEN_CONTACT":             into(&s.services.Contact, verbatim),
		"OMEN_TOOL_MODE":           into(&s.model.ToolMode, toolModeSetting),
		"OMEN_LLAMA_SERVER":        into(&s.local.Program, verbatim),
		"OMEN_MODEL_DIR":           into(&s.local.Dir, verbatim),
		"HF_ENDPOINT":              into(&s.local.ModelMirror, mirror),
		"OMEN_LLAMA_URL":           into(&s.local.EngineMirror, webAddress),
		"OMEN_CONTEXT":             into(&s.model.Context, atLeast(256)),
		"OMEN_CONCURRENCY":         into(&s.model.Concurrency, atLeast(1)),
		"OMEN_SKILL_ROUNDS":        into(&s.skillRounds, atLeast(1)),
		"OMEN_PERSONAS":            into(&s.personas, verbatim),
		"OMEN_STORE":               into(&s.store, storeAddress),
		"OMEN_KEY":                 into(&s.key, encryptionKey),
		"OMEN_RETENTION":           into(&s.retention, orOff(retention)),
		"OMEN_EMBEDDING_MODEL":     into(&s.embedding.Model, orOff(verbatim)),
		"OMEN_EMBEDDING_URL":       into(&s.embedding.BaseURL, baseURL),
		"OMEN_EMBEDDING_KEY":       into(&s.embedding.APIKey, secret),
		"OMEN_IDLE":                into(&s.idle, duration),
		"OMEN_LANG":                into(&s.lang, language),
		"TZ":                       into(&s.zone, timeZone),
		"OMEN_LOCATION":            into(&s.location, verbatim),
		"OMEN_BACKUP_DIR":          into(&s.backupDir, orOff(verbatim)),
		"OMEN_ALLOW":               into(&s.access.Allow, discordIDs),
		"OMEN_DENY":                into(&s.access.Deny, discordIDs),
		"OMEN_DMS":                 into(&s.access.NoDMs, isOff),
		"OMEN_USER_RATE":           into(&s.access.Rate, orOff(turnRate)),
		"OMEN_DAILY_TOKENS":        into(&s.budget.WholeBot, orOff(tokens)),
		"OMEN_SERVER_DAILY_TOKENS": into(&s.budget.EachServer, orOff(tokens)),
		"OMEN_LISTEN":              into(&s.listen, orOff(listenAddress)),
		"OMEN_SHARDS":              into(&s.discord.Shards, shardRange),
		"OMEN_DISCORD_RATE":        into(&s.discord.Rate, orOff(atLeast(1))),
	}
}

// loadSettings reads the environment and .env. The environment wins, and an
// empty value counts as none.
func loadSettings() (*settings, error) {
	s := &settings{
		discord:     bot.Config{APIURL: bot.API, Rate: 50},
		model:       llm.Config{BaseURL: llm.OpenAI, ToolMode: llm.ToolsAuto},
		skillRounds: 4,
		access:      agent.Access{Rate: agent.Rate{Turns: 10, Per: time.Minute}},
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
	// A server may well call one of its own models by a file's name.
	if name := s.model.Model; localmodel.IsBuiltin(name) || localmodel.IsFile(name) && s.getenv("OPENAI_BASE_URL") == "" {
		s.local.Model = name
	}
	// Embeddings would otherwise go to OpenAI, from an owner who takes all to be local.
	if s.local.Model != "" && s.embedding.Model != "" && s.embedding.BaseURL == "" && s.getenv("OPENAI_BASE_URL") == "" {
		return nil, usagef("OMEN_EMBEDDING_MODEL needs OMEN_EMBEDDING_URL, as the built-in model gives no embeddings")
	}
	// The chat key goes to no other server than its own.
	if s.embedding.BaseURL = cmp.Or(s.embedding.BaseURL, s.model.BaseURL); s.embedding.BaseURL == s.model.BaseURL {
		s.embedding.APIKey = cmp.Or(s.embedding.APIKey, s.model.APIKey)
	}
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
