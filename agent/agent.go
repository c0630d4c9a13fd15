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

	"omen/agent/llm"
	"omen/agent/memory"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/store"
)

// Config is what an agent works with.
type Config struct {
	Store    store.Store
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

	memory      *memory.Memory
	library     *skill.Library
	overheard   overheard
	attended    attended
	reflections reflections
	venue       atomic.Pointer[Venue]
	// erasing is held for writing from an erasure until the work that it concerns
	// has been stopped, and for reading by that work's writes.
	erasing      sync.RWMutex
	knowsServers atomic.Bool
	// working lets one pass over the due jobs run at a time.
	working      sync.Mutex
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
		wake: make(chan struct{}, 1), expire: make(chan struct{}, 1),
		owners: map[string]*owner{}, tasks: map[*task]bool{}, providers: map[llm.Config]*llm.Provider{},
	}
}

// Place is where a conversation happens.
type Place struct {
	store.Place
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
}

// Audience is where replies go.
type Audience interface {
	// Open begins a reply. posted is told the ids under which it stands,
	// whenever those change. If ctx ends, the reply is abandoned.
	Open(ctx context.Context, posted func(ids []string)) Reply
}

// Venue finds a channel in which no message has arrived just now. It reports
// false for one that it cannot reach.
type Venue func(ctx context.Context, place store.Place) (Place, Audience, bool)

// SetVenue lets the agent speak without being spoken to.
func (a *Agent) SetVenue(venue Venue) { a.venue.Store(&venue) }

func (a *Agent) locate(ctx context.Context, place store.Place) (Place, Audience, bool) {
	if venue := a.venue.Load(); venue != nil {
		return (*venue)(ctx, place)
	}
	return Place{}, nil, false
}

func (a *Agent) owns(string) bool { return true }

func (a *Agent) charged(ctx context.Context, _ store.Place) (context.Context, bool) { return ctx, true }

func (s state) isStory() bool { return false }

// Reply is one persona's answer on its way out. Its methods are called from one
// goroutine, and exactly one of Close and Fail comes last.
type Reply interface {
	// Show gives all the text so far, and what is being done. It does not block.
	Show(text string, doing []string)
	// Close delivers the final text, with notes in small print beneath it.
	// With neither, it takes back whatever was shown.
	Close(text string, notes []string) error
	// Fail ends the reply with a notice for people in place of an answer.
	Fail(notice string, notes []string)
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
	s.personas = a.config.Personas.Current()
	s.persona, s.zone = personaOf(s.personas, s.session, s.server), a.config.Zone
	if s.server.Timezone != "" {
		if zone, err := time.LoadLocation(s.server.Timezone); err == nil {
			s.zone = zone
		}
	}
	return s, nil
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
