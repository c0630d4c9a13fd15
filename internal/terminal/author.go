package terminal

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"strings"

	"omen/internal/setup/typed"
)

// AuthorID returns a lasting id for someone who is known only by name. The id is
// a hash, because the store does not encrypt ids.
func AuthorID(name string) string {
	sum := sha256.Sum256([]byte(strings.ToLower(typed.Narrow(name))))
	return "name:" + hex.EncodeToString(sum[:8])
}

// UserName returns the login name of whoever runs Omen.
func UserName() string { return cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), "you") }
