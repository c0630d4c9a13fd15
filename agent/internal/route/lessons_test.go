package route

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"omen"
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
	for _, l := range slices.Concat(moveLessons(), readLessons("follow-ups.tsv", "errands.tsv", "later.en.tsv", "later.ja.tsv")) {
		taught[l.text] = true
	}
	cases, err := os.ReadFile("../eval/cases.jsonl")
	testkit.Must(t, err)
	for line := range bytes.Lines(cases) {
		var c struct{ Persona, Message string }
		testkit.Must(t, json.Unmarshal(line, &c))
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
