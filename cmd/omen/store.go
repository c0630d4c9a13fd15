package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"strings"

	"omen/store"
	"omen/store/bolt"
	"omen/store/postgres"
)

func isPostgres(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// shown is a store's address without its password.
func shown(address string) string {
	if u, err := url.Parse(address); isPostgres(address) && err == nil {
		return u.Scheme + "://" + u.Host + u.Path
	} else if isPostgres(address) {
		return "the PostgreSQL store"
	}
	return address
}

// opened is a store, with its cluster if processes can share it.
type opened struct {
	store.Store
	cluster store.Cluster
}

func (a *app) openAt(address string) (s opened, err error) {
	if isPostgres(address) {
		s.Store, s.cluster, err = postgres.Open(context.Background(), address, postgres.Options{Key: a.key, Log: a.log})
	} else {
		s.Store, err = bolt.Open(address, bolt.Options{Key: a.key, Log: a.log})
	}
	switch {
	case errors.Is(err, store.ErrInUse):
		return s, fmt.Errorf("%w; stop that one first, or set OMEN_STORE to another file", err)
	case errors.Is(err, store.ErrKey) && a.key == nil:
		return s, fmt.Errorf("%s is encrypted, and OMEN_KEY is not set; nothing was changed", shown(address))
	case errors.Is(err, store.ErrKey):
		return s, fmt.Errorf("%w; nothing was changed. Set OMEN_KEY to the key that it was made with", err)
	}
	return s, err
}

func (a *app) openStore() (opened, error) {
	s, err := a.openAt(a.store)
	if err != nil {
		return s, err
	}
	if err := s.Whole(context.Background()); err != nil {
		return s, errors.Join(fmt.Errorf("%s: %w", shown(a.store), err), s.Close())
	}
	return s, nil
}

// withStore runs work on a store that is there already.
func withStore(work func(context.Context, *app, store.Store) error) error {
	a, err := load(slog.LevelWarn)
	if err != nil {
		return err
	}
	if !isPostgres(a.store) && !exists(a.store) {
		return fmt.Errorf("there is no store at %s; OMEN_STORE names it", a.store)
	}
	s, err := a.openStore()
	if errors.Is(err, store.ErrInUse) {
		return fmt.Errorf("%w. With OMEN_BACKUP_DIR set, the running bot makes its own copies", err)
	} else if err != nil {
		return err
	}
	ctx, cancel := interruptible()
	defer cancel()
	return errors.Join(work(ctx, a, s.Store), s.Close())
}

func copyStore(args []string) error {
	var to string
	if _, err := parseFlags(args, 0, func(flags *flag.FlagSet) { flags.StringVar(&to, "to", "", "") }); err != nil {
		return err
	}
	if _, err := storeAddress(to); to == "" || err != nil {
		return usagef("--to takes the path of a file or a postgres:// address")
	}
	return withStore(func(ctx context.Context, a *app, source store.Store) error {
		if to == a.store {
			return usagef("--to names the store that is being copied")
		}
		target, err := a.openAt(to)
		if err != nil {
			return err
		}
		err = source.CopyTo(ctx, target.Store, func(table string, rows int) { fmt.Fprintf(os.Stderr, "copied %d of %s\n", rows, table) })
		if err = errors.Join(err, target.Close()); err != nil {
			return fmt.Errorf("copy to %s: %w", shown(to), err)
		}
		fmt.Printf("copied %s to %s, and verified it. Set OMEN_STORE to the copy to use it\n", shown(a.store), shown(to))
		return nil
	})
}
