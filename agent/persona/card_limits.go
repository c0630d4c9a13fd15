package persona

import (
	"slices"
	"strings"
)

// This file has the limits that keep an import cheap. Each applies before the work
// that it bounds. They do not bind a persona that is already stored.

const (
	// maxItemsInAll leaves room for maxLore entries with all of SillyTavern's settings.
	maxItemsInAll = 500_000
	// maxRawText allows for what tidying removes from a text.
	maxRawText = 2 * MaxCardText
)

// checkTextSize refuses a card whose texts are too long to be worth tidying. Anything
// that may be a macro counts as long as the name that it may stand for.
func (d *cardData) checkTextSize() error {
	longestName := max(len(d.Name), len(d.OldName), len(d.Nickname))
	if longestName > 100*MaxName {
		return faultf(longName, MaxName)
	}
	size := 0
	add := func(texts ...string) {
		for _, text := range texts {
			size += len(text) + longestName*(strings.Count(text, "{{")+strings.Count(text, "<"))
		}
	}
	add(d.Description, d.Personality, d.Scenario, d.Greeting, d.Examples, d.Rules, d.Reminder)
	add(d.OldPersona, d.OldGreeting, d.OldScenario, d.OldExamples)
	add(slices.Concat(d.Alternates, d.GroupGreetings)...)
	if d.Book != nil {
		for _, e := range d.Book.Entries {
			if e.IsEnabled() {
				add(e.Content)
				add(e.AllKeys()...)
			}
		}
	}
	if size > maxRawText {
		return faultf(tooMuchText, MaxCardText>>20, maxLore)
	}
	return nil
}
