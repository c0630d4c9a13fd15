// Package models knows which model does which work, and keeps one client for each provider.
package models

import (
	"log/slog"
	"slices"
	"sync"

	"omen/agent/llm"
	"omen/agent/persona"
)

// Pool is safe for concurrent use.
type Pool struct {
	// BackgroundModel and VisionModel are on the default provider. If one is empty, each
	// persona's own model does its work.
	BackgroundModel string
	VisionModel     string
	Log             *slog.Logger

	mu sync.Mutex
	// providers are kept by their settings, so that what they have learnt outlasts a reload.
	providers map[llm.Config]*llm.Provider
}

// Speaking returns a persona's model, followed by its fallbacks.
func (p *Pool) Speaking(set *persona.Set, speaker *persona.Persona) []llm.Route {
	return p.routes(set, speaker.Provider, speaker.Model)
}

// Background returns the models that do a persona's background work.
func (p *Pool) Background(set *persona.Set, speaker *persona.Persona) []llm.Route {
	if p.BackgroundModel == "" {
		return p.Speaking(set, speaker)
	}
	return p.routes(set, persona.DefaultProvider, p.BackgroundModel)
}

// Vision returns the models that describe pictures for a persona.
func (p *Pool) Vision(set *persona.Set, speaker *persona.Persona) []llm.Route {
	if p.VisionModel == "" {
		return p.Speaking(set, speaker)
	}
	return p.routes(set, persona.DefaultProvider, p.VisionModel)
}

// ProviderName returns the name of the provider of one of a persona's Speaking routes.
func (p *Pool) ProviderName(set *persona.Set, speaker *persona.Persona, used llm.Route) string {
	name := speaker.Provider
	for _, route := range p.Speaking(set, speaker) {
		if route.Provider == used.Provider {
			return name
		}
		name = set.Providers[name].Fallback
	}
	return ""
}

func (p *Pool) routes(set *persona.Set, provider, model string) []llm.Route {
	var routes []llm.Route
	var seen []string
	for provider != "" && !slices.Contains(seen, provider) {
		seen = append(seen, provider)
		config := set.Providers[provider].Config
		if len(routes) > 0 { // A fallback uses its own model.
			model = config.Model
		}
		routes = append(routes, llm.Route{Provider: p.provider(config), Model: model})
		provider = set.Providers[provider].Fallback
	}
	return routes
}

func (p *Pool) provider(config llm.Config) *llm.Provider {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.providers == nil {
		p.providers = map[llm.Config]*llm.Provider{}
	}
	if p.providers[config] == nil {
		p.providers[config] = llm.NewProvider(config, p.Log)
	}
	return p.providers[config]
}
