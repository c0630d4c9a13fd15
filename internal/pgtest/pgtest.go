// Package pgtest gives tests a database on the real PostgreSQL that .ci/postgres starts.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"omen/internal/testkit"
)

// New returns the address of an empty database that lasts as long as the test.
func New(t testing.TB) string { return create(t, "TEST_POSTGRES") }

// NewRestartable is like New, on a spare server that the test may restart. It also
// returns the shell command that restarts the server.
func NewRestartable(t testing.TB) (address, restart string) {
	// Packages are tested side by side, so a lock on the main server gives each
	// test sole use of the spare server.
	holder, err := pgx.Connect(context.Background(), serverAt(t, "TEST_POSTGRES"))
	testkit.Must(t, err)
	t.Cleanup(func() { holder.Close(context.Background()) })
	_, err = holder.Exec(context.Background(), "SELECT pg_advisory_lock(1)")
	testkit.Must(t, err)
	return create(t, "TEST_POSTGRES_SPARE"), os.Getenv("TEST_POSTGRES_RESTART")
}

// serverAt returns the address in an environment variable. Without an address, the
// test is skipped, or fails if TEST_POSTGRES_REQUIRED is set.
func serverAt(t testing.TB, variable string) string {
	t.Helper()
	server := os.Getenv(variable)
	if server == "" {
		if os.Getenv("TEST_POSTGRES_REQUIRED") != "" {
			t.Fatalf("%s is not set, and this run may not skip PostgreSQL", variable)
		}
		t.Skipf("needs a PostgreSQL at %s; .ci/postgres starts one", variable)
	}
	return server
}

func create(t testing.TB, variable string) string {
	t.Helper()
	server := serverAt(t, variable)
	address, err := url.Parse(server)
	testkit.Must(t, err)
	name := "omen_test_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE DATABASE "+name)
	t.Cleanup(func() { Exec(t, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = "/" + name
	return address.String()
}

// Exec runs a statement, and returns how many rows it gave or changed.
func Exec(t testing.TB, address, sql string, args ...any) int64 {
	t.Helper()
	conn, err := pgx.Connect(context.Background(), address)
	testkit.Must(t, err)
	defer conn.Close(context.Background())
	tag, err := conn.Exec(context.Background(), sql, args...)
	testkit.Must(t, err)
	return tag.RowsAffected()
}
