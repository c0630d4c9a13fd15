package setup

import (
	"context"

	"omen/agent/llm"
	"omen/internal/i18n"
)

var (
	textRouted   = i18n.Text{EN: "routed", JA: "ルーター方式（routed）"}
	textNative   = i18n.Text{EN: "native", JA: "ネイティブ（native）"}
	textInPrompt = i18n.Text{EN: "in the prompt", JA: "プロンプト方式（prompt）"}
)

// Greet has a model answer one short message, to show that it can chat and that
// it accepts the tools.
func Greet(ctx context.Context, route llm.Route, tools []llm.Tool) error {
	greeting := llm.Request{Messages: []llm.Message{{Text: "Say hello in one word."}}, Tools: tools, MaxTokens: 64}
	chat := llm.Chat{Routes: []llm.Route{route}, Build: func(llm.Room) llm.Request { return greeting }}
	_, err := chat.Run(ctx)
	return err
}

// DescribeToolMode says how a model calls skills. The route must have been reached
// already, so that its abilities are known.
func DescribeToolMode(ctx context.Context, route llm.Route) i18n.Text {
	model, _ := route.Abilities(ctx)
	routed, _ := route.IsRouted(ctx)
	switch {
	case routed:
		return textRouted
	case model.NativeTools:
		return textNative
	}
	return textInPrompt
}
