package memory

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"omen/agent/internal/statement"
	"omen/internal/i18n"
	"omen/store"
)

// Recollection is what comes to mind for a message.
type Recollection struct {
	// Facts are those about the entities asked for: the pinned, then those that bear on the
	// message, then the newest.
	Facts []Line
	// Room has the facts about the room, the newest first.
	Room []Line
	// Lines are the rest of what bears on the message, the best first.
	Lines []Line
	// Meaning is that of the message. It is given however little the search has trusted the embedding
	// model, as a small model's wandering replies may make even a sound one seem weak.
	Meaning Meaning
}

// scoredLine is a line that a search found.
type scoredLine struct {
	line  *Line
	score float32
}

// Recall searches the sessions' channels as one, for the first of them. It makes no chat request.
func (m *Memory) Recall(ctx context.Context, sessions []store.Session, q Query) (r Recollection, _ error) {
	var found []scoredLine
	var meaning vector
	embedded := false
	// Most turns of a new member need no reading.
	asked := sync.OnceValue(func() statement.Reading { return statement.Read(q.Text) })
	for _, session := range sessions {
		err := m.withIndex(ctx, session, func(c *channel) {
			if !embedded && c.vectors.count > 0 {
				meaning = m.meaningOf(ctx, c.index, q)
				embedded = true
			}
			near := c.nearnessTo(meaning, i18n.IsJapanese(q.Text))
			facts, hidden := c.factsFor(q, asked, near)
			r.Facts = append(r.Facts, facts...)
			for _, f := range c.facts {
				if f.About == store.RoomEntity {
					r.Room = append(r.Room, FactLine(c.id, f))
				}
			}
			hits := c.search(q, near)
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
	r.Meaning = Meaning{meaning}
	r.Room = currentOfRoom(r.Room)
	r.Lines = bestDistinct(found)
	r.Facts = mostRelevant(r.Facts)
	return r, nil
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
		Fiction: c.fiction[d.sitting], Source: source, Echoes: c.echoes[number], Meaning: c.vectors.meaningOf(number),
	}
}
