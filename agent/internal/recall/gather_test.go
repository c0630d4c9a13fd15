package recall

import (
	"fmt"
	"testing"
	"time"

	"omen/agent/internal/statement"
	"omen/agent/memory"
	"omen/store"
)

// BenchmarkRankingNotes measures what a look-up does before its first request, with as many facts as one message recalls.
func BenchmarkRankingNotes(b *testing.B) {
	const facts = 60
	for name, c := range map[string]struct{ told, question string }{
		"English":  {"my sister came over with parcel number %d, and I made a stew. I work late on Fridays", "Where does my sister live?"},
		"Japanese": {"妹が%d個目の荷物を持ってきた。夜はシチューを作った。金曜は遅くまで働いてる", "うちの妹どこに住んでるっけ？"},
	} {
		in := Inquiry{Message: store.Message{Author: "aki", Text: c.question}, Zone: time.UTC}
		for i := range int64(facts) {
			text := fmt.Sprintf(c.told, i)
			fact := memory.Line{Kind: memory.Known, Who: "aki", Text: text, Message: text, Time: time.Unix(i*3600, 0), Source: store.Origin{First: 2 * i, Last: 2 * i}}
			in.Found.Facts = append(in.Found.Facts, fact)
		}
		asked, _ := statement.Ask(c.question)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				ranked(notesFor(asked.Knowing(readingsOf(in)), in), asked, in.Found.Meaning)
			}
		})
	}
}
