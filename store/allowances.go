package store

import (
	"context"
	"time"
)

// Allowances counts the pictures and the audio that members have had in a day. Both of Omen's
// stores have these methods. With a Store that lacks them, the counts are kept in RAM.
type Allowances interface {
	// Allowance returns what a server has used on a day. It takes a ServerKey.
	Allowance(ctx context.Context, server, day string) (Allowance, error)
	// UpdateAllowance applies change to a server's day and stores it. Only the latest day is kept.
	UpdateAllowance(ctx context.Context, server, day string, change func(*Allowance)) error
}

// Allowance is what a server has used in a day.
type Allowance struct {
	Day   string   `json:"day"` // as 2006-01-02
	Total MediaUse `json:"total"`
	// ByMember outlasts /forget, which would otherwise lift the limit. It has no words.
	ByMember map[string]MediaUse `json:"by_member,omitempty"`
}

// MediaUse is an amount of pictures, and of audio heard or spoken.
type MediaUse struct {
	Pictures int           `json:"pictures,omitempty"`
	Audio    time.Duration `json:"audio,omitempty"`
}

// Plus adds two amounts. Neither part of the sum is less than zero.
func (u MediaUse) Plus(other MediaUse) MediaUse {
	return MediaUse{Pictures: max(u.Pictures+other.Pictures, 0), Audio: max(u.Audio+other.Audio, 0)}
}

// On returns the allowance as of a day, which is empty if that day is a later one.
func (a Allowance) On(day string) Allowance {
	if a.Day < day {
		return Allowance{Day: day}
	}
	return a
}
