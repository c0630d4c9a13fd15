package dice

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"omen/internal/testkit"
)

// falling returns a draw that gives these faces in turn.
func falling(faces ...int) func(int) int {
	return func(int) int {
		face := faces[0]
		faces = faces[1:]
		return face - 1
	}
}

var rolls = []struct {
	notation string
	faces    []int
	shown    string
}{
	{"2d6+3", []int{4, 2}, "2d6+3: [4, 2] + 3 = 9"},
	{"d20", []int{20}, "1d20: [20] = 20"},
	{"1D100", []int{7}, "1d100: [7] = 7"},
	{"d%", []int{100}, "1d100: [100] = 100"},
	{"２Ｄ６　＋　３", []int{1, 6}, "2d6+3: [1, 6] + 3 = 10"},
	{"１ｄ２０ー２", []int{1}, "1d20-2: [1] - 2 = -1"},
	{"4d6kh3", []int{3, 6, 3, 5}, "4d6kh3: [3, 6, (3), 5] = 14"},
	{"4d6dl", []int{1, 6, 3, 5}, "4d6dl1: [(1), 6, 3, 5] = 14"},
	{"2d20kl", []int{17, 4}, "2d20kl1: [(17), 4] = 4"},
	{"3d6dh1", []int{2, 6, 3}, "3d6dh1: [2, (6), 3] = 5"},
	{" 5 + d8 - 2d4 ", []int{8, 1, 2}, "5+1d8-2d4: 5 + [8] - [1, 2] = 10"},
	{"3d6*5", []int{1, 2, 3}, "3d6×5: [1, 2, 3] × 5 = 30"},
	{"1d100<=60", []int{60}, "1d100<=60: [60] = 60 → success"},
	{"1d100＜60", []int{60}, "1d100<60: [60] = 60 → failure"},
	{"d20+2 ≧ 15", []int{12}, "1d20+2>=15: [12] + 2 = 14 → failure"},
	{"d20>15", []int{16}, "1d20>15: [16] = 16 → success"},
}

func mustParse(t *testing.T, notation string) Dice {
	t.Helper()
	d, err := Parse(notation)
	testkit.Must(t, err)
	return d
}

func TestARollShowsEveryDie(t *testing.T) {
	for _, roll := range rolls {
		testkit.Equal(t, mustParse(t, roll.notation).rollWith(falling(roll.faces...)).Show("en"), roll.shown)
	}
}

func TestABadNotationIsRefusedWithItsCause(t *testing.T) {
	for want, notations := range map[Fault][]string{
		errUnreadable: {"", "20", "d", "2d6+", "2d6 3", "2d6d6", "2d6++3", "d20 adv", "サイコロ", "1.5d6", "d6<=", "<=5", "d6!", "\xff"},
		errCount:      {"0d6", "101d6", "60d6+60d6", "99999999999999999999d6"},
		errSides:      {"d0", "d1", "d1001", "d99999999999999999999"},
		errKept:       {"2d6kh3", "2d6kh0", "2d6dl2", "2d6dl99999999999999999999"},
		errNumber:     {"d6+10001", "d6*10001", "d6>10001"},
		errTerms:      {"d6" + strings.Repeat("+1", 10)},
		errLength:     {strings.Repeat("d6+", 1000)},
	} {
		for _, notation := range notations {
			if _, err := Parse(notation); !errors.Is(err, want) {
				t.Errorf("Parse(%q) gives %v, want %v", notation, err, want)
			}
		}
	}
}

func TestAModelIsToldWhatATotalMeans(t *testing.T) {
	testkit.Equal(t, mustParse(t, "2d6+3").Tell("en", 10), "10, which is middling on a scale of 5 to 15")
	testkit.Equal(t, mustParse(t, "d20-d4").Tell("en", -3), "-3, which is low on a scale of -3 to 19")
	testkit.Equal(t, mustParse(t, "d2").Tell("ja", 2), "2（1〜2の中で高い出目）")
	testkit.Equal(t, mustParse(t, "1d100<=60").Tell("ja", 3), "3（成功）")
}

func TestEveryFaceComesUpAboutEqually(t *testing.T) {
	d := mustParse(t, "d6")
	counts := map[int]int{}
	for range 6000 {
		counts[d.Roll().Total]++
	}
	for face := 1; face <= 6; face++ {
		if counts[face] < 750 || counts[face] > 1250 { // That is over eight standard deviations.
			t.Fatalf("the faces came up %v times", counts)
		}
	}
}

func FuzzDice(f *testing.F) {
	for _, roll := range rolls {
		f.Add(roll.notation)
	}
	f.Add("100d1000kh1*10000")
	f.Fuzz(func(t *testing.T, notation string) {
		d, err := Parse(notation)
		if err != nil {
			_, isFault := errors.AsType[Fault](err)
			testkit.Equal(t, isFault, true)
			return
		}
		testkit.Equal(t, mustParse(t, d.String()).String(), d.String())
		result := d.Roll()
		least, most := d.bounds()
		if result.Total < least || result.Total > most || utf8.RuneCountInString(result.Show("en")) > 1200 {
			t.Fatalf("%s, which should be from %d to %d", result.Show("en"), least, most)
		}
	})
}
