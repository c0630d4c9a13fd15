package oldstores

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"omen/internal/testkit"
	"omen/store"
)

var (
	key = bytes.Repeat([]byte{7}, 32)

	// hall has a summarised conversation, and an open one that awaits an answer.
	hall = store.Place{Channel: "hall", Server: "home"}
	// garden repeats something that was said in hall, and its summary has been put off.
	garden = store.Place{Channel: "garden", Server: "home"}
	// porch has only a persona's opening line.
	porch = store.Place{Channel: "porch", Server: "home"}
	// stage is a private thread with a story, one of whose messages has been deleted.
	stage = store.Place{Channel: "stage", Server: "home", Parent: "hall", Private: true}
	// direct is a DM with imported history.
	direct = store.Place{Channel: "direct"}

	places = []store.Place{hall, garden, porch, stage, direct}
)

const day = "2026-04-06"

// at returns a time some minutes into the stores' history.
func at(minutes int) time.Time {
	start := time.Date(2026, time.April, 6, 9, 0, 0, 123456789, time.FixedZone("", 9*60*60))
	return start.Add(time.Duration(minutes) * time.Minute)
}

// filler writes to a store, and ends the test on an error.
type filler struct {
	*testing.T
	store store.Store
}

// fill gives every table a row, and every stored field a value somewhere.
func fill(t *testing.T, s store.Store) {
	f := filler{t, s}
	f.fillServers()
	f.fillHall()
	f.fillHallMemory()
	f.reopenHall()
	f.fillGarden()
	f.fillPorch()
	f.fillStage()
	f.fillDirect()
}

func (f filler) hear(place store.Place, lang string, messages ...store.Message) {
	_, err := f.store.Hear(f.Context(), place, lang, messages)
	testkit.Must(f, err)
}

func (f filler) session(place store.Place) store.Session {
	session, err := f.store.Session(f.Context(), place)
	testkit.Must(f, err)
	return session
}

func (f filler) reply(place store.Place, reply store.Message) {
	_, err := f.store.SaveReply(f.Context(), place.Channel, f.session(place).Epoch, reply)
	testkit.Must(f, err)
	testkit.Must(f, f.store.Answered(f.Context(), place.Channel))
}

func (f filler) updateSession(place store.Place, change func(*store.Session)) {
	_, err := f.store.UpdateSession(f.Context(), place, change)
	testkit.Must(f, err)
}

func (f filler) updateServer(id string, server store.Server) {
	_, err := f.store.UpdateServer(f.Context(), id, func(stored *store.Server) { *stored = server })
	testkit.Must(f, err)
}

func (f filler) summarise(place store.Place, summary store.Summary, facts ...store.Fact) {
	job := store.Job{Place: place, First: summary.First, Last: summary.Last}
	testkit.Must(f, f.store.FinishJob(f.Context(), job, f.session(place).Revision, summary, store.FactChanges{Add: facts}))
}

func (f filler) fillServers() {
	ctx := f.Context()
	nagi := store.Persona{ID: "nagi", Card: json.RawMessage(`{"spec":"chara_card_v2","data":{"name":"凪","description":"灯台守 <keeper>"}}`)}
	toki := store.Persona{ID: "toki", Card: json.RawMessage(`{"name":"Toki"}`)}
	testkit.Must(f, f.store.SavePersona(ctx, "home", nagi, []byte("\x89PNG\r\n\x1a\n\x00\xff"), 10))
	testkit.Must(f, f.store.SavePersona(ctx, "home", toki, nil, 10))
	f.updateServer("home", store.Server{Persona: "nagi", Timezone: "Asia/Tokyo", Memory: "server", Blocked: []string{"troll"}, Cast: at(0).UnixNano()})
	f.updateServer("left", store.Server{Left: at(1)})

	testkit.Must(f, f.store.Spend(ctx, "home", store.Usage{Day: day, Tokens: 1200, Estimated: 200, Cost: 0.25}))
	testkit.Must(f, f.store.Spend(ctx, direct.ServerKey(), store.Usage{Day: day, Tokens: 34}))

	life := store.Life{
		At:     at(60),
		Levels: map[string]float64{"hunger": 7.25, "米": 0.1},
		Deeds: []store.Deed{
			{Action: "fish", Began: at(0), Ends: at(30), Failed: true},
			{Action: "畑仕事", Began: at(30), Ends: at(90), Event: 2},
		},
		Gifts:  []store.Gift{{ID: "tea", Time: at(40)}},
		Open:   true,
		Talked: at(41),
		Woken:  at(2),
	}
	testkit.Must(f, f.store.UpdateLife(ctx, "home", "nagi", func(stored *store.Life) { *stored = life }))
}

func (f filler) fillHall() {
	f.updateSession(hall, func(s *store.Session) {
		s.Settings = store.Settings{Persona: "nagi", Reply: "always", Memory: "server", Lock: true, Proxies: true}
		s.Missed = "gone"
	})
	f.hear(hall, "ja",
		store.Message{ID: "h1", Time: at(0), Author: "haru", Speaker: "春", Text: "うちの猫はモナカ🐈\n明日の天気は？"},
		store.Message{ID: "h2", Time: at(1), Author: "aki", Speaker: "Aki", Text: `I keep "bees" & <wasps>.`, Quotes: "h1", Files: "[notes.txt]\n蜂蜜", To: "toki"},
	)
	f.reply(hall, store.Message{
		Time: at(2), Persona: "nagi", Speaker: "凪", Text: "明日は雨だよ。", Posts: []string{"h3", "h3-more"}, Via: "webhook",
		Steps: []store.Step{{Text: "調べるね。", Calls: []store.Call{
			{ID: "call_1", Name: "get_weather", Arguments: `{"place":"大阪"}`, Result: "雨、85%", Note: "☔ 大阪", Extra: json.RawMessage(`{"signature":"abc"}`)},
			{ID: "call_2", Name: "web_search", Arguments: `{"query":"bees"}`, Result: "Bees fly.", Links: []string{"https://example.com/bees"}},
		}}},
	})
	testkit.Must(f, f.store.EndConversation(f.Context(), hall.Channel))
}

func (f filler) fillHallMemory() {
	ctx := f.Context()
	people := []string{"haru", "aki"}
	f.summarise(hall, store.Summary{First: 1, Last: 3, Time: at(2), Text: "春は猫の話をした。Aki keeps bees.", People: people},
		store.Fact{About: "haru", Name: "春", Text: "猫の名前はモナカ。", Time: at(2), First: 1, Last: 3, People: people},
		store.Fact{About: store.PersonaEntity("nagi"), Name: "凪", Text: "傘を探している。", Time: at(2), Expires: at(24 * 60), First: 1, Last: 3, People: people},
	)
	pinned := store.Fact{About: "aki", Name: "Aki", Text: "Keeps no wasps.", Time: at(3), People: []string{"aki"}, Pinned: true}
	correction := store.Correction{Facts: store.FactChanges{Add: []store.Fact{pinned}}, Corrected: []int64{2}}
	testkit.Must(f, f.store.Correct(ctx, hall, f.session(hall).Revision, correction))
	testkit.Must(f, f.store.SaveEmbeddings(ctx, hall.Channel, f.session(hall).Revision, []store.Embedding{
		{Seq: 1, Model: "embedder", Vector: []byte{0, 1, 127, 128, 255}},
		{Seq: 3, Model: "embedder", Vector: []byte{5, 4, 3, 2, 1}},
	}))
}

func (f filler) reopenHall() {
	f.hear(hall, "en", store.Message{ID: "h4", Time: at(100), Author: "aki", Speaker: "Aki", Text: "What did Fuyu say?"})
	overheard := store.Origin{Channel: hall.Channel, Person: "fuyu", ID: "overheard", Terms: []string{"ferry", "欠航"}}
	f.reply(hall, store.Message{Time: at(101), Persona: "nagi", Speaker: "Nagi", Text: "The ferry is 欠航.", Posts: []string{"h5"}, Echoes: []store.Origin{overheard}})
	f.hear(hall, "en", store.Message{ID: "h6", Time: at(102), Author: "aki", Speaker: "Aki", Text: "Since when?"})
	testkit.Must(f, f.store.Park(f.Context(), hall, []store.Message{
		{ID: "h8", Time: at(103), Author: "natsu", Speaker: "夏", Text: "待ってるよ"},
		{ID: "h7", Time: at(104), Author: "aki", Speaker: "Aki", Text: "Hello?"},
	}))
}

func (f filler) fillGarden() {
	ctx := f.Context()
	fromHall := []store.Origin{{Channel: hall.Channel, First: 1, Last: 1, Terms: []string{"モナカ"}}}
	f.hear(garden, "ja", store.Message{ID: "g1", Time: at(10), Author: "aki", Speaker: "Aki", Text: "あの猫の名前は？"})
	f.reply(garden, store.Message{Time: at(11), Persona: "nagi", Speaker: "凪", Text: "モナカだよ。", Posts: []string{"g2"}, Echoes: fromHall})
	testkit.Must(f, f.store.EndConversation(ctx, garden.Channel))
	f.summarise(garden, store.Summary{First: 1, Last: 2, Time: at(11), Text: "モナカの話をした。", People: []string{"aki"}, Echoes: fromHall},
		store.Fact{About: "aki", Name: "Aki", Text: "モナカが気になる。", Time: at(11), First: 1, Last: 2, People: []string{"aki"}, Echoes: fromHall},
	)

	f.hear(garden, "en", store.Message{ID: "g3", Time: at(20), Author: "aki", Speaker: "Aki", Text: "The roses are out."})
	testkit.Must(f, f.store.EndConversation(ctx, garden.Channel))
	testkit.Must(f, f.store.PostponeJob(ctx, store.Job{Place: garden, First: 3, Last: 3}, at(200)))
}

func (f filler) fillPorch() {
	f.updateSession(porch, func(s *store.Session) {
		s.SpeakFirst = true
		s.Lang = "ja"
		s.Openings = []time.Time{at(-600), at(30)}
	})
	f.reply(porch, store.Message{Time: at(30), Persona: "nagi", Speaker: "凪", Text: "いい風だね。", Posts: []string{"p1"}, Unprompted: true})
}

func (f filler) fillStage() {
	ctx := f.Context()
	f.updateSession(stage, func(s *store.Session) { s.Style = store.Story })
	f.hear(stage, "en", store.Message{ID: "s1", Time: at(40), Author: "natsu", Speaker: "Sir Natsu", Text: "*draws a sword*", Fiction: true})
	f.reply(stage, store.Message{Time: at(41), Persona: "toki", Speaker: "Toki", Text: "*ducks*", Posts: []string{"s2"}, Fiction: true})
	testkit.Must(f, f.store.Fold(ctx, stage.Channel, 2))
	f.summarise(stage, store.Summary{First: 1, Last: 2, Time: at(41), Text: "A duel began.", People: []string{"natsu"}, Personas: []string{"toki"}})
	f.hear(stage, "en",
		store.Message{ID: "s3", Time: at(42), Author: "natsu", Speaker: "Sir Natsu", Text: "*bows*", Fiction: true},
		store.Message{ID: "deleted", Time: at(43), Author: "natsu", Speaker: "Sir Natsu", Text: "Wrong channel.", Fiction: true},
	)
	testkit.Must(f, f.store.Answered(ctx, stage.Channel))
	_, err := f.store.Erase(ctx, stage.Channel, store.Erasure{IDs: []string{"deleted"}})
	testkit.Must(f, err)
	testkit.Must(f, f.store.Fold(ctx, stage.Channel, 3))
}

func (f filler) fillDirect() {
	_, err := f.store.Import(f.Context(), direct.Channel, []store.Message{
		{ID: "d1", Conversation: 1, Time: at(-5000).UTC(), Author: "haru", Speaker: "春", Text: "むかしの話"},
		{ID: "d2", Conversation: 2, Time: at(-4000).UTC(), Author: "haru", Speaker: "春", Text: "その続き"},
	})
	testkit.Must(f, err)
	f.hear(direct, "ja", store.Message{ID: "d3", Time: at(50), Author: "haru", Speaker: "春", Text: "内緒だよ"})
	f.reply(direct, store.Message{Time: at(51), Persona: "nagi", Speaker: "凪", Text: "わかった。", Posts: []string{"d4"}})
}
