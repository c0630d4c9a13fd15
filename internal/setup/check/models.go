package check

import (
	"context"
	"errors"
	"maps"
	"slices"

	"omen/agent"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/i18n"
	"omen/internal/localmodel"
	"omen/internal/setup"
)

var (
	textNotInstalled = i18n.Text{
		EN: "%s is not installed yet; omen will download %s into %s when it starts",
		JA: "%s はまだインストールされていません。起動時に %s を %s にダウンロードします",
	}
	textNeedsRestart = i18n.Text{
		EN: "%s was not tried, as this Omen started with other settings; restart Omen to use it",
		JA: "%s は試していません。今の Omen は別の設定で起動しています。使うには Omen を再起動してください",
	}
	textBuiltinWorks = i18n.Text{
		EN: "Omen runs %s itself, and llama-server works here",
		JA: "%s は Omen 自身が動かします。llama-server はこのマシンで動作します",
	}
	textSaysNothing = i18n.Text{
		EN: "%v\nThe server answers, but the model says nothing. It may be no chat model, or may spend its whole context on reasoning",
		JA: "%v\nサーバーは応答しますが、モデルが何も答えません。会話用のモデルではないか、推論だけでコンテキストを使い切っている可能性があります",
	}
	textNoAnswer = i18n.Text{
		EN: "%v\nIs the server running, and are OPENAI_BASE_URL, OPENAI_API_KEY and OMEN_MODEL (or the persona's provider) right?",
		JA: "%v\nサーバーが起動しているか、OPENAI_BASE_URL、OPENAI_API_KEY、OMEN_MODEL（またはキャラクターの provider）が正しいかを確認してください",
	}
	textAnswers = i18n.Text{
		EN: "%s answers\ntools: %s; images: %s; context: %d tokens; embeddings: %s",
		JA: "%s が応答しました\nツール：%s、画像：%s、コンテキスト：%d トークン、埋め込み：%s",
	}
	textNoEmbeddings = i18n.Text{
		EN: "%v\nCheck OMEN_EMBEDDING_MODEL and OMEN_EMBEDDING_URL; llama.cpp needs --embeddings",
		JA: "%v\nOMEN_EMBEDDING_MODEL と OMEN_EMBEDDING_URL を確認してください。llama.cpp では --embeddings が必要です",
	}
	textEmbeds  = i18n.Text{EN: "%s gives embeddings", JA: "%s で埋め込みを作れます"}
	textUnknown = i18n.Text{EN: "unknown", JA: "不明"}
	textYes     = i18n.Text{EN: "yes", JA: "対応"}
	textNo      = i18n.Text{EN: "no", JA: "非対応"}
)

// checkBuiltinModel reports whether the model can be asked. It downloads nothing.
func (c *checker) checkBuiltinModel(ctx context.Context, builtin *setup.BuiltinModel) bool {
	files := builtin.Files
	if err := files.Check(ctx); err != nil {
		c.fail(aboutModel, i18n.Describe(err))
		return false
	}
	if !files.IsComplete() {
		size := localmodel.Gigabytes(files.Remaining())
		c.note(aboutModel, textNotInstalled.With(files.Model.Title, size, files.Dir))
		return false
	}
	if c.running != nil && !slices.Contains(c.running.Builtin.All(), builtin) { // The machine may not have the memory for two.
		c.note(aboutModel, textNeedsRestart.With(files.Model.Title))
		return false
	}
	c.ok(aboutModel, textBuiltinWorks.With(files.Model.Title))
	return true
}

// checkModels has each model that an agent would use answer once. Only a real
// request shows what a server accepts.
func (c *checker) checkModels(ctx context.Context, config agent.Config) {
	set := config.Personas.Current()
	if setup.LacksProvider(set) {
		c.fail(aboutModel, i18n.Join([]i18n.Text{setup.NoModel, setup.HowToSetUp}, "\n"))
		return
	}
	if err := setup.CheckProviderKeys(set); err != nil {
		c.fail(aboutModel, i18n.Describe(err))
		return
	}
	if c.offline {
		c.skip(aboutModel)
		return
	}
	routes := chatRoutes(set, config)
	var tools []llm.Tool
	library := skill.NewLibrary(config.Services, config.Log)
	for _, offered := range library.For(ctx, skill.Scene{Persona: &persona.Persona{}, Personas: set}) {
		tools = append(tools, offered.Tool)
	}
	for i, route := range routes {
		if !slices.Contains(routes[:i], route) {
			c.checkChatModel(ctx, route, tools)
		}
	}
	if config.Embedder.Provider != nil {
		c.checkEmbedder(ctx, config.Embedder)
	}
}

// chatRoutes returns the personas' models, the selectable models, the background model and the
// vision model. A model may appear more than once.
func chatRoutes(set *persona.Set, config agent.Config) []llm.Route {
	characters := agent.New(config)
	var routes []llm.Route
	for _, p := range set.Personas {
		routes = append(routes, characters.Routes(set, p)...)
	}
	for _, name := range slices.Sorted(maps.Keys(set.Providers)) {
		if provider := set.Providers[name]; provider.Selectable {
			routes = append(routes, characters.Routes(set, &persona.Persona{Provider: name, Model: provider.Model})...)
		}
	}
	routes = append(routes, characters.BackgroundRoutes(set, set.Default)...)
	if config.VisionModel != "" {
		provider := llm.NewProvider(set.Providers[persona.DefaultProvider].Config, config.Log)
		routes = append(routes, llm.Route{Provider: provider, Model: config.VisionModel})
	}
	return routes
}

func (c *checker) checkChatModel(ctx context.Context, route llm.Route, tools []llm.Tool) {
	err := setup.Greet(ctx, route, tools)
	if errors.Is(err, llm.ErrEmpty) {
		c.fail(aboutModel, textSaysNothing.With(err))
		return
	}
	if err != nil {
		c.fail(aboutModel, textNoAnswer.With(err))
		return
	}
	model, err := route.Abilities(ctx)
	if err != nil {
		c.fail(aboutModel, i18n.Describe(err))
		return
	}
	images := textUnknown
	if model.Images != nil {
		images = yesNo(*model.Images)
	}
	embeds := tryEmbedding(ctx, llm.Route{Provider: route.Provider, Model: model.Model}) == nil
	c.ok(aboutModel, textAnswers.With(model.Model, setup.DescribeToolMode(ctx, route), images, model.Context, yesNo(embeds)))
}

func (c *checker) checkEmbedder(ctx context.Context, embedder llm.Route) {
	if err := tryEmbedding(ctx, embedder); err != nil {
		c.fail(aboutModel, textNoEmbeddings.With(err))
		return
	}
	c.ok(aboutModel, textEmbeds.With(embedder.Model))
}

func tryEmbedding(ctx context.Context, route llm.Route) error {
	_, err := route.Embed(ctx, []string{"hello"})
	return err
}

func yesNo(yes bool) i18n.Text {
	if yes {
		return textYes
	}
	return textNo
}
