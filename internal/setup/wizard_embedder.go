package setup

import (
	"context"

	"omen/internal/i18n"
	"omen/internal/localmodel"
	"omen/internal/setup/envfile"
)

var (
	textOfferEmbedder = i18n.Text{
		EN: "Characters recall past talk by its words. With a small embedding model, which Omen runs itself, they also recall by meaning.\n" +
			"%s is under the %s licence, needs about %s of memory, and is a download of %s.",
		JA: "キャラクターは、過去の会話を言葉の一致で思い出します。小さな埋め込みモデルを Omen で動かすと、意味の近さでも思い出せます。\n" +
			"%s のライセンスは %s で、約 %s のメモリが必要です。ダウンロードは %s です。",
	}
	textWithoutEmbedder = i18n.Text{EN: "Not now", JA: "今は使わない"}
	textWithEmbedder    = i18n.Text{EN: "Download it, and recall by meaning too", JA: "ダウンロードして、意味でも思い出す"}
)

// offerEmbedder offers to install the built-in embedding model. It asks nothing if an embedding
// model is set, or if none can run on this system.
func (w *Wizard) offerEmbedder(ctx context.Context) error {
	local := w.current.Local
	local.Model = localmodel.Builtin
	local.IsEmbedder = true
	files, err := localmodel.Locate(local)
	if err != nil || w.current.Embedding.Model != "" {
		return nil
	}
	model := files.Model
	memory := localmodel.Gigabytes(model.Memory)
	size := localmodel.Gigabytes(files.Remaining())
	offer := textOfferEmbedder.With(model.Title, model.Licence, memory, size)
	declines, err := w.confirm(offer, textWithoutEmbedder.In(w.lang), textWithEmbedder.In(w.lang))
	if err != nil || declines {
		return err
	}
	if err := download(ctx, files, w.output, true); err != nil {
		w.sayFailure(textNotInstalled, err)
		return ctx.Err()
	}
	return w.save(envfile.Assignment{Name: "OMEN_EMBEDDING_MODEL", Value: localmodel.Builtin})
}
