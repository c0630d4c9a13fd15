package oldstores

import (
	"bytes"
	"compress/gzip"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"omen/internal/pgtest"
	"omen/internal/testkit"
	"omen/store"
	"omen/store/bolt"
	"omen/store/postgres"
)

var remakeInto = flag.String("remake-into", "", "the folder in which TestRemake writes the stores")

// TestRemake writes testdata. It is of use only inside the released commit.
func TestRemake(t *testing.T) {
	if *remakeInto == "" {
		t.Skip("the remake script runs this")
	}
	var listings [][]string
	fillAndClose := func(s store.Store) {
		fill(t, s)
		listings = append(listings, readAll(t, s))
		testkit.Must(t, s.Close())
	}
	for name, key := range map[string][]byte{"plain": nil, "sealed": key} {
		path := filepath.Join(t.TempDir(), "omen.db")
		fillAndClose(openBolt(t, path, key))
		file, err := os.ReadFile(path)
		testkit.Must(t, err)
		writeFixture(t, name+".bolt", file)

		address := pgtest.New(t)
		fillAndClose(openPostgres(t, address, key))
		writeFixture(t, name+".sql", dumpDatabase(t, address))
	}
	// One listing serves for all of the stores.
	for _, listing := range listings {
		testkit.Equal(t, listing, listings[0])
	}
	writeFixture(t, "listing.txt", []byte(strings.Join(listings[0], "\n")))
}

func openBolt(t *testing.T, path string, key []byte) store.Store {
	s, err := bolt.Open(path, bolt.Options{Key: key})
	testkit.Must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func openPostgres(t *testing.T, address string, key []byte) store.Store {
	s, _, err := postgres.Open(t.Context(), address, postgres.Options{Key: key})
	testkit.Must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

// dumpPreamble matches the lines that only psql, or one version of PostgreSQL, understands.
var dumpPreamble = regexp.MustCompile(`(?m)^(?:\\|--|SET |SELECT pg_catalog).*\n`)

func dumpDatabase(t *testing.T, address string) []byte {
	command := exec.Command("pg_dump", "--inserts", "--no-owner", "--no-privileges", address)
	command.Stderr = os.Stderr
	dump, err := command.Output()
	testkit.Must(t, err)
	return dumpPreamble.ReplaceAll(dump, nil)
}

func writeFixture(t *testing.T, name string, data []byte) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(data)
	testkit.Must(t, err)
	testkit.Must(t, writer.Close())
	testkit.Must(t, os.WriteFile(filepath.Join(*remakeInto, name+".gz"), packed.Bytes(), 0o644))
}
