package storage

import (
	"context"
	"maps"
	"sync"

	"omen/store"
)

// allowancesInRAM stands in for a store that cannot keep allowances.
type allowancesInRAM struct {
	mu       sync.Mutex
	byServer map[string]store.Allowance
}

func (a *allowancesInRAM) Allowance(_ context.Context, server, day string) (store.Allowance, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.byServer[server].On(day), nil
}

func (a *allowancesInRAM) UpdateAllowance(_ context.Context, server, day string, change func(*store.Allowance)) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	allowance := a.byServer[server].On(day)
	allowance.ByMember = maps.Clone(allowance.ByMember) // A reader may still have the old map.
	change(&allowance)
	if a.byServer == nil {
		a.byServer = map[string]store.Allowance{}
	}
	a.byServer[server] = allowance
	return nil
}
