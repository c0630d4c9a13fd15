// Package intake has what the readers of character cards and lorebooks share: limits on
// JSON, values of loose types, tidying, and errors that members may read.
package intake

import (
	"bytes"
	"encoding/json"
	"errors"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

// Fault is an error that members may read, in either language.
type Fault struct {
	Text i18n.Text
	Args []any
}

// Faultf returns a Fault.
func Faultf(text i18n.Text, args ...any) error { return Fault{text, args} }

func (f Fault) Error() string { return f.In(i18n.English) }

// In words the fault in a language.
func (f Fault) In(lang string) string { return f.Text.With(f.Args...).In(lang) }

const (
	// MaxItems bounds each list or object of a file.
	MaxItems   = 10_000
	maxNesting = 64
)

var (
	// TooManyItems takes MaxItems.
	TooManyItems = i18n.Text{EN: "a list in the file has more than %d items", JA: "ファイルの中に、項目が%d個を超える一覧があります"}
	tooManyInAll = i18n.Text{EN: "the file has more than %d items in all", JA: "ファイルの項目が合計%d個を超えています"}
	tooLarge     = i18n.Text{EN: "the file is larger than the limit of %d MiB", JA: "ファイルが上限の %d MiB を超えています"}
	tooDeep      = i18n.Text{EN: "the file's JSON is nested more than %d levels deep", JA: "ファイルの JSON の入れ子が%d段を超えています"}
)

// TooLarge refuses a file that is past a limit in bytes.
func TooLarge(limit int) error { return Faultf(tooLarge, limit>>20) }

// LineOfError returns the line at which a text stops being JSON, or false for any other error.
func LineOfError(text []byte, err error) (line int, isSyntax bool) {
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	if !isSyntax {
		return 0, false
	}
	valid := text[:min(syntax.Offset, int64(len(text)))]
	return 1 + bytes.Count(valid, []byte("\n")), true
}

var objectStart = lazyregexp.New(`^(?:[\s\pZ]|//.*\n)*\{`)

// StartsLikeJSON reports whether a text is meant as a JSON object. It allows comments, so
// that the author is told their line.
func StartsLikeJSON(text string) bool { return objectStart.MatchString(text) }

// CheckShape refuses valid JSON that would take far more memory than its size to
// decode. It counts brackets and commas, and allocates nothing for an item.
func CheckShape(text []byte, mostInAll int) error {
	var openLists []int // Each is the count of a list's or an object's items so far.
	total := 0
	inString := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '[' || c == '{':
			openLists = append(openLists, 1)
			total++
		case c == ']' || c == '}':
			openLists = openLists[:len(openLists)-1]
		case c == ',':
			openLists[len(openLists)-1]++
			total++
		}
		switch depth := len(openLists); {
		case depth > maxNesting:
			return Faultf(tooDeep, maxNesting)
		case depth > 0 && openLists[depth-1] > MaxItems:
			return Faultf(TooManyItems, MaxItems)
		case total > mostInAll:
			return Faultf(tooManyInAll, mostInAll)
		}
	}
	return nil
}
