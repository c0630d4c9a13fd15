package erasure

import (
	"maps"
	"slices"

	"omen/internal/lexicon"
	"omen/store"
)

// In chat, one uncommon word of a line may be all of its secret. A story goes on for pages with
// the places and the people that a line has brought into it, so there a repetition must be more.

const (
	// leastSceneryUses is how many other messages must have a word for it to be part of the story.
	leastSceneryUses = 4
	// leastQuoteWords keeps a line such as "The forest!" from being quoted by every mention.
	leastQuoteWords = 3
)

// storyLine has what is removed from a line of a story, in the forms by which a retelling is known.
type storyLine struct {
	// quote is empty if the line is too short to be quoted.
	quote                   string
	content, phrases, names []string
	secrets                 lexicon.Marks
}

// storyLineOf takes all the words of a message, and those that an edit keeps.
func storyLineOf(line removedLine, words, kept string) *storyLine {
	wording := lexicon.WordingOf(words)
	isKept := lexicon.WordingOf(kept).Has
	told := &storyLine{
		content: slices.DeleteFunc(wording.Content(), isKept),
		phrases: slices.DeleteFunc(wording.Phrases(), isKept),
		names:   slices.DeleteFunc(lexicon.NamesIn(words), isKept),
		secrets: lexicon.SecretsIn(words),
	}
	maps.DeleteFunc(told.secrets, func(mark string, _ int) bool { return line.marks[mark] == 0 })
	if lexicon.WordingOf(line.text).Len() >= leastQuoteWords {
		told.quote = line.text
	}
	return told
}

// story tells a retelling from a reply that only goes on with the story.
type story struct {
	plan     *Plan
	messages []store.Message
	// wordings has those of the messages that the erasure does not name, once they have been needed.
	wordings []lexicon.Wording
	// scenery has the answers that isScenery has given.
	scenery map[string]bool
}

// isScenery reports whether the story has taken a word up.
func (s *story) isScenery(word string) bool {
	if answer, isKnown := s.scenery[word]; isKnown {
		return answer
	}
	if s.scenery == nil {
		s.scenery = map[string]bool{}
		for _, m := range s.messages {
			if !s.plan.Deletes(m) && !s.plan.Edits(m) {
				s.wordings = append(s.wordings, lexicon.WordingOf(wordsOf(m)))
			}
		}
	}
	uses := 0
	for i := 0; i < len(s.wordings) && uses < leastSceneryUses; i++ {
		if s.wordings[i].Has(word) {
			uses++
		}
	}
	s.scenery[word] = uses == leastSceneryUses
	return s.scenery[word]
}

// retells reports whether a reply has a quote, a secret or a phrase of a line, most of its
// content, or a name from it that is not scenery.
func (s *story) retells(reply store.Message, line *storyLine) bool {
	text := lexicon.Read(wordsOf(reply))
	wording := lexicon.WordingOf(wordsOf(reply))
	if text.Quotes(line.quote) || line.secrets.In(text) > 0 || slices.ContainsFunc(line.phrases, wording.Has) {
		return true
	}
	shared := slices.DeleteFunc(slices.Clone(line.content), func(word string) bool { return !wording.Has(word) })
	telling := slices.DeleteFunc(slices.Clone(shared), func(word string) bool { return !lexicon.IsTelling(word) })
	isAll := len(shared) == len(line.content)
	isMost := len(shared) > len(line.content)/2
	// So many telling words together are a retelling, however often the story has them.
	if isAll && len(telling) >= 2 || isMost && len(telling) >= 3 {
		return true
	}
	unusual := slices.DeleteFunc(telling, s.isScenery)
	if isMost && len(unusual) > 0 || len(unusual) >= max(2, len(line.content)/3) {
		return true
	}
	return slices.ContainsFunc(unusual, func(word string) bool { return slices.Contains(line.names, word) })
}

// retellsTerms judges by the terms that a reply has from a line whose text is not at hand.
func (s *story) retellsTerms(terms []string) bool {
	return slices.ContainsFunc(terms, func(term string) bool {
		return len(lexicon.SecretsIn(term)) > 0 || lexicon.IsTelling(term) && !s.isScenery(term)
	})
}
