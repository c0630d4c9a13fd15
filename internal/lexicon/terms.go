// Package lexicon cuts English and Japanese text into terms, by which recall finds a line
// and forgetting finds its repetitions.
package lexicon

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// Kind says how much a term tells. Japanese has no spaces, so it is cut
// into overlapping pairs, which tell more or less by their script.
type Kind uint8

// The kinds of term, and their number.
const (
	Word         Kind = iota
	Kanji             // one kanji, as in 猫
	KanjiPair         // 旅行
	KatakanaPair      // カレ
	Inflected         // a kanji and its ending: 食べ
	HiraganaPair      // mostly grammar, but also ねこ
	Kinds
)

var kindWeights = [Kinds]float32{Word: 1, Kanji: 0.45, KanjiPair: 0.7, KatakanaPair: 0.6, Inflected: 0.4, HiraganaPair: 0.3}

// Weight says how much a term counts in a search. One Japanese word has several terms, so each counts less.
func (k Kind) Weight() float32 { return kindWeights[k] }

type script uint8

const (
	gap script = iota
	letter
	han
	hiragana
	katakana
)

func scriptOf(r rune) script {
	switch {
	case r < utf8.RuneSelf:
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return letter
		}
		return gap
	case r >= 'ぁ' && r <= 'ゖ':
		return hiragana
	case r >= 'ァ' && r <= 'ヺ' || r == 'ー':
		return katakana
	case r >= '一' && r <= '鿿' || unicode.Is(unicode.Han, r):
		return han
	case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r):
		return letter
	}
	return gap
}

// HasWords reports whether a normalized text has any letter or digit.
func HasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return scriptOf(r) != gap })
}

// HasWord reports whether a normalized text has a word that is not part of a longer word.
func HasWord(text, word string) bool {
	start, _ := FindWord(text, word, nil)
	return start >= 0
}

// FindWord finds a word that is not part of a longer word in a normalized text, or returns -1
// twice. If one of the suffixes follows the word, it is taken as the word's end.
func FindWord(text, word string, suffixes []string) (start, end int) {
	first, _ := utf8.DecodeRuneInString(word)
	last, _ := utf8.DecodeLastRuneInString(word)
	for {
		at := strings.Index(text[end:], word)
		if at < 0 {
			return -1, -1
		}
		start = end + at
		end = start + len(word)
		previous, _ := utf8.DecodeLastRuneInString(text[:start])
		if Joins(previous, first) {
			continue
		}
		for _, suffix := range suffixes {
			if strings.HasPrefix(text[end:], suffix) {
				return start, end + len(suffix)
			}
		}
		if next, _ := utf8.DecodeRuneInString(text[end:]); !Joins(last, next) {
			return start, end
		}
	}
}

// Joins reports whether two neighbouring characters belong to one word. Hiragana gives no sign.
func Joins(a, b rune) bool {
	return scriptOf(a) == scriptOf(b) && scriptOf(a) != gap && scriptOf(a) != hiragana
}

// Normalize folds width and case.
func Normalize(text string) string { return strings.ToLower(norm.NFKC.String(text)) }

// ToHiragana keeps every byte offset, as both kana take three bytes.
func ToHiragana(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'ァ' && r <= 'ヶ' {
			return r - 'ァ' + 'ぁ'
		}
		return r
	}, text)
}

// Tokens yields the words, still unstemmed, and the Japanese terms of a
// normalized text.
func Tokens(text string) iter.Seq2[string, Kind] {
	return func(yield func(string, Kind) bool) {
		text := strings.ToValidUTF8(text, " ") + " "
		folded := ToHiragana(text)
		previous := gap
		start := 0
		for i, r := range text {
			current := scriptOf(r)
			end := i + utf8.RuneLen(r)
			if previous == letter && current != letter && !yield(text[start:i], Word) {
				return
			}
			if current == han && !yield(folded[i:end], Kanji) {
				return
			}
			if kind, isPair := pairKind(previous, current, r); isPair {
				pair := folded[start:end]
				isGrammar := kind == HiraganaPair && grammar[pair]
				if !isGrammar && !yield(pair, kind) {
					return
				}
			}
			if current != letter || previous != letter {
				start = i
			}
			previous = current
		}
	}
}

func pairKind(first, second script, r rune) (Kind, bool) {
	switch {
	case first == han && second == han:
		return KanjiPair, true
	case first == katakana && second == katakana:
		return KatakanaPair, true
	case first == han && second == hiragana:
		return Inflected, !strings.ContainsRune("はがをにのでともへや", r) // These are particles, not endings.
	case first == hiragana && (second == hiragana || r == 'ー'):
		return HiraganaPair, true
	}
	return 0, false
}

// Stem returns "" for a word that tells nothing.
func Stem(w string) string {
	isLoneLetter := len(w) == 1 && (w[0] < '0' || w[0] > '9')
	if stopWords[w] || isLoneLetter || len(w) > 40 {
		return ""
	}
	if base, ok := irregular[w]; ok {
		w = base
	}
	env := snowballstem.NewEnv(w)
	english.Stem(env)
	return env.Current()
}

// Terms is a set of terms, each with its kind.
type Terms map[string]Kind

// Shared counts the terms that are in both sets.
func (t Terms) Shared(other Terms) (count int) {
	for term := range t {
		if _, isShared := other[term]; isShared {
			count++
		}
	}
	return count
}

// Delete removes the unwanted terms from the set.
func (t Terms) Delete(unwanted Terms) {
	for term := range unwanted {
		delete(t, term)
	}
}

// TermsOf returns a text's terms.
func TermsOf(text string) Terms {
	terms := Terms{}
	for term, kind := range Tokens(Normalize(text)) {
		if kind == Word {
			term = Stem(term)
		}
		if known, seen := terms[term]; term != "" && (!seen || kind < known) {
			terms[term] = kind
		}
	}
	return terms
}

func set(words string) map[string]bool {
	all := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		all[w] = true
	}
	return all
}

// IsStopWord reports whether a normalized word tells nothing.
func IsStopWord(w string) bool { return stopWords[w] }

var stopWords = set(`about above after again against all also am an and any are aren as at be because been before being
	below between both but by can cannot could couldn did didn do does doesn doing don done down during each either else ever
	few for from further had hadn has hasn have haven having he her here hers herself him himself his how if im in into is isn
	it its itself ive just ll me might mine more most much must my myself no nor not now of off on once only or other our ours
	ourselves out over own re same shall she should shouldn so some such than that the their theirs them themselves then there
	these they this those through to too under until up us ve very was wasn we were weren what when where which while who whom
	whose why will with would wouldn you your yours yourself
	kind kinds type types sort thing things many likely mention mentioned remember recall remind tell told say said please`)

// grammar has the pairs of hiragana that are nearly always endings and particles.
var grammar = set(`です ます まし した して てい いる いた てる ない ので のは のが には では でし すか すね すよ った って たの んで ある する をし こと から ませ せん`)

// irregular has the forms that a stemmer cannot lead back to their base.
var irregular = func() map[string]string {
	forms := map[string]string{}
	for group := range strings.SplitSeq(`eat ate eaten, become became, begin began begun, break broke broken, bring brought,
		build built, buy bought, catch caught, choose chose chosen, come came, draw drew drawn, drink drank drunk,
		drive drove driven, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown,
		forget forgot forgotten, get got gotten, give gave given, go went gone, grow grew grown, hear heard, hold held,
		keep kept, know knew known, lead led, learn learnt, lose lost, make made, meet met, pay paid, ride rode ridden, run ran,
		see saw seen, sell sold, send sent, shoot shot, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent,
		stand stood, steal stole stolen, swim swam, take took taken, teach taught, think thought, throw threw thrown,
		wake woke, wear wore worn, win won, write wrote written, child children kid kids, man men, woman women, foot feet,
		tooth teeth, mouse mice, wife wives, mother mom mum, father dad, grandmother grandma, grandfather grandpa,
		favorite favourite fave fav, color colour, photo photos pic pics`, ",") {
		words := strings.Fields(group)
		for _, form := range words[1:] {
			forms[form] = words[0]
		}
	}
	return forms
}()
