package inbox

import (
	"context"

	"omen/store"
)

// Chores runs other work between a channel's turns.
type Chores interface {
	BetweenTurns(place store.Place, chore func(context.Context) error) (done <-chan struct{})
	EndConversation(place store.Place)
}
