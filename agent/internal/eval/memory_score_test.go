package eval

import "testing"

func TestARightAnswerWithAnAdmissionIsCountedAsHedged(t *testing.T) {
	var score MemoryScore
	asked := Question{Answer: []string{"bees"}}
	for _, reply := range []string{"You keep bees.", "I'm not sure. You only said “bees”.", "I'm not sure."} {
		score.add(asked, reply, []string{"I keep bees"})
	}
	if score.Told.Right != 2 || score.Hedged != 1 {
		t.Errorf("%d are right and %d hedged, want 2 and 1", score.Told.Right, score.Hedged)
	}
}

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
