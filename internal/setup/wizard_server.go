package setup

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"omen/agent/llm"
	"omen/internal/i18n"
	"omen/internal/localmodel"
	"omen/internal/setup/settings"
)

// usualLocalServers are where Ollama, llama.cpp, LM Studio and vLLM listen by default.
var usualLocalServers = []string{"http://localhost:11434/v1", "http://localhost:8080/v1", "http://localhost:1234/v1", "http://localhost:8000/v1"}

var hostedServices = []struct{ name, baseURL string }{
	{"OpenAI", llm.OpenAI},
	{"OpenRouter", "https://openrouter.ai/api/v1"},
	{"Google Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"},
	{"Anthropic", "https://api.anthropic.com/v1"},
}

var (
	textNoServer = i18n.Text{
		EN: "No model server is running on this machine. Omen can run a model itself, for free.",
		JA: "このマシンでは、モデルのサーバーが動いていません。Omen 自身がモデルを動かすこともできます（無料）。",
	}
	textWhichServer = i18n.Text{EN: "Which server should the characters use?", JA: "どのサーバーのモデルを使いますか？"}
	textRunning     = i18n.Text{EN: "%s, running at %s", JA: "%s（%s で起動中）"}
	textBuiltin     = i18n.Text{EN: "%s, built in (free, no key, runs on this machine)", JA: "内蔵モデル %s（無料・キー不要・このマシンで動作）"}
	textNeedsKey    = i18n.Text{EN: "%s (needs an API key)", JA: "%s（API キーが必要）"}
	textOtherServer = i18n.Text{EN: "Another OpenAI-compatible server", JA: "その他の OpenAI 互換サーバー"}
	textAddress     = i18n.Text{EN: "Its address: ", JA: "サーバーのアドレス: "}
	textNewKey      = i18n.Text{EN: "API key (hidden; Enter keeps the current one): ", JA: "API キー（表示されません。空欄なら今のまま）: "}
	textKey         = i18n.Text{EN: "API key (hidden; empty if there is none): ", JA: "API キー（表示されません。なければ空欄）: "}
)

// listedServer is a model server, with the models that it has listed.
type listedServer struct {
	llm.Config
	llm.Listing
}

func (w *Wizard) listModels(ctx context.Context, config llm.Config) (listedServer, error) {
	listing, err := llm.NewProvider(config, w.log).List(ctx)
	return listedServer{Config: config, Listing: listing}, err
}

func (w *Wizard) findLocalServers(ctx context.Context) []listedServer {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	servers := make([]listedServer, len(w.localServers))
	var requests sync.WaitGroup
	for i, address := range w.localServers {
		requests.Go(func() {
			// Where no server runs, the listing stays empty.
			servers[i], _ = w.listModels(ctx, llm.Config{BaseURL: address})
		})
	}
	requests.Wait()
	return slices.DeleteFunc(servers, func(s listedServer) bool { return s.Kind == "" && len(s.Models) == 0 })
}

// chooseServer offers the servers that run on this machine, the built-in model, the
// hosted services, and any other address, in that order. For the built-in model,
// only the result's Model is set.
func (w *Wizard) chooseServer(ctx context.Context) (llm.Config, error) {
	running := w.findLocalServers(ctx)
	if len(running) == 0 {
		w.say(textNoServer)
	}
	var options []string
	for _, server := range running {
		options = append(options, textRunning.In(w.lang, cmp.Or(server.Kind, "OpenAI API"), server.BaseURL))
	}
	builtinIndex := len(options)
	options = append(options, textBuiltin.In(w.lang, localmodel.Models[0].Title))
	firstHostedIndex := len(options)
	for _, service := range hostedServices {
		options = append(options, textNeedsKey.In(w.lang, service.name))
	}
	otherIndex := len(options)
	options = append(options, textOtherServer.In(w.lang))

	choice, err := w.choose(textWhichServer, options...)
	switch {
	case err != nil:
		return llm.Config{}, err
	case choice < builtinIndex:
		return running[choice].Config, nil
	case choice == builtinIndex:
		return llm.Config{Model: localmodel.Builtin}, nil
	case choice == otherIndex:
		return w.askForOtherServer()
	}
	baseURL := hostedServices[choice-firstHostedIndex].baseURL
	key, err := w.askKey(baseURL)
	if err != nil {
		return llm.Config{}, err
	}
	if key == "" { // A hosted service is of no use without a key.
		return w.chooseServer(ctx)
	}
	return llm.Config{BaseURL: baseURL, APIKey: key}, nil
}

func (w *Wizard) askForOtherServer() (llm.Config, error) {
	baseURL, err := w.askUntilValid(textAddress, settings.ParseBaseURL)
	if err != nil {
		return llm.Config{}, err
	}
	key, err := w.askKey(baseURL)
	return llm.Config{BaseURL: baseURL, APIKey: key}, err
}

// askKey asks for a server's key. The present key is offered only for the present
// server, so that it is never sent to another.
func (w *Wizard) askKey(baseURL string) (string, error) {
	known := ""
	if baseURL == w.current.Model.BaseURL {
		known = w.current.Model.APIKey
	}
	return w.askKeyOrKeep(known)
}

// askKeyOrKeep asks for a key. An empty answer keeps the known key, if there is one.
func (w *Wizard) askKeyOrKeep(known string) (string, error) {
	if known == "" {
		return w.askSecret(textKey)
	}
	key, err := w.askSecret(textNewKey)
	return cmp.Or(key, known), err
}
