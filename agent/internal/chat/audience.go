package chat

import "context"

// Audience is where replies go.
type Audience interface {
	// Open begins a reply. If ctx ends, the reply is abandoned as it stands.
	Open(ctx context.Context, post Post) Reply
	// Remove takes a finished reply's posts away.
	Remove(ctx context.Context, posted Posted) error
}

// Post describes a reply that is about to be written.
type Post struct {
	// Speaker is empty for a notice.
	Speaker Speaker
	// Answers is the message answered, if any. With no Author, it only says where the reply's
	// posts begin, and the reply is not shown as an answer to it.
	Answers Message
	// Crowded is set if other people's messages are answered too.
	Crowded bool
	// Key is the same for the same reply after a crash, so that it need not be
	// posted twice. It is empty where that does not matter.
	Key string
	// Resumes, if not nil, has the posts that were known to stand before the crash.
	Resumes *Posted
	// Record, if not nil, is told where the reply stands whenever that changes.
	Record func(Posted)
}

// Posted is where a reply stands.
type Posted struct {
	IDs []string
	// Via is the audience's name for what made the posts.
	Via string
}

// Speaker is a persona as people see it.
type Speaker struct {
	ID, Name string
	// Face changes when the avatar does.
	Face   string
	Avatar func(context.Context) Picture
	// InScene marks one of a cast, who speak by turns.
	InScene bool
}

// Reply is one persona's answer on its way out. Its methods are called from one
// goroutine, and exactly one of Close and Fail comes last.
type Reply interface {
	// Show gives all the text so far, and what is being done. It does not block.
	Show(text string, doing []string)
	// Close delivers the final text, with notes in small print beneath it.
	// With neither, it takes back whatever was shown.
	Close(text string, notes []string) error
	// Fail ends the reply with a notice for people in place of an answer.
	Fail(notice string, notes []string)
}

// Picture has a web address or bytes, or neither.
type Picture struct {
	Address string
	Data    []byte
}
