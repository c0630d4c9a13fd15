package turn

import (
	"context"

	"omen/store"
)

// RecoverChannel has the stored but unanswered messages of one channel answered.
func (d *Desk) RecoverChannel(ctx context.Context, place store.Place) error {
	return d.recoverChannel(ctx, place)
}
