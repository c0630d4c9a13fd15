package agent

import (
	"context"
	"slices"
	"time"
	"unicode/utf8"

	"omen/internal/i18n"
)

// This file lets a message in, or tells why not.

var (
	tooLong = i18n.Text{
		EN: "That message is too long for me. The limit is %d characters.",
		JA: "メッセージが長すぎます。%d文字までにしてください。",
	}
	tooBusy = i18n.Text{
		EN: "Too many messages are waiting here, so I skipped some. Please say it again in a moment.",
		JA: "メッセージがたまっているため、いくつか読み飛ばしました。少し待ってからもう一度どうぞ。",
	}
)

// Hear has a message answered, and returns at once. Messages that arrive during
// a turn are answered together in the next, to the last one's audience.
func (a *Agent) Hear(place Place, message Message, audience Audience) {
	w := waiting{place: place, message: message, time: time.Now(), audience: audience}
	repeated, joins := a.isHeld(place.Channel, message)
	if repeated {
		return
	}
	if w.unpaid = joins; !joins {
		if allowed, news := a.pace.take(message.Author); !allowed {
			if a.stats.TooFast.Add(1); news {
				a.aside(place.Channel, func() { a.notify(w, tooFast) })
			}
			return
		}
	}
	if utf8.RuneCountInString(message.Text) > maxMessageLength {
		a.stats.TooLong.Add(1)
		a.between(place.Place, func(context.Context) error {
			a.notify(w, tooLong, maxMessageLength)
			return nil
		})
		return
	}
	a.enqueue(w)
}

// isHeld reports whether the channel's owner has this message, and whether another
// by its author is waiting.
func (a *Agent) isHeld(channel string, m Message) (repeated, joins bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	o := a.owners[channel]
	if o == nil {
		return false, false
	}
	same := func(w waiting) bool { return w.message.ID == m.ID }
	return slices.ContainsFunc(o.running, same) || slices.ContainsFunc(o.queue, same),
		slices.ContainsFunc(o.queue, func(w waiting) bool { return w.message.Author == m.Author })
}

// IsAnswering reports whether a message is waiting or being answered.
func (a *Agent) IsAnswering(channel, id string) bool {
	held, _ := a.isHeld(channel, Message{ID: id})
	return held
}

func (a *Agent) notify(w waiting, notice i18n.Text, args ...any) {
	w.audience.Open(a.ctx, Post{Answers: w.message}).Fail(notice.In(languageOf(w.message.Text, w.place.Lang, w.place.Lang), args...), nil)
}
