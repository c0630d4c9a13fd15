// Package dice reads dice notation such as 2d6+3, rolls the dice, and words the result.
package dice

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

// These limits keep a result within one post.
const (
	maxLength = 100
	maxTerms  = 10
	maxDice   = 100
	maxSides  = 1000
	maxNumber = 10000
)

// Fault says why a notation cannot be rolled. Its text is for members.
type Fault struct{ i18n.Text }

func (f Fault) Error() string { return f.EN }

func faultOf(text i18n.Text, args ...any) Fault {
	return Fault{i18n.Text{EN: text.In(i18n.English, args...), JA: text.In(i18n.Japanese, args...)}}
}

var (
	errUnreadable = faultOf(i18n.Text{
		EN: "That is not dice notation. Write it as d20, 2d6+3, 4d6kh3 or 1d100<=60.",
		JA: "ダイスの式として読めません。d20、2d6+3、4d6kh3、1d100<=60 のように書いてください。",
	})
	errLength = faultOf(i18n.Text{EN: "A roll may have at most %d characters.", JA: "ダイスの式は%d文字までです。"}, maxLength)
	errTerms  = faultOf(i18n.Text{EN: "A roll may have at most %d terms.", JA: "ダイスの式に書ける項は%d個までです。"}, maxTerms)
	errCount  = faultOf(i18n.Text{EN: "A roll must have from 1 to %d dice.", JA: "一度に振れるダイスは1〜%d個です。"}, maxDice)
	errSides  = faultOf(i18n.Text{EN: "A die must have from 2 to %d sides.", JA: "ダイスの面の数は2〜%dにしてください。"}, maxSides)
	errNumber = faultOf(i18n.Text{EN: "A number in a roll may be at most %d.", JA: "ダイスの式に書ける数は%dまでです。"}, maxNumber)
	errKept   = faultOf(i18n.Text{
		EN: "A roll must keep at least one die, and cannot keep more than it rolls.",
		JA: "残すダイスの数は、1個以上、振る数以下にしてください。",
	})
)

// Dice is a notation that is within the limits.
type Dice struct {
	terms []term
	// comparison is one of <, <=, > and >=, or empty if there is no target.
	comparison string
	target     int
}

// term is some dice of one kind, or else a number.
type term struct {
	// notation is the term as it is shown, without its sign.
	notation   string
	isNegative bool
	// factor multiplies the sum of the dice. With no dice, it is the term's value.
	factor       int
	count, sides int
	// kept is how many of the dice count: the highest, unless keepsLowest is set.
	kept        int
	keepsLowest bool
}

var (
	// symbols has the other ways to type an operator that NFKC leaves alone.
	symbols = strings.NewReplacer("−", "-", "ー", "-", "–", "-", "*", "×", "x", "×", "≤", "<=", "≦", "<=", "≥", ">=", "≧", ">=")

	// termPattern captures a sign, and then either the count, sides, selection, its size and the factor of dice, or a number.
	termPattern   = lazyregexp.New(`^ ?([+-]?) ?(?:(\d*)d(\d+|%)(?:(k[hl]?|d[hl])(\d*))?(?: ?× ?(\d+))?|(\d+))`)
	targetPattern = lazyregexp.New(` ?([<>]=?) ?(\d+)$`)
)

// Parse reads a notation in any case and width. Its error is a Fault.
func Parse(notation string) (Dice, error) {
	if utf8.RuneCountInString(notation) > maxLength {
		return Dice{}, errLength
	}
	rest := symbols.Replace(strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(notation))), " "))
	var d Dice
	if match := targetPattern.FindStringSubmatch(rest); match != nil {
		rest = strings.TrimSuffix(rest, match[0])
		d.comparison = match[1]
		d.target = number(match[2])
	}
	for rest != "" {
		match := termPattern.FindStringSubmatch(rest)
		if match == nil || match[1] == "" && d.terms != nil {
			return Dice{}, errUnreadable
		}
		t, err := readTerm(match)
		if err != nil {
			return Dice{}, err
		}
		d.terms = append(d.terms, t)
		rest = rest[len(match[0]):]
	}
	return d, d.checkLimits()
}

// readTerm takes a match of termPattern.
func readTerm(match []string) (term, error) {
	sign, count, sides, selection, size, factor, constant := match[1], match[2], match[3], match[4], match[5], match[6], match[7]
	t := term{isNegative: sign == "-", factor: number(cmp.Or(constant, factor, "1"))}
	if t.factor > maxNumber {
		return term{}, errNumber
	}
	if constant != "" {
		t.notation = strconv.Itoa(t.factor)
		return t, nil
	}

	t.count = number(cmp.Or(count, "1"))
	t.sides = number(strings.Replace(sides, "%", "100", 1))
	t.kept = t.count
	t.notation = fmt.Sprintf("%dd%d", t.count, t.sides)
	if selection != "" {
		selected := number(cmp.Or(size, "1"))
		t.notation += selection + strconv.Itoa(selected)
		t.keepsLowest = selection == "kl" || selection == "dh"
		t.kept = selected
		if strings.HasPrefix(selection, "d") {
			t.kept = t.count - selected
		}
	}
	if factor != "" {
		t.notation += "×" + strconv.Itoa(t.factor)
	}
	switch {
	case t.count < 1 || t.count > maxDice:
		return term{}, errCount
	case t.sides < 2 || t.sides > maxSides:
		return term{}, errSides
	case t.kept < 1 || t.kept > t.count:
		return term{}, errKept
	}
	return t, nil
}

// number reads digits. A number that overflows comes back as the largest, which is past every limit.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func (d Dice) checkLimits() error {
	count := 0
	for _, t := range d.terms {
		count += t.count
	}
	switch {
	case count == 0:
		return errUnreadable
	case count > maxDice:
		return errCount
	case len(d.terms) > maxTerms:
		return errTerms
	case d.target > maxNumber:
		return errNumber
	case utf8.RuneCountInString(d.String()) > maxLength: // The standard form is stored, and must be read again.
		return errLength
	}
	return nil
}

// String returns the notation in its standard form.
func (d Dice) String() string {
	var notation strings.Builder
	for _, t := range d.terms {
		notation.WriteString(t.sign() + t.notation)
	}
	if d.comparison != "" {
		notation.WriteString(d.comparison + strconv.Itoa(d.target))
	}
	return strings.TrimPrefix(notation.String(), "+")
}

func (t term) sign() string {
	if t.isNegative {
		return "-"
	}
	return "+"
}
