package tables

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"omen/store"
)

func (s *Store) Servers(ctx context.Context) (map[string]store.Server, error) {
	return read(ctx, s, func(t *txn) map[string]store.Server {
		all := map[string]store.Server{}
		t.scan(channelsByServer, Span{}, func(row Row) { all[row.Owner] = store.Server{} })
		t.scan(lives, Span{}, func(row Row) { all[row.Owner] = store.Server{} })
		t.scan(servers, Span{}, func(row Row) { all[row.Owner] = decode[store.Server](t, row.Value) })
		return all
	})
}

func (s *Store) Server(ctx context.Context, id string) (store.Server, error) {
	return read(ctx, s, func(t *txn) store.Server { return get[store.Server](t, servers, id, nil) })
}

func (t *txn) updateServer(id string, change func(*store.Server)) store.Server {
	t.lock("server " + id)
	server := get[store.Server](t, servers, id, nil)
	change(&server)
	if reflect.ValueOf(server).IsZero() {
		t.clear(id, servers)
	} else {
		t.put(servers, id, nil, server)
	}
	return server
}

func (s *Store) UpdateServer(ctx context.Context, id string, change func(*store.Server)) (server store.Server, _ error) {
	err := s.update(ctx, func(t *txn) { server = t.updateServer(id, change) })
	return server, err
}

func (s *Store) DropServer(ctx context.Context, id string) error {
	return s.update(ctx, func(t *txn) {
		t.dropLorebooks(id, func(store.Lorebook) bool { return true })
		t.clear(id, servers, usage, allowances, lives, personas, avatars)
		t.clear(listOf(id), reportsByTime)
		t.scrub()
	})
}

func (s *Store) Life(ctx context.Context, server, persona string) (store.Life, error) {
	return read(ctx, s, func(t *txn) store.Life { return get[store.Life](t, lives, server, []byte(persona)) })
}

func (s *Store) UpdateLife(ctx context.Context, server, persona string, change func(*store.Life)) error {
	return s.update(ctx, func(t *txn) { t.updateLife(server, persona, change) })
}

func (t *txn) updateLife(server, persona string, change func(*store.Life)) {
	t.lock("life " + server)
	life := get[store.Life](t, lives, server, []byte(persona))
	change(&life)
	t.put(lives, server, []byte(persona), life)
}

func (s *Store) Personas(ctx context.Context, server string) ([]store.Persona, error) {
	return read(ctx, s, func(t *txn) (all []store.Persona) {
		t.scan(personas, Span{Owner: server}, func(row Row) {
			all = append(all, store.Persona{ID: string(row.Key), Card: decode[json.RawMessage](t, row.Value)})
		})
		return all
	})
}

func (s *Store) Avatar(ctx context.Context, server, persona string) ([]byte, error) {
	return read(ctx, s, func(t *txn) []byte { return get[[]byte](t, avatars, server, []byte(persona)) })
}

func (s *Store) SavePersona(ctx context.Context, server string, p store.Persona, avatar []byte, most int) error {
	return s.update(ctx, func(t *txn) {
		t.updateServer(server, func(s *store.Server) { s.Cast = max(s.Cast+1, time.Now().UnixNano()) })
		key := []byte(p.ID)
		known := t.keys(personas, server)
		switch {
		case p.Card == nil:
			t.remove(personas, server, key)
			t.remove(avatars, server, key)
			t.dropLorebooks(server, func(book store.Lorebook) bool { return book.Persona == p.ID })
			t.scrub()
		case !slices.Contains(known, p.ID) && len(known) >= most:
			t.fail(store.ErrFull)
		default:
			t.put(personas, server, key, p.Card)
			if avatar != nil {
				t.put(avatars, server, key, avatar)
			}
		}
	})
}
