package erasure

import (
	"maps"
	"regexp"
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
	}
	if len(reply.Steps) == 0 {
		return blank
	}
	// Nothing says which of several messages a call was for.
	hasLostAsker := slices.ContainsFunc(asked, p.names)
	erased := p.erasedTerms(reply, asked)
	for _, step := range reply.Steps {
		calls := slices.Clone(step.Calls)
		for i, call := range calls {
			if p.All || hasLostAsker || erased.In(lexicon.TermsOf(argumentValues(call))) >= lexicon.Telling {
				calls[i] = call.Blank()
			}
		}
		blank.Steps = append(blank.Steps, store.Step{Calls: calls})
	}
	return blank
}

// erasedTerms returns the erased terms that a reply may hold, less those that it was asked with.
func (p *Plan) erasedTerms(reply store.Message, asked []store.Message) lexicon.Weights {
	terms := withTermsOf(nil, p.matching(slices.Concat(reply.Echoes, reply.Sources), Cause.covers))
	for _, m := range p.named {
		if !m.IsReply() {
			maps.Copy(terms, lexicon.Weigh(wordsOf(m)))
		}
	}
	if p.lines != nil {
		for _, line := range p.lines.said {
			maps.Copy(terms, line)
		}
	}
	for _, m := range asked {
		if p.edits(m) {
			m = p.Edit.Applied(m)
		}
		for term := range lexicon.TermsOf(wordsOf(m)) {
			delete(terms, term)
		}
	}
	return terms
}

var argumentName = regexp.MustCompile(`"\w+"\s*:`)

// argumentValues leaves out the names of a call's arguments, which are nobody's words.
func argumentValues(call store.Call) string { return argumentName.ReplaceAllString(call.Arguments, "") }
