package chat

// silenceable is an Audience that can lose the right to post after a message has been let in.
type silenceable interface {
	IsSilenced() bool
}

// IsSilenced reports whether nobody would see a reply, so that no model or skill should work on one.
func IsSilenced(audience Audience) bool {
	s, canTell := audience.(silenceable)
	return canTell && s.IsSilenced()
}
