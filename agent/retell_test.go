package agent

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

func (r *rig) storedReplies(place Place) (texts []string) {
	for _, m := range r.stored(place) {
		if m.IsReply() {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// exchange has a line answered with the given reply, and returns the line's id.
func (r *rig) exchange(place Place, who, text, reply string) string {
	m := message(who, text)
	r.script(fake.Say(reply))
	r.send(place, m)
	return m.ID
}

func TestDeletingOneLineOfAStoryLeavesTheRest(t *testing.T) {
	for name, story := range map[string]struct{ line, opening, repetition, move, reply string }{
		"English": {
			"I open the old door and whisper the name Vermithrax.", "The tavern falls silent, and Elara drops her lantern.",
			"Vermithrax stirs.", "I walk on, step %d.", "The old door of the tavern is far behind. Mile %d.",
		},
		"Japanese": {
			"古い扉を開けて、ヴェルミスの名を口にする。", "酒場が静まり、エララが提灯を落とした。",
			"ヴェルミスが目を覚ます。", "先へ進む。%d歩目。", "古い酒場はもう遠い。口を開く者はいない。%d里。",
		},
	} {
		for _, deleted := range []string{"line", "post"} {
			t.Run(name+" "+deleted, func(t *testing.T) {
				r := newRig(t, rigOptions{})
				r.admin(hall, "channel style:story")
				id := r.exchange(hall, "Aki", story.line, story.opening)
				var want []string
				for i := range 45 {
					reply := fmt.Sprintf(story.reply, i)
					switch {
					case i == 20 && deleted == "line":
						reply = story.repetition
					case i == 20:
						reply = story.opening
					default:
						want = append(want, reply)
					}
					r.exchange(hall, "Haru", fmt.Sprintf(story.move, i), reply)
					r.Settle(t.Context())
				}
				if deleted == "post" {
					id = r.stored(hall)[1].Posts[0]
				}
				testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{id}))
				testkit.Equal(t, r.storedReplies(hall), want)
			})
		}
	}
}

func TestARetellingGoesHoweverCommonItsWords(t *testing.T) {
	for name, c := range map[string]struct{ secret, chatter, question, quote, other string }{
		"quoted":     {"I am pregnant", "my cat is pregnant", "Is Aki pregnant?", "Aki said: I am pregnant", "Sunny."},
		"a bare yes": {"I am pregnant", "my cat is pregnant", "Is Aki pregnant?", "Yes, she is.", "Sunny."},
		"Japanese":   {"妊娠しました", "猫が妊娠した", "Akiは妊娠してる？", "はい、妊娠したそうです", "晴れです"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, rigOptions{})
			here, there := sharedPlaces(r)
			for i := range 5 {
				r.talk(here, fmt.Sprint("Neighbour", i), c.chatter, "ok", fake.Say("gist"))
			}
			r.talk(here, "Aki", c.secret, "ok", fake.Say("gist"))
			for _, place := range []Place{here, there} {
				r.exchange(place, "Haru", c.question, c.quote)
				testkit.Contains(t, r.model.Latest().Text(), c.secret)
				r.exchange(place, "Haru", "And the sky?", c.other)
				r.endAndSummarise(place)
			}
			r.run(here, "Aki", 0, "forget scope:everywhere confirm:yes")
			testkit.Equal(t, r.storedReplies(here), append(slices.Repeat([]string{"ok"}, 5), c.other))
			testkit.Equal(t, r.storedReplies(there), []string{c.other})
		})
	}
}

func TestADeletedLineTakesItsQuoteThoughTheQuestionHadItsWords(t *testing.T) {
	r := newRig(t, rigOptions{})
	id := r.exchange(hall, "Aki", "I am pregnant", "ok")
	r.endAndSummarise(hall)
	r.exchange(hall, "Haru", "Is Aki pregnant?", "She said: I am pregnant")
	testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{id}))
	testkit.Equal(t, r.storedReplies(hall), []string(nil))
}

func TestAnEditTakesTheRepliesThatRepeatWhatItRemoves(t *testing.T) {
	r := newRig(t, rigOptions{})
	id := r.exchange(hall, "Aki", "My cat is Mochi, and 暗証番号は八八", "Noted.")
	r.exchange(hall, "Haru", "And the number?", "暗証番号は八八です")
	r.exchange(hall, "Haru", "And the cat?", "It is Mochi.")
	aside := message("Mio", "I live in Kamakura")
	r.Overhear(hall.Channel, aside)
	r.exchange(hall, "Haru", "Where is she?", "In Kamakura.")

	testkit.Must(t, r.Edited(t.Context(), hall.Channel, Message{ID: id, Text: "My cat is Mochi"}))
	testkit.Must(t, r.Edited(t.Context(), hall.Channel, Message{ID: aside.ID, Text: "I live somewhere"}))
	testkit.Equal(t, r.storedReplies(hall), []string{"Noted.", "It is Mochi."})
	testkit.Lacks(t, r.prompt(hall, "Haru", "Well?"), "八八", "Kamakura")
}

func TestAnEditRemovesAnAttachment(t *testing.T) {
	r := newRig(t, rigOptions{})
	m := attached("read these", "a.txt", "合言葉は梅", "b.txt", "a shopping list")
	r.send(hall, m)
	m.Attachments = m.Attachments[1:]
	testkit.Must(t, r.Edited(t.Context(), hall.Channel, m))
	got := r.prompt(hall, "Aki", "and?")
	testkit.Contains(t, got, "[b.txt]\na shopping list")
	testkit.Lacks(t, got+fmt.Sprint(r.stored(hall)), "梅", "a.txt")
}

func TestAnEditOvertakesADownload(t *testing.T) {
	r := newRig(t, rigOptions{})
	downloading := make(chan struct{})
	edited := make(chan struct{})
	m := message("Aki", "my PIN is 4711")
	m.Attachments = []Attachment{{Name: "a.txt", Open: func(context.Context) (io.ReadCloser, error) {
		close(downloading)
		<-edited
		return io.NopCloser(strings.NewReader("合言葉は梅")), nil
	}}}
	r.Hear(hall, m, r)
	<-downloading
	testkit.Must(t, r.Edited(t.Context(), hall.Channel, Message{ID: m.ID, Text: "never mind"}))
	close(edited)
	r.Wait(t.Context())
	testkit.Equal(t, r.heard(), []string{"ok"})
	testkit.Contains(t, r.model.Latest().Text(), "never mind")
	testkit.Lacks(t, r.model.Latest().Text()+fmt.Sprint(r.stored(hall)), "4711", "梅")
}

func TestFictionIsNeverShared(t *testing.T) {
	r := newRig(t, rigOptions{})
	stage, lobby := sharedPlaces(r)
	r.admin(stage, "channel style:story")
	r.talk(stage, "Aki", "I poisoned the duke", "The duke chokes on his wine.", fake.Say("The duke was murdered."))
	r.admin(stage, "channel style:chat")
	r.talk(stage, "Aki", "The duke is my dog", "ok", fake.Say("gist"))
	got := r.prompt(lobby, "Haru", "What of the duke?")
	testkit.Contains(t, got, "my dog")
	testkit.Lacks(t, got, "poisoned", "chokes", "murdered")
}

func TestATimeFromTheFutureStopsNothing(t *testing.T) {
	for name, talk := range map[string]func(r *rig){
		"an imported line": func(r *rig) {
			_, err := r.Import(r.Context(), hall.Channel, []store.Message{{ID: "1", Author: "a", Text: "later", Time: time.Now().Add(9 * time.Hour)}})
			testkit.Must(r, err)
			r.say(hall, "Aki", "合言葉は梅")
		},
		"a clock that is set back": func(r *rig) {
			r.clockAhead.Store(int64(9 * time.Hour))
			r.say(hall, "Aki", "合言葉は梅")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, rigOptions{})
			r.admin(hall, "channel memory:off")
			talk(r)
			for _, ahead := range []time.Duration{0, 2 * time.Hour} {
				r.clockAhead.Store(int64(ahead))
				r.upkeep.Sweep(t.Context())
				r.Wait(t.Context())
			}
			testkit.Lacks(t, fmt.Sprint(r.stored(hall)), "梅")
		})
	}
}

func TestExpiredTextReachesNoPromptThoughTheDailyErasureIsLate(t *testing.T) {
	r := newRig(t, rigOptions{change: func(c *Config) { c.Retention = 24 * time.Hour }})
	r.talk(hall, "Aki", "合言葉は梅", "ok", fake.Say("梅の話"))
	r.say(garden, "Aki", "合言葉は梅")
	r.admin(garden, "bye")
	asked := len(r.model.Requests())
	r.clockAhead.Store(int64(48 * time.Hour))
	testkit.Equal(t, r.say(hall, "Aki", "合言葉は？"), "ok")
	r.Settle(t.Context())
	for _, req := range r.model.Requests()[asked:] {
		testkit.Lacks(t, req.Text(), "梅")
	}
}
