package erasure

import (
	"maps"
	"slices"
	"strings"

	"omen/internal/lexicon"
	"omen/store"
)

// This file decides whether a reply repeats a message that is deleted or edited.

// leastHabit is how many later replies must have a term for it to be the character's habit.
const leastHabit = 3

// removedLines has the words that a deletion or an edit removes from one channel.
type removedLines struct {
	channel string
	seqs    []int64
	said    []lexicon.Weights
	posted  []lexicon.Weights
	// kept has the terms of an edited message's new text.
	kept map[string]lexicon.Kind
}

func (r *removedLines) isGone(term string) bool {
	_, isKept := r.kept[term]
	return !isKept
}

// wordsOf returns all the text of a message that a later prompt may show.
func wordsOf(m store.Message) string {
	texts := []string{m.Said(), m.Files}
	for _, step := range m.Steps {
		for _, call := range step.Calls {
			texts = append(texts, argumentValues(call))
		}
	}
	return strings.Join(texts, "\n")
}

func (p *Plan) removedFrom(messages []store.Message) *removedLines {
	removed := &removedLines{channel: p.Channel}
	if p.Edit != nil {
		removed.kept = lexicon.TermsOf(p.Edit.Text)
	}
	for i, m := range messages {
		if !p.Deletes(m) && !p.edits(m) {
			continue
		}
		removed.seqs = append(removed.seqs, m.Seq)
		weights := lexicon.Weigh(wordsOf(m))
		switch {
		case m.IsReply():
			dropHabits(weights, messages[i+1:])
			removed.posted = append(removed.posted, weights)
		case p.edits(m):
			removed.kept = lexicon.TermsOf(wordsOf(p.Edit.Applied(m)))
			maps.DeleteFunc(weights, func(term string, _ int) bool { return !removed.isGone(term) })
			fallthrough
		default:
			removed.said = append(removed.said, weights)
		}
	}
	return removed
}

// dropHabits leaves out the terms that most of the next replies have too, such as a verbal tic.
func dropHabits(post lexicon.Weights, later []store.Message) {
	const sample = 100
	uses := map[string]int{}
	replies := 0
	for _, m := range later[:min(len(later), sample)] {
		if m.IsReply() {
			replies++
			for term := range lexicon.TermsOf(m.Said()) {
				uses[term]++
			}
		}
	}
	maps.DeleteFunc(post, func(term string, _ int) bool { return uses[term] >= leastHabit && uses[term] > replies/2 })
}

// finder goes through one channel's messages in order.
type finder struct {
	*removedLines
	messages []store.Message
	// isHome is set in the channel of the removed lines.
	isHome bool
	// public has the terms that a reply could have had from a message that stays.
	public map[string]bool
	// read is how many messages public reflects.
	read int
}

func (r *removedLines) finder(channel string, messages []store.Message) *finder {
	return &finder{removedLines: r, messages: messages, isHome: channel == r.channel, public: map[string]bool{}}
}

// repeats reports whether the reply at an index repeats any of the lines.
func (f *finder) repeats(index int) bool {
	if len(f.seqs) == 0 {
		return false
	}
	terms := lexicon.TermsOf(wordsOf(f.messages[index]))
	for _, line := range f.said {
		shared := line.In(terms)
		isWhole := shared == line.Total() && (shared >= lexicon.Telling || len(line) > 1)
		if isWhole || shared >= lexicon.Telling && f.private(line, index).RepeatedIn(terms) {
			return true
		}
	}
	// A character goes on using its own words, so one word of a deleted post is no repetition.
	for _, post := range f.posted {
		if post.In(terms) < lexicon.Telling {
			continue
		}
		own := f.private(post, index)
		if own.In(terms) >= max(lexicon.Telling, own.Total()/3) {
			return true
		}
	}
	return false
}

// private returns the terms that the reply at an index could have had only from the line.
func (f *finder) private(line lexicon.Weights, index int) lexicon.Weights {
	for ; f.read < index; f.read++ {
		m := f.messages[f.read]
		isRemoved := f.isHome && slices.Contains(f.seqs, m.Seq)
		isEarlier := f.isHome && m.Seq < f.seqs[0]
		if isEarlier || !m.IsReply() && !isRemoved {
			for term := range lexicon.TermsOf(m.Speaker + "\n" + wordsOf(m)) {
				f.public[term] = true
			}
		}
	}
	own := maps.Clone(line)
	maps.DeleteFunc(own, func(term string, _ int) bool { return f.public[term] })
	return own
}
