package statement

import (
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file reads amounts, such as a score or an age.

var (
	// counter captures the unit of a question such as 「何点だっけ」.
	counter = lazyregexp.New(`何(点|歩|階|匹|頭|冊|段|級|年生|キロ|センチ)`)
	// afterNumber captures the first letter of the unit of an amount, such as the 万 of 6万.
	afterNumber = lazyregexp.New(`^[\d.,]+ ?(\pL)`)
	// ofAge matches a Japanese question for an age. いくつ alone may ask for any number.
	ofAge = lazyregexp.New(`何[歳才]|年齢|(?:[歳年]は|今|いま|` + lexicon.JapaneseI + `(?:は|って)?)お?いくつ(?:[だでやな?]|$)`)
	// ofSum matches a question for a sum of money.
	ofSum = lazyregexp.New(`\bhow much (?:is|was|did|do (?:i|we) (?:pay|earn|spend|save|owe))\b|いくら|何円`)
)

// amountsAskedIn returns how an amount may end that a normalized question asks for, such as 0点 or 千歩.
// Money and people are left out, as any remark may count those.
func amountsAskedIn(question string) (endings []string) {
	var units []string
	if unit := captured(counter, question); unit != "" {
		units = []string{unit}
	} else if ofAge.MatchString(question) {
		units = []string{"歳", "才"}
	}
	for _, unit := range units {
		for _, numeral := range "0123456789一二三四五六七八九十百千万" {
			endings = append(endings, string(numeral)+unit)
		}
	}
	return endings
}

// haveOneUnit reports whether two answers are amounts of one kind, as 16時 and 18時 are.
func haveOneUnit(one, other string) bool {
	unit := captured(afterNumber, normalize(one))
	return unit != "" && unit == captured(afterNumber, normalize(other))
}

// asksAmount reports whether the question's answer has to be a number.
func (q Question) asksAmount() bool { return ofSum.MatchString(q.text) || counter.MatchString(q.text) }
