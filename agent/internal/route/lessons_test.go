package route

import (
	"slices"
	"testing"

	"omen"
	"omen/agent/internal/eval"
	"omen/internal/testkit"
)

func TestLessonsHaveKnownLabels(t *testing.T) {
	isMove := func(label string) bool { return label == plainLabel || slices.Contains(kinds, kind(label)) }
	for _, l := range readLessons("moves.en.tsv", "moves.ja.tsv", "offers.tsv") {
		if !isMove(l.label) || l.context != "" {
			t.Errorf("this lesson is malformed: %+v", l)
		}
	}
	for _, l := range readLessons("follow-ups.tsv", "errands.tsv") {
		knownContext := isMove(l.context) || slices.Contains([]string{"", afterOffer, string(custom)}, l.context)
		if l.label != yes && l.label != no || !knownContext {
			t.Errorf("this lesson is malformed: %+v", l)
		}
	}
}

func TestNoLessonIsAScoringCase(t *testing.T) {
	r := newRig(t, omen.Personas)
	taught := map[string]bool{}
	for _, l := range slices.Concat(moveLessons(), readLessons("follow-ups.tsv", "errands.tsv")) {
		taught[l.text] = true
	}
	cases, err := eval.Parse(eval.BuiltIn, r.Cast)
	testkit.Must(t, err)
	for _, c := range cases {
		text := readWording(c.Message, r.Cast.ByID(c.Persona), r.Cast.Personas).text
		if taught[text] {
			t.Errorf("%q is a lesson", c.Message)
		}
	}
}

func BenchmarkTraining(b *testing.B) {
	for b.Loop() {
		train(moveLessons())
	}
}
