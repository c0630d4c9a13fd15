package erasure

import (
	"maps"
	"slices"
	"strings"

	"omen/internal/lexicon"
	"omen/store"
)

// forgottenPerson is what a person has said in one channel. It is empty for an erasure of no one.
type forgottenPerson struct {
	channel string
	// conversations has those that the person took part in.
	conversations map[int64]bool
	// seqs has, in order, the person's messages and the replies in those conversations.
	seqs []int64
	// names are normalized.
	names []string
	texts []string
	// terms has the terms of the texts, once they have been needed.
	terms lexicon.Terms
}

func personForgottenBy(p *Plan, messages []store.Message) *forgottenPerson {
	person := &forgottenPerson{channel: p.Channel, conversations: map[int64]bool{}}
	for _, m := range messages {
		if !p.isByPerson(m) {
			continue
		}
		person.conversations[m.Conversation] = true
		person.texts = append(person.texts, wordsOf(m))
		if m.IsReply() { // It bears the persona's name.
			continue
		}
		if name := lexicon.Normalize(m.Speaker); name != "" && !slices.Contains(person.names, name) {
			person.names = append(person.names, name)
		}
	}
	for _, m := range messages {
		if p.isByPerson(m) || m.IsReply() && person.conversations[m.Conversation] {
			person.seqs = append(person.seqs, m.Seq)
		}
	}
	return person
}

// isToldOf reports whether an exchange names the person, and its reply has a word of theirs.
// That finds a retelling at any remove, and in replies that have no record of their sources.
func (f *forgottenPerson) isToldOf(question string, reply store.Message) bool {
	if f.names == nil {
		return false
	}
	exchange := lexicon.Normalize(question + "\n" + reply.Said())
	if !slices.ContainsFunc(f.names, func(name string) bool { return lexicon.HasWord(exchange, name) }) {
		return false
	}
	if f.terms == nil {
		f.terms = lexicon.TermsOf(strings.Join(f.texts, "\n"))
		maps.DeleteFunc(f.terms, func(_ string, kind lexicon.Kind) bool { return kind == lexicon.HiraganaPair })
	}
	for term := range lexicon.TermsOf(wordsOf(reply)) {
		if _, isTheirs := f.terms[term]; isTheirs {
			return true
		}
	}
	return false
}

// personFollower takes all the replies in a person's conversations, as those may retell anything
// in whatever words. Elsewhere it takes the replies that drew on those conversations, or tell of the
// person. For an erasure of no one, such as by age, it takes only the echoes of what is erased.
type personFollower struct {
	plan     *Plan
	messages []store.Message
	// retold has, for each other conversation, the person's terms that a reply has brought into it.
	retold map[int64]lexicon.Marks
}

func newPersonFollower(p *Plan, messages []store.Message) *personFollower {
	return &personFollower{plan: p, messages: messages, retold: map[int64]lexicon.Marks{}}
}

func (f *personFollower) takes(index int) bool {
	m := f.messages[index]
	person := f.plan.person
	if !m.IsReply() {
		return false
	}
	if f.plan.Channel == person.channel && person.conversations[m.Conversation] {
		return true
	}
	hasTheirSource := false
	for _, source := range m.Sources {
		if f.isTheirs(source) {
			hasTheirSource = true
			if f.retold[m.Conversation] == nil {
				f.retold[m.Conversation] = lexicon.Marks{}
			}
			f.retold[m.Conversation].Add(source.Terms...)
		}
	}
	if hasTheirSource || f.plan.erasedAmong(m.Echoes) != nil {
		return true
	}
	if marks := f.retold[m.Conversation]; len(marks) > 0 && marks.RepeatedIn(lexicon.Read(wordsOf(m))) {
		return true
	}
	question := ""
	if index > 0 && !f.messages[index-1].IsReply() {
		question = f.messages[index-1].Text
	}
	return person.isToldOf(question, m)
}

// isTheirs reports whether a source holds the words of the person, or of a channel that is forgotten.
func (f *personFollower) isTheirs(source store.Origin) bool {
	person := f.plan.person
	if source.Channel != person.channel {
		return false
	}
	for _, cause := range []Cause{f.plan.Cause, f.plan.Elsewhere} {
		if cause.Channel == source.Channel && (cause.All || cause.Person != "" && source.Person == cause.Person) {
			return true
		}
	}
	return anyIn(person.seqs, source.First, source.Last)
}
