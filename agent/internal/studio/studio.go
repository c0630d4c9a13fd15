// Package studio serves the owner's web pages. Each section has a file of handlers here, and
// its HTML in files named page_*.go. The handlers call the same operations as the slash commands.
package studio

import (
	"context"
	"embed"
	"net/http"
	"sync"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/eval"
	"omen/agent/internal/limit"
	"omen/agent/internal/living"
	"omen/agent/internal/manage"
	"omen/agent/internal/models"
	"omen/agent/internal/studio/trial"
	"omen/agent/persona"
	"omen/internal/finding"
	"omen/store"
)

//go:embed static
var staticFiles embed.FS

// Config is what the program gives the Studio.
type Config struct {
	// Address is the host and the port at which the Studio is served.
	Address string
	// Lang is for a browser that asks for neither English nor Japanese.
	Lang string
	// Check does what `omen check` does.
	Check func(ctx context.Context, lang string) []finding.Finding
	// BackUp copies the store to a new file, and returns its path.
	BackUp func(ctx context.Context) (string, error)
}

// Parts are what the Studio uses of an agent.
type Parts struct {
	Personas *persona.File
	Store    store.Store
	States   *chat.States
	Models   *models.Pool
	Lives    living.Lives
	Ledger   *limit.Ledger
	Gauges   limit.Gauges
	Stats    *limit.Stats

	Settings   manage.Settings
	Memories   manage.Memories
	Forgetting manage.Forgetting
	History    manage.History
	Reports    manage.Reports
	Evaluator  eval.Evaluator

	// NameOf returns the name of a server or a channel, or "" if it is not known.
	NameOf   func(id string) string
	NewAgent trial.NewAgent
	Zone     *time.Location
	Now      func() time.Time
}

// Studio is an http.Handler that answers only a browser that has opened its Link. Whatever it
// asks of a model counts against the whole bot's budget.
type Studio struct {
	ledger *limit.Ledger
	gate   *gate
	trial  *trial.Trial
	work   *background
}

// New returns a Studio, which must be closed.
func New(config Config, parts Parts) *Studio {
	work := newBackground(parts.Ledger.WithOwnersBudget(context.Background()))
	tried := &trial.Trial{NewAgent: parts.NewAgent}
	site := newSite(config.Lang, parts.Zone, parts.NameOf)
	site.mux.Handle("GET /static/", http.FileServerFS(staticFiles))

	pulse := &pulse{stats: parts.Stats, now: parts.Now}
	pulse.sample()
	work.start(pulse.run)

	drafts := &drafts{file: &manage.PersonaFile{File: parts.Personas}}
	work.start(drafts.file.ReadAhead)
	gallery{drafts: drafts, personas: parts.Personas, models: parts.Models}.routes(site)
	editor{drafts: drafts, personas: parts.Personas, models: parts.Models, lives: parts.Lives, trial: tried}.routes(site)
	why{reports: parts.Reports}.routes(site)
	servers{
		store: parts.Store, states: parts.States, ledger: parts.Ledger, gauges: parts.Gauges,
		settings: parts.Settings, forgetting: parts.Forgetting, history: parts.History,
		backUp: config.BackUp, backup: &job[string]{work: work},
	}.routes(site)
	channels{
		store: parts.Store, states: parts.States,
		settings: parts.Settings, memories: parts.Memories, forgetting: parts.Forgetting, history: parts.History,
	}.routes(site)
	health{
		pulse: pulse, check: config.Check, evaluator: parts.Evaluator,
		findings: &job[[]finding.Finding]{work: work}, scores: &job[eval.Report]{work: work},
	}.routes(site)
	return &Studio{ledger: parts.Ledger, gate: newGate(config.Address, site.mux), trial: tried, work: work}
}

// Link returns the address that lets a browser in. It holds until the Studio is closed.
func (s *Studio) Link() string { return s.gate.link() }

func (s *Studio) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.gate.ServeHTTP(w, r.WithContext(s.ledger.WithOwnersBudget(r.Context())))
}

// Close stops the Studio's work, and erases the chat on the Try page. Requests must have ended.
func (s *Studio) Close() {
	s.work.stop()
	s.trial.End()
}

// background runs what outlasts a request.
type background struct {
	lifetime context.Context
	cancel   context.CancelFunc
	running  sync.WaitGroup
}

func newBackground(ctx context.Context) *background {
	lifetime, cancel := context.WithCancel(ctx)
	return &background{lifetime: lifetime, cancel: cancel}
}

// start returns a way to stop the work early.
func (b *background) start(work func(context.Context)) context.CancelFunc {
	ctx, cancel := context.WithCancel(b.lifetime)
	b.running.Go(func() {
		defer cancel()
		work(ctx)
	})
	return cancel
}

func (b *background) stop() {
	b.cancel()
	b.running.Wait()
}
