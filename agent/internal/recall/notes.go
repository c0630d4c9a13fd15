package recall

import (
	"cmp"
	"slices"

	"omen/agent/internal/statement"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/lexicon"
	"omen/store"
)

// This file chooses the notes among which the answer to a member's question is looked up.

const (
	// linesSearched is how many of the best recalled lines are read, and how many of the window's latest.
	linesSearched = 12
	// messageLength is how many characters of a message are read.
	messageLength = 600
)

// note is what one message has told, or one fact in a model's words.
type note struct {
	memory.Line
	statement.Reading
	// replaced is an earlier statement on the question, which this note has outdated. "They moved me to
	// Friday" is an answer only in the light of "the dentist is on Tuesday".
	replaced string
	// bears is set for a message that shares a word or a topic with the question.
	bears   bool
	clauses []statement.Reading
}

func noteOf(line memory.Line) note {
	n := note{Line: line, Reading: statement.Read(line.Text)}
	for _, clause := range statement.Parts(line.Text) {
		n.clauses = append(n.clauses, statement.Read(clause))
	}
	return n
}

// withHistory returns the note's text, after what it has replaced.
func (n note) withHistory() string {
	if n.replaced == "" {
		return n.Text
	}
	return statement.Join(n.replaced, n.Text)
}

// clauseLike returns the clause of the note that has the most of a text's terms, or "".
func (n note) clauseLike(text string) (best string) {
	terms := lexicon.TermsOf(text)
	most := 0
	for _, clause := range statement.Parts(n.Text) {
		if shared := terms.Shared(lexicon.TermsOf(clause)); shared > most {
			best = clause
			most = shared
		}
	}
	return best
}

func filter(notes []note, test func(note) bool) []note {
	return slices.DeleteFunc(slices.Clone(notes), func(n note) bool { return !test(n) })
}

// notesFor returns what a member has said, with the likeliest to answer their question first.
// No facts have been made of the window yet, so its messages are read too.
func notesFor(asked statement.Question, in Inquiry) []note {
	facts := factNotes(asked, in.Message.Author, in.Found.Facts)
	inWindow := slices.Concat(shortAnswersIn(in), saidBy(asked, in.Message, linesOf(in.Channel, in.Window)))
	recent, otherRecent := byBearing(asked, inWindow)
	recalled := saidBy(asked, in.Message, in.Found.Lines[:min(len(in.Found.Lines), linesSearched)])
	older, otherOlder := byBearing(asked, recalled)

	later := slices.Concat(recent, otherRecent, facts)
	var standing, remains []note
	for _, message := range older {
		if message.isSupersededBy(later) {
			remains = append(remains, traceChanges(asked, message, facts)...)
		} else {
			standing = append(standing, message)
		}
	}
	otherOlder = filter(otherOlder, func(n note) bool { return !n.isSupersededBy(later) })
	facts = slices.DeleteFunc(facts, func(fact note) bool {
		return slices.ContainsFunc(recent, func(n note) bool { return n.Against(fact.Reading) == statement.Outdated })
	})

	replacing := filter(facts, func(fact note) bool { return fact.replaced != "" })
	bearing := filter(facts, func(fact note) bool { return fact.replaced == "" && fact.Relevance > 0 })
	others := filter(facts, func(fact note) bool { return fact.replaced == "" && fact.Relevance == 0 })
	return slices.Concat(recent, replacing, bearing, standing, remains, otherRecent, others, otherOlder)
}

// answering leaves out the notes that cannot have the answer.
func answering(asked statement.Question, notes []note) []note {
	return filter(notes, func(n note) bool { return n.replaced != "" || asked.MayBeAnsweredBy(n.Reading) })
}

// bestOf returns the first few notes that bear on the question. A fact must be over half as relevant as the best.
func bestOf(notes []note) []note {
	var most float32
	for _, n := range notes {
		most = max(most, n.Relevance)
	}
	best := filter(notes, func(n note) bool {
		return n.bears || n.replaced != "" || n.Relevance > most/2
	})
	return best[:min(len(best), fewNotes)]
}

// lostClauses returns the clauses of a message that are no longer facts.
func (n note) lostClauses(facts []note) []string {
	return slices.DeleteFunc(statement.Parts(n.Text), func(text string) bool {
		clause := statement.Read(text)
		return slices.ContainsFunc(facts, func(fact note) bool { return fact.isFactOf(n) && fact.Covers(clause) })
	})
}

// traceChanges follows up a message's clauses that are no longer facts. One that is on the question's matter is
// given to the facts that may have replaced it. One that is only on the same person is returned, as "my son
// Ren, who is nine, plays football" still gives a name and an age after he has taken up karate.
func traceChanges(asked statement.Question, message note, facts []note) (remains []note) {
	for _, text := range message.lostClauses(facts) {
		clause := statement.Read(text)
		if asked.IsOnMatterOf(clause) {
			markReplacements(text, message, facts)
		} else if asked.IsOfRelationIn(clause) {
			line := message.Line
			line.Text = text
			remnant := noteOf(line)
			remnant.bears = true
			remains = append(remains, remnant)
		}
	}
	return remains
}

// markReplacements gives a lost clause to the later facts that may have replaced it.
func markReplacements(lost string, message note, facts []note) {
	clause := statement.Read(lost)
	for i, fact := range facts {
		if fact.Time.After(message.Time) && fact.Against(clause) != statement.Unrelated {
			facts[i].replaced = lost
		}
	}
}

// readingsOf returns the author's clauses that may introduce someone whom the question names.
func readingsOf(in Inquiry) (readings []statement.Reading) {
	asked := lexicon.TermsOf(in.Message.Text)
	for _, line := range slices.Concat(in.Found.Facts, linesOf(in.Channel, in.Window)) {
		line.Text = clip.To(line.Text, messageLength)
		if line.Who == in.Message.Author && asked.Shared(lexicon.TermsOf(line.Text)) > 0 {
			readings = append(readings, noteOf(line).clauses...)
		}
	}
	return readings
}

// factNotes puts together the facts of each message, which explain each other. The most relevant come first.
func factNotes(asked statement.Question, author string, facts []memory.Line) (notes []note) {
	var lines []memory.Line
	for _, fact := range slices.SortedFunc(slices.Values(facts), func(a, b memory.Line) int { return cmp.Compare(a.Seq, b.Seq) }) {
		if fact.IsOwnWords() && asked.ConfusesWith(statement.Read(fact.Text)) {
			continue
		}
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
	for _, line := range lines {
		notes = append(notes, noteAfter(notes, line))
	}
	slices.SortStableFunc(notes, func(a, b note) int {
		return cmp.Or(cmp.Compare(b.Relevance, a.Relevance), b.Time.Compare(a.Time))
	})
	return notes
}

// noteAfter reads "his name is Tank" together with the member's message before it, which says whose name that is.
func noteAfter(earlier []note, line memory.Line) note {
	// The character's reply stands between a member's messages.
	const nextMessage = 2
	n := noteOf(line)
	if !line.IsOwnWords() || !statement.IsSequel(line.Text) {
		return n
	}
	for _, before := range earlier {
		gap := line.Source.First - before.Source.Last
		if before.IsOwnWords() && before.Source.Channel == line.Source.Channel && 0 < gap && gap <= nextMessage {
			n.Reading = statement.Read(statement.Join(before.Text, line.Text))
			n.Relevance = max(n.Relevance, before.Relevance)
		}
	}
	return n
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

// saidBy returns the first of the lines that are the asker's own, without their questions.
func saidBy(asked statement.Question, question store.Message, lines []memory.Line) (notes []note) {
	for _, line := range lines {
		// An imported line has a name, and no account.
		isImported := line.Source.Person != "" && line.Speaker == question.Speaker
		isOwn := line.Who == question.Author || isImported
		if line.Kind != memory.Said || line.Fiction || !isOwn {
			continue
		}
		if len(notes) == linesSearched {
			break
		}
		clauses := statement.Parts(clip.To(line.Text, messageLength))
		clauses = slices.DeleteFunc(clauses, func(text string) bool { return asked.ConfusesWith(statement.Read(text)) })
		line.Text = statement.Join(clauses...)
		if line.Text != "" && !lexicon.IsSmallTalk(lexicon.Normalize(line.Text)) {
			notes = append(notes, noteOf(line))
		}
	}
	return notes
}

// shortAnswersIn returns what the asker has told in the window by answering a question.
func shortAnswersIn(in Inquiry) (notes []note) {
	for i, m := range slices.Backward(in.Window) {
		if m.Author != in.Message.Author || m.IsSetAside() {
			continue
		}
		if text, askedIn := statement.ShortAnswer(in.Window[:i+1]); text != "" {
			source := store.Origin{Channel: in.Channel, First: askedIn, Last: m.Seq}
			line := memory.Line{Kind: memory.Known, Seq: m.Seq, Who: m.Author, Speaker: m.Speaker, Time: m.Time, Text: text, Source: source}
			notes = append(notes, noteOf(line))
		}
	}
	return notes
}

// byBearing parts messages into those that bear on a question, and the others that tell something.
func byBearing(asked statement.Question, notes []note) (bearing, rest []note) {
	for _, n := range notes {
		n.bears = n.SharedWords(asked.Reading)+n.SharedTopics(asked.Reading) > 0
		switch {
		case n.bears:
			bearing = append(bearing, n)
		case n.Kind == memory.Known || statement.All(n.Text, nil) != nil:
			rest = append(rest, n)
		}
	}
	return bearing, rest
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
