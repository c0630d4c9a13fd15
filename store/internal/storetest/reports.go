package storetest

import (
	"encoding/json"
	"fmt"
	"time"

	"omen/store"
)

func (f fixture) reports() store.Reports { return f.Store.(store.Reports) }

// reportedReply stores a reply whose post and report are named after its text.
func (f fixture) reportedReply(place store.Place, minute int, text string, earlier ...store.Take) store.Message {
	f.Helper()
	reply := store.Message{Persona: "masaru", Time: noon.Add(time.Duration(minute) * time.Minute), Posts: []string{text}}
	reply = reply.WithTakes(append(earlier, store.Take{Text: text}), len(earlier))
	reply, err := f.reports().SaveReportedReply(f.Context(), place.Channel, f.session(place).Epoch, reply, json.RawMessage(`"of `+text+`"`))
	f.ok(err)
	f.ok(f.Answered(f.Context(), place.Channel))
	return reply
}

func (f fixture) reportOf(reply store.Message) string {
	f.Helper()
	_, report, err := f.reports().Report(f.Context(), here.Channel, reply.Seq)
	f.ok(err)
	return string(report)
}

func (f fixture) recentlyReported(server string, limit int) (texts []string) {
	f.Helper()
	found, err := f.reports().RecentlyReported(f.Context(), server, limit)
	f.ok(err)
	for _, reported := range found {
		texts = append(texts, reported.Place.Channel+" "+reported.Reply.Text)
	}
	return texts
}

func (f fixture) follow(pointer store.Pointer) store.Pointed {
	f.Helper()
	found, err := f.reports().Follow(f.Context(), []store.Pointer{pointer})
	f.ok(err)
	return found[0]
}

var reportTests = map[string]func(fixture){
	"reported replies are listed newest first, and never from a DM": func(f fixture) {
		abroad, dm := store.Place{Channel: "2", Server: "8"}, store.Place{Channel: "3"}
		for i, place := range []store.Place{here, abroad, dm, there} {
			f.say(place, "aki", "こんにちは")
			f.reportedReply(place, i, fmt.Sprint("返事", i))
		}
		f.equal(f.recentlyReported("", 9), []string{"10 返事3", "2 返事1", "1 返事0"})
		f.equal(f.recentlyReported("9", 9), []string{"10 返事3", "1 返事0"})
		f.equal(f.recentlyReported("", 1), []string{"10 返事3"})
		f.equal(len(f.recentlyReported("dm:3", 9))+len(f.recentlyReported("", 0)), 0)

		f.ok(f.eraseHere(store.Erasure{Session: true}))
		f.equal(f.recentlyReported("9", 9), []string{"10 返事3"})
	},
	"a channel keeps only its latest reports, and loses one with its reply": func(f fixture) {
		f.say(here, "aki", "こんにちは")
		var replies []store.Message
		for i := range store.MaxReports + 1 {
			replies = append(replies, f.reportedReply(here, 0, fmt.Sprint(i)))
		}
		f.equal([]string{f.reportOf(replies[0]), f.reportOf(replies[1])}, []string{"", `"of 1"`})
		f.equal(len(f.recentlyReported("", 99)), store.MaxReports)

		f.ok(f.eraseHere(store.Erasure{IDs: []string{"20"}}))
		f.equal(len(f.session(here).Reports), store.MaxReports-1)
		f.ok(f.eraseHere(store.Erasure{All: true}))
		f.equal(len(f.session(here).Reports), 0)
	},
	"a report follows its take": func(f fixture) {
		f.say(here, "aki", "こんにちは")
		first := f.reportedReply(here, 1, "一")
		second := f.reportedReply(here, 2, "二", first.Takes()...)
		f.ok(f.eraseHere(store.Erasure{Replies: []int64{first.Seq}}))
		f.equal(f.reportOf(second), `"of 二"`)

		swiped := second.WithTakes(second.Takes(), 0)
		f.ok(f.eraseHere(store.Erasure{Rewrite: &store.Rewrite{Reply: swiped, Epoch: f.session(here).Epoch}}))
		f.equal(f.reportOf(second), `"of 一"`)
		f.equal(f.recentlyReported("", 1), []string{"1 一"})
		f.say(here, "aki", "次")
		f.equal(f.session(here).Reports, []int64{first.Report})
	},
	"a pointer never leads to what has taken its record's place": func(f fixture) {
		correct := func(text string) {
			summary := store.Summary{First: 1, Last: 2, Time: noon, Text: text}
			f.ok(f.Correct(f.Context(), here, f.session(here).Revision, store.Correction{Summaries: []store.Summary{summary}}))
		}
		f.say(here, "aki", "梅", "桜")
		correct("花の話")
		pointTo := func(message, summary int64) store.Pointer {
			return store.Pointer{Channel: here.Channel, Message: message, Summary: summary, Revision: f.session(here).Revision, Unix: noon.Unix()}
		}
		edited, kept, summary := pointTo(1, 0), pointTo(2, 0), pointTo(0, 2)
		f.equal([]string{f.follow(edited).Message.Text, f.follow(summary).Summary.Text}, []string{"梅", "花の話"})

		correct("木の話")
		f.equal(f.follow(summary), store.Pointed{})
		_, err := f.Edit(f.Context(), here.Channel, "梅", "松")
		f.ok(err)
		f.equal(f.follow(edited), store.Pointed{})
		f.equal([]string{f.follow(kept).Message.Text, f.follow(pointTo(1, 0)).Message.Text}, []string{"桜", "松"})

		f.ok(f.eraseHere(store.Erasure{Session: true}))
		_, err = f.Hear(f.Context(), here, "ja", []store.Message{{ID: "new", Author: "aki", Text: "竹", Time: noon.Add(time.Hour)}})
		f.ok(err)
		f.equal(f.follow(edited), store.Pointed{})
	},
}
