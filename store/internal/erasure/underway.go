package erasure

import (
	"maps"
	"slices"

	"omen/internal/lexicon"
	"omen/store"
)

// Blank returns a reply that is still being written, without its words. Its posts and its calls
// stay, so that the turn can go on in the same posts and repeats no deed, even after a crash.
// asked has the messages that the turn answers. Call Messages first.
func (p *Plan) Blank(reply store.Message, asked []store.Message) store.Message {
	blank := store.Message{
		Seq: reply.Seq, Conversation: reply.Conversation, Time: reply.Time, Turn: reply.Turn,
		Persona: reply.Persona, Speaker: reply.Speaker, Posts: reply.Posts, Via: reply.Via,
		Answers: reply.Answers, Fiction: reply.Fiction,
	}
	if len(reply.Steps) == 0 {
		return blank
	}
	// Nothing says which of several messages a call was for.
	hasLostAsker := slices.ContainsFunc(asked, p.names)
	// Arguments may put an edited message's old text in other words.
	isReworded := slices.ContainsFunc(asked, p.Edits) && len(p.lines.lines[0].marks) > 0
	erased := p.erasedMarks(reply, asked)
	for _, step := range reply.Steps {
		calls := slices.Clone(step.Calls)
		for i, call := range calls {
			arguments := argumentValues(call)
			isOutdated := isReworded && lexicon.HasWords(lexicon.Normalize(arguments))
			if p.All || hasLostAsker || isOutdated || erased.In(lexicon.Read(arguments)) >= lexicon.Telling {
				calls[i] = call.Blank()
			}
		}
		blank.Steps = append(blank.Steps, store.Step{Calls: calls})
	}
	return blank
}

// erasedMarks returns the erased marks that a reply may hold, less those that it was asked with.
func (p *Plan) erasedMarks(reply store.Message, asked []store.Message) lexicon.Marks {
	marks := lexicon.Marks{}
	for _, origin := range p.erasedAmong(slices.Concat(reply.Echoes, reply.Sources)) {
		marks.Add(origin.Terms...)
	}
	for _, m := range p.named {
		if !m.IsReply() {
			maps.Copy(marks, lexicon.MarksOf(wordsOf(m)))
		}
	}
	if p.lines != nil {
		for _, line := range p.lines.lines {
			maps.Copy(marks, line.marks)
		}
	}
	for _, m := range asked {
		if p.Edits(m) {
			m = p.edited(m)
		}
		question := lexicon.Read(wordsOf(m))
		maps.DeleteFunc(marks, func(mark string, _ int) bool { return question.Has(mark) })
	}
	return marks
}
