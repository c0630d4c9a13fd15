package tables

import (
	"context"

	"omen/store"
)

var allowances = records("allowances", Single, 2) // server: store.Allowance

func (s *Store) Allowance(ctx context.Context, server, day string) (store.Allowance, error) {
	return read(ctx, s, func(t *txn) store.Allowance { return get[store.Allowance](t, allowances, server, nil).On(day) })
}

func (s *Store) UpdateAllowance(ctx context.Context, server, day string, change func(*store.Allowance)) error {
	return s.update(ctx, func(t *txn) {
		t.lock("allowance " + server)
		allowance := get[store.Allowance](t, allowances, server, nil).On(day)
		change(&allowance)
		t.put(allowances, server, nil, allowance)
	})
}
