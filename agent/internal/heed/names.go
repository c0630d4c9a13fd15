package heed

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file finds names in a message. Japanese has no spaces, so there the script on either
// side must tell a name from the start of a longer word.

// longestMessage is how many characters of a message are read. A call stands at either end.
const longestMessage = 400

// notSpoken matches code, an emoji's name, and a link, whose first group is kept.
var notSpoken = lazyregexp.New("(?s:```.*?```)|`[^`\n]*`|:[a-z_]\\w+:|(https?://\\w)[!-~]*")

// spokenWords returns what a member says in a message, normalised and on one line.
func spokenWords(text string) string {
	text = notSpoken.ReplaceAllString(lexicon.WithoutShown(lexicon.Normalize(text)), "$1 ")
	return clip.Ends(strings.Join(strings.Fields(text), " "), longestMessage)
}

// naming is one place at which a name stands in a text.
type naming struct {
	// persona is nil for a member's name.
	persona    *persona.Persona
	start, end int
}

// findNames returns the places at which the personas are named, in order.
func findNames(text string, personas []*persona.Persona) (found []naming) {
	for _, p := range personas {
		for _, name := range p.AllNames() {
			found = append(found, findName(text, name, p)...)
		}
	}
	return withoutOverlaps(found)
}

// withoutOverlaps keeps the longer of two names at the same place, and otherwise the earlier.
func withoutOverlaps(found []naming) (kept []naming) {
	slices.SortStableFunc(found, func(a, b naming) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	for _, n := range found {
		if len(kept) == 0 || n.start >= kept[len(kept)-1].end {
			kept = append(kept, n)
		}
	}
	return kept
}

func findName(text, name string, p *persona.Persona) (found []naming) {
	for _, spelling := range spellingsOf(name) {
		for from := 0; ; {
			at := strings.Index(text[from:], spelling)
			if at < 0 {
				break
			}
			start := from + at
			from = start + len(spelling)
			end := from + lengthOfDrawl(spelling, text[from:])
			if beginsWord(text[:start], spelling) && endsWord(spelling, text[end:]) {
				found = append(found, naming{p, start, end})
			}
		}
	}
	return found
}

// shortestDistinctName is in characters. A shorter name is often part of another word.
const shortestDistinctName = 3

func isDistinct(name string) bool { return utf8.RuneCountInString(name) >= shortestDistinctName }

// spellingsOf returns a name as it is written, and in the other kana. A short name has only its
// own spelling, as アル in hiragana is the verb ある.
func spellingsOf(name string) []string {
	name = strings.Join(strings.Fields(lexicon.Normalize(name)), " ")
	if name == "" {
		return nil
	}
	inOtherKana := strings.Map(func(r rune) rune {
		switch {
		case r >= 'ァ' && r <= 'ヶ':
			return r - 'ァ' + 'ぁ'
		case r >= 'ぁ' && r <= 'ゖ':
			return r - 'ぁ' + 'ァ'
		}
		return r
	}, name)
	if inOtherKana == name || !isDistinct(name) {
		return []string{name}
	}
	return []string{name, inOtherKana}
}

// lengthOfDrawl returns how many bytes after a name only draw it out: "masaruuu", 「マサルー」.
func lengthOfDrawl(name, after string) int {
	last, _ := utf8.DecodeLastRuneInString(name)
	if last < utf8.RuneSelf {
		// One more letter may well make another word, as with "Al" and "all".
		if drawl := len(after) - len(strings.TrimLeft(after, string(last))); drawl > 1 || isDistinct(name) {
			return drawl
		}
		return 0
	}
	return len(after) - len(strings.TrimLeft(after, "ーぁぃぅぇぉァィゥェォッ"))
}

var (
	honorifics = strings.Fields("さん くん ちゃん さま たん せんせ せんぱい 様 君 氏 殿 先生 先輩 サン クン チャン")
	// afterName has the hiragana with which the word after a name may begin: particles, and the
	// usual openings of a question or a greeting.
	afterName = strings.Fields(`は が の を に も と へ や だ で じゃ って ったら から より なら なん なに みたい くらい しか こそ
		お ご あり いる いま いつ いい どう どこ どっち これ それ あれ この その あの こん ちょっと ねえ ねー また きょう きいて
		すご すき かわい げんき ただいま ひま ひさし まじ めっちゃ ほんと さっき たすけ わたし ぼく あんた うらな`)
	// beforeName has the hiragana with which the word before a name may end.
	beforeName = "はがのをにもとへでねよなさえいうらどてたしかあんみだすわぞょゃ"
)

func beginsWord(before, name string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(name)
	switch {
	case isHiragana(previous) && isHiragana(first):
		return isDistinct(name) && strings.ContainsRune(beforeName, previous)
	case previous == 'ー' && isHiragana(lastOf(strings.TrimRight(before, "ー"))):
		return true // 「ねーマサル」 has a drawl before the name, and no katakana word.
	case isKanji(previous) && isKanji(first):
		return isDistinct(name)
	}
	return !lexicon.Joins(previous, first)
}

func endsWord(name, after string) bool {
	last := lastOf(name)
	next, _ := utf8.DecodeRuneInString(after)
	opensWith := func(word string) bool { return strings.HasPrefix(after, word) }
	switch {
	case slices.ContainsFunc(honorifics, opensWith):
		return true
	case isHiragana(last) && isHiragana(next):
		return slices.ContainsFunc(afterName, opensWith)
	case isKanji(last) && isKanji(next):
		return isDistinct(name) || slices.ContainsFunc(strings.Fields("何 今 明日 元気 聞 教 助 暇"), opensWith)
	}
	return !lexicon.Joins(last, next)
}

func lastOf(text string) rune {
	last, _ := utf8.DecodeLastRuneInString(text)
	return last
}

func isHiragana(r rune) bool { return unicode.Is(unicode.Hiragana, r) }

func isKanji(r rune) bool { return unicode.Is(unicode.Han, r) }
