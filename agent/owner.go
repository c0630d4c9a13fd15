package agent

import (
	"context"

	"omen/agent/internal/living"
	"omen/agent/life"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/store"
)

// This file has the methods behind an owner's tools, which work from outside any chat.

// Routes returns a persona's model, followed by its fallbacks.
func (a *Agent) Routes(set *persona.Set, p *persona.Persona) []llm.Route {
	return a.models.Speaking(set, p)
}

// BackgroundRoutes returns the models that do a persona's background work.
func (a *Agent) BackgroundRoutes(set *persona.Set, p *persona.Persona) []llm.Route {
	return a.models.Background(set, p)
}

// Import adds past messages in the order of their times, split into
// conversations at silences, and returns how many were new. It stores all or none.
func (a *Agent) Import(ctx context.Context, channel string, messages []store.Message) (int, error) {
	return a.history.Import(ctx, channel, messages)
}

// ImportChatLog adds the messages of a SillyTavern chat log, all or none. A story channel goes
// on from its last line. Forgetting the importer, who is given by id, erases them.
func (a *Agent) ImportChatLog(ctx context.Context, channel, importer, text string) (ImportedLog, error) {
	return a.history.ImportLog(ctx, channel, importer, text)
}

// Embed gives a channel's messages the embeddings that they lack, if a model
// for that is set.
func (a *Agent) Embed(ctx context.Context, channel string, progress func(done, total int)) error {
	return a.history.Embed(ctx, channel, progress)
}

// Search returns what a message by the author would recall, the best first. A
// line costs the characters of "speaker: text" from the budget.
func (a *Agent) Search(ctx context.Context, channel, author, text string, budget int) ([]Found, error) {
	return a.history.Search(ctx, channel, author, text, budget)
}

// Export returns all that is held for a channel, with empty lists rather than nil lists.
func (a *Agent) Export(ctx context.Context, channel string) (Archive, error) {
	return a.history.Export(ctx, channel)
}

// ExportMarkdown returns a channel's messages as a transcript, with its headings in a language.
func (a *Agent) ExportMarkdown(ctx context.Context, channel, lang string) (string, error) {
	return a.history.Markdown(ctx, channel, lang)
}

// Live lives a persona's life for some days, on from a morning, and stores
// nothing. each is told of every new deed. With byRules no model is asked.
func (a *Agent) Live(ctx context.Context, p *persona.Persona, lang string, days int, seed uint64, byRules bool, each func(*life.Life, Decision)) error {
	simulation := living.Simulation{Cast: a.config.Personas.Current(), Persona: p, Lang: lang, Days: days, Seed: seed, ByRules: byRules}
	return a.lives.Simulate(ctx, simulation, each)
}

// Evaluate scores the personas' model on acting cases, which are JSON Lines, or nil
// for the built-in cases. With no mode it tries the tool mode in use, and then another
// if that does badly. It runs no skill and stores nothing.
func (a *Agent) Evaluate(ctx context.Context, cases *string, mode string, progress func(mode string, done, total int)) (Evaluation, error) {
	return a.evaluator.Evaluate(ctx, cases, mode, progress)
}

// EvaluateMemory scores the default persona on histories, which are JSON Lines, or nil for the
// built-in ones. It runs no skill, and its store is thrown away.
func (a *Agent) EvaluateMemory(ctx context.Context, cases *string, progress func(done, total int)) (MemoryScore, error) {
	return a.evaluator.EvaluateMemory(ctx, cases, progress)
}
