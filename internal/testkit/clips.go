package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// Clip returns one of the Ogg Opus files that testdata/README.md lists, by its name without .ogg.
func Clip(t testing.TB, name string) []byte {
	t.Helper()
	ogg, err := os.ReadFile(filepath.Join(Root(), "internal", "testkit", "testdata", name+".ogg"))
	Must(t, err)
	return ogg
}
