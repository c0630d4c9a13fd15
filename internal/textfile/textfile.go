// Package textfile reads text files as editors save them.
package textfile

import (
	"bytes"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"omen/internal/i18n"
)

var (
	textUnreadable = i18n.Text{EN: "%w", JA: "ファイルを読み込めません：%w"}
	textTooLarge   = i18n.Text{EN: "%s is larger than the limit of %d MiB", JA: "%s が上限の %d MiB を超えています"}
	textNotText    = i18n.Text{
		EN: "%s, line %d: this is not UTF-8, UTF-16 or Shift_JIS text; save it as UTF-8",
		JA: "%s の %d 行目: UTF-8、UTF-16、Shift_JIS のどれとしても読めません。UTF-8 で保存し直してください",
	}
)

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read returns the text of a file of at most limit bytes, with LF line ends.
// The file may be UTF-8, UTF-16 with a byte order mark, or Shift_JIS.
func Read(path string, limit int64) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", i18n.Errorf(textUnreadable, err)
	}
	defer f.Close()
	data, err := readAtMost(f, limit)
	if err == errTooLarge {
		return "", i18n.Errorf(textTooLarge, path, limit>>20)
	}
	if err != nil {
		return "", i18n.Errorf(textUnreadable, err)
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
			// The encoding that read further is the likelier one, as for UTF-8 that is cut short.
			if before := data[:firstNotUTF8]; lineAfter(before) > lineAfter(decoded[:at]) {
				return "", notText(name, before)
			}
			return "", notText(name, decoded[:at])
		}
		if !looksJapanese(string(decoded)) {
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
	return i18n.Errorf(textNotText, name, lineAfter(before))
}

func lineAfter(text []byte) int { return 1 + bytes.Count(text, []byte("\n")) }
