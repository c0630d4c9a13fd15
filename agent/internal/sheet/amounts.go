package sheet

import (
	"slices"

	"omen/internal/i18n"
)

// FollowNeeds gives each Amounts of a sheet an entry for every need of its life. An entry follows
// its need to a new name, and keeps its path. The number for a need that is gone stays, for the
// author to be told of.
func (e *Entry) FollowNeeds() {
	needs := e.At("life.needs").Children
	for amounts := range e.At("life").All() {
		if amounts.Kind == Amounts {
			amounts.follow(needs)
		}
	}
}

func (e *Entry) follow(needs []*Entry) {
	var inOrder []*Entry
	for _, need := range needs {
		amount := e.amountFor(need, needs)
		if amount == nil {
			continue
		}
		amount.need = need
		if need.Name != "" {
			amount.Key = need.Name
		}
		amount.Label = i18n.Same(amount.Key)
		if name := need.At(need.Path + ".name"); !name.IsEmpty() {
			amount.Label = in(name.In(i18n.English), name.In(i18n.Japanese))
		}
		inOrder = append(inOrder, amount)
	}
	for _, amount := range e.Children {
		if !amount.IsEmpty() && !slices.Contains(inOrder, amount) {
			inOrder = append(inOrder, amount)
		}
	}
	e.Children = inOrder
}

// amountFor finds or adds the entry for one of the needs. It adds none for a need that has no name yet.
func (e *Entry) amountFor(need *Entry, needs []*Entry) *Entry {
	for _, amount := range e.Children {
		if amount.need == need {
			return amount
		}
	}
	if need.Name == "" {
		return nil
	}
	for _, amount := range e.Children {
		if amount.Key == need.Name && !slices.Contains(needs, amount.need) {
			return amount
		}
	}
	step := need.Name
	for e.At(e.Path+"."+step) != nil { // A renamed need has left its path behind.
		step += "+"
	}
	return e.readAmount(step, nil)
}
