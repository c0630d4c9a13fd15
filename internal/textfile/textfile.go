// Package textfile reads text files as editors save them.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read returns the text of a file of at most limit bytes, with LF line ends.
// The file may be UTF-8, UTF-16 with a byte order mark, or Shift_JIS.
func Read(path string, limit int64) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	tooLarge := fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
	if info, err := f.Stat(); err == nil && info.Size() > limit {
		return "", tooLarge
	}
	// A pipe has no size to go by.
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	if err != nil {
		return "", err
	}
	if int64(len(data)) > limit {
		return "", tooLarge
	}
	return Decode(path, data)
}

// Decode is like Read, for a file's bytes. name is used only in errors.
func Decode(name string, data []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	if err != nil {
		firstNotUTF8 := len(decoded)
		decoded, _ = japanese.ShiftJIS.NewDecoder().Bytes(data) // It replaces what it cannot read.
		if at := bytes.IndexRune(decoded, utf8.RuneError); at >= 0 {
			return "", notText(name, decoded[:at])
		}
		if !hasJapanese(string(decoded)) {
			return "", notText(name, data[:firstNotUTF8])
		}
	}
	// The second is how ISO-2022-JP leaves ASCII.
	for _, neverInText := range []string{"\x00", "\x1b$"} {
		if at := bytes.Index(decoded, []byte(neverInText)); at >= 0 {
			return "", notText(name, decoded[:at])
		}
	}
	if !utf8.Valid(decoded) { // The library takes a byte order mark's word for it.
		return "", notText(name, decoded[:bytes.IndexRune(decoded, utf8.RuneError)])
	}
	return newlines.Replace(string(decoded)), nil
}

// notText takes the part of the file that comes before the fault.
func notText(name string, before []byte) error {
	line := 1 + bytes.Count(before, []byte("\n"))
	return fmt.Errorf("%s, line %d: this is not UTF-8, UTF-16 or Shift_JIS text; save it as UTF-8", name, line)
}

// hasJapanese reports whether a text that was decoded as Shift_JIS has a kana, a Japanese
// punctuation mark, or an everyday kanji that touches no Latin letter. Text in other encodings
// is often valid Shift_JIS, but comes out as rare kanji and half-width kana, or with a kanji
// for an apostrophe and the letter after it.
func hasJapanese(text string) bool {
	// These are first bytes in Shift_JIS.
	const (
		lastKanaByte  = 0x83
		firstRareByte = 0xa0
	)
	encoder := japanese.ShiftJIS.NewEncoder()
	for at, r := range text {
		if r < utf8.RuneSelf {
			continue
		}
		code, err := encoder.String(string(r))
		if err != nil || len(code) < 2 || code[0] >= firstRareByte {
			continue
		}
		touchesLatin := isLatinAt(text, at-1) || isLatinAt(text, at+utf8.RuneLen(r))
		if code[0] <= lastKanaByte || !touchesLatin {
			return true
		}
	}
	return false
}

func isLatinAt(text string, at int) bool {
	return at >= 0 && at < len(text) && (text[at] >= 'A' && text[at] <= 'Z' || text[at] >= 'a' && text[at] <= 'z')
}
