package turn

import (
	"context"
	"fmt"
	"slices"

	"omen/agent/internal/lore"
	"omen/store"
)

// findLore searches only once for each persona in a turn, as some entries go by chance.
func (t *turn) findLore(ctx context.Context) error {
	if t.Lore.Of == t.Persona {
		return nil
	}
	shared, err := t.runner.Lore.For(ctx, t.State)
	if err != nil {
		return fmt.Errorf("read the shared lore: %w", err)
	}
	// A /forget in a thread's parent can take such a book, and must then stop this turn.
	isWrittenInParent := func(book *lore.Shelved) bool {
		return book.Author != "" && book.Channel != "" && book.Channel != t.channel()
	}
	if slices.ContainsFunc(shared, isWrittenInParent) {
		t.runner.Tasks.HoldMemory(ctx, []store.Session{{Place: store.Place{Channel: t.Session.Parent}}})
	}
	t.Lore = t.FindLore(shared)
	return nil
}
