package storetest

import (
	"errors"

	"omen/store"
)

// continueStory imports a character's lines for aki, with two of them in the window.
func (f fixture) continueStory(texts ...string) (int, error) {
	var told []store.Message
	for _, text := range texts {
		told = append(told, store.Message{ID: "log:" + text, Author: "aki", Persona: "p", Speaker: "Luna", Text: text, Time: noon})
	}
	return f.Store.(store.Stories).ContinueStory(f.Context(), here, "ja", told, 2)
}

var storyTests = map[string]func(fixture){
	"an imported story goes on from its last known line": func(f fixture) {
		added, err := f.continueStory("一", "二", "三")
		f.ok(err)
		f.equal(added, 3)
		s := f.session(here)
		f.equal([]int64{s.Conversation, s.Cut, s.Folded, s.Last}, []int64{1, 1, 1, 3})
		f.equal(s.Lang, "ja")
		f.equal(f.jobs(noon), []store.Job{{Place: here, First: 1, Last: 1}})

		added, err = f.continueStory("一", "edited", "三", "四")
		f.ok(err)
		f.equal(added, 1)
		f.equal(f.texts(here), []string{"一", "二", "三", "四"})
	},

	"no story is imported into a turn": func(f fixture) {
		f.say(here, "haru", "hello")
		_, err := f.continueStory("一")
		f.equal(errors.Is(err, store.ErrPending), true)
		f.equal(f.texts(here), []string{"hello"})
	},

	"forgetting an importer takes the story, but not other talk of its characters": func(f fixture) {
		_, err := f.continueStory("the lighthouse")
		f.ok(err)
		f.end(here)
		f.say(here, "haru", "Luna, where are we?")
		_, err = f.SaveReply(f.Context(), here.Channel, 0, store.Message{Persona: "p", Text: "At a lighthouse.", Time: noon})
		f.ok(err)
		channels, err := f.ChannelsOf(f.Context(), "aki")
		f.ok(err)
		f.equal(channels, []string{here.Channel})
		_, err = f.Erase(f.Context(), here.Channel, store.Erasure{Person: "aki"})
		f.ok(err)
		f.equal(f.texts(here), []string{"Luna, where are we?", "At a lighthouse."})
	},
}
