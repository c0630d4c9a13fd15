// Package llm puts any OpenAI-compatible model behind one streaming call.
//
// It finds out by itself what a server and model can do, and hides the
// differences: a caller sees the same calls whether they arrived natively or
// in text, and never sees markup or reasoning.
package llm

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/google/jsonschema-go/jsonschema"
)

// Request is a conversation for the model to continue.
type Request struct {
	System   string
	Messages []Message
	Tools    []Tool
	// NoCalls asks for words only. Tools then serve just to hide a call that
	// the model writes all the same.
	NoCalls bool
	// Schema asks for JSON of this shape, where the server can enforce it.
	Schema      *jsonschema.Schema
	Temperature *float64
	// MaxTokens limits the reply. Zero leaves it the rest of the context, up to 4,096.
	// A model that cannot stop reasoning gets more, for the reasoning.
	MaxTokens int
	// AvoidsRepeats has llama.cpp steer the reply away from long phrases that the prompt has.
	// Other servers have no such setting.
	AvoidsRepeats bool
	// WantsOdds asks for the Reply's Odds.
	WantsOdds bool
	// Thought means that the messages ask for a <thought> before the reply.
	Thought bool
	// Lang is the language of any instructions that this package adds.
	Lang string

	// Speaker is the name under which the model speaks. The reply is cut where
	// it begins to speak for one of Others.
	Speaker string
	Others  []string
	// Trim, if set, returns the part of a reply that is the Speaker's own, and reports whether
	// that part has ended. It is given each draft, and then the whole. It also gets a name of
	// Others that opens the reply, which is otherwise dropped as a slip.
	Trim func(text string, isDraft bool) (own string, isOver bool)
}

// Message is something that the model was told, or said.
type Message struct {
	FromModel bool
	Text      string
	// Calls, with their results, follow the text of a message from the model.
	Calls []Call
	// Images go only to a model whose Room sees them.
	Images []Image
}

// Image is a picture with its media type.
type Image struct {
	Type string
	Data []byte
}

// Tool is a function that the model may call.
type Tool struct {
	Name        string
	Description string
	// Parameters must not change after their first use in a request, as their JSON is cached.
	Parameters *jsonschema.Schema
}

// Call is one use of a tool. It may name a tool that does not exist, and its
// Arguments may not be valid JSON.
type Call struct {
	ID        string
	Name      string
	Arguments string
	Result    string
	// Extra is provider data that must accompany the call in later requests. It may
	// hold reasoning, which WithoutReasoning removes.
	Extra json.RawMessage
}

// Reply is what the model said and called.
type Reply struct {
	Text  string
	Calls []Call
	// Thought is what the model thought first, if the request asked for that.
	Thought string
	// Odds are nil unless the request wanted them and the server gives them.
	Odds  Odds
	Usage Usage
}

func (r Reply) isEmpty() bool { return r.Text == "" && len(r.Calls) == 0 }

// Usage counts a request's tokens.
type Usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	// Cost is zero unless the provider reports one.
	Cost float64 `json:"cost"`
	// Estimated marks counts that the server did not give.
	Estimated bool `json:"-"`
}

// Budget limits the tokens that requests for replies and embeddings may use.
type Budget struct {
	// HasRoom is asked before each request, once the request has its slot.
	HasRoom func() bool
	// Spend is told of each request that a server took up, even if the request then fails.
	Spend func(Usage)
}

// ErrBudget refuses a request for which the budget has no room.
var ErrBudget = errors.New("the token budget is spent")

type budgetKey struct{}

// WithBudget returns a context whose requests count against a budget.
func WithBudget(ctx context.Context, budget Budget) context.Context {
	return context.WithValue(ctx, budgetKey{}, budget)
}

func hasBudget(ctx context.Context) bool {
	budget, isLimited := ctx.Value(budgetKey{}).(Budget)
	return !isLimited || budget.HasRoom()
}

func spend(ctx context.Context, usage Usage) {
	if budget, isLimited := ctx.Value(budgetKey{}).(Budget); isLimited {
		budget.Spend(usage)
	}
}

// Route names a model on a provider. An empty Model means the provider's own.
type Route struct {
	Provider *Provider
	Model    string
}
