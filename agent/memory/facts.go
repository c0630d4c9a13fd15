package memory

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"omen/internal/clip"
	"omen/internal/spelling"
	"omen/store"
)

// Limits for each person or persona in a channel.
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
	// toListener opens a sentence that is about whom it was said to.
	toListener = regexp.MustCompile(`^(?:your?\b|あなた|あんた|きみ[はのが]|君[はのが])`)
)

// lifetime is zero for a lasting fact. A small model says that a cat's name lasts a day.
func (p proposedFact) lifetime() time.Duration {
	if text := normalize(p.Text); standingWords.MatchString(text) && !passingWords.MatchString(text) {
		return 0
	}
	return lifetimes[p.Lasts]
}

func expired(f store.Fact, now time.Time) bool { return !f.Expires.IsZero() && !f.Expires.After(now) }

// Current returns the facts that have not expired.
func Current(facts []store.Fact, now time.Time) []store.Fact {
	return slices.DeleteFunc(slices.Clone(facts), func(f store.Fact) bool { return expired(f, now) })
}

// gist returns the terms that carry a text's content, less those of a name.
func gist(text, name string) map[string]termKind {
	terms, names := termsOf(text), termsOf(name)
	maps.DeleteFunc(terms, func(term string, _ termKind) bool { _, ok := names[term]; return ok })
	strong := maps.Clone(terms)
	if maps.DeleteFunc(strong, func(_ string, kind termKind) bool { return kind == hiraganaPair }); len(strong) > 0 {
		return strong
	}
	return terms
}

func shared(a, b map[string]termKind) (n int) {
	for term := range a {
		if _, ok := b[term]; ok {
			n++
		}
	}
	return n
}

// grounded reports whether a fact rests on its subject's own words, and more on
// those than on what others claimed. The model's say-so is not enough: a member
// could talk it into rewriting a character, or another member.
func (d *digester) grounded(f store.Fact) bool {
	var own, claims strings.Builder
	for _, m := range d.covered {
		if m.Entity() == f.About {
			own.WriteString(m.Said() + "\n")
		} else if !m.IsReply() && !isQuestion(normalize(m.Text)) {
			claims.WriteString(m.Text + "\n")
		}
	}
	terms, said := gist(f.Text, f.Name), termsOf(own.String())
	support := shared(terms, said)
	maps.DeleteFunc(terms, func(term string, _ termKind) bool { _, ok := said[term]; return ok })
	return support > shared(terms, termsOf(claims.String()))
}

// mergeFacts decides what the model's proposals change.
func (d *digester) mergeFacts(proposed []proposedFact, summary store.Summary) store.FactChanges {
	facts := Current(d.Known, summary.Time)
	for _, p := range proposed[:min(len(proposed), maxNewFacts)] {
		i := slices.IndexFunc(d.covered, func(m store.Message) bool { return spelling.Fold(d.cast.Of(m)) == spelling.Fold(p.About) })
		if i < 0 || d.covered[i].IsReply() && toListener.MatchString(normalize(p.Text)) {
			continue
		}
		fact := store.Fact{
			About: d.covered[i].Entity(), Name: d.covered[i].Speaker, Text: clip.To(strings.Join(strings.Fields(p.Text), " "), MaxFactLength),
			Time: summary.Time, First: summary.First, Last: summary.Last, People: summary.People,
		}
		if lifetime := p.lifetime(); lifetime > 0 {
			fact.Expires = fact.Time.Add(lifetime)
		}
		replaces := func(old store.Fact) bool {
			named := slices.ContainsFunc(p.Replaces, func(n int) bool { return n >= 1 && n <= len(d.known) && d.known[n-1].ID == old.ID })
			// A passing state does not undo a lasting fact, nor one subject another.
			contradicts := named && (fact.Expires.IsZero() || !old.Expires.IsZero()) && shared(gist(old.Text, old.Name), termsOf(fact.Text+d.transcript)) > 0
			return old.About == fact.About && (contradicts || spelling.Fold(old.Text) == spelling.Fold(fact.Text))
		}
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

// bounded drops an entity's least valuable facts past the limit: the passing
// before the lasting, the old before the new, and never a pinned one.
func bounded(facts []store.Fact, about string) []store.Fact {
	var own []int
	for i, f := range facts {
		if f.About == about {
			own = append(own, i)
		}
	}
	worth := func(i int) int {
		if facts[i].Pinned {
			return 2
		} else if facts[i].Expires.IsZero() || facts[i].ID == 0 {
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
		n := shared(terms, termsOf(text))
		if last >= f.First && first <= f.Last {
			return n > 0 && 3*n >= len(terms)
		}
		return 2*n > len(terms)
	}
	for _, m := range messages {
		if (m.IsReply() || m.Entity() == f.About) && !m.Corrected && repeats(m.Said(), m.Seq, m.Seq) {
			c.Corrected = append(c.Corrected, m.Seq)
		}
	}
	for _, s := range summaries {
		if !slices.Contains(s.People, f.About) && !slices.ContainsFunc(f.People, func(p string) bool { return slices.Contains(s.People, p) }) {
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
