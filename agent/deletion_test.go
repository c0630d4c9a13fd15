package agent

import (
	"fmt"
	"strings"
	"testing"
	"time"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

func TestAShortLineDoesNotTakeTheStory(t *testing.T) {
	for name, c := range map[string]struct{ first, line, move, reply string }{
		"a known name":    {"Elara and I set out.", "Elara?", "I ask Elara the way, %d.", "Elara points north. Mile %d."},
		"a known name ja": {"エララと旅に出る。", "エララ！", "エララに道を聞く。%d", "エララは北を指した。%d里。"},
		"a katakana pair": {"昔々。", "スープを飲む。", "先へ進む。%d", "ロープが揺れる。%d里。"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, rigOptions{})
			r.admin(hall, "channel style:story")
			r.exchange(hall, "Haru", c.first, "So.")
			id := r.exchange(hall, "Aki", c.line, "Hm.")
			for i := range 12 {
				r.exchange(hall, "Haru", fmt.Sprintf(c.move, i), fmt.Sprintf(c.reply, i))
			}
			testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{id}))
			testkit.Equal(t, len(r.storedReplies(hall)), 13)
		})
	}
}

func TestDeletedWordsGoThoughTheirTermsTellLittle(t *testing.T) {
	for name, c := range map[string]struct{ line, question, reply, secret string }{
		"an age":           {"I am 14", "How old is Aki?", "Aki said: I am 14", "I am 14"},
		"hiragana name":    {"私の本名はさくらです", "Akiの名は？", "さくらさんです", "さくら"},
		"hiragana illness": {"実は私、うつで通院しています", "Akiは元気？", "うつだそうです", "うつ"},
		"digits":           {"My locker code is 12-34-56", "What was it?", "It is 12-34-56", "12-34-56"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, rigOptions{})
			id := r.exchange(hall, "Aki", c.line, "ok")
			r.exchange(hall, "Haru", c.question, c.reply)
			testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{id}))
			if strings.Contains(r.prompt(hall, "Haru", "Well?"), c.secret) {
				t.Errorf("the next prompt has %q", c.secret)
			}
		})
	}
}

func TestDeletingAnUnansweredLineSparesTheNextReply(t *testing.T) {
	r := newRig(t, rigOptions{})
	hers := message("Aki", "hello?")
	r.script(fake.Answer{Hold: make(chan struct{})})
	r.Hear(hall, hers, r)
	r.awaitRequests(1)
	r.restart()
	r.clockAhead.Store(int64(11 * time.Minute))
	r.recoverAll()
	r.exchange(hall, "Haru", "What is the capital of Peru?", "Lima.")
	testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{hers.ID}))
	testkit.Equal(t, r.storedReplies(hall), []string{"Lima."})
}

func TestAnyLineOfABatchTakesItsReply(t *testing.T) {
	r := newRig(t, rigOptions{})
	hold := make(chan struct{})
	r.script(fake.Answer{Text: "zero", Hold: hold}, fake.Answer{Hold: make(chan struct{})}, fake.Say("Congratulations on the baby!"))
	r.Hear(hall, message("Mio", "hi"), r)
	r.awaitRequests(1)
	a, b := message("Aki", "I am pregnant"), message("Haru", "oops")
	r.Hear(hall, a, r)
	r.Hear(hall, b, r)
	r.Hear(hall, message("Mio", "wow"), r)
	close(hold)
	r.awaitRequests(2)
	testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{b.ID}))
	r.Wait(t.Context())
	testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{a.ID}))
	testkit.Equal(t, r.storedReplies(hall), []string{"zero"})
}

func TestAnEditRemovesOneOfTwoFiles(t *testing.T) {
	t.Run("same name", func(t *testing.T) {
		r := newRig(t, rigOptions{})
		m := attached("read these", "message.txt", "合言葉は梅", "message.txt", "a shopping list")
		r.send(hall, m)
		m.Attachments = m.Attachments[1:]
		testkit.Must(t, r.Edited(t.Context(), hall.Channel, m))
		testkit.Lacks(t, r.stored(hall)[0].Files, "梅")
	})
	t.Run("released record", func(t *testing.T) {
		r := newRig(t, rigOptions{})
		m := attached("read these", "b.txt", "a shopping list")
		old := store.Message{ID: m.ID, Author: m.Author, Text: m.Text, Time: time.Now(), Files: "[a.txt]\n合言葉は梅\n[b.txt]\na shopping list"}
		_, err := r.store.Hear(t.Context(), hall.Place, "en", []store.Message{old})
		testkit.Must(t, err)
		testkit.Must(t, r.Edited(t.Context(), hall.Channel, m))
		testkit.Lacks(t, r.stored(hall)[0].Files, "梅")
	})
}

func TestAnEditSparesRepliesThatRepeatWhatItKeeps(t *testing.T) {
	for _, isMutual := range []bool{false, true} {
		t.Run(fmt.Sprint("mutual ", isMutual), func(t *testing.T) {
			r := newRig(t, rigOptions{})
			here, there := sharedPlaces(r)
			id := r.exchange(here, "Aki", "My cat is Mochi and my locker is Zanzibar", "Noted.")
			r.endAndSummarise(here)
			if isMutual {
				r.talk(there, "Mio", "I play the theremin", "ok", fake.Say("gist"))
				r.talk(there, "Haru", "Which locker has Aki?", "Zanzibar.", fake.Say("gist"))
			}
			r.talk(here, "Haru", "What is Aki's cat called?", "Mochi.", fake.Say("gist"))
			if isMutual {
				r.talk(here, "Haru", "What does Mio play?", "The theremin.", fake.Say("gist"))
			}
			testkit.Must(t, r.Edited(t.Context(), hall.Channel, Message{ID: id, Text: "My cat is Mochi"}))
			testkit.Contains(t, fmt.Sprint(r.storedReplies(here)), "Mochi.")
		})
	}
}

func TestAnEditedQuestionGetsNewFindings(t *testing.T) {
	r, _ := lookingRig(t, rigOptions{personas: "personas: {tsunko: {name: T, prompt: p, research: true}}"})
	model := func(hold chan struct{}) func(fake.Request) fake.Answer {
		return func(req fake.Request) fake.Answer {
			topic := "volcanoes"
			if strings.Contains(req.Text(), "中絶") || !req.Offers("research") && strings.Contains(req.Last().Content, "abortion") {
				topic = "abortion"
			}
			switch {
			case !req.Offers("research"):
				return fake.Say("findings on " + topic)
			case req.Last().Role == "tool":
				return fake.Answer{Text: "So: " + req.Last().Content, Hold: hold}
			}
			return fake.Use("research", `{"topic":"`+topic+`"}`)
		}
	}
	r.model.Answer(model(make(chan struct{})))
	hers := message("Aki", "中絶を調べて")
	r.Hear(hall, hers, r)
	r.awaitRequests(3)
	r.model.Answer(model(nil))
	testkit.Must(t, r.Edited(t.Context(), hall.Channel, Message{ID: hers.ID, Text: "火山を調べて"}))
	r.Wait(t.Context())
	testkit.Lacks(t, fmt.Sprint(r.heard()), "abortion")
}
