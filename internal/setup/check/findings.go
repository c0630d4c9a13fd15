package check

import (
	"context"
	"log/slog"
	"strings"

	"omen/agent/persona"
	"omen/internal/finding"
	"omen/internal/setup"
	"omen/internal/setup/secrets"
	"omen/internal/setup/settings"
	"omen/store"
)

// Running is what the calling program has open. The checks use it in place of a second
// copy, and never close it.
type Running struct {
	Builtin setup.Builtins
	// Store was opened from StoreAddress. It is nil if the program has no store.
	Store        store.Store
	StoreAddress string
}

// Findings is Run for a caller inside a running Omen. Like Run, it checks the settings and
// the personas as they are on disk, and sends each model a request. It prints and logs
// nothing, and starts no model of its own.
func Findings(ctx context.Context, lang string, running Running) []finding.Finding {
	var findings []finding.Finding
	c := checker{running: &running}
	c.lang = lang
	c.emit = func(f finding.Finding) { findings = append(findings, f) }
	s, err := settings.Load()
	if err != nil {
		c.failSettings(err)
		return findings
	}
	c.checkAll(ctx, s, slog.New(slog.DiscardHandler))
	return findings
}

// secretsOf returns the secrets that the personas file has, or has read from the environment.
func secretsOf(set *persona.Set) []string {
	var found []string
	for _, provider := range set.Providers {
		found = append(found, provider.APIKey)
		found = append(found, secrets.In("base_url", provider.BaseURL)...)
		if looksLikeKey(provider.KeyEnv) {
			found = append(found, provider.KeyEnv)
		}
	}
	for _, server := range set.MCP {
		found = append(found, secrets.In("url", server.URL)...)
		for name, value := range server.Headers {
			found = append(found, secrets.In(name, value)...)
		}
		for name, value := range server.Env {
			found = append(found, secrets.In(name, value)...)
		}
	}
	return found
}

// looksLikeKey reports whether a key seems to stand where the name of its variable should.
func looksLikeKey(variable string) bool {
	const shortestKey = 20
	return len(variable) >= shortestKey && variable != strings.ToUpper(variable) && strings.ContainsAny(variable, "0123456789")
}
