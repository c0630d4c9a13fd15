package storetest

import (
	"time"

	"omen/store"
)

func (f fixture) erase(place store.Place, e store.Erasure) []string {
	f.Helper()
	changed, err := f.Erase(f.Context(), place.Channel, e)
	f.ok(err)
	return changed
}

func (f fixture) reply(place store.Place, text string, echoes ...store.Origin) {
	f.Helper()
	_, err := f.SaveReply(f.Context(), place.Channel, f.session(place).Epoch, store.Message{Persona: "p", Text: text, Time: noon, Posts: []string{text}, Echoes: echoes})
	f.ok(err)
}

// digest ends the conversation, and gives it a summary and a fact about each
// person, all with this text.
func (f fixture) digest(place store.Place, text string, people ...string) {
	f.Helper()
	f.end(place)
	jobs := f.jobs(noon)
	job := jobs[len(jobs)-1]
	var facts []store.Fact
	for _, person := range people {
		facts = append(facts, store.Fact{About: person, Text: text, Time: noon, First: job.First, Last: job.Last, People: people})
	}
	f.ok(f.finish(job, store.Summary{First: job.First, Last: job.Last, Time: noon, Text: text, People: people}, facts...))
}

func (f fixture) facts(place store.Place) (texts []string) {
	f.Helper()
	facts, err := f.Facts(f.Context(), place.Channel)
	f.ok(err)
	for _, fact := range facts {
		texts = append(texts, fact.Text)
	}
	return texts
}

func (f fixture) embedded(place store.Place) (seqs []int64) {
	f.Helper()
	embeddings, err := f.Embeddings(f.Context(), place.Channel, 0, store.End)
	f.ok(err)
	for _, e := range embeddings {
		seqs = append(seqs, e.Seq)
	}
	return seqs
}

func (f fixture) channelsOf(person string) []string {
	f.Helper()
	channels, err := f.ChannelsOf(f.Context(), person)
	f.ok(err)
	return channels
}

// twoTalks stores one that Aki joined late, and then one of Haru's alone.
func (f fixture) twoTalks() {
	f.say(here, "haru", "h1")
	f.reply(here, "r1")
	f.say(here, "aki", "秘密")
	f.reply(here, "r2")
	f.digest(here, "both", "haru", "aki")
	f.say(here, "haru", "h2")
	f.reply(here, "r3")
	f.digest(here, "alone", "haru")
	f.ok(f.SaveEmbeddings(f.Context(), here.Channel, 0, []store.Embedding{{Seq: 1, Vector: []byte{1}}, {Seq: 3, Vector: []byte{2}}}))
}

var memoryTests = map[string]func(fixture){
	"erasing a person takes all drawn from them, and leaves the rest to be summarised again": func(f fixture) {
		f.twoTalks()
		f.equal(f.channelsOf("aki"), []string{here.Channel})
		f.erase(here, store.Erasure{Person: "aki"})
		f.equal(f.texts(here), []string{"h1", "h2", "r3"})
		f.equal(append(f.summaries(here, 0), f.facts(here)...), []string{"alone", "alone"})
		f.equal(f.embedded(here), []int64{1})
		f.equal(f.jobs(noon), []store.Job{{Place: here, First: 1, Last: 4}})
		f.equal(f.channelsOf("aki"), []string(nil))
	},

	"a deleted message takes its reply": func(f fixture) {
		f.twoTalks()
		f.equal(f.erase(here, store.Erasure{IDs: []string{"never stored"}}), []string(nil))
		f.erase(here, store.Erasure{IDs: []string{"秘密", "r3"}})
		f.equal(f.texts(here), []string{"h1", "r1", "h2"})
		f.equal(f.session(here).Epoch, int64(1))
	},

	"an edit keeps the reply and drops what else was drawn from the old text": func(f fixture) {
		f.twoTalks()
		for _, want := range []bool{true, false} {
			changed, err := f.Edit(f.Context(), here.Channel, "秘密", "公開")
			f.ok(err)
			f.equal(changed, want)
		}
		f.equal(f.texts(here), []string{"h1", "r1", "公開", "r2", "h2", "r3"})
		f.equal(append(f.summaries(here, 0), f.facts(here)...), []string{"alone", "alone"})
		f.equal(f.embedded(here), []int64{1})
		f.equal([]int64{f.session(here).Epoch, f.session(here).Revision}, []int64{0, 1})
	},

	"echoes are followed through replies and channels": func(f fixture) {
		f.say(here, "aki", "秘密")
		f.end(here)
		f.say(there, "haru", "h1")
		f.reply(there, "echo", store.Origin{Channel: here.Channel, First: 1, Last: 1})
		f.reply(there, "other")
		f.say(here, "haru", "h2")
		f.reply(here, "echo of the echo", store.Origin{Channel: there.Channel, First: 2, Last: 2})
		f.reply(here, "overheard", store.Origin{Channel: here.Channel, Person: "mio", ID: "m"})
		f.equal(f.erase(here, store.Erasure{Person: "aki"}), []string{here.Channel, there.Channel})
		f.equal(append(f.texts(here), f.texts(there)...), []string{"h2", "overheard", "h1", "other"})
		f.equal(f.channelsOf("mio"), []string{here.Channel})
		f.erase(here, store.Erasure{IDs: []string{"m"}})
		f.equal(f.texts(here), []string{"h2"})
	},

	"an import is split as given, stays out of the window, and ages by its own times": func(f fixture) {
		f.say(here, "aki", "open")
		old := []store.Message{
			{ID: "1", Author: "a", Text: "old", Time: noon.AddDate(-1, 0, 0)},
			{ID: "2", Author: "a", Text: "newer", Time: noon.AddDate(0, -1, 0), Conversation: 1},
		}
		for _, want := range []int{2, 0} {
			added, err := f.Import(f.Context(), here.Channel, old)
			f.ok(err)
			f.equal(added, want)
		}
		messages, err := f.Messages(f.Context(), here.Channel, 0, store.End)
		f.ok(err)
		f.equal([]int64{messages[1].Conversation, messages[2].Conversation, f.session(here).Cut}, []int64{2, 3, 3})
		f.equal(f.jobs(noon), []store.Job{{Place: here, First: 1, Last: 1}})
		f.erase(here, store.Erasure{Before: noon.Add(-180 * 24 * time.Hour)})
		f.equal(f.texts(here), []string{"open", "newer"})
	},

	"a correction rewrites summaries, facts and what is recalled": func(f fixture) {
		f.twoTalks()
		facts, err := f.Facts(f.Context(), here.Channel)
		f.ok(err)
		f.ok(f.Correct(f.Context(), here, 0, store.Correction{
			Facts:     store.FactChanges{Drop: []int64{facts[0].ID}, Add: []store.Fact{{About: "mio", Text: "mine", Pinned: true, People: []string{"mio"}}}},
			Summaries: []store.Summary{{First: 1, Last: 4}, {First: 5, Last: 6, Text: "直した"}},
			Corrected: []int64{3},
		}))
		messages, err := f.Messages(f.Context(), here.Channel, 3, 3)
		f.ok(err)
		f.equal(messages[0].Corrected, true)
		f.equal(append(f.summaries(here, 0), f.facts(here)...), []string{"直した", "both", "alone", "mine"})
		f.erase(here, store.Erasure{Person: "mio"})
		f.equal(f.facts(here), []string{"both", "alone"})
	},

	"a channel that is gone leaves no session": func(f fixture) {
		f.twoTalks()
		f.say(there, "aki", "x")
		f.erase(here, store.Erasure{Session: true})
		sessions, err := f.Sessions(f.Context(), here.Server)
		f.ok(err)
		f.equal(len(sessions), 1)
		f.equal(f.channelsOf("aki"), []string{there.Channel})
		f.erase(there, store.Erasure{Session: true})
		servers, err := f.Servers(f.Context())
		f.ok(err)
		f.equal(len(servers), 0)
	},
}
