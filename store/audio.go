package store

import "context"

// AudioPosts knows the post in which each reply is read aloud. The audio itself is never stored.
// Both of Omen's stores have these methods. With a Store that lacks them, an audio post stays
// in the channel when its reply is taken back.
type AudioPosts interface {
	// AudioPost returns the zero AudioPost if the reply with this Seq has none.
	AudioPost(ctx context.Context, channel string, seq int64) (AudioPost, error)
	// PutAudioPost keeps a post until its reply is erased, and lets Message find the reply by the
	// post's id. Erasing that id leaves the reply. It returns ErrStale if the reply is gone.
	PutAudioPost(ctx context.Context, channel string, seq int64, post AudioPost) error
}

// AudioPost is the post that has a reply's audio.
type AudioPost struct {
	ID string `json:"id"`
	// Via is what made the post, if not the bot itself.
	Via string `json:"via,omitempty"`
}
