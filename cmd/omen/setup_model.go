package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"omen/agent/llm"
	"omen/internal/i18n"
	"omen/internal/localmodel"
	"omen/internal/progress"
)

// localServers are where Ollama, llama.cpp, LM Studio and vLLM listen by default.
var localServers = []string{"http://localhost:11434/v1", "http://localhost:8080/v1", "http://localhost:1234/v1", "http://localhost:8000/v1"}

var hostedServices = []struct{ name, baseURL string }{
	{"OpenAI", llm.OpenAI},
	{"OpenRouter", "https://openrouter.ai/api/v1"},
	{"Google Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"},
	{"Anthropic", "https://api.anthropic.com/v1"},
}

// recommendedModel is small, openly licensed, speaks Japanese and calls tools.
const recommendedModel = "qwen3:4b-instruct"

// modelsShown is how many fit on a screen. Typing narrows a longer list.
const modelsShown = 20

var (
	setupNoServer = i18n.Text{
		EN: "No model server is running on this machine. Omen can run a model itself, for free.",
		JA: "このマシンでは、モデルのサーバーが動いていません。Omen 自身がモデルを動かすこともできます（無料）。",
	}
	setupWhichServer = i18n.Text{EN: "Which server should the characters think with?", JA: "どのサーバーのモデルを使いますか？"}
	setupRunning     = i18n.Text{EN: "%s, running at %s", JA: "%s（%s で起動中）"}
	setupNeedsKey    = i18n.Text{EN: "%s (needs an API key)", JA: "%s（API キーが必要）"}
	setupOther       = i18n.Text{EN: "Another OpenAI-compatible server", JA: "その他の OpenAI 互換サーバー"}
	setupAddress     = i18n.Text{EN: "Its address: ", JA: "サーバーのアドレス: "}
	setupKey         = i18n.Text{EN: "API key (hidden; empty if there is none): ", JA: "API キー（表示されません。なければ空欄）: "}
	setupUnreachable = i18n.Text{EN: "That did not work: %v", JA: "接続できませんでした：%v"}
	setupTrying      = i18n.Text{EN: "Trying %s…", JA: "%s を試しています…"}
	setupWhichModel  = i18n.Text{EN: "Which model?", JA: "どのモデルを使いますか？"}
	setupMoreModels  = i18n.Text{EN: "  …and %d more. Type part of a name to narrow the list.", JA: "  …ほか%d件。名前の一部を入力すると絞り込めます。"}
	setupModelName   = i18n.Text{EN: "Number or name: ", JA: "番号または名前: "}
	setupOnlyModel   = i18n.Text{EN: "Number or name [1]: ", JA: "番号または名前 [1]: "}
	setupOfferPull   = i18n.Text{EN: "Ollama has no chat model yet.", JA: "Ollama には、会話用のモデルがまだありません。"}
	setupPull        = i18n.Text{EN: "Download %s (about 2.5 GB; Japanese, English and skills)", JA: "%s をダウンロードする（約2.5 GB。日本語・英語・スキルに対応）"}
	setupNoPull      = i18n.Text{EN: "Choose something else", JA: "ほかの方法を選ぶ"}
	setupBudget      = i18n.Text{
		EN: "This provider charges by the token. How many may the bot spend in a day? A turn takes about 2,000. Write a number, or off.",
		JA: "このプロバイダーはトークン単位の課金です。1日に使ってよいトークン数を決めてください。1回の返事で約2,000です。数値か off を入力します。",
	}
	setupBudgetAmount = i18n.Text{EN: "Tokens a day [500000]: ", JA: "1日のトークン数 [500000]: "}
	setupBackground   = i18n.Text{
		EN: "Summaries and other background work can run on a cheaper model. Name one, or leave this empty to use %s.",
		JA: "要約などの裏方の処理は、安いモデルに任せられます。モデル名を入力してください。空欄なら %s を使います。",
	}
	setupBackgroundName = i18n.Text{EN: "Background model: ", JA: "裏方のモデル: "}
	setupContext        = i18n.Text{
		EN: "Ollama gives a model 4,096 tokens of context on most machines. Omen fits into that, but remembers more with more: start Ollama with OLLAMA_CONTEXT_LENGTH=16384, or raise Context length in its app's settings.",
		JA: "Ollama のコンテキストは、多くのマシンで 4,096 トークンです。そのままでも動きますが、広げるとより多くを覚えていられます。OLLAMA_CONTEXT_LENGTH=16384 を付けて Ollama を起動するか、アプリの設定で Context length を上げてください。",
	}
)

// candidate is a server, with what it has listed.
type candidate struct {
	llm.Config
	llm.Listing
}

func (w *wizard) contact(ctx context.Context, config llm.Config) (c candidate, err error) {
	c.Config = config
	c.Listing, err = llm.NewProvider(config, w.log).List(ctx)
	return c, err
}

// setUpModel asks for a server too, unless the one that is set only lacks a model.
func (w *wizard) setUpModel(serverIsSet bool) error {
	for ; ; serverIsSet = false {
		config := w.model
		if !serverIsSet {
			var err error
			if config, err = w.chooseServer(); err != nil {
				return err
			}
		}
		if config.Model == localmodel.Builtin {
			installed, err := w.setUpBuiltin()
			if installed || err != nil {
				return err
			}
			continue
		}
		server, err := w.contact(w.ctx, config)
		if err != nil {
			w.say(setupUnreachable, err)
			if !errors.Is(err, llm.ErrNoList) {
				continue
			}
		}
		model, err := w.chooseModel(server)
		if err != nil {
			return err
		}
		if model == "" || !w.answers(config, model) {
			continue
		}
		if server.Kind == llm.Ollama {
			w.say(setupContext)
		}
		changes := []assignment{{name: "OPENAI_BASE_URL", value: config.BaseURL}, {name: "OMEN_MODEL", value: model}}
		if config.APIKey != w.model.APIKey {
			changes = append(changes, assignment{name: "OPENAI_API_KEY", value: config.APIKey})
		}
		if config.APIKey != "" && server.Kind == "" {
			spending, err := w.limitSpending(server, model)
			if changes = append(changes, spending...); err != nil {
				return errors.Join(w.save(changes...), err)
			}
		}
		return w.save(changes...)
	}
}

const usualBudget = "500000"

// limitSpending asks what a paid provider calls for.
func (w *wizard) limitSpending(server candidate, model string) (changes []assignment, _ error) {
	for w.budget.WholeBot == 0 && changes == nil {
		w.say(setupBudget)
		answer, err := w.ask(setupBudgetAmount)
		if err != nil {
			return nil, err
		}
		if _, err := orOff(tokens)(cmp.Or(answer, usualBudget)); err == nil {
			changes = []assignment{{name: "OMEN_DAILY_TOKENS", value: cmp.Or(narrow(answer), usualBudget)}}
		}
	}
	for w.backgroundModel == "" {
		w.say(setupBackground, model)
		name, err := w.ask(setupBackgroundName)
		if err != nil || name == "" {
			return changes, err
		}
		if w.answers(server.Config, name) {
			return append(changes, assignment{name: "OMEN_BACKGROUND_MODEL", value: name}), nil
		}
	}
	return changes, nil
}

// answers tries a model, as a server also lists those that cannot chat.
func (w *wizard) answers(config llm.Config, model string) bool {
	w.say(setupTrying, model)
	err := greet(w.ctx, llm.Route{Provider: llm.NewProvider(config, w.log), Model: model}, nil)
	if err != nil {
		w.say(setupUnreachable, err)
	}
	return err == nil
}

func (w *wizard) findLocalServers() []candidate {
	ctx, cancel := context.WithTimeout(w.ctx, 3*time.Second)
	defer cancel()
	found := make([]candidate, len(w.nearby))
	var wg sync.WaitGroup
	for i, address := range w.nearby {
		wg.Go(func() { found[i], _ = w.contact(ctx, llm.Config{BaseURL: address}) })
	}
	wg.Wait()
	return slices.DeleteFunc(found, func(c candidate) bool { return c.Kind == "" && len(c.Models) == 0 })
}

func (w *wizard) chooseServer() (config llm.Config, err error) {
	running := w.findLocalServers()
	if len(running) == 0 {
		w.say(setupNoServer)
	}
	var options []string
	for _, c := range running {
		options = append(options, setupRunning.In(w.lang, cmp.Or(c.Kind, "OpenAI API"), c.BaseURL))
	}
	builtin := len(options)
	options = append(options, setupBuiltin.In(w.lang, localmodel.Models[0].Title))
	for _, service := range hostedServices {
		options = append(options, setupNeedsKey.In(w.lang, service.name))
	}
	choice, err := w.choose(setupWhichServer, append(options, setupOther.In(w.lang))...)
	switch {
	case err != nil:
		return config, err
	case choice < len(running):
		return running[choice].Config, nil
	case choice == builtin:
		return llm.Config{Model: localmodel.Builtin}, nil
	case choice < len(options):
		config.BaseURL = hostedServices[choice-builtin-1].baseURL
	}
	for config.BaseURL == "" {
		address, err := w.ask(setupAddress)
		if err != nil {
			return config, err
		}
		if config.BaseURL, err = llm.ParseBaseURL(narrow(address)); err != nil {
			fmt.Fprintln(w.output, err)
		}
	}
	if config.APIKey, err = w.askSecret(setupKey); err == nil && config.APIKey == "" && choice < len(options) {
		return w.chooseServer()
	}
	return config, err
}

// chooseModel returns "" to go back to the choice of server.
func (w *wizard) chooseModel(server candidate) (string, error) {
	if server.Kind == llm.Ollama && len(server.Models) == 0 {
		return w.pull(server)
	}
	w.say(setupWhichModel)
	for matching := server.Models; ; {
		shown := matching[:min(len(matching), modelsShown)]
		if w.list(shown); len(shown) < len(matching) {
			fmt.Fprintln(w.output, setupMoreModels.In(w.lang, len(matching)-len(shown)))
		}
		prompt := setupModelName
		if len(shown) == 1 {
			prompt = setupOnlyModel
		}
		answer, err := w.ask(prompt)
		if err != nil || len(server.Models) == 0 || slices.Contains(server.Models, answer) {
			return answer, err
		}
		if i, ok := numbered(answer, shown); ok && (answer != "" || len(shown) == 1) {
			return shown[i], nil
		}
		matching = slices.DeleteFunc(slices.Clone(server.Models), func(name string) bool {
			return !strings.Contains(strings.ToLower(name), strings.ToLower(answer))
		})
		if len(matching) == 0 {
			matching = server.Models
		}
	}
}

func (w *wizard) pull(server candidate) (string, error) {
	if choice, err := w.choose(setupOfferPull, setupPull.In(w.lang, recommendedModel), setupNoPull.In(w.lang)); err != nil || choice == 1 {
		return "", err
	}
	bar := progress.Bar{Output: w.output, Terminal: true}
	var largest int64
	err := llm.NewProvider(server.Config, w.log).Pull(w.ctx, recommendedModel, func(done, total int64) {
		largest = max(largest, total)
		if total == largest { // the weights, not the small files after them
			bar.Bytes(recommendedModel, done, total)
		}
	})
	bar.End()
	if err != nil {
		w.say(setupUnreachable, err)
		return "", w.ctx.Err()
	}
	return recommendedModel, nil
}
