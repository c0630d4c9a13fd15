package erasure

import (
	"testing"

	"omen/internal/testkit"
	"omen/store"
)

func TestABlankedReplyStillGoesWithWhatItAnswers(t *testing.T) {
	// The gap in the numbers hides that the two messages were answered together.
	asked := []store.Message{{Seq: 1, ID: "first", Text: "中絶を調べて"}, {Seq: 3, ID: "second", Text: "hello"}}
	call := store.Call{Name: "research", Arguments: `{"topic":"abortion"}`}
	reply := store.Message{Seq: 4, Persona: "p", Answers: 1, Fiction: true, Steps: []store.Step{{Calls: []store.Call{call}}}}

	unrelated := Plan{Cause: Cause{Erasure: store.Erasure{Person: "someone else"}}}
	blank := unrelated.Blank(reply, asked)
	testkit.Equal(t, blank.Steps, reply.Steps)

	deletion := Plan{Cause: Cause{Erasure: store.Erasure{IDs: []string{"first"}}}}
	deletion.Messages(append(asked, blank))
	testkit.Equal(t, deletion.Seqs, []int64{1, 4})
	testkit.Equal(t, blank.Fiction, true)
}
