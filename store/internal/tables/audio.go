package tables

import (
	"context"
	"slices"

	"omen/store"
	"omen/store/internal/erasure"
)

// Audio is posted while later turns run, so its post is not kept in the reply's record, which
// those may write again.

var audioPosts = records("audio_posts", OfChannel, 2) // channel, the reply's Seq: audioRecord

type audioRecord struct {
	store.AudioPost
	Seq int64 `json:"seq"`
}

func (s *Store) AudioPost(ctx context.Context, channel string, seq int64) (store.AudioPost, error) {
	return read(ctx, s, func(t *txn) store.AudioPost { return get[audioRecord](t, audioPosts, channel, seqKey(seq)).AudioPost })
}

func (s *Store) PutAudioPost(ctx context.Context, id string, seq int64, post store.AudioPost) error {
	_, err := s.updateChannel(ctx, store.Place{Channel: id}, func(t *txn, _ *channel) {
		if !get[store.Message](t, messages, id, seqKey(seq)).IsReply() {
			t.fail(store.ErrStale)
			return
		}
		t.put(audioPosts, id, seqKey(seq), audioRecord{AudioPost: post, Seq: seq})
		t.putRaw(ids, id, []byte(post.ID), seqKey(seq))
	})
	return err
}

// dropAudioPosts always reports false: no turn reads these records, so their loss stops none.
func dropAudioPosts(t *txn, c *channel, plan *erasure.Plan) bool {
	if len(plan.Seqs) == 0 {
		return false
	}
	for _, audio := range list[audioRecord](t, audioPosts, between(c.Channel, plan.Seqs[0], store.End)) {
		_, isTaken := slices.BinarySearch(plan.Seqs, audio.Seq)
		isOnlyRewritten := plan.Rewrite != nil && plan.Rewrite.Reply.Seq == audio.Seq
		if isTaken && !isOnlyRewritten {
			t.remove(audioPosts, c.Channel, seqKey(audio.Seq))
			t.remove(ids, c.Channel, []byte(audio.ID))
		}
	}
	return false
}
