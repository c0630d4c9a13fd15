package inbox

import (
	"slices"

	"omen/agent/internal/chat"
	"omen/store"
)

// Running returns the running batch as it now stands.
func (q *Queue) Running() []Item {
	q.inbox.mu.Lock()
	defer q.inbox.mu.Unlock()
	return slices.Clone(q.running)
}

// MarkRunningParked marks the running batch's messages as parked, and returns those that were not yet.
func (q *Queue) MarkRunningParked() []store.Message {
	q.inbox.mu.Lock()
	defer q.inbox.mu.Unlock()
	return markParked(q.running)
}

// SetHeard gives a running voice message its progress, its text and its addressee, and gives
// quotes of it the text. It reports false if the message has been withdrawn.
func (q *Queue) SetHeard(heard chat.Message) (found bool) {
	q.inbox.mu.Lock()
	defer q.inbox.mu.Unlock()
	i := slices.IndexFunc(q.running, func(item Item) bool { return item.Message.ID == heard.ID })
	if i < 0 {
		return false
	}
	q.running[i].Message.Voice = heard.Voice
	q.running[i].Message.To = heard.To
	reword(q.running, heard)
	return true
}
