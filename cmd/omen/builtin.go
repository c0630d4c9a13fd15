package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"omen/internal/i18n"
	"omen/internal/localmodel"
	"omen/internal/progress"
)

// This file joins the model that Omen runs itself to the settings, set-up and check.

var (
	setupBuiltin      = i18n.Text{EN: "%s, built in (free, no key, runs on this machine)", JA: "内蔵モデル %s（無料・キー不要・このマシンで動作）"}
	setupBuiltinTerms = i18n.Text{
		EN: "%s is under the %s licence, and needs about %s of memory.\nOmen will download %s, with llama.cpp (MIT licence) to run it, into\n%s",
		JA: "%s のライセンスは %s で、約 %s のメモリが必要です。\n実行用の llama.cpp（MIT ライセンス）と合わせて %s を、次の場所にダウンロードします。\n%s",
	}
	setupBuiltinAsk = i18n.Text{EN: "Download it now?", JA: "いまダウンロードしますか？"}
	setupBuiltinYes = i18n.Text{EN: "Download", JA: "ダウンロードする"}
	setupNotDone    = i18n.Text{EN: "The model was not installed: %v", JA: "モデルをインストールできませんでした：%v"}
)

// builtinModel is a model that Omen runs itself.
type builtinModel struct {
	files  *localmodel.Installation
	server *localmodel.Server
}

// useBuiltinModel makes it the default provider, if OMEN_MODEL asks for that.
// The server starts when it is first needed.
func (a *app) useBuiltinModel() error {
	if a.local.Model == "" {
		return nil
	}
	files, err := localmodel.Locate(a.local)
	if err != nil {
		return err
	}
	server := localmodel.NewServer(files, localmodel.Options{Context: a.model.Context, Slots: a.model.Concurrency}, a.log)
	a.builtin = &builtinModel{files, server}
	a.model.Supervisor = server
	a.model.APIKey = server.Key()
	a.model.BaseURL = ""
	a.model.Model = "" // The server has only the one.
	return nil
}

// stop does nothing if there is no built-in model.
func (b *builtinModel) stop() {
	if b != nil {
		b.server.Close()
	}
}

// installModel downloads what the built-in model lacks. It does not ask, as whoever
// set OMEN_MODEL has chosen already, and may not be there to answer.
func (a *app) installModel() error {
	if a.builtin == nil {
		return nil
	}
	ctx, cancel := interruptible()
	defer cancel()
	files := a.builtin.files
	if !files.IsComplete() {
		a.log.Info("downloading the built-in model", "model", files.Model.Title, "size", localmodel.Gigabytes(files.Remaining()), "folder", files.Dir)
	}
	return download(ctx, files, os.Stderr, onTerminal())
}

func download(ctx context.Context, files *localmodel.Installation, output io.Writer, terminal bool) error {
	bar := progress.Bar{Output: output, Terminal: terminal}
	defer bar.End()
	return files.Install(ctx, bar.Bytes)
}

// setUpBuiltin reports false to go back to the choice of server.
func (w *wizard) setUpBuiltin() (installed bool, _ error) {
	settings := w.local
	settings.Model = localmodel.Builtin
	files, err := localmodel.Locate(settings)
	if err == nil && !files.IsComplete() {
		model := files.Model
		w.say(setupBuiltinTerms, model.Title, model.Licence, localmodel.Gigabytes(model.Memory), localmodel.Gigabytes(files.Remaining()), files.Dir)
		choice, err := w.choose(setupBuiltinAsk, setupBuiltinYes.In(w.lang), setupNoPull.In(w.lang))
		if err != nil || choice == 1 {
			return false, err
		}
	}
	if err == nil {
		err = download(w.ctx, files, w.output, true)
	}
	if err != nil {
		w.say(setupNotDone, err)
		return false, w.ctx.Err()
	}
	return true, w.save(assignment{name: "OMEN_MODEL", value: localmodel.Builtin})
}

// checkBuiltin downloads nothing. It reports whether the model can be started.
func (r *report) checkBuiltin(ctx context.Context, b *builtinModel) bool {
	files := b.files
	err := files.Check(ctx)
	if err == nil && !files.IsComplete() {
		size := localmodel.Gigabytes(files.Remaining())
		r.line("note", "model", fmt.Sprintf("%s is not installed yet; omen will download %s into %s when it starts", files.Model.Title, size, files.Dir))
		return false
	}
	r.add("model", err, "Omen runs %s itself, and llama-server works here", files.Model.Title)
	return err == nil
}
