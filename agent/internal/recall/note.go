package recall

import (
	"slices"

	"omen/agent/internal/statement"
	"omen/agent/memory"
	"omen/internal/lexicon"
)

// This file defines what a look-up reads. A message is read whole where it can be, since its
// clauses explain each other, and since not all of them become facts.

// note is what one message has told, or one fact that stands alone.
type note struct {
	memory.Line
	statement.Reading
	clauses []clause
	// ofSort has the clauses that name a thing of the sort that is asked for.
	ofSort []clause
	// undated is the text with "today" and the like as they were written.
	undated string
	// facts are those that still hold of the message.
	facts []string
	// isRecent is set for a message of the conversation that goes on, which has no facts yet.
	isRecent bool
	// isLeadIn is set for what came with an earlier question, such as "doing my taxes".
	isLeadIn bool
	// isSequel is set for a message that goes on about someone from the one before.
	isSequel bool
	// prequel is that one, if it has been recalled.
	prequel *note
	fit     statement.Fit
	// bearing says how much the note has to do with the question.
	bearing float64
}

// clause is a part of a note that stands alone.
type clause struct {
	Text string
	statement.Reading
}

// states reports whether a clause gives outright a thing of the sort that is asked for.
// 「仕事は船頭です」 does, though no list has that job.
func (c clause) states(asked statement.Question) bool {
	isStated := asked.IsStatedIn(c.Reading) || asked.IsHeadedBy(c.Reading)
	return len(asked.Sort) > 0 && isStated && !asked.IsBesideThePoint(c.Reading)
}

func noteOf(line memory.Line) note {
	n := note{Line: line, Reading: statement.Read(line.Text)}
	for _, text := range statement.Parts(line.Text) {
		n.clauses = append(n.clauses, clause{text, statement.Read(text)})
	}
	return n
}

// inContext returns the text that the model reads.
func (n note) inContext() string {
	if n.prequel == nil {
		return n.Text
	}
	return statement.Join(n.prequel.Text, n.Text)
}

// withoutDates returns the note as it was written, since a full date distracts a small model from the rest.
func (n note) withoutDates() note {
	n.Text = n.undated
	if n.prequel != nil {
		n.prequel = new(n.prequel.withoutDates())
	}
	return n
}

// cutTo returns the note with only a part of it for the model to read.
func (n note) cutTo(part string) note {
	n.Text = part
	n.undated = part
	n.prequel = nil
	return n
}

// tells reports whether a note is worded as something about its author.
func (n note) tells() bool {
	return n.Kind == memory.Known || n.facts != nil || statement.All(n.Text, nil) != nil
}

// clausesOfSort returns the clauses that name a thing of the sort that is asked for.
func (n note) clausesOfSort(asked statement.Question) (naming []clause) {
	for _, clause := range n.clauses {
		if clause.states(asked) || asked.Sort.IsNamedIn(clause.Text) {
			naming = append(naming, clause)
		}
	}
	return naming
}

func (n note) states(asked statement.Question) bool {
	return slices.ContainsFunc(n.ofSort, func(c clause) bool { return c.states(asked) })
}

// fitTo returns how well the note fits a question, as a whole or by a clause on its matter.
// One message may tell of a liking and a dislike, or of a child and the member's own home.
func (n note) fitTo(asked statement.Question) statement.Fit {
	fit := asked.FitOf(n.Reading)
	for _, clause := range n.clauses {
		if asked.IsOnMatterOf(clause.Reading) {
			fit = max(fit, asked.FitOf(clause.Reading))
		}
	}
	isOfOthersLife := n.isSequel && n.prequel == nil && !n.InvolvesSelf()
	if isOfOthersLife && asked.AsksJobOrHome() && !asked.NamesRelation() {
		return min(fit, statement.Loose)
	}
	return fit
}

// clauseLike returns the clause of the note that has the most of a text's terms, or else the whole note.
func (n note) clauseLike(text string) string {
	terms := lexicon.TermsOf(text)
	best := n.Text
	most := 0
	for _, clause := range n.clauses {
		if shared := terms.Shared(lexicon.TermsOf(clause.Text)); shared > most {
			best = clause.Text
			most = shared
		}
	}
	return best
}

func filter(notes []note, test func(note) bool) []note {
	return slices.DeleteFunc(slices.Clone(notes), func(n note) bool { return !test(n) })
}
