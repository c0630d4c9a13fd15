package tables

import "omen/store"

// A drawing's post leads to its reply, as the reply's other posts do. While a reply is written
// again, the old and the new record both have the drawing, and the post leads to the old.

func (t *txn) indexDrawings(channel string, reply store.Message) {
	for _, drawing := range reply.Drawings() {
		if t.seqOf(ids, channel, drawing.Post) == 0 {
			t.putRaw(ids, channel, []byte(drawing.Post), seqKey(reply.Seq))
		}
	}
}

// reindexDrawings has each drawing of the erased messages lead to a reply that still has it, if any.
func (t *txn) reindexDrawings(channel string, erased, read []store.Message) {
	isErased := map[int64]bool{}
	for _, m := range erased {
		isErased[m.Seq] = true
	}
	heirs := map[store.Drawing]int64{}
	for _, m := range read {
		for _, drawing := range m.Drawings() {
			if !isErased[m.Seq] {
				heirs[drawing] = m.Seq
			}
		}
	}
	for _, m := range erased {
		for _, drawing := range m.Drawings() {
			switch {
			case heirs[drawing] != 0:
				t.putRaw(ids, channel, []byte(drawing.Post), seqKey(heirs[drawing]))
			case isErased[t.seqOf(ids, channel, drawing.Post)]:
				t.remove(ids, channel, []byte(drawing.Post))
			}
		}
	}
}
