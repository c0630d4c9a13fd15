package recall

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"omen/agent/internal/dates"
	"omen/agent/internal/statement"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/lexicon"
	"omen/store"
)

// This file gathers what a member has said, as notes.

const (
	// linesSearched is how many of the member's best recalled messages are gathered, and how many of their latest.
	linesSearched = 20
	// messageLength is how many characters of a message are read.
	messageLength = 600
)

// notesFor returns what the asker has said, the oldest first.
func notesFor(asked statement.Question, in Inquiry) []note {
	lines, facts := linesOfFacts(in)
	// The recalled lines come before the window's, as only they have a meaning.
	lines = slices.Concat(lines, shortAnswersIn(in), saidBy(in.Message, in.Found.Lines), saidBy(in.Message, linesOf(in.Channel, in.Window)))

	var notes []note
	isGathered := map[lineKey]bool{}
	for _, line := range lines {
		key := keyOf(line)
		if isGathered[key] {
			continue
		}
		isGathered[key] = true
		if n, hasText := noteToRead(line, asked, in); hasText {
			n.facts = facts[key]
			n.ofSort = n.clausesOfSort(asked)
			notes = append(notes, n)
		}
	}
	slices.SortStableFunc(notes, func(a, b note) int {
		return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Source.First, b.Source.First))
	})
	joinSequels(notes, asked)
	return notes
}

// noteToRead reports false if nothing of a line is worth reading.
func noteToRead(line memory.Line, asked statement.Question, in Inquiry) (note, bool) {
	written := line.Text
	undated := textToRead(line, asked)
	if undated == "" || lexicon.IsSmallTalk(lexicon.Normalize(undated)) {
		return note{}, false
	}
	line.Text = undated
	isRecent := in.isRecent(line)
	if line.Kind == memory.Said && !isRecent { // "Tomorrow" no longer means what it did.
		line.Text, _ = dates.Pin(undated, line.Time.In(in.Zone))
	}
	n := noteOf(line)
	n.undated = undated
	n.isRecent = isRecent
	n.isSequel = statement.IsSequel(written) || statement.IsSequel(undated) || followsOtherPerson(undated, written, asked)
	n.isLeadIn = line.Kind == memory.Said && statement.AsksOfSelf(written)
	return n, true
}

// followsOtherPerson reports whether what is read of a Japanese message may go on about someone in a clause that was left out.
func followsOtherPerson(read, written string, asked statement.Question) bool {
	before, _, isPart := strings.Cut(written, read)
	return isPart && before != "" && statement.LacksSubject(read) && asked.ConfusesWith(statement.Read(before))
}

// lineKey tells one message or fact from another.
type lineKey struct {
	channel string
	kind    memory.Kind
	seq     int64
	// first is needed as a short answer, which is not stored yet, has no id of its own.
	first int64
}

func keyOf(line memory.Line) lineKey {
	return lineKey{line.Source.Channel, line.Kind, line.Seq, line.Source.First}
}

// linesOfFacts returns the messages in which the asker's facts were told, and the facts of each.
// A fact stands for itself if its message is gone, or is too long to be read.
func linesOfFacts(in Inquiry) (lines []memory.Line, facts map[lineKey][]string) {
	facts = map[lineKey][]string{}
	for _, fact := range in.Found.Facts {
		if fact.Who != in.Message.Author {
			continue
		}
		line := fact
		if fact.Message != "" && utf8.RuneCountInString(fact.Message) <= messageLength {
			line.Kind = memory.Said
			line.Seq = fact.Source.First
			line.Text = fact.Message
		}
		lines = append(lines, line)
		facts[keyOf(line)] = append(facts[keyOf(line)], fact.Text)
	}
	return lines, facts
}

// textToRead leaves out a line's questions, and the clauses that the model would mistake for the answer.
func textToRead(line memory.Line, asked statement.Question) string {
	isMisleading := func(clause string) bool { return asked.ConfusesWith(statement.Read(clause)) }
	if line.Kind == memory.Known {
		if line.IsOwnWords() && isMisleading(line.Text) {
			return ""
		}
		return line.Text
	}
	clauses := slices.DeleteFunc(statement.Parts(clip.To(line.Text, messageLength)), isMisleading)
	return statement.Join(slices.DeleteFunc(clauses, statement.AsksOfSelf)...)
}

// joinSequels reads "his name is Tank" together with the member's message before it, which says whose name that is.
// It does so only where the question needs that, as the model would otherwise credit one message with what the other says.
func joinSequels(notes []note, asked statement.Question) {
	// The character's reply stands between a member's messages.
	const nextMessage = 2
	// After a longer pause, a message with no subject is about its author again.
	const longestPause = 30 * time.Minute
	for i := len(notes) - 1; i > 0; i-- {
		before := notes[i-1]
		gap := notes[i].Source.First - before.Source.Last
		isNext := before.Source.Channel == notes[i].Source.Channel && 0 < gap && gap <= nextMessage
		followsRelation := asked.IsOfRelationIn(before.Reading)
		hasPronoun := notes[i].isSequel && (followsRelation || asked.AsksName())
		// Japanese goes on about someone with no pronoun at all.
		mayAnswer := notes[i].ofSort != nil || statement.LacksSubject(notes[i].Text) && asked.Terms.Shared(notes[i].Terms) > 0
		namesNobody := !notes[i].NamesRelation() && !notes[i].InvolvesSelf()
		omitsPronoun := followsRelation && mayAnswer && namesNobody && !before.InvolvesSelf()
		isSameTalk := notes[i].Time.Sub(before.Time) <= longestPause
		if isNext && isSameTalk && (hasPronoun || omitsPronoun) {
			notes[i].prequel = &before
			notes[i].Reading = statement.Read(notes[i].inContext())
		}
	}
}

// readingsOf returns the author's clauses that may introduce someone whom the question names.
func readingsOf(in Inquiry) (readings []statement.Reading) {
	asked := lexicon.TermsOf(in.Message.Text)
	for _, line := range slices.Concat(in.Found.Facts, linesOf(in.Channel, in.Window)) {
		line.Text = clip.To(line.Text, messageLength)
		if line.Who != in.Message.Author || asked.Shared(lexicon.TermsOf(line.Text)) == 0 {
			continue
		}
		for _, clause := range statement.Parts(line.Text) {
			readings = append(readings, statement.Read(clause))
		}
	}
	return readings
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

// saidBy returns the first of the lines that are the asker's own, and are not mere questions.
func saidBy(question store.Message, lines []memory.Line) (own []memory.Line) {
	for _, line := range lines {
		// An imported line has a name, and no account.
		isImported := line.Source.Person != "" && line.Speaker == question.Speaker
		isOwn := line.Who == question.Author || isImported
		if line.Kind != memory.Said || line.Fiction || !isOwn || statement.Parts(clip.To(line.Text, messageLength)) == nil {
			continue
		}
		own = append(own, line)
		if len(own) == linesSearched {
			break
		}
	}
	return own
}

// shortAnswersIn returns what the asker has told in the window by answering a question.
func shortAnswersIn(in Inquiry) (lines []memory.Line) {
	for i, m := range slices.Backward(in.Window) {
		if m.Author != in.Message.Author || m.IsSetAside() {
			continue
		}
		if text, askedIn := statement.ShortAnswer(in.Window[:i+1]); text != "" {
			source := store.Origin{Channel: in.Channel, First: askedIn, Last: m.Seq}
			lines = append(lines, memory.Line{Kind: memory.Known, Seq: m.Seq, Who: m.Author, Speaker: m.Speaker, Time: m.Time, Text: text, Source: source})
		}
	}
	return lines
}
