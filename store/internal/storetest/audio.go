package storetest

import (
	"time"

	"omen/store"
)

var audioPost = store.AudioPost{ID: "audio", Via: "hook"}

// spokenReply stores an exchange whose reply has audioPost, and returns the reply.
func (f fixture) spokenReply() store.Message {
	f.Helper()
	f.say(here, "aki", "占って")
	f.reply(here, "大吉です")
	f.ok(f.Answered(f.Context(), here.Channel))
	f.ok(f.Store.(store.AudioPosts).PutAudioPost(f.Context(), here.Channel, f.session(here).Last, audioPost))
	reply, err := f.Message(f.Context(), here.Channel, audioPost.ID)
	f.ok(err)
	f.equal(reply.Text, "大吉です")
	return reply
}

func (f fixture) audioAfter(e store.Erasure, seq int64) store.AudioPost {
	f.Helper()
	_, err := f.Erase(f.Context(), here.Channel, e)
	f.ok(err)
	post, err := f.Store.(store.AudioPosts).AudioPost(f.Context(), here.Channel, seq)
	f.ok(err)
	return post
}

var audioTests = map[string]func(fixture){
	"an audio post's id goes with its reply, and cannot come after it": func(f fixture) {
		for _, e := range []store.Erasure{{Person: "aki"}, {IDs: []string{"大吉です"}}, {From: 1}, {Before: noon.Add(time.Hour)}, {All: true}} {
			f := fixture{f.T, f.open(f.T), f.open}
			reply := f.spokenReply()
			f.equal(f.audioAfter(e, reply.Seq), store.AudioPost{})
			f.stale(f.Store.(store.AudioPosts).PutAudioPost(f.Context(), here.Channel, reply.Seq, audioPost))
		}
	},

	"a reply outlasts its audio post, and keeps it when it grows": func(f fixture) {
		reply := f.spokenReply()
		f.audioAfter(store.Erasure{IDs: []string{audioPost.ID}}, reply.Seq)
		f.equal(f.texts(here), []string{"占って", "大吉です"})
		reply.Text += "よ"
		f.equal(f.audioAfter(store.Erasure{Rewrite: &store.Rewrite{Reply: reply, Epoch: f.session(here).Epoch}}, reply.Seq), audioPost)
	},
}
