package postgres

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"testing"
	"time"

	"omen/internal/pgtest"
	"omen/internal/testkit"
	"omen/store"
	"omen/store/internal/storetest"
)

var key = bytes.Repeat([]byte{7}, 32)

func open(t *testing.T, address string, key []byte) (store.Store, store.Cluster) {
	t.Helper()
	s, cluster, err := Open(t.Context(), address, Options{Key: key, Log: new(testkit.Log).Logger()})
	testkit.Must(t, err)
	t.Cleanup(func() { s.Close() })
	return s, cluster
}

func TestStore(t *testing.T) {
	for name, key := range map[string][]byte{"plain": nil, "sealed": key} {
		t.Run(name, func(t *testing.T) {
			storetest.Run(t, func(t *testing.T) store.Store {
				s, _ := open(t, pgtest.New(t), key)
				return s
			})
		})
	}
}

var here = store.Place{Channel: "1", Server: "9"}

func say(ctx context.Context, s store.Store, text string) error {
	_, err := s.Hear(ctx, here, "ja", []store.Message{{ID: fmt.Sprintf("%x", text), Author: "a", Text: text, Time: time.Now()}})
	return err
}

func TestProcessesThatStartTogetherMigrateAndEncryptOnce(t *testing.T) {
	t.Parallel()
	address := pgtest.New(t)
	together := func(key []byte) {
		var wg sync.WaitGroup
		for i := range 6 {
			wg.Go(func() {
				s, _, err := Open(t.Context(), address, Options{Key: key})
				if err == nil {
					err = errors.Join(say(t.Context(), s, fmt.Sprint("合言葉", i)), s.Close())
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
	}
	readable := func() int64 {
		return pgtest.Exec(t, address, "SELECT FROM omen_messages WHERE position($1 IN value) > 0", []byte("合言葉"))
	}
	together(nil)
	testkit.Equal(t, readable(), 6)
	together(key)
	testkit.Equal(t, readable(), 0)
	s, _ := open(t, address, key)
	messages, err := s.Messages(t.Context(), here.Channel, 0, store.End)
	testkit.Must(t, err)
	testkit.Equal(t, len(messages), 6)

	for _, wrong := range [][]byte{nil, bytes.Repeat([]byte{8}, 32)} {
		_, _, err := Open(t.Context(), address, Options{Key: wrong})
		testkit.Equal(t, errors.Is(err, store.ErrKey), true)
	}
	pgtest.Exec(t, address, "INSERT INTO omen_format VALUES (99)")
	_, _, err = Open(t.Context(), address, Options{Key: key})
	testkit.Contains(t, fmt.Sprint(err), "upgrade Omen")
}

// Each process guesses from the rows that it saw last, and here the other keeps changing them.
func TestWrongGuessesLoseNoWrite(t *testing.T) {
	t.Parallel()
	address := pgtest.New(t)
	first, _ := open(t, address, key)
	second, _ := open(t, address, key)
	const writers, writes = 4, 10
	var wg sync.WaitGroup
	for writer := range writers {
		s := []store.Store{first, second}[writer%2]
		wg.Go(func() {
			for i := range writes {
				said := say(t.Context(), s, fmt.Sprint("第", writer, "-", i))
				spent := s.Spend(t.Context(), here.Server, store.Usage{Day: "2026-04-01", Tokens: 1})
				if err := errors.Join(said, spent); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	testkit.Must(t, say(t.Context(), second, "第0-0")) // It is known already.
	messages, err := first.Messages(t.Context(), here.Channel, 0, store.End)
	testkit.Must(t, err)
	_, spent, err := first.Spent(t.Context(), here.Server, "2026-04-01")
	testkit.Must(t, err)
	testkit.Equal(t, []int{len(messages), int(spent.Tokens)}, []int{writers * writes, writers * writes})

	session, err := first.Session(t.Context(), here)
	testkit.Must(t, err)
	_, err = second.Erase(t.Context(), here.Channel, store.Erasure{All: true})
	testkit.Must(t, err)
	_, err = first.SaveReply(t.Context(), here.Channel, session.Epoch, store.Message{Persona: "p", Text: "秘密", Time: time.Now()})
	testkit.Equal(t, errors.Is(err, store.ErrStale), true)
	testkit.Equal(t, pgtest.Exec(t, address, "SELECT FROM omen_messages"), 0)
}

func TestAShardHasOneOwner(t *testing.T) {
	t.Parallel()
	address := pgtest.New(t)
	first, owner := open(t, address, nil)
	_, standby := open(t, address, nil)
	lease, err := owner.Claim(t.Context(), 1, 2)
	testkit.Must(t, err)
	// A first claim may wait for last owners, which would pass for a refusal below.
	_, err = standby.Claim(t.Context(), 0, 2)
	testkit.Must(t, err)
	for _, of := range []int{2, 4} { // the same shard, and one that overlaps it
		brief, cancel := context.WithTimeout(t.Context(), 3*heartbeatInterval)
		_, err = standby.Claim(brief, of-1, of)
		cancel()
		testkit.Equal(t, errors.Is(err, context.DeadlineExceeded) && lease.Held(), true)
	}
	first.Close()
	taken, err := standby.Claim(t.Context(), 1, 2)
	testkit.Must(t, err)
	testkit.Equal(t, []bool{lease.Held(), taken.Held()}, []bool{false, true})
}

func TestWritesRideOutACrashOfTheDatabase(t *testing.T) {
	t.Parallel()
	address, restart := pgtest.NewRestartable(t)
	s, cluster := open(t, address, key)
	lease, err := cluster.Claim(t.Context(), 0, 1)
	testkit.Must(t, err)
	restarted := make(chan error, 1)
	go func() { restarted <- exec.Command("sh", "-c", restart).Run() }()
	written := 0
	for ; len(restarted) == 0; written++ {
		testkit.Must(t, say(t.Context(), s, fmt.Sprint("第", written)))
	}
	testkit.Must(t, <-restarted)
	<-lease.Done()
	messages, err := s.Messages(t.Context(), here.Channel, 0, store.End)
	testkit.Must(t, err)
	testkit.Equal(t, len(messages), written)
}
