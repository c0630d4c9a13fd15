package turn

import (
	"errors"

	"omen/agent/internal/chat"
)

// silenceable is a chat.Audience that can lose the right to post after a message has been let in.
type silenceable interface {
	IsSilenced() bool
}

var errSilenced = errors.New("the bot has lost the right to send messages in the channel")

// isSilenced reports whether nobody would see a reply, so that no model or skill should work on one.
func isSilenced(audience chat.Audience) bool {
	s, canTell := audience.(silenceable)
	return canTell && s.IsSilenced()
}
