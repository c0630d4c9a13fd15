package lorebook

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

const (
	// defaultDepth is how many of the latest messages are searched for keys.
	defaultDepth = 4
	// maxRecursion is how many times the text of matched lore is searched for further keys.
	maxRecursion = 3
	// patternWork bounds the search of matched lore by regular expressions: their sizes
	// in all, times the bytes that they search in one pass.
	patternWork = 16 << 20
)

// Scan is the talk of one turn, for which any number of books may be searched.
type Scan struct {
	// Messages are newest first.
	Messages []string
	Lang     string
	// Speaker has the names of the persona who speaks, and Fill replaces the macros in a
	// key. Only entries from CompileShared need them.
	Speaker []string
	Fill    func(string) string

	// prepared has as many of the messages as any entry has needed so far.
	prepared []*searchText
}

// Hit is an entry that belongs in the prompt.
type Hit struct {
	*Entry
	// Index is the entry's position in its book.
	Index int
	// IsSteady marks an entry that is found at every turn.
	IsSteady bool
	// Age is how many messages back a key came up. It is greater for what recursion found.
	Age int
}

// ByImportance puts the higher priority first, and then what came up more recently.
func ByImportance(a, b Hit) int {
	return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.Age, b.Age))
}

// Search returns the entries of a book that are constant or triggered.
func (s *Scan) Search(book *Book) (hits []Hit) {
	search := search{Scan: s, book: book, progress: make([]progress, len(book.Entries))}
	for pass := 0; ; pass++ {
		found := search.oneOfEachGroup(search.nextPass())
		hits = append(hits, found...)
		if !book.Recursive || pass == maxRecursion || !search.addLore(found) {
			return hits
		}
	}
}

// latest returns the latest messages, ready to be searched.
func (s *Scan) latest(count int) []*searchText {
	count = min(count, len(s.Messages))
	for len(s.prepared) < count {
		message := s.Messages[len(s.prepared)]
		s.prepared = append(s.prepared, newSearchText([]string{message}, len(message)))
	}
	return s.prepared[:count:count]
}

// progress is how far the search for one entry has come. It is zero until the entry is tried.
type progress uint8

const (
	// unmentioned means that no text so far has a key, so the next pass need search only what is new.
	unmentioned progress = iota + 1
	// mentioned means that a key has come up, but the secondary keys are not met.
	mentioned
	// settled keeps an entry from being found twice, or from having a second chance.
	settled
)

// search is the state of the search of one book.
type search struct {
	*Scan
	book *Book
	// loreTexts has the texts of the entries that earlier passes found, pass by pass.
	loreTexts []*searchText
	// progress is by entry.
	progress []progress
	// wonGroups has the groups from which an entry has been taken.
	wonGroups map[string]bool
}

// nextPass returns the entries that match for the first time and win their chance.
func (s *search) nextPass() (found []Hit) {
	isFirst := s.loreTexts == nil
	for i := range s.book.Entries {
		e := &s.book.Entries[i]
		if s.progress[i] == unmentioned && !mayMention(s.loreTexts[len(s.loreTexts)-1], e) {
			continue
		}
		mustWait := (isFirst && e.rules.DelayUntilRecursion) || (!isFirst && e.rules.ExcludeRecursion)
		if s.progress[i] == settled || mustWait {
			continue
		}
		var age int
		s.progress[i], age = s.try(e)
		if s.progress[i] != settled {
			continue
		}
		lostChance := e.Chance > 0 && rand.Float64() >= e.Chance
		if lostChance || !s.isKnownToSpeaker(e) {
			continue
		}
		isSteady := e.Constant && e.Chance == 0 && isFirst && e.rules.Groups == nil
		found = append(found, Hit{Entry: e, Index: i, IsSteady: isSteady, Age: age})
	}
	return found
}

// try returns settled if an entry matches.
func (s *search) try(e *Entry) (_ progress, age int) {
	if e.Constant {
		return settled, 0
	}
	if e.hasOpenMacros {
		e = new(*e) // Other turns may be searching the same book.
		e.compileKeys(s.Fill)
	}
	texts := s.textsFor(e)
	for i, text := range texts {
		if !mayMention(text, e) || !anyFoundIn(e.keys, texts[i:i+1]) {
			continue
		}
		if !meetsSecondaryKeys(e, texts) {
			return mentioned, 0
		}
		return settled, i
	}
	return unmentioned, 0
}

// mayMention is never false of a text that has one of an entry's keys.
func mayMention(text *searchText, e *Entry) bool { return e.probes == nil || text.mayHaveAny(e.probes) }

func anyFoundIn(keys []loreKey, texts []*searchText) bool {
	return slices.ContainsFunc(keys, func(key loreKey) bool { return key.foundIn(texts) })
}

func meetsSecondaryKeys(e *Entry, texts []*searchText) bool {
	if len(e.secondary) == 0 {
		return true
	}
	isMissing := func(key loreKey) bool { return !key.foundIn(texts) }
	switch e.Logic {
	case "", "any":
		return anyFoundIn(e.secondary, texts)
	case "not_any":
		return !anyFoundIn(e.secondary, texts)
	case "all":
		return !slices.ContainsFunc(e.secondary, isMissing)
	case "not_all":
		return slices.ContainsFunc(e.secondary, isMissing)
	}
	return false
}

// textsFor returns the texts in which an entry's keys are sought.
func (s *search) textsFor(e *Entry) []*searchText {
	if e.rules.IgnoresMessages {
		return s.loreTexts
	}
	depth := cmp.Or(e.Depth, s.book.Depth, defaultDepth) + e.rules.Sticky
	return append(s.latest(depth), s.loreTexts...)
}

func (s *search) isKnownToSpeaker(e *Entry) bool {
	if e.rules.Characters == nil {
		return true
	}
	isNamed := func(name string) bool { return name != "" && slices.Contains(e.rules.Characters, name) }
	return slices.ContainsFunc(foldAll(s.Speaker), isNamed) != e.rules.ExcludesCharacters
}

// oneOfEachGroup keeps the hits that are in no group, and the winner of each group.
func (s *search) oneOfEachGroup(hits []Hit) (kept []Hit) {
	type rival struct {
		Hit
		// The lowest draw wins. An override draws less than any other entry can.
		draw float64
	}
	var rivals []rival
	for _, hit := range hits {
		switch {
		case hit.rules.Groups == nil:
			kept = append(kept, hit)
		case hit.rules.GroupOverride:
			rivals = append(rivals, rival{hit, -maxNumber - 1 - float64(hit.Order)})
		default: // An exponential draw is the lowest as often as its rate says.
			rivals = append(rivals, rival{hit, rand.ExpFloat64() / float64(hit.rules.GroupWeight)})
		}
	}
	slices.SortStableFunc(rivals, func(a, b rival) int { return cmp.Compare(a.draw, b.draw) })
	if rivals != nil && s.wonGroups == nil {
		s.wonGroups = map[string]bool{}
	}
	for _, r := range rivals {
		if slices.ContainsFunc(r.rules.Groups, func(group string) bool { return s.wonGroups[group] }) {
			continue
		}
		kept = append(kept, r.Hit)
		for _, group := range r.rules.Groups {
			s.wonGroups[group] = true
		}
	}
	return kept
}

// addLore has later passes search the texts of the hits, and reports whether there are any.
func (s *search) addLore(hits []Hit) bool {
	room := s.book.RecursionBytes >> len(s.loreTexts)
	isBounded := room > 0
	if isBounded {
		slices.SortStableFunc(hits, ByImportance)
	}
	var texts []string
	for _, hit := range hits {
		if hit.rules.PreventRecursion {
			continue
		}
		text := hit.Text.In(s.Lang)
		if isBounded && len(text) >= room {
			texts = append(texts, text[:room])
			break
		}
		texts = append(texts, text)
		room -= len(text)
	}
	if texts == nil {
		return false
	}
	s.loreTexts = append(s.loreTexts, newSearchText(texts, s.patternBytes()))
	return true
}

// patternBytes returns how much of one pass's lore the regular expressions may search.
func (s *search) patternBytes() int {
	if s.book.RecursionBytes > 0 {
		return s.book.RecursionBytes
	}
	size := 0
	for _, e := range s.book.Entries {
		for _, key := range slices.Concat(e.keys, e.secondary) {
			for _, t := range key {
				if t.pattern != nil {
					size += t.pattern.size
				}
			}
		}
	}
	if size == 0 {
		return 0
	}
	return patternWork / size
}
