package route

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"omen/agent/persona"
	"omen/internal/spelling"
)

// Names and links are replaced by marks from Unicode's private use area, so that the
// lessons need not know them, and "the fortune teller" mentions no fortune.
const (
	selfMark       = '\uE000'
	firstOtherMark = '\uE001'
	mostNamed      = 200
	linkMark       = '\uE100'
)

var otherMarks = regexp.MustCompile(fmt.Sprintf("[%c-%c]", firstOtherMark, firstOtherMark+mostNamed-1))

// wording is a message as the classifiers read it.
type wording struct {
	text string
	// named has the other characters whom it names, in the order of their marks.
	named []*persona.Persona
}

var (
	quotation   = regexp.MustCompile(`「[^」]*」|『[^』]*』|"[^"]*"|“[^”]*”|\B'[^']*'\B`)
	link        = regexp.MustCompile(`https?://[!-~]+`)
	punctuation = strings.NewReplacer("'", "", "’", "", "。", ".", "!", ".", "\n", ".", "、", ",", "\uFE0F", "")
)

// plainWording removes from a message what makes no difference to what it asks.
func plainWording(message string) string {
	message = norm.NFKC.String(message)
	// A quotation is someone else's words, unless it is the whole message.
	if unquoted := quotation.ReplaceAllString(message, "“"); unquoted != "“" {
		message = unquoted
	}
	return link.ReplaceAllString(normalise(message), string(linkMark))
}

func readWording(message string, speaker *persona.Persona, cast []*persona.Persona) wording {
	w := wording{text: plainWording(message)}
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

func normalise(text string) string {
	text = punctuation.Replace(strings.ToLower(norm.NFKC.String(text)))
	text = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Co, r) {
			return -1
		}
		return toHiragana(r)
	}, text)
	return unstretch(strings.Join(strings.Fields(text), " "))
}

func toHiragana(r rune) rune {
	if r >= 'ァ' && r <= 'ヶ' {
		return r - 'ァ' + 'ぁ'
	}
	return r
}

// unstretch shortens three or more of the same letter to one, as in "byeee".
func unstretch(text string) string {
	var short []rune
	runes := []rune(text)
	for len(runes) > 0 {
		run := 1
		for run < len(runes) && runes[run] == runes[0] {
			run++
		}
		if run >= 3 && unicode.IsLetter(runes[0]) {
			short = append(short, runes[0])
		} else {
			short = append(short, runes[:run]...)
		}
		runes = runes[run:]
	}
	return string(short)
}

type nameFound struct {
	name    string
	persona *persona.Persona
}

// namesIn returns the longest names first, as a short name may be part of another.
func namesIn(text string, cast []*persona.Persona) []nameFound {
	var found []nameFound
	for _, p := range cast {
		for _, name := range slices.Concat([]string{p.ID, p.Name.EN, p.Name.JA, p.Nickname}, p.Aliases) {
			name = normalise(name)
			if name != "" && spelling.ReplaceWord(text, name, "") != text {
				found = append(found, nameFound{name, p})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b nameFound) int { return cmp.Compare(len(b.name), len(a.name)) })
	return found
}
