// Package erasure works out what forgetting must remove, alike for every store.
package erasure

import (
	"slices"

	"omen/store"
)

// Cause is an erasure in one channel, with the messages that it has taken.
type Cause struct {
	store.Erasure
	Channel string
	// Seqs is in order.
	Seqs []int64
}

func (c Cause) erasedAnyIn(first, last int64) bool {
	i, _ := slices.BinarySearch(c.Seqs, first)
	return i < len(c.Seqs) && c.Seqs[i] <= last
}

func (c Cause) coversOrigin(origin store.Origin) bool {
	return origin.Channel == c.Channel &&
		(c.All || c.erasedAnyIn(origin.First, origin.Last) || c.Person != "" && origin.Person == c.Person || slices.Contains(c.IDs, origin.ID))
}

// Plan is what to remove from one channel.
type Plan struct {
	// Cause gains the Seqs of the messages.
	Cause
	// Elsewhere is the erasure in another channel that led to this one.
	Elsewhere Cause
}

func (p *Plan) repeatsErased(origins []store.Origin) bool {
	return slices.ContainsFunc(origins, func(o store.Origin) bool { return p.coversOrigin(o) || p.Elsewhere.coversOrigin(o) })
}

// Messages takes the channel's messages in order, and returns those to remove.
// An echo always comes after its origin, so one pass finds echoes of echoes.
func (p *Plan) Messages(messages []store.Message) (erased []store.Message) {
	// A reply may repeat anything in its window, in whatever words.
	tainted := map[int64]bool{}
	for _, m := range messages {
		if p.Person != "" && m.Author == p.Person {
			tainted[m.Conversation] = true
		}
	}
	for _, m := range messages {
		deleted := slices.ContainsFunc(m.IDs(), func(id string) bool { return slices.Contains(p.IDs, id) })
		if deleted {
			tainted[m.Conversation] = true
		}
		named := p.All || deleted || p.Person != "" && m.Author == p.Person || m.Time.Before(p.Before) || p.From > 0 && m.Seq >= p.From
		if named || m.IsReply() && tainted[m.Conversation] || p.repeatsErased(m.Echoes) {
			erased = append(erased, m)
			p.Seqs = append(p.Seqs, m.Seq)
		}
	}
	return erased
}

// ErasesSummary reports whether a summary must go. Call Messages first.
func (p *Plan) ErasesSummary(s store.Summary) bool {
	return p.All || p.erasedAnyIn(s.First, s.Last) || p.repeatsErased(s.Echoes)
}

// ErasesFact reports whether a fact must go. Call Messages first.
func (p *Plan) ErasesFact(f store.Fact) bool {
	theirs := p.Person != "" && (f.About == p.Person || f.Pinned && slices.Contains(f.People, p.Person))
	return p.All || theirs || f.Time.Before(p.Before) || p.erasedAnyIn(f.First, f.Last) || p.repeatsErased(f.Echoes)
}
