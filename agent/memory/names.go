package memory

import (
	"strings"

	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

var (
	ownWords   = lazyregexp.New(`\b(?:i|me|my|mine|myself)\b|` + lexicon.JapaneseI)
	honorifics = []string{"さん", "くん", "君", "ちゃん", "様", "さま"}
)

// speakersIn marks the speakers whom the text names, and takes their names out
// of the text: a line that holds a name is more often to that person than about them.
func (x *index) speakersIn(text string, authors []string) (rest string, named []bool) {
	named = make([]bool, len(x.speakers))
	whos := map[string]bool{}
	if ownWords.MatchString(text) {
		text = ownWords.ReplaceAllString(text, " ")
		for _, author := range authors {
			whos[author] = true
		}
	}
	rest = text
	for _, s := range x.speakers {
		name := lexicon.Normalize(s.name)
		first, _, _ := strings.Cut(name, " ")
		for _, name := range []string{name, first} {
			if start, _ := findName(text, name); start >= 0 && s.who != "" && !lexicon.IsStopWord(name) {
				whos[s.who] = true
				rest = withoutName(rest, name)
			}
		}
	}
	for i, s := range x.speakers {
		named[i] = whos[s.who]
	}
	return rest, named
}

// withoutName puts a bar in each place where the name stands.
func withoutName(text, name string) string {
	for {
		start, end := findName(text, name)
		if start < 0 {
			return text
		}
		text = text[:start] + "|" + text[end:]
	}
}

// findName finds a name that is not part of a longer word, with its honorific.
// It returns -1 twice if there is none.
func findName(text, name string) (start, end int) {
	if !lexicon.HasWords(name) {
		return -1, -1
	}
	return lexicon.FindWord(text, name, honorifics)
}
