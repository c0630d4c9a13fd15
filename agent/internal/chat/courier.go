package chat

import (
	"context"
	"strings"
	"time"

	"omen/store"
)

// Delivery is a reminder on its way to the member who asked for it.
type Delivery struct {
	// Key is the same for every attempt at one reminder.
	Key     string
	Speaker Speaker
	// Asked has the id and the author of the message that asked. That author alone is notified.
	Asked Message
	Due   time.Time
	// Sign tells a look-up from a plain reminder. With Asked and Due, it identifies the post.
	Sign string
	// Words are the character's own line, which may be left out to save room.
	Words string
	// Text is the reminder itself, with any findings.
	Text  string
	Notes []string
}

// Said returns the words, followed by the text.
func (d Delivery) Said() string { return strings.TrimSpace(d.Words + "\n" + d.Text) }

// Courier delivers reminders in one channel.
type Courier interface {
	// Refresh tells the agent if a message has been deleted or edited without its knowing.
	Refresh(ctx context.Context, id string)
	// Find returns the post of an attempt that began at the given time, or no ids if it made none.
	Find(ctx context.Context, delivery Delivery, tried time.Time) (Posted, error)
	// Deliver makes one post. After an error that post may stand all the same.
	Deliver(ctx context.Context, delivery Delivery) (Posted, error)
}

// courierVenue is a Venue that has a way of its own to deliver reminders.
type courierVenue interface {
	Courier(ctx context.Context, place store.Place) (Place, Courier, bool)
}

// Courier reports false for a channel in which the bot cannot or may not speak.
func (l *Locator) Courier(ctx context.Context, place store.Place) (Place, Courier, bool) {
	if venue := l.venue.Load(); venue != nil && !l.IsDenied(place) {
		if own, ok := (*venue).(courierVenue); ok {
			return own.Courier(ctx, place)
		}
	}
	found, audience, isReachable := l.Locate(ctx, place)
	return found, plainCourier{audience}, isReachable
}

// plainCourier delivers a reminder as any other reply, and leaves repeats to the post's Key.
type plainCourier struct{ audience Audience }

func (plainCourier) Refresh(context.Context, string) {}

func (plainCourier) Find(context.Context, Delivery, time.Time) (Posted, error) { return Posted{}, nil }

func (c plainCourier) Deliver(ctx context.Context, d Delivery) (posted Posted, _ error) {
	post := Post{Speaker: d.Speaker, Answers: d.Asked, Key: d.Key, Record: func(p Posted) { posted = p }}
	err := c.audience.Open(ctx, post).Close(d.Said(), d.Notes)
	return posted, err
}
