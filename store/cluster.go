package store

import "context"

// Cluster coordinates the processes that share a store.
type Cluster interface {
	// Claim waits until this process alone holds one of so many shards. The hold
	// outlasts ctx: it ends when it is lost, or when the store is closed.
	Claim(ctx context.Context, shard, of int) (Lease, error)
	// Exclusively runs work while no other process runs any under the same number.
	Exclusively(ctx context.Context, number int, work func()) error

	// Announce tells every other process of an erasure.
	Announce(ctx context.Context, erased Erased) error
	// Listen calls hear for each announcement until ctx ends. It gives an empty
	// one whenever some may have been missed.
	Listen(ctx context.Context, hear func(Erased))
}

// Lease is the hold on a shard.
type Lease interface {
	context.Context
	// Held is false as soon as the hold is in doubt, as in a process that was frozen.
	Held() bool
}

// Erased names a person who is being forgotten, and one channel in
// which that changed the store, if any.
type Erased struct {
	Person  string `json:"person"`
	Channel string `json:"channel,omitempty"`
	// Server, if set, is the only server in which the person is forgotten.
	Server string `json:"server,omitempty"`
}
