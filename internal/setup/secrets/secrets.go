// Package secrets keeps keys, tokens and passwords out of text that is shown to people.
package secrets

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"omen/internal/lazyregexp"
	"omen/internal/spelling"
)

const mask = "[secret]"

// telltaleLength is the length from which a secret, or its start, is unlikely to be part of a word.
const telltaleLength = 8

var (
	// secretName matches the name of a variable, header or parameter that holds a secret.
	secretName = lazyregexp.New(`(?i)(?:key|token|secret|password|authorization|cookie)$`)
	// userInfo matches the user and password of an address, even with a slash or an @ in them.
	userInfo = lazyregexp.New(`://[^\s"]*@`)
	// secretParameter matches a secret in an address's query or a PostgreSQL connection string.
	secretParameter = lazyregexp.New(`(?i)([?&][\w-]*(?:key|token|secret)=|password=)[^\s&"]+`)
	// knownKey matches the keys of well-known providers, wherever they have been pasted.
	knownKey = lazyregexp.New(`\b(?:sk-|gsk_|hf_|xai-|AIza)[\w-]{16,}`)
	// wordOrNumber matches a text of only letters or only digits.
	wordOrNumber = lazyregexp.New(`^(?:\pL+|\d+)$`)
)

// placeholders are what owners give as the key of a server that needs none.
var placeholders = []string{"", "none", "empty", "ollama"}

// In returns the secrets in the value of a variable or a header: the value itself if its
// name says so, or else the password and keys of a web address.
func In(name, value string) []string {
	if secretName.MatchString(name) {
		// A word such as Bearer or Bot may stand before the secret.
		return []string{value, value[strings.LastIndex(value, " ")+1:]}
	}
	address, err := url.Parse(value)
	if err != nil || !strings.HasPrefix(address.Scheme, "http") {
		return nil
	}
	var found []string
	if password, isSet := address.User.Password(); isSet {
		found = append(found, password)
	}
	for parameter, values := range address.Query() {
		if secretName.MatchString(parameter) {
			found = append(found, values...)
		}
	}
	return found
}

// CouldBeOrdinary reports whether a secret is a short word or number, such as "local" or "1".
// Masking it would also blank text that has nothing to do with the secret.
func CouldBeOrdinary(secret string) bool {
	return len(secret) < telltaleLength && wordOrNumber.MatchString(secret)
}

// Hide masks the known secrets in a text, and whatever else has the form of one.
func Hide(text string, known []string) string {
	// The longest go first, as one secret may be a part of another.
	longestFirst := slices.SortedFunc(slices.Values(known), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range longestFirst {
		if len(secret) >= telltaleLength {
			text = strings.ReplaceAll(text, secret, mask)
		}
	}
	// Remains go afterwards, as two keys of one provider start alike.
	for _, secret := range longestFirst {
		text = hideRemains(text, secret)
	}
	text = userInfo.ReplaceAllLiteralString(text, "://"+mask+"@")
	text = secretParameter.ReplaceAllString(text, "${1}"+mask)
	return knownKey.ReplaceAllLiteralString(text, mask)
}

// hideRemains masks a short secret that stands as a word, or the start of a long one where
// a server's error has been clipped.
func hideRemains(text, secret string) string {
	if slices.Contains(placeholders, strings.ToLower(secret)) {
		return text
	}
	if len(secret) < telltaleLength {
		return spelling.ReplaceWord(text, secret, mask)
	}
	if !strings.Contains(text, secret[:telltaleLength]) {
		return text
	}
	for length := len(secret) - 1; length >= telltaleLength; length-- {
		text = strings.ReplaceAll(text, secret[:length]+"…", mask+"…")
	}
	return text
}
