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
// Its opening fills what room is left.
func Passages(text, question string, budget int) string {
	if text = strings.TrimSpace(text); utf8.RuneCountInString(text) <= budget/4 {
		return text
	}
	x := newIndex()
	var passage strings.Builder
	flush := func() {
		if text := strings.Join(strings.Fields(passage.String()), " "); text != "" {
			x.add(Line{Text: clip.To(text, 2*passageLength)}, int64(len(x.docs)/4))
		}
		passage.Reset()
	}
	for _, sentence := range sentencesOf(text[:min(len(text), longestDocument)]) {
		passage.WriteString(sentence)
		if n := utf8.RuneCountInString(passage.String()); n >= passageLength || n >= passageLength/4 && strings.HasSuffix(sentence, "\n") {
			flush()
		}
	}
	flush()

	hits := x.search(Query{Text: question})
	for i := range x.docs {
		hits = append(hits, hit{doc: i})
	}
	var chosen []string
	taken := map[int]bool{}
	for _, h := range hits {
		if passage := x.docs[h.doc].text; !taken[h.doc] {
			if budget -= utf8.RuneCountInString(passage) + 1; budget < 0 {
				break
			}
			chosen, taken[h.doc] = append(chosen, passage), true
		}
	}
	return strings.Join(chosen, "\n")
}
