package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"sync"
	"time"

	"omen/agent/memory"
	"omen/agent/persona"
	"omen/store"
)

// castKeptFor is how long an unused cast stays in RAM.
const castKeptFor = 10 * time.Minute

// Casts builds each server's Cast, and keeps it until the file or the server's own
// personas change. It is safe for concurrent use.
type Casts struct {
	File  *persona.File
	Store store.Store
	// Memory makes the index by which a persona is found from a description.
	Memory *memory.Memory
	Now    func() time.Time

	mu sync.Mutex
	// byServer has, under "", the cast of all the servers that have no personas of their own.
	byServer map[string]*keptCast
}

type keptCast struct {
	cast *Cast
	// file and revision are what the cast was built from.
	file     *persona.Set
	revision int64
	used     time.Time
}

// Of returns a server's cast. key is its ServerKey.
func (c *Casts) Of(ctx context.Context, key string, server store.Server) (*Cast, error) {
	if server.Cast == 0 {
		key = ""
	}
	file := c.File.Current()
	if cast := c.kept(key, file, server.Cast); cast != nil {
		return cast, nil
	}

	set := file
	if key != "" {
		ids, cards, err := CardsOf(ctx, c.Store, key)
		if err != nil {
			return nil, err
		}
		set = file.With(ids, cards)
	}
	cast := newCast(set, c.Memory)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byServer == nil {
		c.byServer = map[string]*keptCast{}
	}
	c.byServer[key] = &keptCast{cast: cast, file: file, revision: server.Cast, used: c.Now()}
	return cast, nil
}

func (c *Casts) kept(key string, file *persona.Set, revision int64) *Cast {
	c.mu.Lock()
	defer c.mu.Unlock()
	kept := c.byServer[key]
	if kept == nil || kept.file != file || kept.revision != revision {
		return nil
	}
	kept.used = c.Now()
	return kept.cast
}

// DropUnused frees the casts of servers that have been quiet for a while.
func (c *Casts) DropUnused() {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.Now()
	maps.DeleteFunc(c.byServer, func(_ string, kept *keptCast) bool { return now.Sub(kept.used) > castKeptFor })
}

// CardsOf returns a server's own personas as they are stored.
func CardsOf(ctx context.Context, s store.Store, server string) (ids []string, cards []persona.Card, _ error) {
	stored, err := s.Personas(ctx, server)
	if err != nil {
		return nil, nil, err
	}
	for _, p := range stored {
		var card persona.Card
		if err := json.Unmarshal(p.Card, &card); err != nil {
			return nil, nil, fmt.Errorf("read the persona %s: %w", p.ID, err)
		}
		ids = append(ids, p.ID)
		cards = append(cards, card)
	}
	return ids, cards, nil
}
