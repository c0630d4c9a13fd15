// Package erasure works out what forgetting must remove, alike for every store.
//
// Forgetting a person takes every reply that their words may have reached. Deleting or
// editing a message takes only the replies that answer it or repeat it.
package erasure

import (
	"slices"

	"omen/internal/lexicon"
	"omen/store"
)

// Cause is an erasure in one channel, with the messages that it has taken.
type Cause struct {
	store.Erasure
	Channel string
	// Seqs has the messages that are erased or edited, in order.
	Seqs []int64

	// reached has, in order, the messages that may hold the words of a person who is forgotten.
	reached []int64
	// lines has the words that a deletion or an edit removes. It is nil for any other erasure.
	lines *removedLines
}

func anyIn(seqs []int64, first, last int64) bool {
	i, _ := slices.BinarySearch(seqs, first)
	return i < len(seqs) && seqs[i] <= last
}

// covers reports whether an origin is among what the erasure takes.
func (c Cause) covers(origin store.Origin) bool {
	return origin.Channel == c.Channel && (c.All || anyIn(c.Seqs, origin.First, origin.Last) || c.namesUnstored(origin))
}

func (c Cause) namesUnstored(origin store.Origin) bool {
	return c.Person != "" && origin.Person == c.Person || origin.ID != "" && slices.Contains(c.MessageIDs(), origin.ID)
}

// forgets reports whether an origin holds the words of a person or a channel that is forgotten.
func (c Cause) forgets(origin store.Origin) bool {
	isTheirs := c.Person != "" && origin.Person == c.Person || anyIn(c.reached, origin.First, origin.Last)
	return origin.Channel == c.Channel && (c.All || isTheirs)
}

// outdates reports whether an origin is a deleted or edited message itself, and has terms that are gone from it.
func (c Cause) outdates(origin store.Origin) bool {
	if c.lines == nil || origin.Channel != c.Channel {
		return false
	}
	isIt := c.namesUnstored(origin) || origin.First == origin.Last && slices.Contains(c.lines.seqs, origin.First)
	return isIt && (c.Edit == nil || slices.ContainsFunc(origin.Terms, c.lines.isGone))
}

// Plan is what to remove from one channel.
type Plan struct {
	// Cause gains the Seqs of the messages.
	Cause
	// Elsewhere is the erasure in another channel that led to this one.
	Elsewhere Cause

	// named has the messages that the erasure names.
	named []store.Message
}

// In returns the plan for another channel, which has drawn on this channel's memory.
func (p *Plan) In(channel string) Plan {
	return Plan{Cause: Cause{Channel: channel, lines: p.lines}, Elsewhere: p.Cause}
}

// matching returns the origins that pass a test of this erasure, or of the one that led to it.
func (p *Plan) matching(origins []store.Origin, test func(Cause, store.Origin) bool) (found []store.Origin) {
	for _, origin := range origins {
		if test(p.Cause, origin) || test(p.Elsewhere, origin) {
			found = append(found, origin)
		}
	}
	return found
}

// Deletes reports whether the erasure names a message by its id.
func (p *Plan) Deletes(m store.Message) bool {
	return slices.ContainsFunc(m.IDs(), func(id string) bool { return slices.Contains(p.IDs, id) })
}

func (p *Plan) names(m store.Message) bool {
	isTheirs := p.Person != "" && m.Author == p.Person
	isInRange := m.Time.Before(p.Before) || p.From > 0 && m.Seq >= p.From || slices.Contains(p.Replies, m.Seq)
	return p.All || isTheirs || isInRange || p.Deletes(m)
}

func (p *Plan) edits(m store.Message) bool { return p.Edit != nil && m.ID == p.Edit.ID }

// Messages takes the channel's messages in order, and returns those to remove.
// A repetition always comes after its origin, so one pass finds repetitions of repetitions.
func (p *Plan) Messages(messages []store.Message) (erased []store.Message) {
	if len(p.MessageIDs()) > 0 {
		p.lines = p.removedFrom(messages)
	}
	takesReply := p.followPerson(messages)
	if p.lines != nil {
		takesReply = p.followLines(messages)
	}
	for i, m := range messages {
		isNamed := p.names(m)
		if isNamed {
			p.named = append(p.named, m)
		}
		isErased := takesReply(i) || isNamed
		if isErased {
			erased = append(erased, m)
		}
		if isErased || p.edits(m) {
			p.Seqs = append(p.Seqs, m.Seq)
		}
	}
	return erased
}

// replyTest reports whether the message at an index is a reply that must go. It must be
// called for each message in order.
type replyTest func(index int) bool

// followPerson takes all the replies in a person's conversations, as those may retell anything
// in whatever words. Elsewhere it takes the replies that drew on those conversations. With
// no person, it takes only the echoes of what is erased.
func (p *Plan) followPerson(messages []store.Message) replyTest {
	joined := map[int64]bool{}
	for _, m := range messages {
		if p.Person != "" && m.Author == p.Person {
			joined[m.Conversation] = true
		}
	}
	// retold has, for each other conversation, the terms that a reply has brought into it.
	retold := map[int64]lexicon.Weights{}
	return func(i int) bool {
		m := messages[i]
		if joined[m.Conversation] && (m.IsReply() || m.Author == p.Person) {
			p.reached = append(p.reached, m.Seq)
			return m.IsReply()
		}
		if !m.IsReply() {
			return false
		}
		sources := p.matching(m.Sources, Cause.forgets)
		if sources != nil {
			retold[m.Conversation] = withTermsOf(retold[m.Conversation], sources)
		}
		if sources != nil || p.matching(m.Echoes, Cause.covers) != nil {
			return true
		}
		terms := retold[m.Conversation]
		return len(terms) > 0 && terms.RepeatedIn(lexicon.TermsOf(wordsOf(m)))
	}
}

func withTermsOf(weights lexicon.Weights, origins []store.Origin) lexicon.Weights {
	if weights == nil {
		weights = lexicon.Weights{}
	}
	for _, origin := range origins {
		for _, term := range origin.Terms {
			weights[term] = lexicon.WeightOf(term)
		}
	}
	return weights
}

// followLines takes a deleted message's own reply, and any reply that was shown a deleted or
// edited message, at first or second hand, and repeats it.
func (p *Plan) followLines(messages []store.Message) replyTest {
	// exposed has the conversations whose window has held the removed words.
	exposed := map[int64]bool{}
	finder := p.lines.finder(p.Channel, messages)
	answersDeleted := false
	return func(i int) bool {
		m := messages[i]
		if i > 0 && opensExchange(messages[i-1], m) {
			answersDeleted = false
		}
		if !m.IsReply() && p.Deletes(m) {
			answersDeleted = true
		}
		origins := slices.Concat(m.Echoes, m.Sources)
		wasShown := exposed[m.Conversation] || p.matching(origins, Cause.covers) != nil
		quotes := slices.ContainsFunc(p.matching(origins, Cause.outdates), isRepetition) || p.matching(m.Echoes, Cause.outdates) != nil
		isTaken := m.IsReply() && (answersDeleted || quotes || wasShown && finder.repeats(i))
		if isTaken || p.Deletes(m) || p.edits(m) {
			exposed[m.Conversation] = true
		}
		return isTaken
	}
}

// isRepetition reports whether a reply has a telling part of an unstored line, whose whole text is not at hand.
func isRepetition(origin store.Origin) bool {
	return origin.ID != "" && withTermsOf(nil, []store.Origin{origin}).Total() >= lexicon.Telling
}

// opensExchange reports whether a message has nothing to do with answering the one before.
func opensExchange(before, m store.Message) bool {
	if m.Conversation != before.Conversation || m.Unprompted {
		return true
	}
	// A gap in the numbers is where a reply has been erased.
	return !m.IsReply() && (before.IsReply() || before.Seq+1 != m.Seq)
}

// ErasesSummary reports whether a summary must go. Call Messages first.
func (p *Plan) ErasesSummary(s store.Summary) bool {
	return p.All || anyIn(p.Seqs, s.First, s.Last) || p.matching(s.Echoes, Cause.covers) != nil
}

// ErasesFact reports whether a fact must go. Call Messages first.
func (p *Plan) ErasesFact(f store.Fact) bool {
	isTheirs := p.Person != "" && (f.About == p.Person || f.Pinned && slices.Contains(f.People, p.Person))
	return p.All || isTheirs || f.Time.Before(p.Before) || anyIn(p.Seqs, f.First, f.Last) || p.matching(f.Echoes, Cause.covers) != nil
}
