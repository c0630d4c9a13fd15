package llm

import (
	"context"
	"net/http"

	openai "github.com/sashabaranov/go-openai"

	"omen/internal/i18n"
)

var (
	textNotEmbedded = i18n.Text{EN: "embed with %s: %w", JA: "%s で埋め込みを作れません：%w"}
	textVectorCount = i18n.Text{
		EN: "embed with %s: got %d vectors for %d texts",
		JA: "%[1]s で埋め込みを作れません：%[3]d 件の文に対して、ベクトルが %[2]d 件返りました",
	}
	textVectorLength = i18n.Text{
		EN: "embed with %s: the vectors are empty or of unequal length",
		JA: "%s で埋め込みを作れません：ベクトルが空か、長さがそろっていません",
	}
)

type doer func(*http.Request) (*http.Response, error)

func (do doer) Do(req *http.Request) (*http.Response, error) { return do(req) }

// Embed returns a vector for each text. It makes one attempt, and takes none of
// the chat slots.
func (r Route) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if !hasBudget(ctx) {
		return nil, ErrBudget
	}
	address, err := r.Provider.address(ctx)
	if err != nil {
		return nil, err
	}
	config := openai.DefaultConfig(r.Provider.config.APIKey)
	config.BaseURL = address
	config.HTTPClient = doer(func(req *http.Request) (*http.Response, error) {
		resp, err := r.Provider.do(req)
		if err != nil {
			return nil, hideQuotes(err, texts)
		}
		resp.Body = http.MaxBytesReader(nil, resp.Body, maxResponse)
		return resp, nil
	})
	request := openai.EmbeddingRequestStrings{Input: texts, Model: openai.EmbeddingModel(r.Model)}
	answer, err := openai.NewClientWithConfig(config).CreateEmbeddings(ctx, request)
	if err != nil {
		return nil, i18n.Errorf(textNotEmbedded, r.Model, err)
	}
	spend(ctx, embeddingUsage(answer.Usage, texts))
	if len(answer.Data) != len(texts) {
		return nil, i18n.Errorf(textVectorCount, r.Model, len(answer.Data), len(texts))
	}
	vectors := make([][]float32, len(texts))
	for i, item := range answer.Data {
		// Gemini sends no index, so only the first zero is taken at its word.
		if item.Index > 0 && item.Index < len(texts) {
			i = item.Index
		} else if vectors[0] == nil {
			i = 0
		}
		vectors[i] = item.Embedding
	}
	for _, vector := range vectors {
		if len(vector) == 0 || len(vector) != len(vectors[0]) {
			return nil, i18n.Errorf(textVectorLength, r.Model)
		}
	}
	return vectors, nil
}

// embeddingUsage returns the server's token count, or an estimate if it gave none.
func embeddingUsage(reported openai.Usage, texts []string) Usage {
	if tokens := max(reported.PromptTokens, reported.TotalTokens); tokens > 0 {
		return Usage{Prompt: tokens}
	}
	var all size
	for _, text := range texts {
		all = all.plus(measure(text))
	}
	return Usage{Prompt: defaultMeter.tokens(all), Estimated: true}
}
