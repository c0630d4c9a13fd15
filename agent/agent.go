// Package agent holds conversations: it takes people's messages, has a persona
// answer them, and keeps the memory. It knows nothing of Discord.
package agent

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	lean "omen/agent/internal/prompt"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/store"
)

// Config is what an agent works with.
type Config struct {
	Store store.Store
	// Cluster is set if other processes may share the store.
	Cluster  store.Cluster
	Personas *persona.File
	Log      *slog.Logger

	// BackgroundModel, on the default provider, writes summaries. If it is
	// empty, each persona's own model does.
	BackgroundModel string
	// VisionModel, on the default provider, describes pictures.
	VisionModel string
	Services    skill.Services
	// Embedder, if it has a provider, adds recall by meaning.
	Embedder llm.Route
	// Retention is the age past which everything is erased, or zero.
	Retention time.Duration
	// Idle is the silence that ends a conversation.
	Idle time.Duration
	// SkillRounds is how often a turn may call skills before it must answer.
	SkillRounds int
	// Zone is the characters' clock where a server sets none; Location, their home.
	Zone     *time.Location
	Location string
	Access   Access
	Budget   Budget
	// Trace, if set, is told of skill calls, thoughts and advice.
	Trace func(line string)
}

// Agent is safe for concurrent use.
type Agent struct {
	config Config
	store  store.Store
	log    *slog.Logger

	// ctx ends turns when Close runs out of patience.
	ctx    context.Context
	cancel context.CancelFunc

	stats Stats
	// pace limits each user's turns, and reminders the notices of a spent budget.
	pace, reminders pace
	// asides are writes and notices that no turn waits for.
	asides sync.WaitGroup

	casts       casts
	memory      *memory.Memory
	library     *skill.Library
	overheard   overheard
	attended    attended
	reflections reflections
	notebook    lean.Notebook
	venue       atomic.Pointer[Venue]
	// erasing is held for writing from an erasure until the work that it concerns
	// has been stopped, and for reading by that work's writes.
	erasing sync.RWMutex
	// confirmedGone has the servers that Discord has said the bot is not in.
	confirmedGone sync.Map
	// working lets one pass over the due jobs run at a time.
	working      *semaphore.Weighted
	wake, expire chan struct{}
	warned       sync.Map

	mu        sync.Mutex
	closed    bool
	owners    map[string]*owner
	tasks     map[*task]bool
	providers map[llm.Config]*llm.Provider
}

// New returns an agent that answers at once. Run does its background work.
func New(config Config) *Agent {
	ctx, cancel := context.WithCancel(context.Background())
	return &Agent{
		config: config, store: config.Store, log: config.Log, ctx: ctx, cancel: cancel,
		memory: memory.New(config.Store, config.Embedder, config.Log), library: skill.NewLibrary(config.Services, config.Log),
		pace: pace{events: config.Access.Turns, per: config.Access.Per}, reminders: pace{events: 1, per: time.Minute},
		casts: casts{byServer: map[string]*cast{}}, working: semaphore.NewWeighted(1),
		wake: make(chan struct{}, 1), expire: make(chan struct{}, 1),
		owners: map[string]*owner{}, tasks: map[*task]bool{}, providers: map[llm.Config]*llm.Provider{},
	}
}

// Place is where a conversation happens.
type Place struct {
	store.Place
	// Category is the id of the group that the channel stands in, if any.
	Category string
	// Lang is the language that the place, or the person asking, is set to.
	Lang string
	// IsPublic reports whether everyone in the server can view one of its
	// channels. Nil means that none is public.
	IsPublic func(channel string) bool
}

// Message is something that a person said.
type Message struct {
	ID     string
	Author string // a lasting id
	Name   string
	Text   string
	// Roles are the author's, for skills' allow lists.
	Roles       []string
	Attachments []Attachment
	// Quote is the message that this one replies to.
	Quote *Message
	// WithBot marks a quote that is the bot's, or was addressed to it.
	WithBot bool
	// Masked marks one whose Name is that of a character whom its author plays.
	Masked bool
}

// personaOf is the one rule of precedence: the channel's choice, then the
// server's, then the file's. One that has left the file is passed over.
func personaOf(set *persona.Set, session store.Session, server store.Server) *persona.Persona {
	return cmp.Or(set.ByID(session.Persona), set.ByID(server.Persona), set.Default)
}

// state is what is in force in a place.
type state struct {
	session  store.Session
	server   store.Server
	cast     *cast
	personas *persona.Set
	persona  *persona.Persona
	zone     *time.Location
}

func (a *Agent) stateOf(ctx context.Context, place store.Place) (s state, err error) {
	if s.session, err = a.store.Session(ctx, place); err != nil {
		return s, err
	}
	if s.server, err = a.store.Server(ctx, s.session.ServerKey()); err != nil {
		return s, err
	}
	if s.cast, err = a.castOf(ctx, s.session.ServerKey(), s.server); err != nil {
		return s, err
	}
	s.personas = s.cast.Set
	s.persona, s.zone = personaOf(s.personas, s.session, s.server), a.config.Zone
	if s.server.Timezone != "" {
		s.zone = cmp.Or(loadZone(s.server.Timezone), s.zone)
	}
	return s, nil
}

func (s state) isStory() bool { return s.session.Style == store.Story }

// zones spares each turn the reading of a zone's file.
var zones sync.Map

// loadZone returns nil for an unknown name.
func loadZone(name string) *time.Location {
	if zone, known := zones.Load(name); known {
		return zone.(*time.Location)
	}
	zone, err := time.LoadLocation(name)
	if err == nil {
		zones.Store(name, zone)
	}
	return zone
}

// Routes returns a persona's model, followed by its fallbacks.
func (a *Agent) Routes(set *persona.Set, p *persona.Persona) []llm.Route {
	return a.routes(set, p.Provider, p.Model)
}

// BackgroundRoutes returns the models that do a persona's background work.
func (a *Agent) BackgroundRoutes(set *persona.Set, p *persona.Persona) []llm.Route {
	if a.config.BackgroundModel == "" {
		return a.Routes(set, p)
	}
	return a.routes(set, persona.DefaultProvider, a.config.BackgroundModel)
}

func (a *Agent) routes(set *persona.Set, name, model string) []llm.Route {
	a.mu.Lock()
	defer a.mu.Unlock()
	var routes []llm.Route
	for seen := []string{""}; !slices.Contains(seen, name); name = set.Providers[name].Fallback {
		seen = append(seen, name)
		// Keyed by their settings, providers keep what they learnt over a reload.
		config := set.Providers[name].Config
		if a.providers[config] == nil {
			a.providers[config] = llm.NewProvider(config, a.log)
		}
		route := llm.Route{Provider: a.providers[config], Model: model}
		if len(routes) > 0 {
			route.Model = config.Model
		}
		routes = append(routes, route)
	}
	return routes
}

// warnOnce logs a warning the first time that it applies to a subject.
func (a *Agent) warnOnce(subject, message string, args ...any) {
	if _, warned := a.warned.LoadOrStore(subject+message, true); !warned {
		a.log.Warn(message, args...)
	}
}

func (a *Agent) trace(line string) {
	if a.config.Trace != nil {
		a.config.Trace(line)
	}
}
