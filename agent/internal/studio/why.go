package studio

import (
	"errors"
	"strconv"

	"omen/agent/internal/manage"
	"omen/agent/internal/report"
)

// why explains recent replies.
type why struct{ reports manage.Reports }

func (w why) routes(s *site) {
	s.handle("GET /why", w.list)
	s.handle("GET /why/{channel}/{seq}", w.show)
}

type recentPage struct {
	Server  string
	Replies []manage.RecentReply
}

func (w why) list(v *visit) error {
	server := v.FormValue("server")
	replies, err := w.reports.Recent(v.Context(), server, 2*pageSize)
	if err != nil {
		return err
	}
	return v.show(recentPage{Server: server, Replies: replies})
}

func (w why) show(v *visit) error {
	seq, _ := strconv.ParseInt(v.PathValue("seq"), 10, 64)
	found, err := w.reports.Explain(v.Context(), v.PathValue("channel"), seq, manage.Owner)
	if errors.Is(err, manage.ErrNoReport) || errors.Is(err, manage.ErrPrivate) {
		return errNotFound
	}
	if err != nil {
		return err
	}
	return v.show(explain(found))
}

// explanation sorts a report's parts into what went in, by kind, and what was cut.
type explanation struct {
	manage.Explanation
	Sections []section
	Cut      []manage.ExplainedPart
	// Largest is the tokens of the largest section.
	Largest int
}

type section struct {
	Kind          report.Kind
	Tokens, Count int
	Parts         []manage.ExplainedPart
}

func explain(found manage.Explanation) *explanation {
	e := &explanation{Explanation: found}
	for _, part := range found.Parts {
		if part.Outcome == report.Cut {
			e.Cut = append(e.Cut, part)
			continue
		}
		if len(e.Sections) == 0 || e.Sections[len(e.Sections)-1].Kind != part.Kind {
			e.Sections = append(e.Sections, section{Kind: part.Kind})
		}
		last := &e.Sections[len(e.Sections)-1]
		last.Tokens += part.Tokens
		last.Count += part.Count
		last.Parts = append(last.Parts, part)
		e.Largest = max(e.Largest, last.Tokens)
	}
	return e
}
