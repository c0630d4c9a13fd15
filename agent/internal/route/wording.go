package route

import (
	"cmp"
	"fmt"
	"slices"

	"omen/agent/internal/classify"
	"omen/agent/persona"
	"omen/internal/lazyregexp"
	"omen/internal/spelling"
)

// Names are replaced by marks from Unicode's private use area, so that the
// lessons need not know them, and "the fortune teller" mentions no fortune.
const (
	selfMark       = '\uE000'
	firstOtherMark = '\uE001'
	mostNamed      = 200
)

var otherMarks = lazyregexp.New(fmt.Sprintf("[%c-%c]", firstOtherMark, firstOtherMark+mostNamed-1))

// wording is a message as the classifiers read it.
type wording struct {
	text string
	// named has the other characters whom it names, in the order of their marks.
	named []*persona.Persona
}

func readWording(message string, speaker *persona.Persona, cast []*persona.Persona) wording {
	w := wording{text: classify.Plain(message)}
	for _, found := range namesIn(w.text, cast) {
		mark := selfMark
		if found.persona != speaker {
			if !slices.Contains(w.named, found.persona) {
				w.named = append(w.named, found.persona)
			}
			mark = firstOtherMark + rune(min(slices.Index(w.named, found.persona), mostNamed-1))
		}
		w.text = spelling.ReplaceWord(w.text, found.name, string(mark))
	}
	return w
}

// address matches the speaker's name where it only opens or closes a message.
var address = lazyregexp.New(fmt.Sprintf(`^%[1]c%[2]s[,.! ]+|, ?%[1]c%[2]s([.!?]*)$`, selfMark, `(?:さん|くん|君|ちゃん)?[〜~ー]*`))

// withoutAddress lets 「マサル、こんにちは」 be read as 「こんにちは」. In the lessons a name comes more often
// with some moves than with others, which says nothing of what a member asks.
func withoutAddress(text string) string {
	return cmp.Or(address.ReplaceAllString(text, "$1"), text)
}

type nameFound struct {
	name    string
	persona *persona.Persona
}

// namesIn returns the longest names first, as a short name may be part of another.
func namesIn(text string, cast []*persona.Persona) []nameFound {
	var found []nameFound
	for _, p := range cast {
		for _, name := range p.AllNames() {
			name = classify.Normalise(name)
			if name != "" && spelling.ReplaceWord(text, name, "") != text {
				found = append(found, nameFound{name, p})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b nameFound) int { return cmp.Compare(len(b.name), len(a.name)) })
	return found
}
