package memory

import (
	"strings"
	"unicode/utf8"

	"omen/internal/clip"
)

const (
	passageLength = 300
	// longestDocument is in bytes. It keeps ranking quick.
	longestDocument = 1 << 20
)

// Passages reduces a text to the parts that bear on a question, in at most
// budget characters. The best come first, so that a further cut costs least.
// The text's opening fills what room is left.
func Passages(text, question string, budget int) string {
	text = strings.TrimSpace(text)
	if utf8.RuneCountInString(text) <= budget/4 {
		return text
	}
	x := indexPassages(text[:min(len(text), longestDocument)])
	hits := x.search(Query{Text: question}, nearness{})
	for i := range x.docs {
		hits = append(hits, hit{doc: i})
	}
	var chosen []string
	taken := map[int]bool{}
	for _, h := range hits {
		if taken[h.doc] {
			continue
		}
		passage := x.docs[h.doc].text
		budget -= utf8.RuneCountInString(passage) + 1
		if budget < 0 {
			break
		}
		chosen = append(chosen, passage)
		taken[h.doc] = true
	}
	return strings.Join(chosen, "\n")
}

// indexPassages cuts a text into passages of whole sentences, and indexes each as a line.
func indexPassages(text string) *index {
	// Neighbouring passages count as a conversation, so that they lend each other score.
	const passagesPerSitting = 4
	x := newIndex()
	var passage strings.Builder
	flush := func() {
		if text := strings.Join(strings.Fields(passage.String()), " "); text != "" {
			x.add(Line{Text: clip.To(text, 2*passageLength)}, int64(len(x.docs)/passagesPerSitting))
		}
		passage.Reset()
	}
	for _, sentence := range sentencesOf(text) {
		passage.WriteString(sentence)
		length := utf8.RuneCountInString(passage.String())
		endsParagraph := length >= passageLength/4 && strings.HasSuffix(sentence, "\n")
		if length >= passageLength || endsParagraph {
			flush()
		}
	}
	flush()
	return x
}
