//go:build unix

package agent

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"omen/agent/internal/lore"
	"omen/agent/internal/prompt"
	"omen/agent/llm"
	"omen/internal/testkit"
	"omen/store"
)

// world makes up names, and prose that mentions them.
type world struct {
	*rand.Rand
	english, japanese []string
}

func newWorld(size int) *world {
	w := &world{Rand: rand.New(rand.NewPCG(1, 2))}
	for range size {
		w.english = append(w.english, w.join(3, "", "al dor mir than el ka ren sil vor un is gar lo wen ta bri om nyx fa rue"))
		w.japanese = append(w.japanese, w.join(3, "", "竜 星 霧 月 炎 影 森 鋼 夜 王 剣 塔 海 風 雪 花 石 雷 鏡 門"))
	}
	return w
}

func (w *world) join(count int, gap, words string) string {
	all := strings.Fields(words)
	picked := make([]string, count)
	for i := range picked {
		picked[i] = all[w.IntN(len(all))]
	}
	return strings.Join(picked, gap)
}

// prose is about 500 bytes of English or Japanese, with two of the world's names in it.
func (w *world) prose(isJapanese bool) (text string) {
	for range 2 {
		name := w.IntN(len(w.english))
		if isJapanese {
			text += w.join(22, "", "旅人は 古い道を 静かに 歩いて いた。 遠くの 町では 鐘が鳴り、 誰も 知らない 話を 思い出す。") + "「" + w.japanese[name] + "」だ。"
		} else {
			text += w.join(45, " ", "the old road winds past a ruined keep, and travellers speak of it in low voices when night falls.") + " " + w.english[name] + ". "
		}
	}
	return text
}

// worldInfo gives each entry three keys. One in fifty also has a regular expression, one in
// ten a secondary key, and one in five a macro in its text. Five are constant.
func (w *world) worldInfo() string {
	type entry struct {
		Keys      []string `json:"key"`
		Secondary []string `json:"keysecondary"`
		Content   string   `json:"content"`
		Constant  bool     `json:"constant"`
	}
	entries := map[int]entry{}
	for i, name := range w.english {
		e := entry{Keys: []string{name, "order of " + name, w.japanese[i]}, Content: w.prose(i%2 == 0), Constant: i < 5}
		if i%50 == 0 {
			e.Keys = append(e.Keys, fmt.Sprintf(`/\b%s(?:ian|ese)s?\b|%sの[民国]/i`, name, w.japanese[i]))
		}
		if i%10 == 0 {
			e.Secondary = []string{"night", "旅人"}
		}
		if i%5 == 0 {
			e.Content += " {{char}} has told {{user}} of it."
		}
		entries[i] = e
	}
	data, _ := json.Marshal(struct {
		Entries map[int]entry `json:"entries"`
	}{entries})
	return string(data)
}

// reportCPU adds the process's CPU time, the collector's included, which other load disturbs little.
func reportCPU(b *testing.B, work func()) {
	used := func() time.Duration {
		var usage syscall.Rusage
		testkit.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	runtime.GC()
	before := used()
	for b.Loop() {
		work()
	}
	b.ReportMetric((used()-before).Seconds()*1000/float64(b.N), "cpu-ms/op")
}

// BenchmarkSharedLore times all that a turn does for lore: it reads the channel's state from
// the store, gets the books, searches the talk, and builds the whole prompt.
func BenchmarkSharedLore(b *testing.B) {
	w := newWorld(5000)
	r := newRig(b, rigOptions{personas: islanders})
	testkit.Contains(b, r.importLore(hall, "world.json", w.worldInfo(), Args{}), "Entries: 5000")
	var talk []store.Message
	for i := range 200 {
		talk = append(talk, store.Message{Seq: int64(i + 1), Author: "id:Aki", Speaker: "Aki", Text: w.prose(i%2 == 0)})
	}

	turns := 0
	turn := func(library *lore.Library, place Place, isLean bool) (triggered int) {
		turns++
		window := talk[turns%180:][:20]
		s, err := r.turns.States.Of(b.Context(), place.Place)
		testkit.Must(b, err)
		books, err := library.For(b.Context(), s)
		testkit.Must(b, err)
		in := prompt.Input{State: s, Window: window[:19], Fresh: window[19:], IsLean: isLean}
		in.Lore = in.FindLore(books)
		prompt.Build(llm.NewRoom(16_000), &in)
		return len(in.Lore.Triggered)
	}
	turn(r.turns.Lore, hall, false)
	b.Run("no lore", func(b *testing.B) { reportCPU(b, func() { turn(r.turns.Lore, garden, false) }) })
	for _, name := range []string{"full", "lean"} {
		b.Run(name, func(b *testing.B) {
			triggered := 0
			reportCPU(b, func() { triggered += turn(r.turns.Lore, hall, name == "lean") })
			b.ReportMetric(float64(triggered)/float64(b.N), "triggered/op")
		})
	}
	b.Run("first turn", func(b *testing.B) {
		reportCPU(b, func() { turn(&lore.Library{Store: r.turns.Store, Now: time.Now}, hall, false) })
	})
}
