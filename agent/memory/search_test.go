package memory

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"omen/agent/llm"
	"omen/internal/testkit"
	"omen/store"
	"omen/store/bolt"
)

var today = time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)

// history has a conversation for each line, a day apart and ending yesterday.
// A slash divides its messages.
const history = `Aki: Good morning! Thanks for the tea, that was nice. / Haru: Hello, sure, see you tomorrow. OK, good night!
Haru: おはようございます、今日もありがとう。 / Aki: こんにちは、なるほど、そうですね。お疲れさまです。
Aki: うちの猫はモチという名前です。
Haru: 私の猫はクロです。
Aki: 週末はカレーとうどんを作りました。
Haru: Where did you go on holiday? / Aki: Lisbon, for a whole week.
Aki: I bought two bicycles.
Haru: I took up photography.
Aki: イカが苦手なんです。 / Aki: I work nights.
Haru: Nothing much happened.`

func sample() *index {
	x := newIndex()
	days := strings.Split(history, "\n")
	for i, day := range days {
		for said := range strings.SplitSeq(day, " / ") {
			who, text, _ := strings.Cut(said, ": ")
			x.add(Line{Who: "id:" + who, Speaker: who, Text: text, Time: today.AddDate(0, 0, i-len(days))}, int64(i))
		}
	}
	return x
}

func TestTheLineThatAnswersComesFirst(t *testing.T) {
	x := sample()
	for query, want := range map[string]string{
		"私の猫は？":                     "モチ",
		"Haruさんの猫は？":                "クロ",
		"ｶﾚｰ":                       "カレー",
		"うどん":                       "うどん",
		"イカ":                        "イカ",
		"Did I buy a BICYCLE?":      "bicycles",
		"Where was my holiday?":     "Lisbon",
		"Where do I work?":          "work nights",
		"any photos?":               "photography",
		"What happened yesterday?":  "Nothing much",
		"what was said on June 11?": "bicycles",
		"6月12日は何の話をした？":             "photography",
	} {
		hits := x.search(Query{Text: query, Authors: []string{"id:Aki"}, Now: today}, nearness{})
		if len(hits) == 0 || !strings.Contains(x.docs[hits[0].doc].text, want) {
			t.Errorf("%s found %v, want %s first", query, hits, want)
		}
	}
}

func TestSmallTalkRecallsNothing(t *testing.T) {
	x := sample()
	silent := 0
	greetings := strings.Split(testkit.SmallTalk, "\n")
	for _, greeting := range append(greetings, "Hi Haru!", "") {
		if hits := x.search(Query{Text: greeting, Now: today}, nearness{}); len(hits) > 0 {
			t.Errorf("%s recalled %s", greeting, x.docs[hits[0].doc].text)
		}
		silent++
	}
	testkit.Equal(t, silent, 42)
}

// synthetic returns messages in both languages, their words as unevenly common
// as real ones: about 25 words, or 35 characters.
func synthetic(n int) []store.Message {
	random := rand.New(rand.NewPCG(1, 2))
	words := rand.NewZipf(random, 1.1, 8, 30000)
	kanji := rand.NewZipf(random, 1.1, 8, 2000)
	messages := make([]store.Message, n)
	for i := range messages {
		var text strings.Builder
		for range 12 {
			if i/30%2 == 0 {
				fmt.Fprintf(&text, "%s w%xord ", []string{"the", "I", "and", "with"}[random.IntN(4)], words.Uint64())
			} else {
				fmt.Fprintf(&text, "%c%c%s", '一'+rune(kanji.Uint64()), '一'+rune(kanji.Uint64()), []string{"の", "を", "です", ""}[random.IntN(4)])
			}
		}
		who := []string{"Aki", "Haru"}[i%2]
		messages[i] = store.Message{ID: fmt.Sprint(i), Author: who, Speaker: who, Text: text.String(), Conversation: int64(i / 30), Time: today.Add(time.Duration(i-n) * time.Minute)}
	}
	return messages
}

// filled returns an encrypted store with a history in each channel.
func filled(t testing.TB, sizes ...int) (store.Store, []store.Session) {
	s, err := bolt.Open(filepath.Join(t.TempDir(), "omen.db"), bolt.Options{Key: make([]byte, 32)})
	testkit.Must(t, err)
	t.Cleanup(func() { s.Close() })
	var sessions []store.Session
	for i, size := range sizes {
		_, err := s.Import(t.Context(), fmt.Sprint(i), synthetic(size))
		testkit.Must(t, err)
		session, err := s.Session(t.Context(), store.Place{Channel: fmt.Sprint(i)})
		testkit.Must(t, err)
		sessions = append(sessions, session)
	}
	return s, sessions
}

// stalling holds up reads of channel 0.
type stalling struct {
	store.Store
	reached, resume chan struct{}
}

func (s stalling) Messages(ctx context.Context, channel string, first, last int64) ([]store.Message, error) {
	if channel == "0" {
		close(s.reached)
		<-s.resume
	}
	return s.Store.Messages(ctx, channel, first, last)
}

func TestBuildingOneIndexBlocksNoOtherAndOldOnesAreEvicted(t *testing.T) {
	s, sessions := filled(t, 60, 60)
	slow := stalling{s, make(chan struct{}), make(chan struct{})}
	m := New(slow, llm.Route{}, slog.Default())
	built := make(chan error)
	go func() {
		_, err := m.Recall(t.Context(), sessions[:1], Query{})
		built <- err
	}()
	<-slow.reached
	found, err := m.Recall(t.Context(), sessions[1:], Query{Text: "w1ord"})
	if err != nil || len(found.Lines) == 0 {
		t.Errorf("got %d lines and %v", len(found.Lines), err)
	}
	m.limit = 1
	close(slow.resume)
	testkit.Must(t, <-built)
	testkit.Equal(t, len(m.channels), 1)
}

func BenchmarkSearch(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s, sessions := filled(b, n)
			m := New(s, llm.Route{}, slog.Default())
			queries := synthetic(60)
			m.Recall(b.Context(), sessions, Query{})
			for i := 0; b.Loop(); i++ {
				found, err := m.Recall(b.Context(), sessions, Query{Text: queries[i%60].Text, Authors: []string{"Aki"}, Now: today})
				if err != nil || len(found.Lines) == 0 {
					b.Fatal("found nothing", err)
				}
			}
		})
	}
}

func BenchmarkBuildIndex(b *testing.B) {
	s, sessions := filled(b, 100_000)
	var m *Memory
	for b.Loop() {
		m = New(s, llm.Route{}, slog.Default())
		_, err := m.Recall(b.Context(), sessions, Query{})
		testkit.Must(b, err)
	}
	with := heapMegabytes()
	b.ReportMetric(float64(m.channels["0"].size)/1e6, "MB-counted")
	m.Drop("0")
	b.ReportMetric(with-heapMegabytes(), "MB-held")
}
