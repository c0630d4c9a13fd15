package erasure

import (
	"slices"

	"omen/store"
)

// ErasesOtherTakes reports whether the takes that a reply does not say must go. They are soon
// erased anyway, so they go unread with any message that they were shown. Call Messages first.
func (p *Plan) ErasesOtherTakes(reply store.Message) bool {
	isRetryEnding := p.Replies != nil // It discards the reply from which the takes have been handed on.
	if len(p.Seqs) > 0 && p.Seqs[0] < reply.Seq && !isRetryEnding {
		return true
	}
	return slices.ContainsFunc(reply.OtherTakes, func(take store.Take) bool {
		return slices.Contains(take.CoAuthors, p.Person) || p.erasedAmong(slices.Concat(take.Sources, take.Echoes)) != nil
	})
}
