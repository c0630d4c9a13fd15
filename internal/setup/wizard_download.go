package setup

import (
	"context"

	"omen/agent/llm"
	"omen/internal/i18n"
	"omen/internal/localmodel"
	"omen/internal/progress"
	"omen/internal/setup/envfile"
)

// ollamaModel is offered to an Ollama without models. It is small and openly
// licensed, speaks Japanese, and calls tools.
const ollamaModel = "qwen3:4b-instruct"

var (
	textBuiltinTerms = i18n.Text{
		EN: "%s is under the %s licence, and needs about %s of memory.\nOmen will download %s, with llama.cpp (MIT licence) to run it, into\n%s",
		JA: "%s のライセンスは %s で、約 %s のメモリが必要です。\n実行用の llama.cpp（MIT ライセンス）と合わせて %s を、次の場所にダウンロードします。\n%s",
	}
	textBuiltinAsk   = i18n.Text{EN: "Download it now?", JA: "いまダウンロードしますか？"}
	textBuiltinYes   = i18n.Text{EN: "Download", JA: "ダウンロードする"}
	textNotInstalled = i18n.Text{EN: "The model was not installed: %v", JA: "モデルをインストールできませんでした：%v"}
	textOfferPull    = i18n.Text{EN: "Ollama has no chat model yet.", JA: "Ollama には、会話用のモデルがまだありません。"}
	textPull         = i18n.Text{EN: "Download %s (about 2.5 GB; Japanese, English and skills)", JA: "%s をダウンロードする（約2.5 GB。日本語・英語・スキルに対応）"}
)

// setUpBuiltin installs the built-in model. It reports false if the owner should
// choose a server again.
func (w *Wizard) setUpBuiltin(ctx context.Context) (saved bool, err error) {
	local := w.current.Local
	local.Model = localmodel.Builtin
	files, err := localmodel.Locate(local)
	if err != nil {
		w.sayFailure(textNotInstalled, err)
		return false, ctx.Err()
	}
	if !files.IsComplete() {
		agreed, err := w.confirmDownload(files)
		if err != nil || !agreed {
			return false, err
		}
	}
	if err := download(ctx, files, w.output, true); err != nil {
		w.sayFailure(textNotInstalled, err)
		return false, ctx.Err()
	}
	w.server = llm.Config{}
	changes := append(w.keepMediaInPlace(), envfile.Assignment{Name: "OMEN_MODEL", Value: localmodel.Builtin})
	return true, w.save(changes...)
}

func (w *Wizard) confirmDownload(files *localmodel.Installation) (bool, error) {
	memory := localmodel.Gigabytes(files.Model.Memory)
	size := localmodel.Gigabytes(files.Remaining())
	w.say(textBuiltinTerms, files.Model.Title, files.Model.Licence, memory, size, files.Dir)
	return w.confirm(textBuiltinAsk, textBuiltinYes.In(w.lang), textChooseAnother.In(w.lang))
}

// offerOllamaPull has Ollama download a model, and returns the model's name. It
// returns "" if the owner should choose a server again.
func (w *Wizard) offerOllamaPull(ctx context.Context, ollama llm.Config) (string, error) {
	agreed, err := w.confirm(textOfferPull, textPull.In(w.lang, ollamaModel), textChooseAnother.In(w.lang))
	if err != nil || !agreed {
		return "", err
	}
	bar := progress.Bar{Output: w.output, Terminal: true}
	var largest int64
	err = llm.NewProvider(ollama, w.log).Pull(ctx, ollamaModel, func(done, total int64) {
		// The bar follows the weights, and not the small files that come after them.
		largest = max(largest, total)
		if total == largest {
			bar.Bytes(ollamaModel, done, total)
		}
	})
	bar.End()
	if err != nil {
		w.sayFailure(textDidNotWork, err)
		return "", ctx.Err()
	}
	return ollamaModel, nil
}
