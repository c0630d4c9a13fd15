package setup

import (
	"context"
	"io"
	"log/slog"

	"omen/agent/llm"
	"omen/internal/localmodel"
	"omen/internal/progress"
)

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
func useBuiltinModel(local localmodel.Settings, provider *llm.Config, log *slog.Logger) (*BuiltinModel, error) {
	if local.Model == "" {
		return nil, nil
	}
	files, err := localmodel.Locate(local)
	if err != nil {
		return nil, err
	}
	server := localmodel.NewServer(files, localmodel.Options{Context: provider.Context, Slots: provider.Concurrency}, log)
	builtin := &BuiltinModel{Files: files, settings: local, server: server, log: log}
	builtin.Serve(provider)
	return builtin, nil
}

// IsNamedBy reports whether the settings ask for this very model. It is false for a nil pointer.
func (b *BuiltinModel) IsNamedBy(local localmodel.Settings) bool {
	return b != nil && b.settings == local
}

// Serve points a provider at the model's server.
func (b *BuiltinModel) Serve(provider *llm.Config) {
	provider.Supervisor = b.server
	provider.APIKey = b.server.Key()
	provider.BaseURL = ""
	provider.Model = "" // The server has only one model.
}

// Install downloads whatever is missing. It does not ask first: whoever set
// OMEN_MODEL has chosen already, and may not be there to answer.
func (b *BuiltinModel) Install(ctx context.Context, output io.Writer, isTerminal bool) error {
	if !b.Files.IsComplete() {
		size := localmodel.Gigabytes(b.Files.Remaining())
		b.log.Info("downloading the built-in model", "model", b.Files.Model.Title, "size", size, "folder", b.Files.Dir)
	}
	return download(ctx, b.Files, output, isTerminal)
}

// Stop ends the model's server, if it has started. It does nothing on a nil pointer.
func (b *BuiltinModel) Stop() {
	if b != nil {
		b.server.Close()
	}
}

func download(ctx context.Context, files *localmodel.Installation, output io.Writer, isTerminal bool) error {
	bar := progress.Bar{Output: output, Terminal: isTerminal}
	defer bar.End()
	return files.Install(ctx, bar.Bytes)
}
