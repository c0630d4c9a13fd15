package main

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"omen/internal/i18n"
	"omen/internal/setup"
	"omen/internal/setup/settings"
	"omen/internal/terminal"
)

var textNeedsTerminal = i18n.Text{
	EN: "set-up asks questions, so its input and output must be a terminal. Run `omen setup` in one, or edit .env; .env.example lists the settings",
	JA: "セットアップは対話形式なので、入力と出力の両方がターミナルである必要があります。ターミナルで `omen setup` を実行するか、.env を直接編集してください。設定の一覧は .env.example にあります",
}

// setUpAgain needs only the settings to be valid, so it can replace a model that stops Omen from starting.
func setUpAgain(args []string) error {
	if _, err := parseFlags(newFlags(), args, 0); err != nil {
		return err
	}
	if !terminal.IsInteractive() {
		return usagef(textNeedsTerminal)
	}
	s, err := settings.Load()
	if err != nil {
		return usageError{err}
	}
	return runWizard(s, s.NewLogger(slog.LevelError), (*setup.Wizard).Rerun)
}

// runWizard gives the terminal to a wizard while ask runs.
func runWizard(s *settings.Settings, log *slog.Logger, ask func(*setup.Wizard, context.Context) error) error {
	ctx, cancel := terminal.Interruptible()
	defer cancel()
	editor := terminal.NewEditor()
	defer editor.Close()
	err := ask(setup.NewWizard(s, editor, os.Stdout, log), ctx)
	if errors.Is(err, setup.ErrStopped) || errors.Is(err, setup.ErrRerunStopped) {
		return usageError{err}
	}
	return err
}
