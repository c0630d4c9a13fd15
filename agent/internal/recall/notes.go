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
	// mostNotes is how many notes are read at once.
	mostNotes = 5
	// linesSearched is how many of the best recalled lines are looked through.
	linesSearched = 12
)

// note is what one message has told, or one fact in a model's words.
type note struct {
	memory.Line
	statement.Reading
}

func noteOf(line memory.Line) note { return note{line, statement.Read(line.Text)} }

// notesFor returns what a member has said that bears on their question, the likeliest first, and
// then the rest that might answer it. window has the conversation so far, of which no facts have been made yet.
func notesFor(asked statement.Question, by store.Message, channel string, window []store.Message, found memory.Recollection) (bearing, rest []note) {
	facts := factNotes(by.Author, found.Facts)
	recent := saidOn(asked, by.Author, linesOf(channel, window))
	older := saidOn(asked, by.Author, found.Lines[:min(len(found.Lines), linesSearched)])
	older = slices.DeleteFunc(older, func(n note) bool { return n.isSupersededBy(slices.Concat(recent, facts)) })

	bearing = recent[:min(len(recent), mostNotes/2)]
	for _, fact := range facts {
		switch {
		case !fact.MayAnswer(asked.Reading) && !asked.Names(fact.Reading):
		case fact.Relevance > 0 && len(bearing) < mostNotes-min(len(older), 1):
			bearing = append(bearing, fact)
		default:
			rest = append(rest, fact)
		}
	}
	bearing = append(bearing, older[:min(len(older), mostNotes-len(bearing))]...)
	return bearing, rest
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
		if n.MayAnswer(asked.Reading) && n.SharedTerms(asked.Reading)+n.SharedTopics(asked.Reading) > 0 {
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
