package when

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"omen/internal/lazyregexp"
)

// Span is a stretch of a text, in bytes.
type Span struct{ Start, End int }

// folded is a text in lower case, with plain characters and with numbers in digits.
type folded struct {
	text string
	// origins has, for each byte of text and for its end, the offset in the text as typed.
	origins []int
}

// typed returns where a span of the folded text stands in the text as typed.
func (f folded) typed(s Span) Span { return Span{f.origins[s.Start], f.origins[s.End]} }

var plainMarks = strings.NewReplacer("’", "'", "〜", "~", "–", "-", "\t", " ", taken, " ")

func fold(typed string) folded {
	var text strings.Builder
	var origins []int
	for offset, r := range typed {
		plain := plainMarks.Replace(strings.ToLower(norm.NFKC.String(string(r))))
		if plain == " " && strings.HasSuffix(text.String(), " ") {
			continue
		}
		text.WriteString(plain)
		origins = append(origins, slices.Repeat([]int{offset}, len(plain))...)
	}
	return folded{text.String(), append(origins, len(typed))}.withDigits()
}

const (
	ones  = "one|two|three|four|five|six|seven|eight|nine"
	teens = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
	tens  = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
	kanji = "〇一二三四五六七八九"
)

// numeral captures a number in words. Kanji count only before a unit, as 一緒 is no number.
var numeral = lazyregexp.New(`\b((?:` + tens + `|oh)[ -](?:` + ones + `)|` + tens + `|` + teens + `|` + ones + `)\b|` +
	`([` + kanji + `零十百]{1,5})(?:[時分秒日月週年]|[かヶカケ]月)`)

func (f folded) withDigits() folded {
	var text strings.Builder
	var origins []int
	done := 0
	for _, found := range numeral.FindAllStringSubmatchIndex(f.text, -1) {
		start, end, read := found[2], found[3], englishDigits
		if start < 0 {
			start, end, read = found[4], found[5], kanjiDigits
		}
		digits := read(f.text[start:end])
		text.WriteString(f.text[done:start] + digits)
		origins = append(origins, f.origins[done:start]...)
		origins = append(origins, slices.Repeat([]int{f.origins[start]}, len(digits))...)
		done = end
	}
	return folded{text.String() + f.text[done:], append(origins, f.origins[done:]...)}
}

func englishDigits(words string) string {
	sum := 0
	for word := range strings.FieldsSeq(strings.ReplaceAll(words, "-", " ")) {
		sum += slices.Index(strings.Split(ones+"|"+teens, "|"), word) + 1
		if i := slices.Index(strings.Split(tens, "|"), word); i >= 0 {
			sum += 20 + 10*i
		}
	}
	if strings.HasPrefix(words, "oh") { // "Six oh five" is 6:05.
		return "0" + strconv.Itoa(sum)
	}
	return strconv.Itoa(sum)
}

func kanjiDigits(words string) string {
	sum, digits := 0, 0
	for _, r := range words {
		switch r {
		case '百':
			sum += max(digits, 1) * 100
			digits = 0
		case '十':
			sum += max(digits, 1) * 10
			digits = 0
		default:
			digits = digits*10 + max(slices.Index([]rune(kanji), r), 0)
		}
	}
	return strconv.Itoa(sum + digits)
}
