package setup

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"omen/agent/llm"
	"omen/internal/i18n"
	"omen/internal/setup/envfile"
	"omen/internal/setup/secrets"
	"omen/internal/setup/settings"
	"omen/internal/setup/typed"
)

// This file is `omen setup`, which goes through the settings of an installation that has them.

var (
	textRerun = i18n.Text{
		EN: "Omen's set-up. Enter keeps the current value, and Ctrl-C stops.",
		JA: "Omen のセットアップです。変えない項目は、そのまま Enter を押してください。Ctrl-C で中断できます。",
	}
	textRerunDone = i18n.Text{
		EN: "Set-up is done. If Omen is running, restart it to take up any change. `omen check` tries every setting.",
		JA: "セットアップは以上です。Omen が起動中なら、再起動すると変更が反映されます。設定は `omen check` で確認できます。",
	}
	textPresentServer  = i18n.Text{EN: "The characters use %s, at %s", JA: "今のモデルは %s（%s）です。"}
	textUnnamedModel   = i18n.Text{EN: "the server's only model", JA: "サーバーにある唯一のモデル"}
	textPresentBuiltin = i18n.Text{EN: "Omen runs the model itself: %s", JA: "今は、Omen 自身がモデル（%s）を動かしています。"}
	textOwnProviders   = i18n.Text{
		EN: "Every character has a provider in the personas file, and .env names none.",
		JA: "どのキャラクターも、キャラクターのファイルにあるプロバイダーを使っています。.env にはモデルの設定がありません。",
	}
	textKeep         = i18n.Text{EN: "Keep the current settings", JA: "このままにする"}
	textChangeModel  = i18n.Text{EN: "Change the model or the API key", JA: "モデルや API キーを変える"}
	textChangeServer = i18n.Text{EN: "Choose another server", JA: "ほかのサーバーを選ぶ"}
	textFormerModel  = i18n.Text{
		EN: "%s still names a model of the former server. Change or remove it in .env if the new one lacks that model.",
		JA: "%s は、前のサーバーのモデルのままです。新しいサーバーにそのモデルがなければ、.env で変更するか消してください。",
	}
	textFormerTuning = i18n.Text{
		EN: "%s is still as it was set for the former server. Change or remove it in .env if it does not suit the new model.",
		JA: "%s は、前のサーバーに合わせた値のままです。新しいモデルに合わなければ、.env で変更するか消してください。",
	}
	textReplacesKey = i18n.Text{
		EN: "Another server replaces OPENAI_API_KEY in .env. If you still need the current key, such as for a provider in the personas file, copy it first.",
		JA: "サーバーを変えると、.env の OPENAI_API_KEY は置き換わります。キャラクターのファイルのプロバイダーなどで今のキーをまだ使うなら、先に控えておいてください。",
	}
	textReviewBudget = i18n.Text{
		EN: "How many tokens may the bot spend in a day? A turn takes about 2,000. Write a number, or off.",
		JA: "1日に使ってよいトークン数を、数値か off（上限なし）で入力してください。1回の返事で約2,000です。",
	}
	textReviewBackground = i18n.Text{
		EN: "Summaries and other background work can run on a cheaper model. Name one, or write off to use the characters' own.",
		JA: "要約などの裏方の処理は、安いモデルに任せられます。モデル名を入力してください。off なら、会話と同じモデルを使います。",
	}
	textPresentBackground = i18n.Text{EN: "Background model [%s]: ", JA: "裏方のモデル [%s]: "}
	textHasToken          = i18n.Text{
		EN: "A Discord token is set. To replace it, paste a new one from the Bot page at https://discord.com/developers/applications",
		JA: "Discord のトークンは設定済みです。変える場合は、https://discord.com/developers/applications の Bot ページで作り直して、貼り付けてください。",
	}
	textNewToken = i18n.Text{EN: "Token (hidden; Enter keeps the current one): ", JA: "トークン（表示されません。空欄なら今のまま）: "}
)

// ErrRerunStopped means that the owner left `omen setup` before its end.
var ErrRerunStopped = i18n.Errorf(i18n.Text{
	EN: "set-up was stopped; the steps that you finished are saved",
	JA: "セットアップを中断しました。済んだところまでは保存してあります",
})

// off is the answer that turns a budget or a background model off.
const off = settings.Off

// Rerun asks about the model, spending, Discord, voices and drawings, and recall by meaning.
// An empty answer keeps what is set.
func (w *Wizard) Rerun(ctx context.Context) error {
	w.isRerun = true
	w.say(textRerun)
	steps := []func(context.Context) error{
		w.reviewModel,
		w.reviewBudget,
		w.reviewBackgroundModel,
		w.reviewDiscord,
		w.reviewMedia,
		w.offerEmbedder,
	}
	for _, step := range steps {
		err := step(ctx)
		if wasStopped(ctx, err) {
			return ErrRerunStopped
		}
		if err != nil {
			return err
		}
	}
	w.say(textRerunDone)
	return nil
}

func (w *Wizard) reviewModel(ctx context.Context) error {
	present := w.current.Model
	var err error
	switch {
	case w.current.Local.Model != "":
		err = w.keepOrChooseServer(ctx, textPresentBuiltin.With(w.current.Local.Model))
	case present.BaseURL != llm.OpenAI || present.APIKey != "":
		err = w.reviewServer(ctx)
	case w.personasHaveProviders():
		err = w.keepOrChooseServer(ctx, textOwnProviders)
	default:
		err = w.setUpProvider(ctx)
	}
	if err == nil && w.hasChangedServer() {
		w.warnOfFormerSettings()
	}
	return err
}

func (w *Wizard) hasChangedServer() bool { return w.server.BaseURL != serverOf(w.current).BaseURL }

// personasHaveProviders reports whether no persona is waiting for the default provider to be set up.
func (w *Wizard) personasHaveProviders() bool {
	personas, err := OpenPersonas(w.current, w.log)
	return err == nil && !LacksProvider(personas.Current())
}

func (w *Wizard) keepOrChooseServer(ctx context.Context, question i18n.Text) error {
	keeps, err := w.confirm(question, textKeep.In(w.lang), textChangeServer.In(w.lang))
	if err != nil || keeps {
		return err
	}
	return w.changeServer(ctx)
}

// changeServer warns before the key is lost, as a provider shows a key only once.
func (w *Wizard) changeServer(ctx context.Context) error {
	if w.current.Model.APIKey != "" {
		w.say(textReplacesKey)
	}
	return w.setUpProvider(ctx)
}

// reviewServer asks until the owner keeps the server as it is, or a change works and is saved.
func (w *Wizard) reviewServer(ctx context.Context) error {
	const (
		keep = iota
		changeModelOrKey
		changeServer
	)
	config := w.current.Model
	model := textUnnamedModel
	if config.Model != "" {
		model = i18n.Same(config.Model)
	}
	question := textPresentServer.With(model, secrets.Hide(config.BaseURL, w.secrets))
	for {
		choice, err := w.choose(question, textKeep.In(w.lang), textChangeModel.In(w.lang), textChangeServer.In(w.lang))
		if err != nil || choice == keep {
			return err
		}
		if choice == changeServer {
			return w.changeServer(ctx)
		}
		config.APIKey, err = w.askKey(config.BaseURL)
		if err != nil {
			return err
		}
		if saved, err := w.setUpServer(ctx, config); saved || err != nil {
			return err
		}
	}
}

// warnOfFormerSettings names the settings that were chosen for the former server, and
// that set-up does not ask about.
func (w *Wizard) warnOfFormerSettings() {
	if w.current.VisionModel != "" {
		w.say(textFormerModel, "OMEN_VISION_MODEL")
	}
	if embedding := w.current.Embedding; embedding.Model != "" && embedding.BaseURL == w.current.Model.BaseURL {
		w.say(textFormerModel, "OMEN_EMBEDDING_MODEL")
	}
	if w.current.Model.Context != 0 {
		w.say(textFormerTuning, "OMEN_CONTEXT")
	}
	if w.current.Model.ToolMode != llm.ToolsAuto {
		w.say(textFormerTuning, "OMEN_TOOL_MODE")
	}
}

// reviewBudget asks nothing if there is no budget and the server takes no key.
func (w *Wizard) reviewBudget(context.Context) error {
	present := w.current.Budget.WholeBot
	isNewAccount := w.server.APIKey != "" && (w.hasChangedServer() || w.current.Model.APIKey == "")
	var suggested string
	switch {
	case present != 0:
		suggested = strconv.FormatInt(present, 10)
	case isNewAccount:
		suggested = defaultBudget
	case w.server.APIKey != "":
		suggested = off
	default:
		return nil
	}
	answer, err := w.askBudget(textReviewBudget, suggested)
	if err != nil {
		return err
	}
	if budget, _ := settings.ParseBudget(answer); budget == present { // askBudget has checked the answer.
		return nil
	}
	return w.save(envfile.Assignment{Name: "OMEN_DAILY_TOKENS", Value: answer})
}

// reviewBackgroundModel asks nothing if there is no such model and the server takes no key.
func (w *Wizard) reviewBackgroundModel(ctx context.Context) error {
	present := w.current.BackgroundModel
	if w.usesBuiltin() || present == "" && w.server.APIKey == "" {
		return nil
	}
	for {
		w.say(textReviewBackground)
		answer, err := w.ask(textPresentBackground.With(cmp.Or(present, off)))
		if err != nil {
			return err
		}
		model := cmp.Or(answer, present)
		if strings.EqualFold(typed.Narrow(model), off) {
			model = ""
		}
		// A model that is kept may be missing from a new server.
		needsTrial := model != "" && (model != present || w.hasChangedServer())
		if needsTrial && !w.tryModel(ctx, w.server, model) {
			continue
		}
		if model == present {
			return nil
		}
		return w.save(envfile.Assignment{Name: "OMEN_BACKGROUND_MODEL", Value: model})
	}
}

func (w *Wizard) reviewDiscord(ctx context.Context) error {
	if w.current.Discord.Token == "" {
		return w.setUpDiscord(ctx)
	}
	w.say(textHasToken)
	return w.askToken(ctx, textNewToken)
}
