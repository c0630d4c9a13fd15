package inbox

import "slices"

// Messages returns a channel's messages that are being answered or waiting.
func (in *Inbox) Messages(channel string) (items []Item) {
	in.inQueue(channel, func(q *Queue) { items = slices.Concat(q.running, q.waiting) })
	return slices.DeleteFunc(items, func(item Item) bool { return !item.HasMessage() })
}
