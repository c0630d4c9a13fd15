package memory

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"omen/agent/internal/dates"
	"omen/agent/internal/statement"
	"omen/internal/clip"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
	"omen/internal/spelling"
	"omen/store"
)

// This file makes the facts about people, of the model's proposals and of members' own statements.

// maxStatements is how many of one member's statements a block may leave as facts.
const maxStatements = 60

// newFact is a fact that has yet to take its place among the known ones.
type newFact struct {
	store.Fact
	// contradicted has the ids of the known facts that the model says it contradicts.
	contradicted []int64
}

// factsOfPeople returns the block's facts in the order in which they were told. A member's
// own statements take the place of a small model's proposals, and of any that run several together.
func (d *digester) factsOfPeople(proposed []proposedFact, ofRoom []store.Fact, summary store.Summary) (learnt []newFact) {
	statements := d.statements(ofRoom)
	isUsed := make([]bool, len(statements))
	for _, p := range proposed[:min(len(proposed), maxNewFacts)] {
		fact, ok := d.factOf(p, summary)
		if !ok || d.isMisfiled(fact.Fact, ofRoom) || !d.grounded(fact.Fact) {
			continue
		}
		retold := retoldBy(fact.Fact, statements)
		if len(retold) > 1 || d.isSmall && len(retold) > 0 {
			for _, i := range retold {
				isUsed[i] = true
				statements[i].contradicted = fact.contradicted
			}
			continue
		}
		fact.Echoes = d.echoes(fact.Text)
		learnt = append(learnt, fact)
	}
	for i, s := range statements {
		if isUsed[i] || d.isSmall {
			learnt = append(learnt, s)
		}
	}
	for i := range learnt {
		d.pinDates(&learnt[i].Fact)
	}
	slices.SortStableFunc(learnt, func(a, b newFact) int { return a.Time.Compare(b.Time) })
	return learnt
}

// statements returns a fact for each thing that a member has said of themselves.
func (d *digester) statements(ofRoom []store.Fact) (facts []newFact) {
	names := d.knownNames()
	counts := map[string]int{}
	add := func(m store.Message, text string, first int64) {
		if utf8.RuneCountInString(text) > MaxFactLength || counts[m.Author] == maxStatements {
			return
		}
		counts[m.Author]++
		fact := store.Fact{About: m.Author, Name: m.Speaker, Text: text, Time: m.Time, First: first, Last: m.Seq, People: []string{m.Author}}
		facts = append(facts, newFact{Fact: fact})
	}
	for i, m := range d.covered {
		if m.IsReply() {
			continue
		}
		if text, askedIn := statement.ShortAnswer(d.covered[:i+1]); text != "" {
			add(m, text, askedIn)
		}
		for _, text := range statement.All(m.Text, names) {
			isOfRoom := slices.ContainsFunc(ofRoom, func(f store.Fact) bool { return f.First == m.Seq && restates(text, f) })
			if !isOfRoom {
				add(m, text, m.Seq)
			}
		}
	}
	return facts
}

// retoldBy returns the numbers of the statements whose content a proposal has. A statement counts
// only for the terms that no earlier one has supplied, so that a thing said twice is one thing.
func retoldBy(proposal store.Fact, statements []newFact) (numbers []int) {
	unexplained := gist(proposal.Text, proposal.Name)
	for i, s := range statements {
		terms := statement.Read(s.Text).Terms
		shared := terms.Shared(unexplained)
		if s.About == proposal.About && shared > 0 && (3*shared >= len(terms) || 2*shared >= len(unexplained)) {
			numbers = append(numbers, i)
			unexplained.Delete(terms)
		}
	}
	return numbers
}

// factOf makes a fact of a proposal. It reports false if the subject did not speak in the
// block, or if a persona's words about its listener were taken for a fact about the persona.
func (d *digester) factOf(p proposedFact, summary store.Summary) (newFact, bool) {
	i := slices.IndexFunc(d.covered, func(m store.Message) bool { return spelling.Fold(d.cast.Of(m)) == spelling.Fold(p.About) })
	if i < 0 {
		return newFact{}, false
	}
	subject := d.covered[i]
	if subject.IsReply() && toListener.MatchString(lexicon.Normalize(p.Text)) {
		return newFact{}, false
	}
	fact := store.Fact{
		About:  subject.Entity(),
		Name:   subject.Speaker,
		Text:   clip.To(strings.Join(strings.Fields(p.Text), " "), MaxFactLength),
		Time:   summary.Time,
		First:  summary.First,
		Last:   summary.Last,
		People: summary.People,
	}
	if lifetime := p.lifetime(); lifetime > 0 {
		fact.Expires = fact.Time.Add(lifetime)
	}
	return newFact{fact, d.contradictedBy(fact, p.Replaces)}, true
}

// contradictedBy returns the ids of the known facts that the model has named by their numbers. A
// fact is not undone by talk that never touched on its topic.
func (d *digester) contradictedBy(fact store.Fact, numbers []int) (ids []int64) {
	talk := lexicon.TermsOf(fact.Text + d.transcript)
	for i, old := range d.known {
		isTouched := gist(old.Text, old.Name).Shared(talk) > 0 || statement.Read(fact.Text).SharedTopics(statement.Read(old.Text)) > 0
		if isTouched && slices.Contains(numbers, i+1) {
			ids = append(ids, old.ID)
		}
	}
	return ids
}

// grounded reports whether a fact rests on what its subject has told, and more on that than
// on what others claimed. The model's say-so is not enough: a member could talk it into
// rewriting a character, or another member.
func (d *digester) grounded(f store.Fact) bool {
	var own, claims strings.Builder
	for _, m := range d.covered {
		if m.Entity() == f.About {
			own.WriteString(withoutQuestions(m.Said()))
		} else if !m.IsReply() && !isQuestion(lexicon.Normalize(m.Text)) {
			claims.WriteString(m.Text + "\n")
		}
	}
	terms := gist(f.Text, f.Name)
	said := lexicon.TermsOf(own.String())
	support := terms.Shared(said)
	if d.isSmall && 3*support < len(terms) { // A small model adds much that nobody said.
		return false
	}
	terms.Delete(said)
	return support > terms.Shared(lexicon.TermsOf(claims.String()))
}

// withoutQuestions leaves out what would ground a fact in the character's guess at an answer.
func withoutQuestions(text string) string {
	sentences := slices.DeleteFunc(statement.Sentences(text, nil), statement.AsksForThing)
	return strings.Join(sentences, "\n") + "\n"
}

const day = 24 * time.Hour

// lifetimes give a week and a month a day to spare, so that a fact holds all through its last day.
var lifetimes = map[string]time.Duration{"today": day, "week": 8 * day, "month": 32 * day}

// afterwards is how long a plan is kept once its day has passed, so that the character can ask how it went.
const afterwards = 60 * day

var (
	standingWords = lazyregexp.New(`\b(?:is called|named|name is|likes?|loves?|hates?|favou?rite|hobby|allergic|lives? in|works? (?:as|at)|birthday|born)\b|名前|好き|嫌い|苦手|趣味|飼って|住んで|出身|誕生日|アレルギー`)
	passingWords  = lazyregexp.New(`\b(?:today|tonight|tomorrow|this|next|now|currently|until|will|would|going to|plans?|feels?)\b|今|いま|明日|あした|来週|来月|予定|つもり|気分`)
	// toListener opens a sentence that is about the listener, not the speaker.
	toListener = lazyregexp.New(`^(?:your?\b|あなた|あんた|きみ[はのが]|君[はのが])`)
)

// lifetime is zero for a lasting fact. The wording overrules the model, as a small model
// says that a cat's name lasts a day.
func (p proposedFact) lifetime() time.Duration {
	if text := lexicon.Normalize(p.Text); standingWords.MatchString(text) && !passingWords.MatchString(text) {
		return 0
	}
	return lifetimes[p.Lasts]
}

// pinDates writes out a fact's relative dates, and keeps a passing fact until its day is well over.
func (d *digester) pinDates(f *store.Fact) {
	told := f.Time.In(cmp.Or(d.Zone, f.Time.Location()))
	pinned, last := dates.Pin(f.Text, told)
	if utf8.RuneCountInString(pinned) <= MaxFactLength {
		f.Text = pinned
	}
	if !f.Expires.IsZero() && last > dates.DayOf(told) {
		f.Expires = last.Time().Add(afterwards)
	}
}
