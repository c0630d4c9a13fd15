package persona

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"omen/internal/lazyregexp"
)

// This file has the rules for a persona's name and id.

const (
	// MaxName is the greatest length of a persona's name, in characters.
	MaxName = 80
	// maxID is the greatest length of an id, in characters.
	maxID = 64
)

var (
	refusedName = lazyregexp.New(`(?i)clyde|discord|^(?:everyone|here)$`)
	notInID     = lazyregexp.New(`[^\pL\pN]+`)
)

func nameTooLong(name string) bool { return utf8.RuneCountInString(name) > MaxName }

// NameRefused reports whether Discord refuses a name for a webhook.
func NameRefused(name string) bool { return refusedName.MatchString(name) }

// ValidID reports whether a persona may have the id.
func ValidID(id string) bool {
	forbidden := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' && r != '-' }
	return id != "" && utf8.RuneCountInString(id) <= maxID && !strings.ContainsFunc(id, forbidden)
}

// IDFor turns a name into an id, and cuts the id to most characters. A name with
// no letter or digit gives its Digest.
func IDFor(name string, most int) string {
	id := []rune(strings.Trim(notInID.ReplaceAllString(strings.ToLower(name), "_"), "_"))
	return cmp.Or(string(id[:min(len(id), most)]), Digest([]byte(name)))
}
