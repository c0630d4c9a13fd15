package agent

import (
	"context"

	"omen/agent/internal/chat"
	"omen/agent/internal/studio"
	"omen/agent/internal/studio/trial"
	"omen/agent/persona"
	"omen/store"
)

type (
	// Studio is the owner's web pages, as an http.Handler.
	Studio = studio.Studio
	// StudioConfig is what a program gives the Studio.
	StudioConfig = studio.Config
)

// NewStudio returns a Studio, which must be closed before the agent.
func (a *Agent) NewStudio(config StudioConfig) *Studio {
	operations := a.commands.Operations
	return studio.New(config, studio.Parts{
		Personas: a.config.Personas, Store: a.config.Store, States: a.commands.States,
		Models: a.models, Lives: a.lives, Ledger: a.ledger, Gauges: operations.Gauges, Stats: a.stats,
		Settings: operations.Settings, Memories: operations.Memories, Forgetting: operations.Forgetting,
		History: a.history, Reports: operations.Reports, Evaluator: a.evaluator,
		NameOf: a.locator.NameOf, NewAgent: a.newTrialAgent, Zone: a.config.Zone, Now: a.config.Now,
	})
}

// newTrialAgent returns an agent with no limits, and no background work. The bot's ledger counts its tokens.
func (a *Agent) newTrialAgent(records store.Store, personas *persona.File, venue chat.Venue, trace func(string)) trial.Agent {
	config := a.config
	config.Personas = personas
	config.Trace = trace
	tried := a.understudy(config, records)
	tried.ledger.Payer = a.ledger
	tried.SetVenue(venue)
	return trial.Agent{
		Hear: tried.Hear, Wait: tried.Wait, Interrupt: tried.Interrupt,
		Close:    func() { tried.endWork(context.Background()) },
		Settings: tried.commands.Operations.Settings, Reports: tried.commands.Operations.Reports,
	}
}
