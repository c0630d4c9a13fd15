package storetest

import "omen/store"

// replyWithTakes stores a finished reply that says the last of the takes.
func (f fixture) replyWithTakes(takes ...store.Take) store.Message {
	f.Helper()
	reply := store.Message{Persona: "masaru", Time: noon, Posts: []string{"first post", "last post"}}.WithTakes(takes, len(takes)-1)
	reply, err := f.SaveReply(f.Context(), here.Channel, f.session(here).Epoch, reply)
	f.ok(err)
	f.ok(f.Answered(f.Context(), here.Channel))
	return reply
}

func (f fixture) takes() (texts []string) {
	f.Helper()
	reply, err := f.Message(f.Context(), here.Channel, "first post")
	f.ok(err)
	for _, take := range reply.Takes() {
		texts = append(texts, take.Text)
	}
	return texts
}

func (f fixture) eraseHere(erasure store.Erasure) error {
	_, err := f.Erase(f.Context(), here.Channel, erasure)
	return err
}

var takeTests = map[string]func(fixture){
	"the takes that are not chosen go when the talk moves on": func(f fixture) {
		f.say(here, "aki", "こんにちは")
		for _, moveOn := range []func(){
			func() { f.say(here, "aki", "次") },
			func() { f.end(here) },
		} {
			f.replyWithTakes(store.Take{Text: "一"}, store.Take{Text: "二"})
			f.equal(f.takes(), []string{"一", "二"})
			moveOn()
			f.equal(f.takes(), []string{"二"})
			f.equal(f.session(here).Buttons, store.ButtonPost{ID: "last post"})
		}
	},

	"forgetting someone reaches a take that is not chosen": func(f fixture) {
		f.say(here, "aki", "こんにちは")
		overheard := []store.Origin{{Channel: here.Channel, Person: "haru", ID: "aside"}}
		for _, take := range []store.Take{{Text: "梅", CoAuthors: []string{"haru"}}, {Text: "梅", Sources: overheard}} {
			reply := f.replyWithTakes(store.Take{Text: "二"}, take)
			rewrite := &store.Rewrite{Reply: reply.WithTakes(reply.Takes(), 0), Epoch: f.session(here).Epoch}
			f.ok(f.eraseHere(store.Erasure{Rewrite: rewrite}))
			f.equal(f.takes(), []string{"二", "梅"})
			f.ok(f.eraseHere(store.Erasure{Person: "haru"}))
			f.equal(f.takes(), []string{"二"})
		}
	},

	"a rewrite takes what was made from the old words, and is refused after an erasure": func(f fixture) {
		f.say(here, "aki", "こんにちは")
		reply := f.replyWithTakes(store.Take{Text: "鍵は井戸の中"})
		f.end(here)
		f.ok(f.finish(f.jobs(noon)[0], store.Summary{First: 1, Last: 2, Text: "井戸"}))

		reply.Text = "鍵はない"
		reply.Posts = reply.Posts[:1]
		rewrite := store.Erasure{Rewrite: &store.Rewrite{Reply: reply, Epoch: f.session(here).Epoch}}
		f.ok(f.eraseHere(rewrite))
		f.equal(f.texts(here), []string{"こんにちは", "鍵はない"})
		f.equal(len(f.summaries(here, 0)), 0)
		f.equal(len(f.jobs(noon)), 1)
		f.stale(f.eraseHere(rewrite))
	},
}
