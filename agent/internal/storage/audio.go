package storage

import (
	"context"

	"omen/store"
)

// noAudioPosts stands in for a store that cannot keep the ids of audio posts.
type noAudioPosts struct{}

func (noAudioPosts) AudioPost(context.Context, string, int64) (store.AudioPost, error) {
	return store.AudioPost{}, nil
}

func (noAudioPosts) PutAudioPost(context.Context, string, int64, store.AudioPost) error { return nil }
