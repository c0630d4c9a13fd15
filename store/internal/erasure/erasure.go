// Package erasure works out what forgetting must remove, alike for every store.
//
// An erasure names some messages. Which replies go with them depends on its kind: forgetting
// a person takes every reply that their words may have reached (person.go), while deleting or
// editing a message takes only the replies that answer it or repeat it (lines.go). In a story,
// it takes more to repeat a message (story.go).
package erasure

import (
	"slices"
	"strings"
	"time"

	"omen/internal/lazyregexp"
	"omen/store"
)

// Cause is an erasure in one channel, with the messages that it has taken.
type Cause struct {
	store.Erasure
	Channel string
	// Seqs has the messages that are erased or edited, in order.
	Seqs []int64
	// Since is the time of the oldest of those messages. No reply before it can repeat them.
	// It is zero if the erasure may also concern words that were never stored.
	Since time.Time

	// lines is set for a deletion or an edit, and person for any other erasure. Both
	// pass on to the plans that follow from this one.
	lines  *removedLines
	person *forgottenPerson
}

// anyIn reports whether any of the sorted seqs lies from first to last.
func anyIn(seqs []int64, first, last int64) bool {
	i, _ := slices.BinarySearch(seqs, first)
	return i < len(seqs) && seqs[i] <= last
}

// covers reports whether an origin is among what the erasure takes.
func (c Cause) covers(origin store.Origin) bool {
	isTheirs := c.Person != "" && origin.Person == c.Person
	isNamed := origin.ID != "" && slices.Contains(c.MessageIDs(), origin.ID)
	isTaken := c.All || isTheirs || isNamed || anyIn(c.Seqs, origin.First, origin.Last)
	return origin.Channel == c.Channel && isTaken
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
	return Plan{Cause: Cause{Channel: channel, Since: p.Since, lines: p.lines, person: p.person}, Elsewhere: p.Cause}
}

// erasedAmong returns the origins that this erasure takes, or the erasure that led to it.
func (p *Plan) erasedAmong(origins []store.Origin) (found []store.Origin) {
	for _, origin := range origins {
		if p.covers(origin) || p.Elsewhere.covers(origin) {
			found = append(found, origin)
		}
	}
	return found
}

// Deletes reports whether the erasure names a message by its id.
func (p *Plan) Deletes(m store.Message) bool {
	isDeleted := func(id string) bool { return slices.Contains(p.IDs, id) }
	isDeletedDrawing := func(d store.Drawing) bool { return isDeleted(d.Post) }
	return slices.ContainsFunc(m.IDs(), isDeleted) || slices.ContainsFunc(m.Drawings(), isDeletedDrawing)
}

// Edits reports whether the erasure is an edit of a message.
func (p *Plan) Edits(m store.Message) bool {
	return p.Edit != nil && m.ID == p.Edit.ID || p.Rewrite != nil && m.Seq == p.Rewrite.Reply.Seq
}

// edited returns a message that the plan Edits, as it is afterwards.
func (p *Plan) edited(m store.Message) store.Message {
	if p.Rewrite != nil {
		return p.Rewrite.Reply
	}
	return p.Edit.Applied(m)
}

// isByPerson reports whether a message has the own words of the person who is forgotten.
func (p *Plan) isByPerson(m store.Message) bool {
	return p.Person != "" && (m.Author == p.Person || slices.Contains(m.CoAuthors, p.Person))
}

// names reports whether the erasure itself says that a message must go.
func (p *Plan) names(m store.Message) bool {
	isInRange := m.Time.Before(p.Before) || p.From > 0 && m.Seq >= p.From || slices.Contains(p.Replies, m.Seq)
	return p.All || p.isByPerson(m) || isInRange || p.Deletes(m)
}

// follower finds the replies that go with the named messages.
type follower interface {
	// takes is called for each message in order, once the plan's Seqs has all before it.
	takes(index int) bool
}

// Messages takes the channel's messages in order, and returns those to remove.
// A repetition always comes after its origin, so one pass finds repetitions of repetitions.
func (p *Plan) Messages(messages []store.Message) (erased []store.Message) {
	replies := p.followerFor(messages)
	for i, m := range messages {
		isNamed := p.names(m)
		if isNamed {
			p.named = append(p.named, m)
		}
		isErased := replies.takes(i) || isNamed
		if isErased {
			erased = append(erased, m)
		}
		if isErased || p.Edits(m) {
			p.Seqs = append(p.Seqs, m.Seq)
		}
	}
	return erased
}

func (p *Plan) followerFor(messages []store.Message) follower {
	switch {
	case p.Elsewhere.Channel != "":
	case len(p.MessageIDs()) > 0 || p.Rewrite != nil:
		p.lines = linesRemovedBy(p, messages)
		p.Since = p.lines.since
	default:
		p.person = personForgottenBy(p, messages)
		if i := slices.IndexFunc(messages, p.names); i >= 0 && (p.From > 0 || p.Replies != nil) {
			p.Since = messages[i].Time
		}
	}
	if p.lines != nil {
		return newLineFollower(p, messages)
	}
	return newPersonFollower(p, messages)
}

// ErasesSummary reports whether a summary must go. Call Messages first.
func (p *Plan) ErasesSummary(s store.Summary) bool {
	return p.All || anyIn(p.Seqs, s.First, s.Last) || p.erasedAmong(s.Echoes) != nil
}

// ErasesFact reports whether a fact must go. Call Messages first.
func (p *Plan) ErasesFact(f store.Fact) bool {
	isTheirs := p.Person != "" && (f.About == p.Person || f.Pinned && slices.Contains(f.People, p.Person))
	hasLostSource := anyIn(p.Seqs, f.First, f.Last) || p.erasedAmong(f.Echoes) != nil
	return p.All || isTheirs || f.Time.Before(p.Before) || hasLostSource
}

// wordsOf returns all the text of a message that may be somebody's words.
func wordsOf(m store.Message) string {
	texts := []string{m.Said(), m.Files}
	for _, step := range m.Steps {
		for _, call := range step.Calls {
			texts = append(texts, argumentValues(call))
		}
	}
	return strings.Join(texts, "\n")
}

var argumentName = lazyregexp.New(`"\w+"\s*:`)

// argumentValues leaves out the names of a call's arguments, which are nobody's words.
func argumentValues(call store.Call) string { return argumentName.ReplaceAllString(call.Arguments, "") }
