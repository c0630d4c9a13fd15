package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"omen/agent/llm"
	"omen/internal/i18n"
	"omen/internal/localmodel"
	"omen/internal/setup/envfile"
	"omen/internal/setup/typed"
)

// modelsShown is how many models fit on a screen. Typing narrows a longer list.
const modelsShown = 20

var (
	textTrying        = i18n.Text{EN: "Trying %s…", JA: "%s を試しています…"}
	textWhichModel    = i18n.Text{EN: "Which model?", JA: "どのモデルを使いますか？"}
	textMoreModels    = i18n.Text{EN: "  …and %d more. Type part of a name to narrow the list.", JA: "  …ほか%d件。名前の一部を入力すると絞り込めます。"}
	textModelName     = i18n.Text{EN: "Number or name: ", JA: "番号または名前: "}
	textTypeModel     = i18n.Text{EN: "The model's name (empty to go back): ", JA: "モデル名（空欄で戻ります）: "}
	textOnlyModel     = i18n.Text{EN: "Number or name [1]: ", JA: "番号または名前 [1]: "}
	textKeepModel     = i18n.Text{EN: "Number or name [%s]: ", JA: "番号または名前 [%s]: "}
	textKeepModelName = i18n.Text{EN: "The model's name [%s]: ", JA: "モデル名 [%s]: "}
	textUnlisted      = i18n.Text{EN: "The list does not have %s.", JA: "%s は一覧にありません。"}
	textChooseAgain   = i18n.Text{EN: "Choose from the list", JA: "一覧から選び直す"}
	textTryUnlisted   = i18n.Text{EN: "Try that name anyway", JA: "この名前のまま試す"}
	textContext       = i18n.Text{
		EN: "Ollama gives a model 4,096 tokens of context on most machines. Omen fits into that, but remembers more with more: start Ollama with OLLAMA_CONTEXT_LENGTH=16384, or raise Context length in its app's settings.",
		JA: "Ollama のコンテキストは、多くのマシンで 4,096 トークンです。そのままでも動きますが、広げるとより多くを覚えていられます。OLLAMA_CONTEXT_LENGTH=16384 を付けて Ollama を起動するか、アプリの設定で Context length を上げてください。",
	}
)

// setUpProvider asks for a server and a model until a pair works and is saved.
func (w *Wizard) setUpProvider(ctx context.Context) error {
	for {
		config, err := w.chooseServer(ctx)
		if err != nil {
			return err
		}
		saved, err := w.setUpServer(ctx, config)
		if saved || err != nil {
			return err
		}
	}
}

// setUpModelName asks for a model of the server that is set, and offers other
// servers if that fails.
func (w *Wizard) setUpModelName(ctx context.Context) error {
	saved, err := w.setUpServer(ctx, w.current.Model)
	if saved || err != nil {
		return err
	}
	return w.setUpProvider(ctx)
}

// setUpServer asks for one of a server's models, tries the model, and saves both.
// It reports false if the owner should choose a server again.
func (w *Wizard) setUpServer(ctx context.Context, config llm.Config) (saved bool, err error) {
	if config.Model == localmodel.Builtin {
		return w.setUpBuiltin(ctx)
	}
	server, err := w.listModels(ctx, config)
	if err != nil {
		w.sayFailure(textDidNotWork, err)
		// A server that will not list its models may still chat, once a model is named.
		if !errors.Is(err, llm.ErrNoList) {
			return false, nil
		}
	}
	model, err := w.chooseModel(ctx, server)
	if err != nil {
		return false, err
	}
	if model == "" || !w.tryModel(ctx, config, model) {
		return false, nil
	}
	if server.Kind == llm.Ollama {
		w.say(textContext)
	}
	return true, w.saveServer(ctx, server, model)
}

func (w *Wizard) saveServer(ctx context.Context, server listedServer, model string) error {
	changes := []envfile.Assignment{{Name: "OPENAI_BASE_URL", Value: server.BaseURL}, {Name: "OMEN_MODEL", Value: model}}
	if server.APIKey != w.current.Model.APIKey {
		changes = append(changes, envfile.Assignment{Name: "OPENAI_API_KEY", Value: server.APIKey})
	}
	w.server = server.Config
	changes = append(changes, w.keepMediaInPlace()...)
	// Kind is set only for the servers that people run themselves.
	isPaid := server.APIKey != "" && server.Kind == ""
	if !isPaid || w.isRerun { // A rerun asks about spending in a step of its own.
		return w.save(changes...)
	}
	// The answers so far are saved even if the owner stops at these questions.
	limits, err := w.askSpendingLimits(ctx, server.Config, model)
	changes = append(changes, limits...)
	return errors.Join(w.save(changes...), err)
}

// tryModel reports whether a model answers. A server also lists models that cannot chat.
func (w *Wizard) tryModel(ctx context.Context, config llm.Config, model string) bool {
	w.say(textTrying, model)
	err := Greet(ctx, llm.Route{Provider: llm.NewProvider(config, w.log), Model: model}, nil)
	if err != nil {
		w.sayFailure(textDidNotWork, err)
	}
	return err == nil
}

// chooseModel returns "" if the owner should choose a server again.
func (w *Wizard) chooseModel(ctx context.Context, server listedServer) (string, error) {
	if server.Kind == llm.Ollama && len(server.Models) == 0 {
		return w.offerOllamaPull(ctx, server.Config)
	}
	w.say(textWhichModel)
	present := w.presentModelOn(server)
	if len(server.Models) == 0 && present != "" {
		answer, err := w.ask(textKeepModelName.With(present))
		return cmp.Or(answer, present), err
	}
	if len(server.Models) == 0 {
		return w.ask(textTypeModel)
	}
	matching := server.Models
	for {
		shown := w.showModels(matching)
		hasDefault := len(shown) == 1
		prompt := textModelName
		if present != "" {
			prompt = textKeepModel.With(present)
		} else if hasDefault {
			prompt = textOnlyModel
		}
		answer, err := w.ask(prompt)
		if answer == "" && present != "" {
			return present, err
		}
		if err != nil || slices.Contains(server.Models, answer) {
			return answer, err
		}
		index, ok := findOption(answer, shown)
		if ok && (answer != "" || hasDefault) {
			return shown[index], nil
		}
		matching = filterModels(server.Models, answer)
		if matching != nil {
			continue
		}
		if isMeant, err := w.confirmUnlisted(answer); err != nil || isMeant {
			return answer, err
		}
		matching = server.Models
	}
}

// presentModelOn returns the model that an empty answer keeps, if a rerun stays with its server.
func (w *Wizard) presentModelOn(server listedServer) string {
	if !w.isRerun || server.BaseURL != serverOf(w.current).BaseURL {
		return ""
	}
	return w.current.Model.Model
}

// confirmUnlisted reports whether the owner means a name that the server does not list, such
// as an alias or a private model. A number is taken for a slip.
func (w *Wizard) confirmUnlisted(name string) (bool, error) {
	if _, err := strconv.Atoi(typed.Narrow(name)); err == nil {
		return false, nil
	}
	question := i18n.Same(textUnlisted.In(w.lang, name))
	choice, err := w.choose(question, textChooseAgain.In(w.lang), textTryUnlisted.In(w.lang))
	return choice == 1, err
}

// showModels lists as many models as fit on a screen, and returns those that it listed.
func (w *Wizard) showModels(models []string) []string {
	shown := models[:min(len(models), modelsShown)]
	w.list(shown)
	if hidden := len(models) - len(shown); hidden > 0 {
		fmt.Fprintln(w.output, textMoreModels.In(w.lang, hidden))
	}
	return shown
}

// filterModels returns the models whose names contain part.
func filterModels(models []string, part string) []string {
	var matching []string
	for _, name := range models {
		if strings.Contains(strings.ToLower(name), strings.ToLower(part)) {
			matching = append(matching, name)
		}
	}
	return matching
}
