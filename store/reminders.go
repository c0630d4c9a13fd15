package store

import (
	"context"
	"errors"
	"time"
)

// These refuse a reminder that is past a limit.
var (
	ErrMemberFull = errors.New("the member has as many reminders as they may")
	ErrServerFull = errors.New("the server has as many reminders as it may")
)

// Reminders keeps what members have asked to be told later. Both of Omen's stores have these
// methods. With a Store that lacks them, no reminder can be set.
//
// A reminder outlasts the messages that it came from when those are erased for their age or
// their place in a conversation. It goes when a person, a channel or a message is erased by name.
type Reminders interface {
	// AddReminder stores a reminder with its jobs, in place of any other with the same ID. asked is the
	// message that called for it. If that has been edited, or the Epoch has moved on, the error is ErrStale.
	AddReminder(ctx context.Context, reminder Reminder, asked Message, epoch int64, limits ReminderLimits) error
	// Reminder returns a reminder with no ID if there is none.
	Reminder(ctx context.Context, channel, id string) (Reminder, error)
	// RemindersIn returns a channel's reminders, the soonest first.
	RemindersIn(ctx context.Context, channel string) ([]Reminder, error)
	// RemindersOf returns a person's reminders in every channel, the soonest first.
	RemindersOf(ctx context.Context, person string) ([]Reminder, error)
	// SaveFindings ends a look-up's research. It does nothing if the reminder is gone.
	SaveFindings(ctx context.Context, reminder Reminder, findings Findings) error
	// ClaimReminder sets a reminder's Tried. If the reminder is gone, or has been claimed since
	// it was read, the error is ErrStale.
	ClaimReminder(ctx context.Context, reminder Reminder, now time.Time) error
	// FinishReminder removes a reminder that has been delivered, and adds its post to the
	// conversation. The post is left out while a turn is under way, or if the reminder is gone.
	FinishReminder(ctx context.Context, reminder Reminder, post Message) error
	// DropReminder removes a reminder and its jobs, if it is there.
	DropReminder(ctx context.Context, channel, id string) error
}

// ReminderLimits are how many reminders may wait at once.
type ReminderLimits struct{ EachMember, EachServer int }

// Reminder is something to tell one member at a time of their choosing.
type Reminder struct {
	// ID is unique in the channel, and holds no one's words.
	ID string `json:"id"`
	Place
	// Message is the id of the message that asked for it.
	Message string `json:"message"`
	// Author is the id of the member who asked, and Name is what that member is called.
	Author string `json:"author"`
	Name   string `json:"name"`
	// AuthorIDs are all the ids by which an allow or deny list may name the author.
	AuthorIDs []string `json:"author_ids,omitempty"`
	// Persona is the id of the persona who promised it.
	Persona string    `json:"persona"`
	Lang    string    `json:"lang"`
	Due     time.Time `json:"due"`
	// Text is what to remind the member of, or what to look up.
	Text string `json:"text"`
	// Sources are the message that asked, and any other lines that Text repeats.
	Sources []Origin `json:"sources"`

	// LookUp is nil for a plain reminder.
	LookUp *LookUp `json:"look_up,omitempty"`
	// Tried is when the last attempt to post it began. That post may stand.
	Tried time.Time `json:"tried,omitzero"`
}

// LookUp is the research that a reminder is to bring.
type LookUp struct {
	Starts time.Time `json:"starts"`
	// Links are the addresses that may be read, beside those that a search finds.
	Links []string `json:"links,omitempty"`
	// Findings is nil until the research has ended.
	Findings *Findings `json:"findings,omitempty"`
}

// Findings are the outcome of research.
type Findings struct {
	// Text is empty if the research failed.
	Text string `json:"text,omitempty"`
	// Note names the sources, as people see them.
	Note string `json:"note,omitempty"`
}

// AwaitsFindings reports whether the reminder has research that has not ended.
func (r Reminder) AwaitsFindings() bool { return r.LookUp != nil && r.LookUp.Findings == nil }
