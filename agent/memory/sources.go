package memory

import (
	"slices"
	"strings"

	"omen/internal/lexicon"
	"omen/store"
)

// maxSourceTerms is how many of the terms that a reply shares with a line are recorded.
const maxSourceTerms = 8

// Exchange is a reply, and what it answers.
type Exchange struct {
	Question, Reply string
	// Names has the names of those who take part, which tell nothing of any line.
	Names string
	// Retold has the origins of the lines that the reply was told to retell. The reply may have
	// none of their words, as when it is in another language.
	Retold []store.Origin
}

// Sources returns the origins of the shown lines that an exchange touches on, and the reply's Echoes.
func (m *Memory) Sources(exchange Exchange, shown []Line) (touched, echoed []store.Origin) {
	lines := cutLines(shown)
	own := exchange.Names + "\n" + exchange.Question
	touched = m.touchedOn(exchange, lines)
	echoed = echoes(exchange.Reply, own, lines, m.traceTerm)
	return including(touched, exchange.Retold), including(echoed, exchange.Retold)
}

// including adds the origins that are not there already.
func including(origins, more []store.Origin) []store.Origin {
	for _, origin := range more {
		isSame := func(other store.Origin) bool {
			return other.Channel == origin.Channel && other.First == origin.First && other.ID == origin.ID
		}
		if !slices.ContainsFunc(origins, isSame) {
			origins = append(origins, origin)
		}
	}
	return origins
}

// touchedOn returns the origins of the lines that share a term with an exchange. Any shared
// term counts, however common, and so does one in the question: a bare "yes" retells a line too.
func (m *Memory) touchedOn(exchange Exchange, shown []cutLine) (sources []store.Origin) {
	if len(shown) == 0 {
		return nil
	}
	replied := lexicon.TermsOf(exchange.Reply)
	touched := lexicon.TermsOf(exchange.Question + "\n" + exchange.Reply)
	touched.Delete(lexicon.TermsOf(exchange.Names))
	reply := lexicon.Normalize(exchange.Reply)
	for _, line := range shown {
		if line.Text == "" {
			continue
		}
		var shared []string
		for term := range line.terms {
			if _, isTouched := touched[term]; isTouched && !m.isTurnOfPhrase(line.Line, term) {
				shared = append(shared, term)
			}
		}
		isQuoted := line.Kind == Said && strings.Contains(reply, lexicon.Normalize(line.Text))
		if !isQuoted && !isMoreThanGrammar(shared, line.terms) {
			continue
		}
		source := line.Source
		// The question's terms are left out, as its author may edit them away.
		shared = slices.DeleteFunc(shared, func(term string) bool {
			_, isReplied := replied[term]
			return !isReplied
		})
		source.Terms = surestTerms(shared, line.terms, maxSourceTerms)
		sources = append(sources, source)
	}
	return sources
}

// isTurnOfPhrase reports whether a term of a persona's earlier reply is one that no member has used.
func (m *Memory) isTurnOfPhrase(line Line, term string) bool {
	isImported := line.Source.First != 0 && line.Source.Person != ""
	if line.Kind != Replied || isImported {
		return false
	}
	u, known := m.usage(line.Source.Channel, term)
	return known && u.total == 0
}

// isMoreThanGrammar reports whether some of a line's terms carry any of its content.
func isMoreThanGrammar(some []string, all lexicon.Terms) bool {
	return hasStrongTerm(some, all) || len(some) > 0 && len(some) >= min(leastWeakTerms, len(all))
}
