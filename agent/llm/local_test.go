package llm

import (
	"log/slog"
	"testing"

	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestAutoRoutesOnlySmallLocalModels(t *testing.T) {
	for _, c := range []struct {
		listed, mode string
		routed       bool
	}{
		{`{"id":"model.gguf","meta":{"n_params":2533539840}}`, ToolsAuto, true},
		{`{"id":"model.gguf","meta":{"n_params":27000000000}}`, ToolsAuto, false},
		{`{"id":"qwen3:4b-instruct"}`, ToolsAuto, true},
		{`{"id":"google/gemma-4-E2B-it"}`, "", true},
		{`{"id":"qwen3-30b-a3b"}`, ToolsAuto, false},
		{`{"id":"gpt-5"}`, ToolsAuto, false},
		{`{"id":"qwen3:4b"}`, ToolsNative, false},
		{`{"id":"qwen3:4b"}`, ToolsPrompt, false},
		{`{"id":"gpt-5"}`, ToolsRouted, true},
	} {
		server := fakemodel.New(t, nil)
		server.Serve("/v1/models", `{"data":[`+c.listed+`]}`)
		provider := NewProvider(Config{BaseURL: server.URL, ToolMode: c.mode}, slog.New(slog.DiscardHandler))
		routed, err := Route{Provider: provider}.IsRouted(t.Context())
		testkit.Must(t, err)
		if routed != c.routed {
			t.Errorf("%s in mode %q: routed is %v", c.listed, c.mode, routed)
		}
	}

	hosted := NewProvider(Config{BaseURL: "https://models.example/v1"}, slog.New(slog.DiscardHandler))
	testkit.Equal(t, hosted.isSmallAndLocal(&model{name: "llama-3b", server: &server{}}), false)
}
