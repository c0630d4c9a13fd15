package classify

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// Feature is something that a model looks at in a message, such as a run of words.
// Only its hash is kept, as building strings would take most of the time of training.
type Feature uint64

// These start the hashes, so that features of different sorts differ.
var (
	runOfWords  = Feature(0).With("run")
	pairOfWords = Feature(0).With("pair")
	pieceOfWord = Feature(0).With("piece")
)

// With returns the feature that is f followed by the text. The hash is FNV-1a.
func (f Feature) With(text string) Feature {
	const prime = 1099511628211
	for i := range len(text) {
		f = (f ^ Feature(text[i])) * prime
	}
	return (f ^ ' ') * prime
}

const (
	// longestRun is in words, or in characters where a script has no spaces.
	longestRun = 3
	// farthestPair is how far apart two words may stand and still be seen together.
	farthestPair = 4
	// Pieces of a word let a typo or another ending count as the word.
	shortestPiece, longestPiece = 3, 4
)

// Features returns what a model looks at in a message, which may be given in several
// readings. They must be in lower case. The features are sorted.
func Features(readings ...string) []Feature {
	var features []Feature
	for _, text := range readings {
		tokens := slices.Concat([]string{"^"}, tokenise(text), []string{"$"})
		for i, token := range tokens {
			features = appendRuns(features, tokens[i:])
			features = appendPairs(features, tokens[i:])
			if isLetter(rune(token[0])) {
				features = appendPieces(features, "<"+token+">")
			}
		}
	}
	slices.Sort(features)
	return slices.Compact(features)
}

// appendRuns adds the runs that start at the first token.
func appendRuns(features []Feature, tokens []string) []Feature {
	run := runOfWords
	for _, token := range tokens[:min(len(tokens), longestRun)] {
		run = run.With(token)
		features = append(features, run)
	}
	return features
}

// appendPairs adds the first token together with each that stands a little after it.
func appendPairs(features []Feature, tokens []string) []Feature {
	for i := 2; i <= farthestPair && i < len(tokens); i++ {
		if isWord(tokens[0]) || isWord(tokens[i]) {
			features = append(features, pairOfWords.With(tokens[0]).With(tokens[i]))
		}
	}
	return features
}

func appendPieces(features []Feature, word string) []Feature {
	for length := shortestPiece; length <= longestPiece; length++ {
		for start := 0; start+length <= len(word); start++ {
			features = append(features, pieceOfWord.With(word[start:start+length]))
		}
	}
	return features
}

// tokenise returns each English word, "0" for each number, and every other character by itself.
func tokenise(text string) []string {
	var tokens []string
	previous := ' '
	wordStart := 0
	for i, r := range text {
		switch {
		case isLetter(r) && isLetter(previous):
			tokens[len(tokens)-1] = text[wordStart : i+1]
		case unicode.IsDigit(r) && !unicode.IsDigit(previous):
			tokens = append(tokens, "0")
		case !unicode.IsDigit(r) && !unicode.IsSpace(r):
			tokens = append(tokens, string(r))
			wordStart = i
		}
		previous = r
	}
	return tokens
}

// isWord reports whether a token is an English word, or a mark from Unicode's private
// use area, which a caller has put for a word.
func isWord(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return isLetter(first) || unicode.Is(unicode.Co, first)
}

func isLetter(r rune) bool { return r >= 'a' && r <= 'z' }
