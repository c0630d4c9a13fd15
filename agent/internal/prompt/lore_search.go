package prompt

import (
	"slices"

	"omen/agent/internal/lore"
	"omen/agent/internal/lorebook"
	"omen/agent/persona"
)

// FindLore searches the talk for the speaker's own lore and for that of the shared books.
// Some entries go by chance, so a turn calls it once for each speaker.
func (in *Input) FindLore(shared []*lore.Shelved) Lore {
	found := Lore{Of: in.Persona}
	if len(in.Persona.Lore) == 0 && len(shared) == 0 {
		return found
	}
	newestFirst := in.talkToSearch()
	ownConstant, ownTriggered := in.Persona.LoreFor(newestFirst, in.Session.Lang)
	constant, triggered := in.searchShared(shared, newestFirst)
	found.Constant = inTurns(ownConstant, constant)
	found.Triggered = inTurns(ownTriggered, triggered)
	return found
}

// talkToSearch returns the messages, newest first. A turn's speeches count as part of the
// message that they answer, so that they cannot push that message past the scan depth.
func (in *Input) talkToSearch() (newestFirst []string) {
	for _, m := range slices.Backward(slices.Concat(in.Window, in.Fresh)) {
		newestFirst = append(newestFirst, m.Said())
	}
	if newestFirst == nil {
		newestFirst = []string{""}
	}
	for _, speech := range in.Spoken {
		newestFirst[0] += "\n" + speech.Said()
	}
	return newestFirst
}

func (in *Input) searchShared(books []*lore.Shelved, newestFirst []string) (constant, triggered []LoreEntry) {
	p := in.Persona
	scan := lorebook.Scan{
		Messages: newestFirst,
		Lang:     in.Session.Lang,
		Speaker:  p.AllNames(),
		Fill:     in.FreshMacros().Fill,
	}
	for _, book := range books {
		for _, hit := range scan.Search(book.Compiled) {
			if hit.IsSteady {
				constant = append(constant, LoreEntry{hit, book})
			} else {
				triggered = append(triggered, LoreEntry{hit, book})
			}
		}
	}
	byImportance := func(a, b LoreEntry) int { return lorebook.ByImportance(a.Hit, b.Hit) }
	slices.SortStableFunc(constant, byImportance)
	slices.SortStableFunc(triggered, byImportance)
	return constant, triggered
}

// inTurns takes from the two lists in turn, so that neither crowds the other out.
func inTurns(own []*persona.Lore, shared []LoreEntry) (all []LoreEntry) {
	for i := range max(len(own), len(shared)) {
		if i < len(own) {
			all = append(all, LoreEntry{Hit: lorebook.Hit{Entry: own[i]}})
		}
		if i < len(shared) {
			all = append(all, shared[i])
		}
	}
	return all
}
