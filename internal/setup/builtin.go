package setup

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"

	"omen/agent/llm"
	"omen/internal/localmodel"
	"omen/internal/progress"
	"omen/internal/setup/settings"
)

// Builtins are the models that Omen runs itself. Either may be nil.
type Builtins struct{ Chat, Embedder *BuiltinModel }

// All returns those that are not nil.
func (b Builtins) All() []*BuiltinModel {
	return slices.DeleteFunc([]*BuiltinModel{b.Chat, b.Embedder}, func(model *BuiltinModel) bool { return model == nil })
}

// Stop ends the servers that have started.
func (b Builtins) Stop() {
	for _, model := range b.All() {
		model.server.Close()
	}
}

// UseBuiltins points the providers in s at the local models that s names. Of the running
// models, it keeps those that s still names.
func UseBuiltins(s *settings.Settings, running Builtins, log *slog.Logger) (Builtins, error) {
	chat, chatErr := useBuiltinModel(s.Local, running.Chat, &s.Model, log)
	embedder, embedderErr := useBuiltinModel(s.LocalEmbedder, running.Embedder, &s.Embedding, log)
	if embedder != nil {
		s.Embedding.Model = embedder.Files.Model.Name // Stored vectors are known by their model's name.
	}
	return Builtins{chat, embedder}, errors.Join(chatErr, embedderErr)
}

// BuiltinModel is a model that Omen runs itself. A nil pointer stands for any other
// kind of model.
type BuiltinModel struct {
	Files    *localmodel.Installation
	settings localmodel.Settings
	server   *localmodel.Server
	log      *slog.Logger
}

// useBuiltinModel points the provider at the local model, if the settings name one.
// The model's server starts when it is first needed.
func useBuiltinModel(local localmodel.Settings, running *BuiltinModel, provider *llm.Config, log *slog.Logger) (*BuiltinModel, error) {
	if local.Model == "" {
		return nil, nil
	}
	if running != nil && running.settings == local {
		running.serve(provider)
		return running, nil
	}
	files, err := localmodel.Locate(local)
	if err != nil {
		return nil, err
	}
	server := localmodel.NewServer(files, localmodel.Options{Context: provider.Context, Slots: provider.Concurrency}, log)
	builtin := &BuiltinModel{Files: files, settings: local, server: server, log: log}
	builtin.serve(provider)
	return builtin, nil
}

// serve points a provider at the model's server.
func (b *BuiltinModel) serve(provider *llm.Config) {
	provider.Supervisor = b.server
	provider.APIKey = b.server.Key()
	provider.BaseURL = ""
	provider.Model = "" // The server has only one model.
}

// Install downloads whatever is missing. It does not ask first: whoever named
// the model has chosen already, and may not be there to answer.
func (b *BuiltinModel) Install(ctx context.Context, output io.Writer, isTerminal bool) error {
	if !b.Files.IsComplete() {
		size := localmodel.Gigabytes(b.Files.Remaining())
		b.log.Info("downloading the built-in model", "model", b.Files.Model.Title, "size", size, "folder", b.Files.Dir)
	}
	return download(ctx, b.Files, output, isTerminal)
}

// Start loads the model ahead of its first use. It does nothing on a nil pointer.
func (b *BuiltinModel) Start() {
	if b != nil {
		b.server.Start()
	}
}

func download(ctx context.Context, files *localmodel.Installation, output io.Writer, isTerminal bool) error {
	bar := progress.Bar{Output: output, Terminal: isTerminal}
	defer bar.End()
	return files.Install(ctx, bar.Bytes)
}
