package route

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"omen/agent/persona"
	"omen/internal/spelling"
)

// Characters' names are replaced by marks from Unicode's private use area, so that
// the patterns need not know the names, and "the fortune teller" mentions no fortune.
const (
	selfMark       = '\uE000'
	firstOtherMark = '\uE001'
	mostNamed      = 8
)

// wording is a message as the patterns of cues.yaml read it.
type wording struct {
	text string
	// named has the other characters whom it names, in the order of their marks.
	named []*persona.Persona
}

var (
	// A quotation is someone else's words, unless it is the whole message.
	quotation   = regexp.MustCompile(`「[^」]*」|『[^』]*』|"[^"]*"|“[^”]*”|\B'[^']*'\B`)
	latinWord   = regexp.MustCompile(`[a-z]+`)
	punctuation = strings.NewReplacer("'", "", "’", "", "。", ".", "!", ".", "\n", ".", "、", ",", "\uFE0F", "")
)

func readWording(message string, speaker *persona.Persona, cast []*persona.Persona) wording {
	message = norm.NFKC.String(message)
	if unquoted := quotation.ReplaceAllString(message, "…"); unquoted != "…" {
		message = unquoted
	}
	corrected := func(word string) string { return cmp.Or(cues().corrections[word], word) }
	w := wording{text: latinWord.ReplaceAllStringFunc(normalise(message), corrected)}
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

// namedIn returns the last of the other characters whose marks stand in a part of the text.
func (w wording) namedIn(part string) *persona.Persona {
	for _, r := range slices.Backward([]rune(part)) {
		if i := int(r - firstOtherMark); i >= 0 && i < min(len(w.named), mostNamed) {
			return w.named[i]
		}
	}
	return nil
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
	for runes := []rune(text); len(runes) > 0; {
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

// namesIn returns the longest names first, as a short one may be part of another.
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

// lastHand returns the hand that a text names last, or "". People change their
// minds, and chant before they throw.
func lastHand(text string) string {
	hand, latest := "", -1
	for name, pattern := range cues().hands {
		for _, place := range pattern.FindAllStringIndex(text, -1) {
			if place[0] > latest {
				hand, latest = name, place[0]
			}
		}
	}
	return hand
}
