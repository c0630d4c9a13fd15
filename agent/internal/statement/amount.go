package statement

import (
	"slices"
	"strconv"
	"strings"

	"omen/internal/lazyregexp"
)

// This file reads amounts, such as a score or an age.

var (
	// counter captures the unit of a question such as 「何点だっけ」.
	counter = lazyregexp.New(`何(点|歩|階|匹|頭|冊|段|級|年生|キロ|センチ)`)
	// ofAge matches a Japanese question for an age. いくつ alone may ask for any number.
	ofAge  = lazyregexp.New(`何[歳才]|年齢|[歳年]はお?いくつ`)
	digits = lazyregexp.New(`\d[\d,]*`)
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

// HasLikeAmount reports whether a text has a number that could be a new value of an old one. The "3"
// of "paid my rent 3 days late" could not be that of a rent of 900.
func HasLikeAmount(text, old string) bool {
	const mostGrowth = 3
	oldAmount := amountOf(digits.FindString(normalize(old)))
	return oldAmount > 0 && slices.ContainsFunc(digits.FindAllString(normalize(text), -1), func(written string) bool {
		amount := amountOf(written)
		return amount != oldAmount && amount <= mostGrowth*oldAmount && oldAmount <= mostGrowth*amount
	})
}

// amountOf returns zero for what is no number.
func amountOf(written string) float64 {
	amount, _ := strconv.ParseFloat(strings.ReplaceAll(written, ",", ""), 64)
	return amount
}
