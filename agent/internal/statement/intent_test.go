package statement

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryLessonHasALabelAndMayBeAQuestion(t *testing.T) {
	for line := range strings.Lines(englishLessons + japaneseLessons) {
		label, message, _ := strings.Cut(strings.TrimSpace(line), "\t")
		mayAsk := slices.ContainsFunc(Sentences(message, nil), func(sentence string) bool { return mayBeQuestion(normalize(sentence)) })
		if label != ownLabel && label != otherLabel || !mayAsk {
			t.Errorf("this lesson teaches nothing: %q", line)
		}
	}
}

func BenchmarkAsk(b *testing.B) {
	Prepare()
	message := strings.Repeat("私の猫は？", 800)
	for b.Loop() {
		Ask(message)
	}
}
