package storetest

import "omen/store"

// replyWithPicture stores a reply whose drawing is the post "picture", and returns its Seq.
func (f fixture) replyWithPicture(text string) int64 {
	f.Helper()
	call := store.Call{ID: "c", Name: "draw_picture", Arguments: "{}", Result: "posted", Drawing: store.Drawing{Post: "picture"}}
	reply := store.Message{Persona: "p", Time: noon, Text: text, Posts: []string{text}, Steps: []store.Step{{Calls: []store.Call{call}}}}
	saved, err := f.SaveReply(f.Context(), here.Channel, f.session(here).Epoch, reply)
	f.ok(err)
	return saved.Seq
}

func (f fixture) textOfPost(id string) string {
	f.Helper()
	m, err := f.Message(f.Context(), here.Channel, id)
	f.ok(err)
	return m.Text
}

var drawingTests = map[string]func(fixture){
	"a drawing's post leads to the reply that is left after a retry": func(f fixture) {
		discard := func(erasure store.Erasure) {
			_, err := f.Erase(f.Context(), here.Channel, erasure)
			f.ok(err)
		}
		f.say(here, "aki", "猫を描いて")
		f.ok(f.Answered(f.Context(), here.Channel))
		first := f.replyWithPicture("どうぞ")
		discard(store.Erasure{Replies: []int64{f.replyWithPicture("失敗")}})
		f.equal(f.textOfPost("picture"), "どうぞ")

		f.replyWithPicture("できた")
		discard(store.Erasure{Replies: []int64{first}})
		f.equal(f.textOfPost("picture"), "できた")

		discard(store.Erasure{IDs: []string{"picture"}})
		f.equal([]string{f.textOfPost("picture"), f.textOfPost("できた")}, []string{"", ""})
	},
}
