package heed

import (
	"fmt"
	"slices"
	"strings"

	"omen/agent/internal/classify"
	"omen/internal/lexicon"
)

// This file says what the classifier looks at.

// The lessons, and the lines to be scored, have these in place of names.
const (
	selfPlaceholder   = "{self}"
	memberPlaceholder = "{member}"
)

var withoutNames = strings.NewReplacer(selfPlaceholder, " ", memberPlaceholder, " ")

// line is a message, in its situation.
type line struct {
	text string
	// isFollowUp is set if the character is talking with the author. reply is then what the
	// character said last, and between what another member has said since.
	isFollowUp     bool
	reply, between string
}

// signCopies is how often each sign is given, as one feature would be drowned by the
// hundreds that the wording has.
const signCopies = 8

// features gives each feature of the wording twice, once by itself and once with the
// situation. So "yeah" can be an answer to the character's question, or to a member's.
func (l line) features() []classify.Feature {
	shape := shapeOf(l.text)
	features := wordingOf(l.text, shape)
	situation := l.situation()
	for _, feature := range slices.Clone(features) {
		features = append(features, feature.With(situation))
	}
	if l.between != "" {
		for _, feature := range wordingOf(l.between, shapeOf(l.between)) {
			features = append(features, feature.With("by another"))
		}
	}
	for _, sign := range slices.Concat(signsOfName(shape), l.signsOfFit()) {
		for i := range signCopies {
			features = append(features, classify.Feature(i).With(situation).With(sign))
		}
	}
	return features
}

// wordingOf returns the features of a text's words, and those of its shape. The shape says
// more, so it is given twice.
func wordingOf(text, shape string) []classify.Feature {
	features := classify.Features(nameMarks.Replace(classify.Plain(text)))
	for _, feature := range classify.Features(shape) {
		features = append(features, feature.With("shape"), feature.With("shape again"))
	}
	return features
}

func (l line) situation() string {
	switch {
	case !l.isFollowUp:
		return "named"
	case l.between != "":
		return "between"
	}
	return "after"
}

// signsOfName describes what stands on either side of the character's name, which does most
// to tell a call from a remark.
func signsOfName(shape string) []string {
	before, after, isNamed := strings.Cut(shape, string(selfMark))
	if !isNamed {
		return []string{"no name"}
	}
	left := []rune("^^" + before)
	left = left[len(left)-2:]
	right := []rune(after + "$$")[:2]
	return []string{
		"a name",
		fmt.Sprint("word before", left[1]),
		fmt.Sprint("words before", left),
		fmt.Sprint("word after", right[0]),
		fmt.Sprint("words after", right),
		fmt.Sprint("words around", left[1], right[0]),
		fmt.Sprint("word before, in a question", left[1], asks(shape)),
		fmt.Sprint("word after, in a question", right[0], asks(shape)),
	}
}

// signsOfFit describes how the line fits what was said before it.
func (l line) signsOfFit() []string {
	if !l.isFollowUp {
		return nil
	}
	return []string{
		fmt.Sprint("asks", asks(l.reply), asks(l.between), asks(l.text)),
		fmt.Sprint("takes up", sharesTerm(l.text, l.reply), sharesTerm(l.text, l.between)),
		fmt.Sprint("was called", strings.Contains(l.between, memberPlaceholder)),
	}
}

func asks(text string) bool { return strings.ContainsAny(text, "?？") }

// sharesTerm reports whether two texts have a word in common that is more than grammar.
func sharesTerm(a, b string) bool {
	others := lexicon.TermsOf(withoutNames.Replace(b))
	for term, kind := range lexicon.TermsOf(withoutNames.Replace(a)) {
		if _, isShared := others[term]; isShared && kind != lexicon.HiraganaPair {
			return true
		}
	}
	return false
}
