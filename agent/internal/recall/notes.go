package recall

import (
	"cmp"
	"slices"

	"omen/agent/internal/statement"
	"omen/agent/memory"
	"omen/store"
)

// This file chooses the notes among which the answer to a member's question is looked up.

const (
	// mostRecent is how many messages of the window are read.
	mostRecent = 3
	// linesSearched is how many of the best recalled lines are looked through.
	linesSearched = 12
)

// note is what one message has told, or one fact in a model's words.
type note struct {
	memory.Line
	statement.Reading
}

func noteOf(line memory.Line) note { return note{line, statement.Read(line.Text)} }

// notesFor returns what a member has said that may answer their question, the likeliest first.
// No facts have been made of the window yet, so its messages are read too.
func notesFor(asked statement.Question, in Inquiry) []note {
	author := in.Message.Author
	facts := factNotes(author, in.Found.Facts)
	recent := saidOn(asked, author, linesOf(in.Channel, in.Window))
	recent = recent[:min(len(recent), mostRecent)]
	older := saidOn(asked, author, in.Found.Lines[:min(len(in.Found.Lines), linesSearched)])
	older = slices.DeleteFunc(older, func(n note) bool { return n.isSupersededBy(slices.Concat(recent, facts)) })
	facts = slices.DeleteFunc(facts, func(fact note) bool {
		isOutdated := slices.ContainsFunc(recent, func(n note) bool { return n.Against(fact.Reading) == statement.Outdated })
		return isOutdated || !asked.MayBeAnsweredBy(fact.Reading)
	})
	bearing := 0
	for bearing < len(facts) && facts[bearing].Relevance > 0 {
		bearing++
	}
	return slices.Concat(recent, facts[:bearing], older, facts[bearing:])
}

// factNotes puts together the facts of each message, which explain each other. The most relevant come first.
func factNotes(author string, facts []memory.Line) (notes []note) {
	var lines []memory.Line
	for _, fact := range slices.SortedFunc(slices.Values(facts), func(a, b memory.Line) int { return cmp.Compare(a.Seq, b.Seq) }) {
		isSibling := func(line memory.Line) bool {
			return line.IsOwnWords() && fact.IsOwnWords() && line.Source.First == fact.Source.First && line.Source.Channel == fact.Source.Channel
		}
		if i := slices.IndexFunc(lines, isSibling); i >= 0 {
			lines[i].Text = statement.Join(lines[i].Text, fact.Text)
			lines[i].Relevance = max(lines[i].Relevance, fact.Relevance)
		} else if fact.Who == author {
			lines = append(lines, fact)
		}
	}
	slices.SortStableFunc(lines, func(a, b memory.Line) int {
		return cmp.Or(cmp.Compare(b.Relevance, a.Relevance), b.Time.Compare(a.Time))
	})
	for _, line := range lines {
		notes = append(notes, noteOf(line))
	}
	return notes
}

// linesOf returns members' messages as lines, the newest first.
func linesOf(channel string, window []store.Message) (lines []memory.Line) {
	for _, m := range slices.Backward(window) {
		if !m.IsReply() && !m.IsSetAside() {
			source := store.Origin{Channel: channel, First: m.Seq, Last: m.Seq}
			lines = append(lines, memory.Line{Seq: m.Seq, Who: m.Author, Speaker: m.Speaker, Time: m.Time, Text: m.Text, Source: source})
		}
	}
	return lines
}

// saidOn returns those of an author's lines that bear on a question, without their own questions.
func saidOn(asked statement.Question, author string, lines []memory.Line) (notes []note) {
	for _, line := range lines {
		if line.Kind != memory.Said || line.Who != author || line.Fiction {
			continue
		}
		line.Text = statement.Join(statement.Parts(line.Text)...)
		n := noteOf(line)
		if asked.MayBeAnsweredBy(n.Reading) && n.SharedWords(asked.Reading)+n.SharedTopics(asked.Reading) > 0 {
			notes = append(notes, n)
		}
	}
	return notes
}

// isSupersededBy reports whether a message has left facts, which are what still holds of it, or
// whether a later note may have changed it.
func (n note) isSupersededBy(others []note) bool {
	return slices.ContainsFunc(others, func(other note) bool {
		isOwnFact := other.Source.Channel == n.Source.Channel && other.Source.First == n.Seq && other.Source.Last == n.Seq
		return isOwnFact || other.Time.After(n.Time) && other.Against(n.Reading) != statement.Unrelated
	})
}
