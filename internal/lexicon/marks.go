package lexicon

import (
	"strings"
	"sync"
	"unicode/utf8"

	"omen/internal/lazyregexp"
)

// Telling is the weight of a mark that two texts are unlikely to share by chance. Any
// other mark weighs one.
const Telling = 4

// Marks has the terms and phrases by which a repetition of a text is known, and their weights.
type Marks map[string]int

// MarksOf returns a text's marks.
func MarksOf(text string) Marks {
	terms := TermsOf(text)
	marks := make(Marks, len(terms))
	for term := range terms {
		marks.Add(term)
	}
	for term, kind := range terms {
		if kind == KanjiPair { // The pair stands for its two kanji.
			for _, r := range term {
				delete(marks, string(r))
			}
		}
	}
	for _, phrase := range phrasesOf(Normalize(text)) {
		marks[phrase] = Telling
	}
	return marks
}

// Add takes terms whose text is not at hand.
func (m Marks) Add(terms ...string) {
	for _, term := range terms {
		m[term] = 1
		if IsTelling(term) {
			m[term] = Telling
		}
	}
}

// IsTelling reports whether two texts are unlikely to share a term or a word by chance.
func IsTelling(term string) bool {
	last, _ := utf8.DecodeLastRuneInString(term)
	isSmallNumber := len(term) <= 2 && strings.Trim(term, "0123456789") == ""
	return !isSmallNumber && scriptOf(last) != hiragana && !IsPleasantry(term) && !everyday()[term]
}

// Total returns the sum of all the weights.
func (m Marks) Total() (total int) {
	for _, weight := range m {
		total += weight
	}
	return total
}

// In returns the weight of the marks that a text has too.
func (m Marks) In(text Text) (shared int) {
	for mark, weight := range m {
		if text.Has(mark) {
			shared += weight
		}
	}
	return shared
}

// RepeatedIn reports whether a text has a telling mark, or half of the lesser marks.
func (m Marks) RepeatedIn(text Text) bool {
	for mark, weight := range m {
		if weight == Telling && text.Has(mark) {
			return true
		}
	}
	return m.In(text) >= max(Telling, m.Total()/2)
}

// Text is a text in which to look for marks.
type Text struct {
	normalized string
	terms      map[string]Kind
}

// Read prepares a text.
func Read(text string) Text { return Text{Normalize(text), TermsOf(text)} }

// Has reports whether the text has a term or a phrase.
func (t Text) Has(mark string) bool {
	if _, isTerm := t.terms[mark]; isTerm {
		return true
	}
	first, _ := utf8.DecodeRuneInString(mark)
	mayBePhrase := scriptOf(first) == hiragana || scriptOf(first) == katakana || strings.ContainsAny(mark, numberJoiners)
	return mayBePhrase && strings.Contains(t.normalized, mark)
}

// Quotes reports whether the text has a line word for word. A lone word is no quote.
func (t Text) Quotes(line string) bool {
	line = strings.TrimFunc(Normalize(line), func(r rune) bool { return scriptOf(r) == gap })
	isLongJapanese := utf8.RuneCountInString(line) > 4 && utf8.RuneCountInString(line) < len(line)
	return (isLongJapanese || strings.Contains(line, " ")) && HasWord(t.normalized, line)
}

const numberJoiners = "-./:"

var (
	// Terms cut these into pieces that tell little: 12-34-56, and words in katakana.
	wholePhrase = lazyregexp.New(`\d+(?:[` + numberJoiners + `]\d+)+|[ァ-ヺ][ァ-ヺー]+`)
	// A word in hiragana is known only by what surrounds it, as in 名前はさくらです.
	hiraganaWord = lazyregexp.New(`(?:^|[^ぁ-ゖ\p{Han}ー]|[\p{Han}ァ-ヺーa-z][はがをにのも])([ぁ-ゖ]{2,6}?)(?:です|でした|だ|で|は|が|を|って|とい|と言|さん|ちゃん|くん)`)
	kanaEveryday = set(`これ それ あれ どれ ここ そこ どこ こちら そちら そう こう どう なに なん だれ いつ こと もの ため ところ
		わたし あたし ぼく おれ あなた きみ みんな いい ない ある いる する なる して した いて いた なって なった すき きらい
		きょう あした きのう いま あと まえ ほんとう ほんと ちょっと とても すごい たくさん そんな こんな どんな ありがとう こんにち こんばん`)
)

// phrasesOf takes a normalized text.
func phrasesOf(text string) []string {
	phrases := wholePhrase.FindAllString(text, -1)
	for _, match := range hiraganaWord.FindAllStringSubmatch(text, -1) {
		if !kanaEveryday[match[1]] {
			phrases = append(phrases, match[1])
		}
	}
	return phrases
}

// everyday has the terms that turn up in talk and stories on any subject.
var everyday = sync.OnceValue(func() map[string]bool {
	terms := set(`今日 明日 昨日 自分 時間 本当 大丈 丈夫 一緒 場所 瞬間 言葉 気持 最初 最後 今度 二人 一人 必要 様子`)
	const kanji = `一二三人日月年時分今前後上下中外間方手目口声顔足体心気力見聞言話思考知行来出入立座待持取使作
		開閉始終続止動歩走向帰戻置笑大小少多高低長短新古早遅強弱良悪同何私僕俺君彼物事所道先次近遠静感`
	for _, r := range kanji {
		if r >= utf8.RuneSelf {
			terms[string(r)] = true
		}
	}
	for w := range strings.FieldsSeq(`across act add air almost alone along already always another answer anyone anything appear
		arm ask away begin behind believe beside better big bit black blue body break bring call carry change close cold come
		continue corner cut dark deep different door draw drop early easy end enter even every eye face fall fast feel find
		finish first floor follow foot forward front full give glance green ground group hair half hand happen hard heart heavy
		high hold home hour house idea inside keep large last late laugh lead lean learn least leave left less let life light
		line listen little live lose low man matter mean message minute miss moment move name near need nod nothing number often
		old open outside part pass past pause people person pick place play pull push put question quick quiet raise reach read
		ready real red reply rest return rise room run second seem send set short show side sit slow small smile soft someone
		something sometimes speak stand start step stop story strong table tale three together toward try turn two use voice
		walk wall want warm watch water white whole window without woman wonder world write wrong yet young`) {
		terms[Stem(w)] = true
	}
	return terms
})
