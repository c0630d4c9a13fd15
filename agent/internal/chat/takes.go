package chat

import (
	"context"
	"errors"

	"omen/store"
)

// ErrNoRoom refuses new words that do not fit in a reply's posts. See Post.MayNotGrow.
var ErrNoRoom = errors.New("the words do not fit in the reply's posts")

// TakeNumber is a take's position among the takes of its reply. It is zero for an only take.
type TakeNumber struct {
	// Number counts from 1.
	Number, Of int
	// MayRetry is set if members can ask for a new take.
	MayRetry bool
}

// TakeNumberOf returns the number of the take that a reply says.
func TakeNumberOf(reply store.Message) TakeNumber {
	if len(reply.OtherTakes) == 0 {
		return TakeNumber{}
	}
	return TakeNumber{Number: reply.Chosen + 1, Of: len(reply.OtherTakes) + 1, MayRetry: !reply.Unprompted}
}

// ButtonRemover is an Audience that puts buttons on a reply with several takes.
type ButtonRemover interface {
	// RemoveButtons leaves the posts' words as they are. A post that is gone is not an error.
	RemoveButtons(ctx context.Context, posted Posted) error
}
