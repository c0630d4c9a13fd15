// Package settings reads Omen's settings from the environment and from .env.
//
// A new setting needs a field in Settings, a row in table, and a line in .env.example.
package settings

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"omen/agent"
	"omen/agent/llm"
	"omen/agent/skill"
	"omen/bot"
	"omen/internal/fault"
	"omen/internal/i18n"
	"omen/internal/localmodel"
	"omen/internal/setup/envfile"
	"omen/internal/setup/typed"
	"omen/store"
)

var (
	textBadValue          = i18n.Text{EN: "%s is %v", JA: "%s の値が正しくありません：%v"}
	textNoEmbeddingServer = i18n.Text{
		EN: "OMEN_EMBEDDING_MODEL needs OMEN_EMBEDDING_URL, as the built-in chat model gives no embeddings; or set it to builtin",
		JA: "内蔵の会話モデルは埋め込みを作れません。OMEN_EMBEDDING_URL も設定するか、OMEN_EMBEDDING_MODEL を builtin にしてください",
	}
)

// Settings holds the value of every setting. .env.example explains each.
type Settings struct {
	Discord bot.Config
	// Model is the default provider.
	Model llm.Config
	// Local has an empty Model unless Omen is to run the model itself.
	Local           localmodel.Settings
	BackgroundModel string
	VisionModel     string
	Embedding       llm.Config
	// LocalEmbedder has a Model if Omen is to run the embedding model.
	LocalEmbedder localmodel.Settings
	Media         agent.Media
	Services      skill.Services
	SkillRounds   int
	// Personas is the personas file that the owner named, if any. See PersonasFile.
	Personas string
	// Store is the path of a file, or a postgres:// address.
	Store string
	// Key is nil if the store is not encrypted.
	Key       []byte
	Retention time.Duration
	BackupDir string
	Idle      time.Duration
	Lang      string
	Zone      *time.Location
	Location  string
	Access    agent.Access
	Budget    agent.Budget
	// Listen is the address for /healthz and /metrics.
	Listen string
	// Studio is the address of the owner's web pages.
	Studio string

	// fromFile holds what .env sets, by name.
	fromFile map[string]envfile.Assignment
}

// table gives, for each setting's name, the function that parses and stores its value.
func (s *Settings) table() map[string]func(value string) error {
	return map[string]func(string) error{
		"DISCORD_TOKEN":            into(&s.Discord.Token, ParseToken),
		"DISCORD_API_URL":          into(&s.Discord.APIURL, ParseWebAddress),
		"OPENAI_BASE_URL":          into(&s.Model.BaseURL, ParseBaseURL),
		"OPENAI_API_KEY":           into(&s.Model.APIKey, parseSecret),
		"OMEN_MODEL":               into(&s.Model.Model, verbatim),
		"OMEN_BACKGROUND_MODEL":    into(&s.BackgroundModel, verbatim),
		"OMEN_VISION_MODEL":        into(&s.VisionModel, orOff(verbatim)),
		"OMEN_SEARCH_URL":          into(&s.Services.SearchURL, ParseWebAddress),
		"BRAVE_API_KEY":            into(&s.Services.BraveKey, parseSecret),
		"OMEN_WEATHER_URL":         into(&s.Services.WeatherURL, ParseWebAddress),
		"OMEN_GEOCODING_URL":       into(&s.Services.GeocodingURL, ParseWebAddress),
		"OMEN_WIKIPEDIA_URL":       into(&s.Services.WikipediaURL, ParseWebAddress),
		"OMEN_FETCH_ALLOW":         into(&s.Services.FetchAllow, parseHosts),
		"OMEN_CONTACT":             into(&s.Services.Contact, verbatim),
		"OMEN_TOOL_MODE":           into(&s.Model.ToolMode, ParseToolMode),
		"OMEN_LLAMA_SERVER":        into(&s.Local.Program, verbatim),
		"OMEN_MODEL_DIR":           into(&s.Local.Dir, verbatim),
		"HF_ENDPOINT":              into(&s.Local.ModelMirror, parseMirror),
		"OMEN_LLAMA_URL":           into(&s.Local.EngineMirror, ParseWebAddress),
		"OMEN_CONTEXT":             into(&s.Model.Context, atLeast(256)),
		"OMEN_CONCURRENCY":         into(&s.Model.Concurrency, atLeast(1)),
		"OMEN_SKILL_ROUNDS":        into(&s.SkillRounds, atLeast(1)),
		"OMEN_PERSONAS":            into(&s.Personas, verbatim),
		"OMEN_STORE":               into(&s.Store, ParseStoreAddress),
		"OMEN_KEY":                 into(&s.Key, parseKey),
		"OMEN_RETENTION":           into(&s.Retention, orOff(parseRetention)),
		"OMEN_EMBEDDING_MODEL":     into(&s.Embedding.Model, orOff(verbatim)),
		"OMEN_EMBEDDING_URL":       into(&s.Embedding.BaseURL, ParseBaseURL),
		"OMEN_EMBEDDING_KEY":       into(&s.Embedding.APIKey, parseSecret),
		"OMEN_TRANSCRIPTION_MODEL": into(&s.Media.Transcription.Model, orOff(verbatim)),
		"OMEN_TRANSCRIPTION_URL":   into(&s.Media.Transcription.BaseURL, ParseBaseURL),
		"OMEN_TRANSCRIPTION_KEY":   into(&s.Media.Transcription.APIKey, parseSecret),
		"OMEN_SPEECH_MODEL":        into(&s.Media.Speech.Model, orOff(verbatim)),
		"OMEN_SPEECH_URL":          into(&s.Media.Speech.BaseURL, ParseBaseURL),
		"OMEN_SPEECH_KEY":          into(&s.Media.Speech.APIKey, parseSecret),
		"OMEN_IMAGE_MODEL":         into(&s.Media.Image.Model, orOff(verbatim)),
		"OMEN_IMAGE_URL":           into(&s.Media.Image.BaseURL, ParseBaseURL),
		"OMEN_IMAGE_KEY":           into(&s.Media.Image.APIKey, parseSecret),
		"OMEN_VOICEVOX_URL":        into(&s.Media.VoicevoxURL, orOff(ParseWebAddress)),
		"OMEN_DAILY_PICTURES":      into(&s.Media.Daily.Pictures, orOff(atLeast(1))),
		"OMEN_DAILY_AUDIO":         into(&s.Media.Daily.Audio, orOff(parseDuration)),
		"OMEN_IDLE":                into(&s.Idle, parseDuration),
		"OMEN_LANG":                into(&s.Lang, parseLanguage),
		"TZ":                       into(&s.Zone, parseTimeZone),
		"OMEN_LOCATION":            into(&s.Location, verbatim),
		"OMEN_BACKUP_DIR":          into(&s.BackupDir, orOff(verbatim)),
		"OMEN_ALLOW":               into(&s.Access.Allow, parseDiscordIDs),
		"OMEN_DENY":                into(&s.Access.Deny, parseDiscordIDs),
		"OMEN_DMS":                 into(&s.Access.NoDMs, parseIsOff),
		"OMEN_USER_RATE":           into(&s.Access.Rate, orOff(parseTurnRate)),
		"OMEN_DAILY_TOKENS":        into(&s.Budget.WholeBot, ParseBudget),
		"OMEN_SERVER_DAILY_TOKENS": into(&s.Budget.EachServer, ParseBudget),
		"OMEN_LISTEN":              into(&s.Listen, orOff(parseListenAddress)),
		"OMEN_STUDIO":              into(&s.Studio, orOff(parseStudioAddress)),
		"OMEN_SHARDS":              into(&s.Discord.Shards, parseShards),
		"OMEN_DISCORD_RATE":        into(&s.Discord.Rate, orOff(atLeast(1))),
	}
}

func into[T any](field *T, parse parser[T]) func(string) error {
	return func(value string) (err error) {
		*field, err = parse(value)
		return err
	}
}

func defaults() *Settings {
	return &Settings{
		Discord:     bot.Config{APIURL: bot.API, Rate: 50},
		Model:       llm.Config{BaseURL: llm.OpenAI, ToolMode: llm.ToolsAuto},
		SkillRounds: 4,
		Media:       agent.Media{Daily: store.MediaUse{Pictures: 50, Audio: time.Hour}},
		Access:      agent.Access{Rate: agent.Rate{Turns: 10, Per: time.Minute}},
		Store:       "omen.db",
		Idle:        30 * time.Minute,
		Lang:        localeLanguage(),
		Zone:        time.Local,
		fromFile:    map[string]envfile.Assignment{},
	}
}

// Load reads the environment and .env. The environment wins, and an empty value
// counts as unset. The error names every value that is wrong.
func Load() (*Settings, error) {
	assignments, err := envfile.Read(envfile.Path)
	if err != nil {
		return nil, err
	}
	s := unparsed(assignments)
	if err := s.parseValues(); err != nil {
		return nil, err
	}
	s.Discord.Lang = s.Lang
	s.resolveLocalModel()
	if err := errors.Join(s.resolveEmbedding(), s.resolveMedia()); err != nil {
		return nil, err
	}
	return s, nil
}

// unparsed returns the defaults, with the assignments of .env ready for getenv.
func unparsed(assignments []envfile.Assignment) *Settings {
	s := defaults()
	for _, assignment := range assignments {
		if assignment.Value != "" {
			s.fromFile[assignment.Name] = assignment
		}
	}
	return s
}

func (s *Settings) parseValues() error {
	table := s.table()
	if os.Getenv("TZ") != "" {
		// Go has read the variable into time.Local, and knows more of its forms than parseTimeZone.
		delete(table, "TZ")
	}
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(table)) {
		value := s.getenv(name)
		if value == "" {
			continue
		}
		if err := table[name](value); err != nil {
			faults = append(faults, i18n.Errorf(s.withOrigin(name, textBadValue.With(name, err))))
		}
	}
	return errors.Join(faults...)
}

func (s *Settings) namesServer() bool { return s.getenv("OPENAI_BASE_URL") != "" }

// resolveLocalModel decides whether OMEN_MODEL names a model for Omen to run.
func (s *Settings) resolveLocalModel() {
	name := s.Model.Model
	// A server may well call one of its own models by a file's name.
	isOwnFile := localmodel.IsFile(name) && !s.namesServer()
	if localmodel.IsBuiltin(name) || isOwnFile {
		s.Local.Model = name
	}
}

// resolveEmbedding decides where embeddings come from: a model that Omen runs, a server
// of their own, or else the chat server.
func (s *Settings) resolveEmbedding() error {
	hasServer := s.Embedding.BaseURL != "" || s.namesServer()
	name := s.Embedding.Model
	isOwnFile := localmodel.IsFile(name) && !hasServer
	if localmodel.IsBuiltin(name) || isOwnFile {
		s.LocalEmbedder = s.Local
		s.LocalEmbedder.Model = name
		s.LocalEmbedder.IsEmbedder = true
		return nil
	}
	// Embeddings would otherwise go to OpenAI, from an owner who believes that everything is local.
	if s.Local.Model != "" && s.Embedding.Model != "" && !hasServer {
		return i18n.Errorf(textNoEmbeddingServer)
	}
	s.defaultToChatServer(&s.Embedding.BaseURL, &s.Embedding.APIKey)
	return nil
}

// defaultToChatServer fills in a service's empty address and key from the chat server.
// The chat server's key is never sent to another server.
func (s *Settings) defaultToChatServer(baseURL, key *string) {
	*baseURL = cmp.Or(*baseURL, s.Model.BaseURL)
	if *baseURL == s.Model.BaseURL {
		*key = cmp.Or(*key, s.Model.APIKey)
	}
}

// getenv returns a variable's value from the environment, or else from .env.
func (s *Settings) getenv(name string) string {
	return cmp.Or(trimQuotes(typed.TrimSpace(os.Getenv(name))), s.fromFile[name].Value)
}

// trimQuotes removes the quotes that Docker's --env-file leaves around a value.
func trimQuotes(value string) string {
	for _, quote := range []string{`"`, "'"} {
		if len(value) > 1 && strings.HasPrefix(value, quote) && strings.HasSuffix(value, quote) {
			return value[1 : len(value)-1]
		}
	}
	return value
}

// withOrigin puts the file and line that set a variable before a message about it.
// A variable of the environment has neither.
func (s *Settings) withOrigin(name string, message i18n.Text) i18n.Text {
	if os.Getenv(name) != "" {
		return message
	}
	return fault.Fault{File: envfile.Path, Line: s.fromFile[name].Line, Cause: message}.Text()
}
