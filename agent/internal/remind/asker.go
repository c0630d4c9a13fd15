package remind

import (
	"slices"

	"omen/agent/skill"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
	"omen/store"
)

// asksForLater matches the words with which people ask for a reminder or a look-up.
var asksForLater = lazyregexp.New(`(?i)\b(?:remind|wake|ping|nudge|tell me|let me know|look (?:into|up)|research|find out)|リマイン|起こして|知らせて|教えて|言って|声.?かけて|調べ`)

// askerOf returns the message that calls for a request. A call does not say which of a turn's
// messages it is for, so that is the one with the most of its words. made has the turn's
// reminders so far: of members who ask alike, each gets one.
func askerOf(request skill.Request, fresh []store.Message, made []store.Reminder) (store.Message, error) {
	marks := lexicon.MarksOf(request.Text + "\n" + request.When)
	var best []store.Message
	bestScore := 0
	for _, m := range fresh {
		score := marks.In(lexicon.Read(m.Text))
		if asksForLater.MatchString(m.Text) {
			score += 2 * lexicon.Telling
		}
		if score > bestScore {
			best = nil
			bestScore = score
		}
		if score == bestScore {
			best = append(best, m)
		}
	}
	isAnothers := func(m store.Message) bool { return m.Author != best[0].Author }
	switch {
	case len(best) == 0:
		return store.Message{}, skill.ErrNoAsker
	case !slices.ContainsFunc(best, isAnothers):
		return best[len(best)-1], nil
	case marks.In(lexicon.Read(best[0].Text)) == 0:
		return store.Message{}, skill.ErrNoAsker
	}
	for _, m := range best {
		if !slices.ContainsFunc(made, func(r store.Reminder) bool { return r.Message == m.ID }) {
			return m, nil
		}
	}
	return best[0], nil
}
