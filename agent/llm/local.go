package llm

import (
	"context"
	"strconv"

	"omen/internal/lazyregexp"
)

// This file has what is particular to models that run on the owner's own machine.

// Supervisor keeps a model server running. Its value must be comparable.
type Supervisor interface {
	// Await returns the server's base URL once it can answer.
	Await(context.Context) (string, error)
	// IsReady reports whether Await would return a URL at once.
	IsReady() bool
}

// address waits for a supervised server, and forgets what was learnt if the server was restarted.
func (p *Provider) address(ctx context.Context) (string, error) {
	if p.config.Supervisor == nil {
		return p.config.BaseURL, nil
	}
	address, err := p.config.Supervisor.Await(ctx)
	if err != nil {
		return "", err
	}
	p.mu.Lock()
	restarted := p.launched != address
	p.launched = address
	p.mu.Unlock()
	if restarted {
		p.forget()
	}
	return address, nil
}

// smallModel is the number of parameters below which a model is taken to be unable
// to choose tools while it plays a character.
const smallModel = 10e9

// sizeInName finds the 4 of "qwen3:4b" or "gemma-e4b", and not the 3 of "30b-a3b".
var sizeInName = lazyregexp.New(`(?i)(?:^|[-_:/ ])e?(\d+(?:\.\d+)?)b(?:$|[-_:. ])`)

func (p *Provider) isSmallAndLocal(m *model) bool {
	if p.config.Supervisor != nil {
		return true
	}
	if m.server.kind == "" && !isLocal(p.host()) {
		return false
	}
	parameters := m.parameters
	if size := sizeInName.FindStringSubmatch(m.name); size != nil && parameters == 0 {
		billions, _ := strconv.ParseFloat(size[1], 64) // The pattern matches only numbers.
		parameters = billions * 1e9
	}
	return parameters > 0 && parameters < smallModel
}

// IsRouted reports whether the model is to be used in routed mode. It probes the
// model if that is not yet known.
func (r Route) IsRouted(ctx context.Context) (bool, error) {
	m, err := r.Provider.knownModel(ctx, r.Model)
	return err == nil && m.routed, err
}

// Leading returns the route that a Chat would use: the first that has not just
// failed and can be reached, or else the last.
func Leading(ctx context.Context, routes []Route) Route {
	for _, route := range routes[:len(routes)-1] {
		if route.isResting() {
			continue
		}
		if _, err := route.Provider.knownModel(ctx, route.Model); err == nil {
			return route
		}
	}
	return routes[len(routes)-1]
}

// IsWaking reports whether a speaker's reply will be slow to begin, because a local
// model has yet to load, or to read that speaker's prompt for the first time.
// It contacts nobody.
func (r Route) IsWaking(speaker string) bool {
	p := r.Provider
	supervisor := p.config.Supervisor
	if supervisor != nil && !supervisor.IsReady() {
		return true
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	name := r.modelName()
	if name == "" && p.server != nil && len(p.server.chatModels()) == 1 {
		name = p.server.chatModels()[0]
	}
	m := p.models[name]
	if m == nil {
		return supervisor != nil
	}
	_, hasSpoken := m.spokenAs.Load(speaker)
	return m.routed && !hasSpoken
}

// KeepsOnePrompt reports whether the server forgets a prompt when it reads another.
// Ollama does, with its usual one slot. It contacts nobody.
func (r Route) KeepsOnePrompt() bool {
	p := r.Provider
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.server != nil && p.server.kind == Ollama && p.config.Concurrency <= 1
}
