package prompt

import (
	"cmp"
	"slices"
	"strings"

	"omen/agent/internal/mark"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/store"
)

// writeTalk adds the window, the note and the newest exchange. The whole request then has
// at most limit tokens.
func (b *builder) writeTalk(req *llm.Request, limit int) {
	names := &mark.Cast{Masks: b.Session.Proxies || b.IsStory()}
	names.Of(store.Message{Persona: b.Persona.ID, Speaker: req.Speaker})
	w := b.renderWindow(names)
	for _, m := range slices.Concat(b.Fresh, b.Spoken) {
		names.Of(m)
	}
	req.Others = slices.Clone(names.Names()[1:])
	samples := req.Messages
	if samples != nil {
		req.Others = append(req.Others, visitor.In(b.lang))
	}
	talk := limit - b.room.Size(*req)

	// Recall is read afresh at each turn, so it gives way as the window gives more to go on.
	b.recallRoom = max(b.room.Context/5-w.tokensFrom[0]/2, b.room.Context/12)
	bySeq := func(m store.Message, seq int64) int { return cmp.Compare(m.Seq, seq) }
	// unfolded is the index of the first message that has not been handed over to be summarised.
	unfolded, _ := slices.BinarySearchFunc(b.Window, b.Session.Folded+1, bySeq)

	// What leaves the window can be recalled in the note, which may push out some more.
	start := 0
	systemParts := len(b.report.Parts)
	for {
		b.report.Parts = b.report.Parts[:systemParts] // Only the last try counts.
		newest := b.newestMessages(names, talk, b.seqAt(start))
		req.Messages = slices.Concat(samples, slices.Concat(w.rendered[start:]...), newest)
		free := talk - b.room.Size(llm.Request{Messages: newest})
		if w.tokensFrom[start] <= free || start == len(b.Window) {
			break
		}
		start = w.startWithin(max(start, unfolded), free) // Messages that await their summary are dropped together.
	}
	b.recordWindow(w, start)
	for _, m := range b.Window[start:] {
		b.report.Shown = append(b.report.Shown, memory.Line{Echoes: m.Echoes})
	}

	// Folding well before the window is full gives the summary time to arrive.
	if start > unfolded || w.tokensFrom[unfolded] > talk*5/8 {
		if kept := max(w.startWithin(unfolded, talk/4), start); kept > unfolded {
			b.report.FoldThrough = b.Window[kept-1].Seq
		}
	}
}

// seqAt returns the Seq of the first message in a prompt whose window starts at this index.
func (b *builder) seqAt(start int) int64 {
	switch {
	case start < len(b.Window):
		return b.Window[start].Seq
	case len(b.Fresh) > 0:
		return b.Fresh[0].Seq
	}
	return store.End
}

// window has the stored messages as the model reads them.
type window struct {
	stored   []store.Message
	rendered [][]llm.Message
	// tokensFrom[i] is the size of the window from message i on.
	tokensFrom []int
}

func (b *builder) renderWindow(names *mark.Cast) window {
	w := window{stored: b.Window, rendered: make([][]llm.Message, len(b.Window)), tokensFrom: make([]int, len(b.Window)+1)}
	for i, m := range b.Window {
		w.rendered[i] = b.renderPast(m, names)
	}
	for i, messages := range slices.Backward(w.rendered) {
		w.tokensFrom[i] = w.tokensFrom[i+1] + b.room.Size(llm.Request{Messages: messages})
	}
	return w
}

func (b *builder) renderPast(m store.Message, names *mark.Cast) []llm.Message {
	if b.IsLean {
		return b.renderLean(m, names)
	}
	return b.render(m, names)
}

// startWithin returns the index of the first exchange from which the window fits.
func (w window) startWithin(from, tokens int) int {
	for i := from; i < len(w.stored); i++ {
		if w.tokensFrom[i] <= tokens && (i == 0 || !w.stored[i].IsReply()) {
			return i
		}
	}
	// Characters may have spoken among themselves for longer than the window holds.
	for i := max(from, 1); i < len(w.stored); i++ {
		if w.tokensFrom[i] <= tokens && w.stored[i].Fiction && w.stored[i-1].IsReply() {
			return i
		}
	}
	return len(w.stored)
}

// render returns a past message as the model reads it. Only the speaker's own replies are
// the model's; the rest is what others said.
func (b *builder) render(m store.Message, names *mark.Cast) []llm.Message {
	if m.IsRoll() {
		return []llm.Message{{Text: bracket(b.lang, b.rollSentence(m, names))}}
	}
	if m.Persona != b.Persona.ID {
		text := strings.TrimSpace(m.Shown() + "\n" + b.room.Clip(m.Files, b.room.Context/8))
		if text == "" && !m.IsCue {
			return nil
		}
		return []llm.Message{{Text: b.attributed(m, text, names)}}
	}
	if m.Said() == "" {
		return nil
	}
	if m.Text == "" { // Calls that nothing follows would break the order of roles.
		return []llm.Message{{FromModel: true, Text: m.Said()}}
	}
	var messages []llm.Message
	for _, step := range m.Steps {
		messages = append(messages, StepMessage(step))
	}
	// The reply has drawn on the results already, so they need less room now.
	return append(b.room.FitResults(messages, b.room.Context/8), llm.Message{FromModel: true, Text: m.Text})
}

// StepMessage returns a stored round of calls as the model made it.
func StepMessage(step store.Step) llm.Message {
	m := llm.Message{FromModel: true, Text: step.Text}
	for _, c := range step.Calls {
		m.Calls = append(m.Calls, llm.Call{ID: c.ID, Name: c.Name, Arguments: c.Arguments, Result: c.Result, Extra: c.Extra})
	}
	return m
}
