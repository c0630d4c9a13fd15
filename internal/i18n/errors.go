package i18n

import (
	"errors"
	"fmt"
	"strings"
)

// With fills in a format in both languages. An argument that is a Text or an error
// appears in the language of the sentence around it.
func (t Text) With(args ...any) Text {
	if len(args) == 0 {
		return t
	}
	return Text{EN: t.fill(English, args), JA: t.fill(Japanese, args)}
}

func (t Text) fill(lang string, args []any) string {
	translated := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case error:
			translated[i] = errors.New(Describe(arg).In(lang))
		case Text:
			translated[i] = arg.In(lang)
		default:
			translated[i] = arg
		}
	}
	// Unlike Sprintf, Errorf knows the verb %w.
	return fmt.Errorf(t.In(lang), translated...).Error()
}

// Join puts a separator between texts.
func Join(texts []Text, separator string) Text {
	var english, japanese []string
	for _, text := range texts {
		english = append(english, text.In(English))
		japanese = append(japanese, text.In(Japanese))
	}
	return Text{EN: strings.Join(english, separator), JA: strings.Join(japanese, separator)}
}

// Errorf returns an error that Describe can give in either language. Its Error
// method gives the English, for logs. It wraps every error among args.
func Errorf(format Text, args ...any) error {
	worded := &wordedError{text: format.With(args...)}
	for _, arg := range args {
		if cause, isError := arg.(error); isError {
			worded.causes = append(worded.causes, cause)
		}
	}
	return worded
}

type wordedError struct {
	text   Text
	causes []error
}

func (e *wordedError) Error() string         { return e.In(English) }
func (e *wordedError) In(lang string) string { return e.text.In(lang) }
func (e *wordedError) Unwrap() []error       { return e.causes }

// bilingual is an error that words itself, and its causes, in either language.
type bilingual interface {
	In(lang string) string
}

// Describe words an error in both languages. An error with no Japanese of its own,
// such as one from errors.Join or a library, keeps its words, and only the errors
// that it quotes are translated.
func Describe(err error) Text {
	if worded, ok := err.(bilingual); ok {
		return Text{EN: err.Error(), JA: worded.In(Japanese)}
	}
	var japanese strings.Builder
	rest := err.Error()
	for _, cause := range causesOf(err) {
		before, after, isQuoted := strings.Cut(rest, cause.Error())
		if isQuoted {
			japanese.WriteString(before + Describe(cause).JA)
			rest = after
		}
	}
	return Text{EN: err.Error(), JA: japanese.String() + rest}
}

func causesOf(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return joined.Unwrap()
	}
	if cause := errors.Unwrap(err); cause != nil {
		return []error{cause}
	}
	return nil
}
