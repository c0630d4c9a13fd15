// Package testkit holds small helpers that tests of several packages need.
package testkit

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/google/jsonschema-go/jsonschema"
	_ "pgregory.net/rapid" // registers the flag that is set below
)

// Property tests are seeded, so that a run is steady. -rapid.seed overrides it.
func init() { flag.Set("rapid.seed", "1") }

// LimitChecks has a slow property test try fewer cases, unless -rapid.checks is given.
func LimitChecks(t testing.TB, n int) {
	if checks := flag.Lookup("rapid.checks"); checks.Value.String() == checks.DefValue {
		checks.Value.Set(strconv.Itoa(n))
		t.Cleanup(func() { checks.Value.Set(checks.DefValue) })
	}
}

// Root returns the module's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Shared returns a file of the evaluation data that may lie in a folder named
// shared beside the module. Its licences keep it out of the repository.
func Shared(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(Root(), "..", "shared", name))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("needs ../shared/%s", name)
	}
	Must(t, err)
	return data
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Lines decodes JSON Lines.
func Lines[T any](t testing.TB, data []byte) (all []T) {
	t.Helper()
	for line := range bytes.Lines(data) {
		var item T
		Must(t, json.Unmarshal(line, &item))
		all = append(all, item)
	}
	return all
}

// Schema decodes a JSON Schema and keeps the order of its properties.
func Schema(t testing.TB, data []byte) *jsonschema.Schema {
	t.Helper()
	var schema jsonschema.Schema
	var raw struct{ Properties json.RawMessage }
	Must(t, errors.Join(json.Unmarshal(data, &schema), json.Unmarshal(data, &raw)))
	properties := json.NewDecoder(bytes.NewReader(raw.Properties))
	properties.Token() // This skips the opening brace.
	for properties.More() {
		key, err := properties.Token()
		Must(t, errors.Join(err, properties.Decode(new(json.RawMessage))))
		schema.PropertyOrder = append(schema.PropertyOrder, key.(string))
	}
	return &schema
}

// Eventually polls until a condition holds. It fails the test after a time that
// only broken code should reach.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for !condition() {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// patience is how long Eventually waits. The race detector makes some work twenty times slower.
var patience = 2 * time.Minute

// Equal fails the test, with a diff, unless the values are equal.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

// Contains fails the test unless the text has each of the parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

// Lacks fails the test if the text has any of the parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q should not be in:\n%s", part, text)
		}
	}
}

// Live returns the address and name of a real model, as .ci/live sets them.
func Live(t testing.TB) (address, model string) {
	t.Helper()
	address = os.Getenv("LIVE_URL")
	if address == "" {
		t.Skip("needs a real model at LIVE_URL; .ci/live starts one")
	}
	BePatient()
	return address, os.Getenv("LIVE_MODEL")
}

// BePatient has Eventually wait as long as a real model may take.
func BePatient() { patience = 15 * time.Minute }
