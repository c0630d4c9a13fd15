package memory

import (
	"cmp"
	"context"
	"slices"

	"omen/store"
)

// Recollection is what comes to mind for a message.
type Recollection struct {
	// Facts are those about the entities asked for: the pinned, then the newest.
	Facts []Line
	// Room has the facts about the room, the newest first.
	Room []Line
	// Lines are the rest of what bears on the message, the best first.
	Lines []Line
}

// scoredLine is a line that a search found.
type scoredLine struct {
	line  *Line
	score float32
}

// Recall searches the sessions' channels as one, for the first of them. It makes no chat request.
func (m *Memory) Recall(ctx context.Context, sessions []store.Session, q Query) (r Recollection, _ error) {
	var found []scoredLine
	embedded := false
	for _, session := range sessions {
		err := m.withIndex(ctx, session, func(c *channel) {
			if !embedded && len(c.vectors) > 0 {
				q.vector = m.meaningOf(ctx, c.index, q)
				embedded = true
			}
			facts, hidden := c.factsFor(q)
			r.Facts = append(r.Facts, facts...)
			for _, f := range c.facts {
				if f.About == store.RoomEntity {
					r.Room = append(r.Room, FactLine(c.id, f))
				}
			}
			hits := c.search(q)
			lines := make([]Line, len(hits))
			for i, h := range hits {
				lines[i] = c.line(h.doc)
				isHidden := lines[i].Kind == Known && hidden[lines[i].Seq]
				isForeignFiction := lines[i].Fiction && session.Channel != sessions[0].Channel
				if !isHidden && !isForeignFiction {
					found = append(found, scoredLine{&lines[i], h.score})
				}
			}
		})
		if err != nil {
			return r, err
		}
	}
	r.Room = currentOfRoom(r.Room)
	r.Lines = bestDistinct(found)
	slices.SortStableFunc(r.Facts, func(a, b Line) int {
		// Only a pinned fact's source has a person.
		return cmp.Or(cmp.Compare(b.Source.Person, a.Source.Person), b.Time.Compare(a.Time))
	})
	return r, nil
}

// factsFor returns the current facts about the query's entities. It also returns the ids
// of the facts that a search must leave out, as they are given anyway or have expired.
func (c *channel) factsFor(q Query) (facts []Line, hidden map[int64]bool) {
	hidden = map[int64]bool{}
	for _, f := range c.facts {
		isCurrent := !expired(f, q.Now)
		isAsked := slices.Contains(q.About, f.About)
		hidden[f.ID] = isAsked || !isCurrent || f.About == store.RoomEntity
		if isAsked && isCurrent {
			facts = append(facts, FactLine(c.id, f))
		}
	}
	return facts, hidden
}

// bestDistinct returns the best lines, and a speaker's same words only once. A question
// that is often asked must not crowd out its answer.
func bestDistinct(found []scoredLine) []Line {
	slices.SortStableFunc(found, func(a, b scoredLine) int { return cmp.Compare(b.score, a.score) })
	type words struct{ who, text string }
	most := min(len(found), maxHits)
	seen := make(map[words]bool, most)
	lines := slices.Grow([]Line(nil), most)
	for _, f := range found {
		said := words{f.line.Who, f.line.Text}
		if !seen[said] && len(lines) < most {
			seen[said] = true
			lines = append(lines, *f.line)
		}
	}
	return lines
}

func (c *channel) line(number int) Line {
	d := &c.docs[number]
	source, ok := c.sources[number]
	if !ok {
		source = store.Origin{Channel: c.id, First: d.seq, Last: d.seq}
	}
	s := c.speakers[d.speaker]
	return Line{
		Kind: d.kind, Seq: d.seq, Who: s.who, Speaker: s.name, Time: d.time, Text: d.text,
		Fiction: c.fiction[d.sitting], Source: source, Echoes: c.echoes[number],
	}
}
