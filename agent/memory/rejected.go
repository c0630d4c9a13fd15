package memory

import (
	"context"
	"errors"
	"slices"

	"omen/agent/llm"
	"omen/store"
)

// harmless is a talk to which no filter objects.
var harmless = []store.Message{{Author: "guest", Speaker: "Guest", Text: "Good morning."}}

// summarizeAroundRejection summarises a block that the server has rejected, without the known
// facts and the lines that it rejects. It fails if the server rejects a harmless talk too, as
// the block is then not the cause.
func summarizeAroundRejection(ctx context.Context, routes []llm.Route, block Block) (Digest, error) {
	if err := trySummary(ctx, routes, harmless); err != nil {
		return Digest{}, err
	}
	block.Messages = slices.Clone(block.Messages)
	if err := leaveOutRejected(ctx, routes, block.Messages); err != nil {
		return Digest{}, err
	}
	// Lines that pass apart may be rejected together. What is not covered here comes in a later part.
	for {
		d := &digester{Block: block, hidesKnown: true}
		digest, err := d.summarize(ctx, routes)
		switch {
		case !errors.Is(err, llm.ErrRejected):
			return digest, err
		case !block.SummaryOnly: // The server may object to the facts that the model draws.
			block.SummaryOnly = true
		case len(block.Messages) == 1:
			return Digest{Summary: store.Summary{First: block.Messages[0].Seq, Last: block.Messages[0].Seq}}, nil
		default:
			block.Messages = block.Messages[:len(block.Messages)/2]
		}
	}
}

// leaveOutRejected finds the rejected messages by halving, and marks them so that no
// transcript has them. The messages must be the caller's own copies.
func leaveOutRejected(ctx context.Context, routes []llm.Route, messages []store.Message) error {
	err := trySummary(ctx, routes, messages)
	if !errors.Is(err, llm.ErrRejected) {
		return err
	}
	if len(messages) == 1 {
		messages[0].Withheld = true
		return nil
	}
	half := len(messages) / 2
	if err := leaveOutRejected(ctx, routes, messages[:half]); err != nil {
		return err
	}
	return leaveOutRejected(ctx, routes, messages[half:])
}

// trySummary asks for a summary only to see whether the server gives one. A filter may stop
// the answer as well as the prompt, so a shorter request would not tell.
func trySummary(ctx context.Context, routes []llm.Route, messages []store.Message) error {
	shown := slices.DeleteFunc(slices.Clone(messages), func(m store.Message) bool { return !isSummarised(m) })
	if len(shown) == 0 {
		return nil
	}
	d := &digester{Block: Block{Messages: shown, SummaryOnly: true}}
	_, err := llm.Chat{Routes: routes, Background: true, Build: d.build}.Run(ctx)
	if errors.Is(err, llm.ErrEmpty) {
		return nil
	}
	return err
}
