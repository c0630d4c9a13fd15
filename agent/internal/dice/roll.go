package dice

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"omen/internal/i18n"
)

// Result is how the dice fell.
type Result struct {
	Dice  Dice
	Total int
	// working has every die, as in "[6, 4, (1)] + 3". Those in round brackets do not count.
	working string
}

// Roll throws the dice. The runtime seeds its generator from the system, so no roll can be foreseen.
func (d Dice) Roll() Result { return d.rollWith(rand.IntN) }

// rollWith takes a function that draws a number from 0 to one less than its argument.
func (d Dice) rollWith(draw func(int) int) Result {
	result := Result{Dice: d}
	var parts []string
	for _, t := range d.terms {
		value, shown := t.roll(draw)
		result.Total += t.signed(value)
		parts = append(parts, t.sign(), shown)
	}
	result.working = strings.TrimPrefix(strings.Join(parts, " "), "+ ")
	return result
}

func (t term) roll(draw func(int) int) (value int, shown string) {
	if t.count == 0 {
		return t.factor, t.notation
	}
	faces := make([]int, t.count)
	for i := range faces {
		faces[i] = 1 + draw(t.sides)
	}
	kept := slices.Sorted(slices.Values(faces))
	if !t.keepsLowest {
		slices.Reverse(kept)
	}
	kept = kept[:t.kept]

	texts := make([]string, len(faces))
	for i, face := range faces {
		texts[i] = fmt.Sprintf("(%d)", face)
		if at := slices.Index(kept, face); at >= 0 {
			kept = slices.Delete(kept, at, at+1)
			texts[i] = strconv.Itoa(face)
			value += face * t.factor
		}
	}
	shown = "[" + strings.Join(texts, ", ") + "]"
	if t.factor != 1 {
		shown += " × " + strconv.Itoa(t.factor)
	}
	return value, shown
}

func (t term) signed(value int) int {
	if t.isNegative {
		return -value
	}
	return value
}

// bounds returns the least and the greatest total.
func (d Dice) bounds() (least, most int) {
	for _, t := range d.terms {
		ones := t.signed(cmp.Or(t.kept, 1) * t.factor)
		tops := ones * cmp.Or(t.sides, 1)
		least += min(ones, tops)
		most += max(ones, tops)
	}
	return least, most
}

var (
	success = i18n.Text{EN: "success", JA: "成功"}
	failure = i18n.Text{EN: "failure", JA: "失敗"}

	// levels names the thirds of a scale.
	levels = []i18n.Text{{EN: "low", JA: "低い"}, {EN: "middling", JA: "中くらいの"}, {EN: "high", JA: "高い"}}
	// onScale takes the total, its level and the bounds.
	onScale       = i18n.Text{EN: "%d, which is %s on a scale of %d to %d", JA: "%[1]d（%[3]d〜%[4]dの中で%[2]s出目）"}
	againstTarget = i18n.Text{EN: "%d, which is a %s", JA: "%d（%s）"}
)

// verdict says whether a total meets the target.
func (d Dice) verdict(total int) i18n.Text {
	relation := "="
	if total < d.target {
		relation = "<"
	} else if total > d.target {
		relation = ">"
	}
	if strings.Contains(d.comparison, relation) {
		return success
	}
	return failure
}

// Show returns the result as members see it, with every die.
func (r Result) Show(lang string) string {
	shown := fmt.Sprintf("%s: %s = %d", r.Dice, r.working, r.Total)
	if r.Dice.comparison != "" {
		shown += " → " + r.Dice.verdict(r.Total).In(lang)
	}
	return shown
}

// Tell words a total for a model. A small one cannot tell from the notation whether 7 is high.
func (d Dice) Tell(lang string, total int) string {
	if d.comparison != "" {
		return againstTarget.In(lang, total, d.verdict(total).In(lang))
	}
	least, most := d.bounds()
	outcomes := most - least + 1
	// The total is placed by the middle of its own step, so that the scale reads alike from both ends.
	level := (2*(total-least) + 1) * len(levels) / (2 * outcomes)
	return onScale.In(lang, total, levels[min(max(level, 0), len(levels)-1)].In(lang), least, most)
}
