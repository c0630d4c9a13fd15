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
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	if err != nil {
		return "", err
	}
	if int64(len(data)) > limit {
		return "", fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
	}
	return Decode(path, data)
}

// Decode is like Read, for a file's bytes. name is used only in errors.
func Decode(name string, data []byte) (string, error) {
	var withoutBOM encoding.Encoding = unicode.UTF8
	isUTF8 := utf8.Valid(data)
	if !isUTF8 {
		withoutBOM = japanese.ShiftJIS
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(withoutBOM.NewDecoder()), data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	badOffset := bytes.IndexByte(decoded, 0)
	if badOffset < 0 && !isUTF8 {
		badOffset = bytes.IndexRune(decoded, utf8.RuneError)
	}
	if badOffset >= 0 {
		line := 1 + bytes.Count(decoded[:badOffset], []byte("\n"))
		return "", fmt.Errorf("%s, line %d: this is not UTF-8, UTF-16 or Shift_JIS text; save it as UTF-8", name, line)
	}
	return newlines.Replace(string(decoded)), nil
}
