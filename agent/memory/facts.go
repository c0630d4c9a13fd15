package memory

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"omen/internal/clip"
	"omen/internal/lexicon"
	"omen/internal/spelling"
	"omen/store"
)

// Limits for each person or persona in a channel, and for the room.
const (
	maxFacts = 20
	// MaxPinned is how many of the facts people may have written.
	MaxPinned = 10
	// MaxFactLength is in characters.
	MaxFactLength = 200
)

var lifetimes = map[string]time.Duration{"today": 24 * time.Hour, "week": 8 * 24 * time.Hour, "month": 32 * 24 * time.Hour}

var (
	standingWords = regexp.MustCompile(`\b(?:is called|named|name is|likes?|loves?|hates?|favou?rite|hobby|allergic|lives? in|works? (?:as|at)|birthday|born)\b|名前|好き|嫌い|苦手|趣味|飼って|住んで|出身|誕生日|アレルギー`)
	passingWords  = regexp.MustCompile(`\b(?:today|tonight|tomorrow|this|next|now|currently|until|will|would|going to|plans?|feels?)\b|今|いま|明日|あした|来週|来月|予定|つもり|気分`)
	// toListener opens a sentence that is about the listener, not the speaker.
	toListener = regexp.MustCompile(`^(?:your?\b|あなた|あんた|きみ[はのが]|君[はのが])`)
)

// lifetime is zero for a lasting fact. The wording overrules the model, as a small model
// says that a cat's name lasts a day.
func (p proposedFact) lifetime() time.Duration {
	if text := lexicon.Normalize(p.Text); standingWords.MatchString(text) && !passingWords.MatchString(text) {
		return 0
	}
	return lifetimes[p.Lasts]
}

func expired(f store.Fact, now time.Time) bool { return !f.Expires.IsZero() && !f.Expires.After(now) }

// Current returns the facts that have not expired.
func Current(facts []store.Fact, now time.Time) []store.Fact {
	return slices.DeleteFunc(slices.Clone(facts), func(f store.Fact) bool { return expired(f, now) })
}

// gist returns the terms that carry a text's content, less the terms of a name.
func gist(text, name string) map[string]lexicon.Kind {
	terms := lexicon.TermsOf(text)
	deleteTerms(terms, lexicon.TermsOf(name))
	strong := maps.Clone(terms)
	maps.DeleteFunc(strong, func(_ string, kind lexicon.Kind) bool { return kind == lexicon.HiraganaPair })
	if len(strong) > 0 {
		return strong
	}
	return terms
}

func deleteTerms(from, unwanted map[string]lexicon.Kind) {
	for term := range unwanted {
		delete(from, term)
	}
}

func countShared(a, b map[string]lexicon.Kind) (n int) {
	for term := range a {
		if _, ok := b[term]; ok {
			n++
		}
	}
	return n
}

// grounded reports whether a fact rests on its subject's own words, and more on
// those words than on what others claimed. The model's say-so is not enough: a member
// could talk it into rewriting a character, or another member.
func (d *digester) grounded(f store.Fact) bool {
	var own, claims strings.Builder
	for _, m := range d.covered {
		if m.Entity() == f.About {
			own.WriteString(m.Said() + "\n")
		} else if !m.IsReply() && !isQuestion(lexicon.Normalize(m.Text)) {
			claims.WriteString(m.Text + "\n")
		}
	}
	terms := gist(f.Text, f.Name)
	said := lexicon.TermsOf(own.String())
	support := countShared(terms, said)
	deleteTerms(terms, said)
	return support > countShared(terms, lexicon.TermsOf(claims.String()))
}

// mergeFacts decides what the model's proposals and the new facts about the room change.
func (d *digester) mergeFacts(proposed []proposedFact, ofRoom []store.Fact, summary store.Summary) store.FactChanges {
	facts := Current(d.Known, summary.Time)
	for _, fact := range ofRoom[:min(len(ofRoom), maxNewFacts)] {
		facts = withRoomFact(facts, fact)
	}
	for _, p := range proposed[:min(len(proposed), maxNewFacts)] {
		fact, ok := d.factOf(p, summary)
		if !ok || d.isMisfiled(fact, ofRoom) {
			continue
		}
		replaces := func(old store.Fact) bool { return d.replaces(fact, old, p.Replaces) }
		// A block that is summarised again is older than what came after it.
		outranked := slices.ContainsFunc(facts, func(old store.Fact) bool { return replaces(old) && (old.Pinned || old.Time.After(fact.Time)) })
		if !outranked && d.grounded(fact) {
			fact.Echoes = d.echoes(fact.Text)
			facts = bounded(append(slices.DeleteFunc(facts, replaces), fact), fact.About)
		}
	}

	var changes store.FactChanges
	for _, old := range d.Known {
		if !slices.ContainsFunc(facts, func(f store.Fact) bool { return f.ID == old.ID }) {
			changes.Drop = append(changes.Drop, old.ID)
		}
	}
	changes.Add = slices.DeleteFunc(facts, func(f store.Fact) bool { return f.ID != 0 })
	return changes
}

// factOf makes a fact of a proposal. It reports false if the subject did not speak in the
// block, or if a persona's words about its listener were taken for a fact about the persona.
func (d *digester) factOf(p proposedFact, summary store.Summary) (store.Fact, bool) {
	i := slices.IndexFunc(d.covered, func(m store.Message) bool { return spelling.Fold(d.cast.Of(m)) == spelling.Fold(p.About) })
	if i < 0 {
		return store.Fact{}, false
	}
	subject := d.covered[i]
	if subject.IsReply() && toListener.MatchString(lexicon.Normalize(p.Text)) {
		return store.Fact{}, false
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
	return fact, true
}

// replaces reports whether a fact repeats or contradicts an old fact. contradicted has
// the numbers of the known facts that the model says it contradicts.
func (d *digester) replaces(fact, old store.Fact, contradicted []int) bool {
	if old.About != fact.About {
		return false
	}
	if spelling.Fold(old.Text) == spelling.Fold(fact.Text) {
		return true
	}
	isNamed := slices.ContainsFunc(contradicted, func(n int) bool { return n >= 1 && n <= len(d.known) && d.known[n-1].ID == old.ID })
	// A passing state does not undo a lasting fact.
	lastsAsLong := fact.Expires.IsZero() || !old.Expires.IsZero()
	if !isNamed || !lastsAsLong {
		return false
	}
	// Nor is a fact undone by talk that never touched on its topic.
	return countShared(gist(old.Text, old.Name), lexicon.TermsOf(fact.Text+d.transcript)) > 0
}

// bounded drops an entity's least valuable facts past the limit: the passing
// before the lasting, the old before the new, and never a pinned fact.
func bounded(facts []store.Fact, about string) []store.Fact {
	var own []int
	for i, f := range facts {
		if f.About == about {
			own = append(own, i)
		}
	}
	worth := func(i int) int {
		switch {
		case facts[i].Pinned:
			return 2
		case facts[i].Expires.IsZero() || facts[i].ID == 0: // A fact with no ID has just been learnt.
			return 1
		}
		return 0
	}
	slices.SortStableFunc(own, func(a, b int) int { return cmp.Or(worth(a)-worth(b), facts[a].Time.Compare(facts[b].Time)) })
	surplus := own[:max(len(own)-maxFacts, 0)]
	slices.Sort(surplus)
	for _, i := range slices.Backward(surplus) {
		facts = slices.Delete(facts, i, i+1)
	}
	return facts
}

// Retract returns the correction that removes a fact, and takes what says the
// same out of recall: the subject's lines, replies, and sentences of summaries.
func Retract(f store.Fact, messages []store.Message, summaries []store.Summary) store.Correction {
	c := store.Correction{Facts: store.FactChanges{Drop: []int64{f.ID}}}
	terms := gist(f.Text, f.Name)
	// Where the fact came from, less likeness is needed.
	repeats := func(text string, first, last int64) bool {
		n := countShared(terms, lexicon.TermsOf(text))
		if last >= f.First && first <= f.Last {
			return n > 0 && 3*n >= len(terms)
		}
		return 2*n > len(terms)
	}
	for _, m := range messages {
		isReplyOrSubjects := m.IsReply() || m.Entity() == tellerOf(f)
		if isReplyOrSubjects && !m.Corrected && repeats(m.Said(), m.Seq, m.Seq) {
			c.Corrected = append(c.Corrected, m.Seq)
		}
	}
	for _, s := range summaries {
		tookPart := func(person string) bool { return slices.Contains(s.People, person) }
		if !tookPart(f.About) && !slices.ContainsFunc(f.People, tookPart) {
			continue
		}
		all := sentencesOf(s.Text)
		kept := slices.DeleteFunc(slices.Clone(all), func(sentence string) bool { return repeats(sentence, s.First, s.Last) })
		if len(kept) < len(all) {
			s.Text = strings.TrimSpace(strings.Join(kept, ""))
			c.Summaries = append(c.Summaries, s)
		}
	}
	return c
}
