package recall

import (
	"cmp"
	"slices"

	"omen/agent/internal/statement"
	"omen/agent/memory"
	"omen/internal/lexicon"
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
	// replaced is an earlier statement on the question, which this note has outdated. "They moved me to
	// Friday" is an answer only in the light of "the dentist is on Tuesday".
	replaced string
}

func noteOf(line memory.Line) note { return note{Line: line, Reading: statement.Read(line.Text)} }

func (n note) clauses() (readings []statement.Reading) {
	for _, clause := range statement.Parts(n.Text) {
		readings = append(readings, statement.Read(clause))
	}
	return readings
}

// withHistory returns the note's text, after what it has replaced.
func (n note) withHistory() string {
	if n.replaced == "" {
		return n.Text
	}
	return statement.Join(n.replaced, n.Text)
}

func those(notes []note, test func(note) bool) []note {
	return slices.DeleteFunc(slices.Clone(notes), func(n note) bool { return !test(n) })
}

// notesFor returns what a member has said that may answer their question, the likeliest first.
// No facts have been made of the window yet, so its messages are read too.
func notesFor(asked statement.Question, in Inquiry) []note {
	author := in.Message.Author
	facts := factNotes(author, slices.DeleteFunc(slices.Clone(in.Found.Facts), func(fact memory.Line) bool {
		return fact.IsOwnWords() && asked.ConfusesWith(statement.Read(fact.Text))
	}))
	recent := saidOn(asked, author, linesOf(in.Channel, in.Window))
	recent = recent[:min(len(recent), mostRecent)]
	older := saidOn(asked, author, in.Found.Lines[:min(len(in.Found.Lines), linesSearched)])
	for _, message := range older {
		passOnReplaced(asked, message, facts)
	}
	older = slices.DeleteFunc(older, func(n note) bool { return n.isSupersededBy(slices.Concat(recent, facts)) })
	facts = slices.DeleteFunc(facts, func(fact note) bool {
		isOutdated := slices.ContainsFunc(recent, func(n note) bool { return n.Against(fact.Reading) == statement.Outdated })
		return isOutdated || fact.replaced == "" && !asked.MayBeAnsweredBy(fact.Reading)
	})
	heirs := those(facts, func(fact note) bool { return fact.replaced != "" })
	bearing := those(facts, func(fact note) bool { return fact.replaced == "" && fact.Relevance > 0 })
	others := those(facts, func(fact note) bool { return fact.replaced == "" && fact.Relevance == 0 })
	return slices.Concat(recent, heirs, bearing, older, others)
}

// bestOf returns the first few notes, but for facts that bear on the question far less than another.
func bestOf(notes []note) []note {
	var most float32
	for _, n := range notes {
		most = max(most, n.Relevance)
	}
	best := those(notes, func(n note) bool {
		return n.Kind == memory.Said || n.replaced != "" || n.Relevance > most/2
	})
	return best[:min(len(best), fewNotes)]
}

// passOnReplaced gives each clause of a message that has the question's words, and is no longer
// a fact, to the facts that may have replaced it.
func passOnReplaced(asked statement.Question, message note, facts []note) {
	for _, text := range statement.Parts(message.Text) {
		clause := statement.Read(text)
		isKept := slices.ContainsFunc(facts, func(fact note) bool {
			return fact.isFactOf(message) && fact.Covers(clause)
		})
		if isKept || clause.SharedWords(asked.Reading) == 0 {
			continue
		}
		for i, fact := range facts {
			if fact.Time.After(message.Time) && fact.Against(clause) != statement.Unrelated {
				facts[i].replaced = text
			}
		}
	}
}

// readingsOf returns the author's clauses that may introduce someone whom the question names.
func readingsOf(in Inquiry) (readings []statement.Reading) {
	asked := lexicon.TermsOf(in.Message.Text)
	for _, line := range slices.Concat(in.Found.Facts, linesOf(in.Channel, in.Window)) {
		if line.Who == in.Message.Author && asked.Shared(lexicon.TermsOf(line.Text)) > 0 {
			readings = append(readings, noteOf(line).clauses()...)
		}
	}
	return readings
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
		clauses := slices.DeleteFunc(statement.Parts(line.Text), func(text string) bool { return asked.ConfusesWith(statement.Read(text)) })
		line.Text = statement.Join(clauses...)
		n := noteOf(line)
		if asked.MayBeAnsweredBy(n.Reading) && n.SharedWords(asked.Reading)+n.SharedTopics(asked.Reading) > 0 {
			notes = append(notes, n)
		}
	}
	return notes
}

func (n note) isFactOf(message note) bool {
	return n.Source.Channel == message.Source.Channel && n.Source.First == message.Seq && n.Source.Last == message.Seq
}

// isSupersededBy reports whether a message has left facts, which are what still holds of it, or
// whether a later note may have changed it.
func (n note) isSupersededBy(others []note) bool {
	return slices.ContainsFunc(others, func(other note) bool {
		return other.isFactOf(n) || other.Time.After(n.Time) && other.Against(n.Reading) != statement.Unrelated
	})
}
