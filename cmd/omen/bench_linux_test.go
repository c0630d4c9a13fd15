package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
	"omen/store/bolt"
)

// Each of these runs the built program once, on an encrypted store, and reports
// its own figures: go test -run - -bench . -benchtime 1x ./cmd/omen

func benchInstall(b *testing.B, settings ...string) *install {
	in := installFor(b)
	in.set(append(settings, "OMEN_KEY="+strings.Repeat("A", 43))...)
	in.discord.SetFaults(fakediscord.Faults{Webhooks: true})
	b.ReportMetric(0, "ns/op")
	return in
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}

// megabytes reads VmRSS, or VmHWM for the peak.
func (bot process) megabytes(field string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", bot.Process.Pid))
	kB, _ := strconv.ParseFloat(regexp.MustCompile(field + `:\s+(\d+)`).FindStringSubmatch(string(status))[1], 64)
	return kB * 1024 / 1e6
}

// chatter gives sentences with a long tail of rare words, half of them Japanese.
func chatter() func() string {
	dice := rand.New(rand.NewPCG(1, 2))
	words := rand.NewZipf(dice, 1.1, 2, 20000)
	return func() string {
		var text strings.Builder
		japanese := dice.IntN(2) == 0
		for range 12 {
			n := words.Uint64()
			if japanese {
				text.WriteString(string([]rune{0x4e00 + rune(n%2000), 0x4e00 + rune(n/7), []rune("はがをにの")[n%5]}))
			} else {
				text.WriteString(string([]rune{'b' + rune(n%24), 'a', 'b' + rune(n/24%24), 'o', 'b' + rune(n/576%24), ' '}))
			}
		}
		return strings.TrimSpace(text.String())
	}
}

// turn returns the time from a message's event to its model request, and to its reply.
func (in *install) turn(channel, text string) (request fakemodel.Request, asked, answered time.Duration) {
	requests := len(in.model.Requests())
	posts := len(in.discord.Posts(channel))
	began := time.Now()
	in.discord.Say(aki, channel, at+text)
	testkit.Eventually(in.TB, "a reply", func() bool { return len(in.discord.Posts(channel)) > posts })
	// People pause between messages, and the turn's last writes fall in that pause.
	time.Sleep(30 * time.Millisecond)
	for _, request = range in.model.Requests()[requests:] {
		if !isSummary(request) {
			break
		}
	}
	return request, request.Time.Sub(began), in.discord.Posts(channel)[posts].Time.Sub(began)
}

func BenchmarkEventToRequest(b *testing.B) {
	for _, channels := range []int{20, 1} {
		b.Run(fmt.Sprint(200/channels, "_turns_a_channel"), func(b *testing.B) { eventToRequest(b, channels) })
	}
}

func eventToRequest(b *testing.B, n int) {
	in := benchInstall(b, "OMEN_DISCORD_RATE=off")
	say := chatter()
	channels := in.discord.AddServers(n, 1)
	in.start()
	db, err := bbolt.Open(filepath.Join(in.dir, "baseline.db"), 0o600, nil)
	testkit.Must(b, err)
	defer db.Close()
	var delays, writes []time.Duration
	for i := range 200 {
		_, asked, _ := in.turn(channels[i%n], say())
		began := time.Now()
		testkit.Must(b, db.Update(func(tx *bbolt.Tx) error {
			bucket, err := tx.CreateBucketIfNotExists([]byte("b"))
			if err != nil {
				return err
			}
			return bucket.Put(fmt.Append(nil, i), make([]byte, 200))
		}))
		writes = append(writes, time.Since(began))
		delays = append(delays, asked)
	}
	b.ReportMetric(median(delays), "event-to-request-ms")
	b.ReportMetric(median(writes), "synced-write-ms")
}

// streamed takes two seconds, in 40 chunks.
var streamed = fakemodel.Answer{Text: strings.Repeat("Here is a sentence. ", 7) + "And the end.", Pause: 50 * time.Millisecond}

// crowd has every channel speak at once, and returns when the last reply was whole.
func (in *install) crowd(channels []string) time.Duration {
	began := time.Now()
	in.sayInAll(aki, channels, at+"Tell me something.")
	time.Sleep(2 * time.Second) // No reply is whole sooner, and polling would take CPU from the program.
	in.awaitAll(channels, streamed.Text)
	var last time.Duration
	for _, posts := range in.discord.AllPosts() {
		last = max(last, posts[len(posts)-1].Time.Sub(began))
	}
	return last
}

func Benchmark500Channels(b *testing.B) {
	in := benchInstall(b, "OMEN_DISCORD_RATE=off", "OMEN_CONCURRENCY=500")
	channels := in.discord.AddServers(500, 1)
	in.model.Answer(fakemodel.Script(streamed))
	bot := in.start()
	time.Sleep(time.Second) // Idle memory is defined as the memory after this pause.
	b.ReportMetric(bot.megabytes("VmRSS"), "idle-MB")
	b.ReportMetric(bot.megabytes("RssAnon"), "idle-own-MB") // the rest is the program's file
	b.ReportMetric(in.crowd(channels).Seconds(), "omen-s")
	b.ReportMetric(bot.megabytes("VmHWM"), "peak-MB")
	in.stop(bot)
	b.ReportMetric((bot.ProcessState.UserTime() + bot.ProcessState.SystemTime()).Seconds(), "cpu-s")

	body := in.model.Latest().Raw
	began := time.Now()
	var wg sync.WaitGroup
	for range channels {
		wg.Go(func() {
			resp, err := http.Post(in.model.URL+"/chat/completions", "application/json", bytes.NewReader(body))
			if err != nil {
				b.Error(err)
				return
			}
			io.Copy(io.Discard, resp.Body)
			resp.Body.Close()
		})
	}
	wg.Wait()
	b.ReportMetric(time.Since(began).Seconds(), "baseline-s")
}

func Benchmark100ChannelsUnderRateLimits(b *testing.B) {
	for _, webhooks := range []bool{true, false} {
		b.Run(fmt.Sprint("webhooks=", webhooks), func(b *testing.B) {
			in := benchInstall(b)
			in.discord.SetFaults(fakediscord.Faults{Webhooks: webhooks, RateLimits: true})
			channels := in.discord.AddServers(100, 1)
			in.model.Answer(fakemodel.Script(streamed))
			in.start()
			b.ReportMetric(in.crowd(channels).Seconds(), "all-answered-s")
			b.ReportMetric(float64(strings.Count(fmt.Sprint(in.discord.Refusals()), "429 /")), "refusals")
		})
	}
}

// asRead is a request in the order in which a chat template lays it out.
func asRead(req fakemodel.Request) string {
	tools, _ := json.Marshal(req.Fields["tools"])
	return req.System() + string(tools) + strings.TrimPrefix(req.Text(), req.System())
}

func BenchmarkSharedPrefix(b *testing.B) {
	in := benchInstall(b, "OMEN_DISCORD_RATE=off")
	say := chatter()
	in.model.Answer(func(req fakemodel.Request) fakemodel.Answer {
		if isSummary(req) {
			return fakemodel.Say(fmt.Sprint(gist, " That was at ", len(in.model.Requests()), "."))
		}
		return fakemodel.Say("I see what you mean, and the stars agree. Tell me more about that.")
	})
	in.start()
	const turns = 300
	before := ""
	shares := 0.0
	longest := 0
	for range turns {
		request, _, _ := in.turn(general, say())
		prompt := asRead(request)
		same := 0
		for same < min(len(prompt), len(before)) && prompt[same] == before[same] {
			same++
		}
		shares += float64(same) / float64(len(prompt))
		longest = max(longest, len(prompt))
		before = prompt
	}
	b.ReportMetric(100*shares/turns, "shared-%")
	b.ReportMetric(float64(longest), "longest-bytes")
}

func BenchmarkStoreSize(b *testing.B) {
	for _, size := range [][2]int{{1000, 100}, {100, 1000}, {1000, 1000}} {
		b.Run(fmt.Sprintf("%d_channels_of_%d", size[0], size[1]), func(b *testing.B) {
			in := benchInstall(b, "OMEN_DISCORD_RATE=off")
			say := chatter()
			channels := in.discord.AddServers(1000, 1)[:size[0]]
			s, err := bolt.Open(filepath.Join(in.dir, "omen.db"), bolt.Options{Key: make([]byte, 32)})
			testkit.Must(b, err)
			for _, channel := range channels {
				messages := make([]store.Message, size[1])
				for i := range messages {
					messages[i] = store.Message{ID: fmt.Sprint(i), Author: aki.ID, Speaker: "Aki", Text: say(), Conversation: int64(i / 20), Time: time.Now().Add(time.Duration(i-size[1]) * time.Hour)}
				}
				_, err := s.Import(b.Context(), channel, messages)
				testkit.Must(b, err)
			}
			testkit.Must(b, s.Close())

			var starts, firsts, laters []time.Duration
			for run := range 5 {
				began := time.Now()
				bot := in.start()
				in.turn(general, "hello")
				starts = append(starts, in.model.Latest().Time.Sub(began))
				for _, channel := range channels[run*10:][:10] {
					_, _, first := in.turn(channel, say())
					_, _, later := in.turn(channel, say())
					firsts = append(firsts, first)
					laters = append(laters, later)
				}
				in.stop(bot)
			}
			bot := in.start()
			in.discord.Press(aki, channels[0], in.discord.Command(aki, channels[0], "forget scope:me").Controls()[0])
			began := time.Now()
			in.stop(bot)
			b.ReportMetric(time.Since(began).Seconds(), "compaction-s")
			b.ReportMetric(median(starts), "start-ms")
			b.ReportMetric(median(firsts), "first-turn-ms")
			b.ReportMetric(median(laters), "later-turn-ms")
		})
	}
}

func BenchmarkMemoryOfServers(b *testing.B) {
	for _, servers := range []int{0, 1000, 4000} {
		b.Run(fmt.Sprint(servers), func(b *testing.B) {
			in := benchInstall(b, "OMEN_DISCORD_RATE=off")
			say := chatter()
			in.model.Answer(fakemodel.Script(fakemodel.Say("ok")))
			channels := in.discord.AddServers(servers, 30)
			bot := in.start()
			in.turn(general, "hello")
			time.Sleep(2 * time.Second) // Idle memory is defined as the memory after this pause.
			b.ReportMetric(bot.megabytes("VmRSS"), "idle-MB")
			for some := range slices.Chunk(channels, 50) {
				in.sayInAll(aki, some, at+say())
				in.awaitAll(some, "ok")
			}
			b.ReportMetric(bot.megabytes("VmRSS"), "all-have-talked-MB")
		})
	}
}
