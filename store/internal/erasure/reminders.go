package erasure

import (
	"slices"

	"omen/internal/lexicon"
	"omen/store"
)

// MayEraseReminders reports whether somebody has asked for the erasure. One that only lets
// talk expire, or discards a reply, leaves what members have asked to be told later.
func (p *Plan) MayEraseReminders() bool { return p.isAskedFor() || p.Elsewhere.isAskedFor() }

// ErasesReminder reports whether a reminder must go. Call Messages first.
func (p *Plan) ErasesReminder(r store.Reminder) bool {
	return p.All || slices.ContainsFunc(r.Sources, p.withdraws) || slices.ContainsFunc(r.Sources, p.Elsewhere.withdraws)
}

func (c Cause) isAskedFor() bool { return c.All || c.Person != "" || len(c.MessageIDs()) > 0 }

// withdraws reports whether the erasure takes back the words that came from an origin.
func (c Cause) withdraws(origin store.Origin) bool {
	if !c.isAskedFor() || !c.covers(origin) {
		return false
	}
	if c.Edit == nil || origin.ID != c.Edit.ID {
		return true
	}
	kept := lexicon.Read(c.Edit.Text)
	return slices.ContainsFunc(origin.Terms, func(term string) bool { return !kept.Has(term) })
}
