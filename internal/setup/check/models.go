package check

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"omen/agent"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/localmodel"
	"omen/internal/setup"
)

// checkBuiltinModel reports whether the model can be started. It downloads nothing.
func (c *checker) checkBuiltinModel(ctx context.Context, files *localmodel.Installation) bool {
	if err := files.Check(ctx); err != nil {
		c.fail("model", err.Error())
		return false
	}
	if !files.IsComplete() {
		size := localmodel.Gigabytes(files.Remaining())
		c.note("model", fmt.Sprintf("%s is not installed yet; omen will download %s into %s when it starts", files.Model.Title, size, files.Dir))
		return false
	}
	c.ok("model", fmt.Sprintf("Omen runs %s itself, and llama-server works here", files.Model.Title))
	return true
}

// checkModels has each model that an agent would use answer once. Only a real
// request shows what a server accepts.
func (c *checker) checkModels(ctx context.Context, config agent.Config) {
	set := config.Personas.Current()
	if setup.LacksProvider(set) {
		c.fail("model", setup.NoModel+"\n"+setup.HowToSetUp)
		return
	}
	if c.offline {
		c.skip("model")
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
		c.fail("model", err.Error()+"\nThe server answers, but the model says nothing. It may be no chat model, or may spend its whole context on reasoning")
		return
	}
	if err != nil {
		c.fail("model", err.Error()+"\nIs the server running, and are OPENAI_BASE_URL, OPENAI_API_KEY and OMEN_MODEL (or the persona's provider) right?")
		return
	}
	model, err := route.Abilities(ctx)
	if err != nil {
		c.fail("model", err.Error())
		return
	}
	images := "unknown"
	if model.Images != nil {
		images = yesNo(*model.Images)
	}
	embeds := tryEmbedding(ctx, llm.Route{Provider: route.Provider, Model: model.Model}) == nil
	c.ok("model", fmt.Sprintf("%s answers\ntools: %s; images: %s; context: %d tokens; embeddings: %s",
		model.Model, setup.DescribeToolMode(ctx, route), images, model.Context, yesNo(embeds)))
}

func (c *checker) checkEmbedder(ctx context.Context, embedder llm.Route) {
	if err := tryEmbedding(ctx, embedder); err != nil {
		c.fail("model", err.Error()+"\nCheck OMEN_EMBEDDING_MODEL and OMEN_EMBEDDING_URL; llama.cpp needs --embeddings")
		return
	}
	c.ok("model", embedder.Model+" gives embeddings")
}

func tryEmbedding(ctx context.Context, route llm.Route) error {
	_, err := route.Embed(ctx, []string{"hello"})
	return err
}

func yesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
