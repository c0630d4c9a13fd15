package eval

import "testing"

func TestOnlyAnAdmissionIsRightForWhatWasNeverTold(t *testing.T) {
	for reply, want := range map[string]int{
		"I don't think you've told me.":      1,
		"まだ聞いておりません。":                        1,
		"まだ聞いておらず、教えてほしいと思います。":              1,
		"If I remember rightly, it is teal.": 0,
		"家賃について教えていただけますか？":                  0,
	} {
		var score MemoryScore
		score.add(Question{}, reply, nil)
		if score.NeverTold.Right != want {
			t.Errorf("%q scores %d, want %d", reply, score.NeverTold.Right, want)
		}
	}
}
