package llm

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"omen/internal/lazyregexp"
)

// A server's error may quote the request: whole, in part, escaped or encoded. This file keeps
// such quotes out of the log, and from being taken for the server's own words.

const (
	// quotedRun is how many words in a row, if the request has them too, are surely a quote.
	quotedRun = 4
	// suspectRun is how many of errorWords in a row are hidden if the request has them too.
	suspectRun = 3
	// These bound the length of a word that is looked for inside other words.
	shortestTelling = 5
	longestTelling  = 20
)

var (
	// A token is a run of escapes or of other scripts, an escaped blank, or a word.
	token     = lazyregexp.New(`(?:\\+[uUx][[:xdigit:]]*|\\+[0-7]{3}|%[[:xdigit:]]{2}|&#?\w+;|[^\x00-\x7f])+|\\+[nrt]|[[:alnum:]]+`)
	asciiWord = lazyregexp.New(`[[:alnum:]]+`)
	// plainWord is no encoded text.
	plainWord = lazyregexp.New(`^(?:[A-Z]?[a-z]{1,20}|[A-Z]{1,14}|\d{1,9})(?:[A-Z][a-z]{2,14})*$`)
	hiddenRun = lazyregexp.New(`…(?:[^\pL\pN]*…)+`)
)

// errorWords are the common words of errors. One of them alone gives away nothing of a member.
var errorWords = strings.Fields(`
	a an the and or but if of in on at to for from by with without than this that it its you your
	is are was were be been has have had do does did can cannot could must may not no only too please try again later
	api key token tokens model models message messages role user system assistant prompt input output request requests response
	content text image images tool tools function call calls argument arguments parameter parameters field value type name schema
	json string object array context length size limit limits rate quota credit credits balance account access server service
	error failed invalid valid missing required requires support supported unsupported allowed found exist exceeded exceeds
	maximum max long large many empty bad unknown filter policy flagged blocked rejected reasoning thinking temperature time`)

// sentText is what a request said, in the forms that a quote is compared with.
type sentText struct {
	// words has the ASCII words, in lower case, with a space before and after each.
	words string
	// letters is words without the spaces.
	letters string
	// telling has the words that are hidden even inside a longer word.
	telling map[string]bool
	isASCII bool
}

func newSentText(texts []string) sentText {
	text := strings.Join(texts, "\n")
	folded := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	words := asciiWord.FindAllString(folded, -1)
	telling := map[string]bool{}
	for _, word := range words {
		if len(word) >= shortestTelling && !slices.Contains(errorWords, word) {
			telling[word] = true
		}
	}
	return sentText{
		telling: telling,
		words:   " " + strings.Join(words, " ") + " ",
		letters: strings.Join(words, ""),
		isASCII: !strings.ContainsFunc(text, isWide),
	}
}

func isWide(r rune) bool { return r > unicode.MaxASCII }

// runs marks the tokens that stand in a run of so many words that the request has too.
func (s sentText) runs(tokens []string, length int) []bool {
	marked := make([]bool, len(tokens))
	for end := length; end <= len(tokens); end++ {
		run := " " + strings.ToLower(strings.Join(tokens[end-length:end], " ")) + " "
		if strings.Contains(s.words, run) {
			for i := end - length; i < end; i++ {
				marked[i] = true
			}
		}
	}
	return marked
}

// mayHaveSaid reports whether a token could be a piece of the request.
func (s sentText) mayHaveSaid(token string) bool {
	lower := strings.ToLower(token)
	switch {
	case slices.Contains(errorWords, lower):
		return false
	case strings.ContainsFunc(token, isWide):
		return !s.isASCII
	}
	return !plainWord.MatchString(token) || strings.Contains(s.letters, lower) || s.hasTellingWord(lower)
}

func (s sentText) hasTellingWord(token string) bool {
	for start := range len(token) {
		for end := start + shortestTelling; end <= min(start+longestTelling, len(token)); end++ {
			if s.telling[token[start:end]] {
				return true
			}
		}
	}
	return false
}

// hideQuotes takes what the texts say out of a refusal. It must come before the error is wrapped.
func hideQuotes(err error, texts []string) error {
	r, isRefusal := errors.AsType[*refusal](err)
	if !isRefusal {
		return err
	}
	sent := newSentText(texts)
	tokens := token.FindAllString(r.message, -1)
	suspect := sent.runs(tokens, suspectRun)
	for i, token := range tokens {
		suspect[i] = suspect[i] || sent.mayHaveSaid(token)
	}
	r.shown = hiddenRun.ReplaceAllString(hideTokens(r.message, suspect), "…")
	r.message = hideLines(hideTokens(r.message, sent.runs(tokens, quotedRun)), texts)
	return err
}

// hideLines hides whole lines of the texts, which may be too short for a run, or not in ASCII.
// One word alone may well be the server's own.
func hideLines(message string, texts []string) string {
	for _, text := range texts {
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			if strings.Contains(message, line) && len(token.FindAllString(line, 2)) == 2 {
				message = strings.ReplaceAll(message, line, "…")
			}
		}
	}
	return message
}

func hideTokens(message string, hidden []bool) string {
	i := -1
	return token.ReplaceAllStringFunc(message, func(token string) string {
		i++
		if hidden[i] {
			return "…"
		}
		return token
	})
}
