package lexicon

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// Telling is the weight of a term that two texts are unlikely to share by chance. Any
// other term weighs one.
const Telling = 4

// Weights says how surely each term of a text shows that another text repeats it.
type Weights map[string]int

// Weigh returns the weights of a text's terms.
func Weigh(text string) Weights {
	terms := TermsOf(text)
	weights := make(Weights, len(terms))
	for term, kind := range terms {
		weights[term] = WeightOf(term)
		if kind == KatakanaPair { // Its term is in hiragana, but is no grammar.
			weights[term] = Telling
		}
	}
	for term, kind := range terms {
		if kind == KanjiPair { // The pair stands for its two kanji.
			for _, r := range term {
				delete(weights, string(r))
			}
		}
	}
	return weights
}

// WeightOf returns the weight of a term whose text is not at hand.
func WeightOf(term string) int {
	last, _ := utf8.DecodeLastRuneInString(term)
	isSmallNumber := len(term) <= 2 && strings.Trim(term, "0123456789") == ""
	if isSmallNumber || scriptOf(last) == hiragana || IsPleasantry(term) || everyday()[term] {
		return 1
	}
	return Telling
}

// Total returns the sum of all the weights.
func (w Weights) Total() (total int) {
	for _, weight := range w {
		total += weight
	}
	return total
}

// In returns the weight of the terms that another text has too.
func (w Weights) In(other map[string]Kind) (shared int) {
	for term := range other {
		shared += w[term]
	}
	return shared
}

// RepeatedIn reports whether another text has a telling term of this text, or half of its lesser terms.
func (w Weights) RepeatedIn(other map[string]Kind) bool {
	for term := range other {
		if w[term] == Telling {
			return true
		}
	}
	return w.In(other) >= max(Telling, w.Total()/2)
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
