package store

// Hearing is how far a parked voice message has come. It is empty for any other message,
// and once the transcript has been shown.
type Hearing string

const (
	// ClipWaiting has cost nothing yet. Parking such a message never replaces an earlier record of it.
	ClipWaiting Hearing = "waiting"
	// ClipSent may have been paid for, and so is never sent again.
	ClipSent Hearing = "sent"
	// ClipTranscribed has its Text, which the member has yet to see.
	ClipTranscribed Hearing = "transcribed"
)
