package agent

import (
	"fmt"
	"slices"
	"testing"

	"omen/internal/testkit"
)

func newStoryRig(t *testing.T) *rig {
	r := newRig(t, rigOptions{})
	r.admin(hall, "channel style:story")
	return r
}

// goOn has the story go on, with moves that share no word with it. The reply takes a number.
func (r *rig) goOn(turns int, reply string) (replies []string) {
	for i := range turns {
		replies = append(replies, fmt.Sprintf(reply, i))
		r.exchange(hall, "Haru", "And then?", replies[i])
	}
	return replies
}

func TestAStoryKeepsWhatALineBroughtIntoIt(t *testing.T) {
	for name, c := range map[string]struct{ line, reply, retelling string }{
		"English":  {"We walk into the forest", "You walk on, and the forest thickens. Mile %d.", "Aki had walked into the forest."},
		"Japanese": {"私たちは森に入っていく", "森の奥へ入ると、霧が出た。%d里。", "私たちは森に入った、とAkiは言った。"},
	} {
		for _, change := range []string{"deleted", "edited", "deleted once recalled"} {
			t.Run(name+" "+change, func(t *testing.T) {
				r := newStoryRig(t)
				id := r.exchange(hall, "Aki", c.line, "Hm.")
				if change == "deleted once recalled" {
					r.endAndSummarise(hall)
					r.exchange(hall, "Haru", "Where did we walk? 私たちはどこに入った？", c.line)
					testkit.Contains(t, r.model.Latest().Text(), c.line)
				}
				want := r.goOn(45, c.reply)
				r.exchange(hall, "Haru", "How did it begin?", c.retelling)
				if change == "edited" {
					want = slices.Insert(want, 0, "Hm.")
					testkit.Must(t, r.Edited(t.Context(), hall.Channel, Message{ID: id, Text: "..."}))
				} else {
					testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{id}))
				}
				testkit.Equal(t, r.storedReplies(hall), want)
			})
		}
	}
}

func TestWhichRepliesOfAStoryRepeatALine(t *testing.T) {
	const few, many = 1, 6
	for _, c := range []struct {
		line, reply string
		turns       int
		repeats     bool
	}{
		{"I light a lantern and cross the bridge", "A lantern swings.", few, false},
		{"We enter the ancient forest", "Deeper into the ancient forest.", many, false},
		{"The forest!", "The forest is still.", many, false},
		{"We meet Elara at the gate", "Elara shrugs.", many, false},
		{"A secret door opens on a cellar", "The cellar is damp.", many, false},
		{"I roll a d20 for luck", "Your d20 clatters.", many, false},
		{"魔法学校に着いた", "魔法学校の鐘が鳴る。", many, false},
		{"ドラゴンの洞窟を探す", "ドラゴンが眠っている。", many, false},
		{"提灯を持って橋を渡る", "提灯が揺れる。", few, false},

		{"I have diabetes", "Mind your diabetes.", few, true},
		{"I poisoned the duke", "The duke was poisoned by Aki.", many, true},
		{"I hid the stolen ruby under the altar at dawn", "Under the altar lies a ruby, stolen.", many, true},
		{"I sing, bow, juggle, and swear an oath of silence to the crowd", "You swear an oath of silence.", many, true},
		{"I tell the guard that the password is swordfish", "Swordfish, he mutters.", many, true},
		{"I scratch 4711 on the cellar gate", "It reads 4711.", many, true},
		{"mail me at aki@example.org about the session", "Write to aki@example.org.", many, true},
		{"send the dice to 12 Alder Road", "Off to Alder Road.", many, true},
		{"sorry, typhoon here, I live in Kamakura", "Rain in Kamakura.", many, true},
		{"公爵に毒を盛った", "毒を盛られた公爵が倒れる。", many, true},
		{"門番に近づいて囁く。合言葉は梅", "梅、と声がした。", many, true},
		{"余談だけど本名はさくらです", "さくらさんが笑う。", many, true},
		{"台風で遅刻、鎌倉に住んでるので", "鎌倉は雨だ。", many, true},
		{"石板に０９０－１２３４と刻む", "090-1234と読める。", many, true},
	} {
		t.Run(c.line, func(t *testing.T) {
			r := newStoryRig(t)
			id := r.exchange(hall, "Aki", c.line, "Hm.")
			want := r.goOn(c.turns, c.reply+" %d")
			if c.repeats {
				want = nil
			}
			testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{id}))
			testkit.Equal(t, r.storedReplies(hall), want)
		})
	}
}

func TestAStoryKeepsWhatAPostOrAnOverheardLineBroughtIntoIt(t *testing.T) {
	t.Run("post", func(t *testing.T) {
		r := newStoryRig(t)
		r.exchange(hall, "Aki", "Begin.", "You enter a forest.")
		want := slices.Concat(r.goOn(6, "The forest thickens. %d"), r.goOn(8, "Rain. %d"))
		testkit.Must(t, r.Deleted(t.Context(), hall.Channel, r.stored(hall)[1].Posts))
		testkit.Equal(t, r.storedReplies(hall), want)
	})
	t.Run("overheard line", func(t *testing.T) {
		r := newStoryRig(t)
		aside := message("Mio", "The forest hides locker 4711")
		r.Overhear(hall.Channel, aside)
		r.goOn(6, "It reads 4711. %d")
		want := r.goOn(6, "The forest thickens. %d")
		testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{aside.ID}))
		testkit.Equal(t, r.storedReplies(hall), want)
	})
}

func TestOneWordOfALineIsEnoughInChatAndForForget(t *testing.T) {
	t.Run("chat", func(t *testing.T) {
		r := newRig(t, rigOptions{})
		id := r.exchange(hall, "Aki", "The clinic says that I have diabetes", "Hm.")
		r.goOn(6, "Mind the diabetes. %d")
		testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{id}))
		testkit.Equal(t, r.storedReplies(hall), []string(nil))
	})
	t.Run("forget in a story", func(t *testing.T) {
		r := newStoryRig(t)
		r.exchange(hall, "Aki", "We walk into the forest", "Hm.")
		r.goOn(6, "The forest thickens. %d")
		r.run(hall, "Aki", 0, "forget scope:me confirm:yes")
		testkit.Equal(t, r.storedReplies(hall), []string(nil))
	})
}
