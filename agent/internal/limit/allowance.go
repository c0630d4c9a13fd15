package limit

import (
	"context"
	"errors"
	"time"

	"omen/store"
)

// memberShare is the part of a server's limits that one member may use: a fifth.
const memberShare = 5

// These refuse a picture or some audio.
var (
	ErrServersShareUsed = errors.New("the server has used today's limit")
	ErrMembersShareUsed = errors.New("the member has used their share of today's limit")
)

// Allowances holds pictures and audio to a daily limit for each server, and for each member of it.
type Allowances struct {
	// Daily is a server's limit. Zero lifts a part of it.
	Daily store.MediaUse
	Store store.Allowances
	// Zone is the bot's own clock, by which days turn.
	Zone *time.Location
	Now  func() time.Time
}

// MembersShare returns one member's limit.
func (a Allowances) MembersShare() store.MediaUse {
	return store.MediaUse{Pictures: (a.Daily.Pictures + memberShare - 1) / memberShare, Audio: a.Daily.Audio / memberShare}
}

// Today returns what a place's server has used.
func (a Allowances) Today(ctx context.Context, place store.Place) (store.Allowance, error) {
	return a.Store.Allowance(ctx, place.ServerKey(), a.today())
}

func (a Allowances) today() string { return a.Now().In(a.Zone).Format(time.DateOnly) }

// Take counts an amount before it is asked for, or refuses it whole. member may be empty.
func (a Allowances) Take(ctx context.Context, place store.Place, member string, amount store.MediaUse) error {
	var refusal error
	err := a.Store.UpdateAllowance(ctx, place.ServerKey(), a.today(), func(used *store.Allowance) {
		switch {
		case exceeds(used.Total, amount, a.Daily):
			refusal = ErrServersShareUsed
		case member != "" && exceeds(used.ByMember[member], amount, a.MembersShare()):
			refusal = ErrMembersShareUsed
		default:
			refusal = nil
			count(used, member, amount)
		}
	})
	return errors.Join(err, refusal)
}

// Adjust puts right what Take counted, once the true amount is known. A negative change gives some back.
func (a Allowances) Adjust(ctx context.Context, place store.Place, member string, change store.MediaUse) error {
	return a.Store.UpdateAllowance(ctx, place.ServerKey(), a.today(), func(used *store.Allowance) { count(used, member, change) })
}

// exceeds looks only at the parts that the amount has.
func exceeds(used, amount, limit store.MediaUse) bool {
	after := used.Plus(amount)
	tooManyPictures := amount.Pictures > 0 && limit.Pictures > 0 && after.Pictures > limit.Pictures
	tooMuchAudio := amount.Audio > 0 && limit.Audio > 0 && after.Audio > limit.Audio
	return tooManyPictures || tooMuchAudio
}

func count(used *store.Allowance, member string, amount store.MediaUse) {
	used.Total = used.Total.Plus(amount)
	if member == "" {
		return
	}
	if used.ByMember == nil {
		used.ByMember = map[string]store.MediaUse{}
	}
	used.ByMember[member] = used.ByMember[member].Plus(amount)
}
