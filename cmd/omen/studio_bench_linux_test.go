package main

import (
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"omen"
	"omen/internal/fakediscord"
	"omen/internal/testkit"
	"omen/store"
	"omen/store/bolt"
)

// fiveHundredPersonas copies the bundled personas under other ids, and gives the last one 1,000 lore entries.
func fiveHundredPersonas(say func() string) string {
	_, bundled, _ := strings.Cut(omen.Personas, "\npersonas:\n")
	id := regexp.MustCompile(`(?m)^  (\w+):$`)
	var file strings.Builder
	file.WriteString(omen.Personas)
	for round := range 99 {
		file.WriteString(id.ReplaceAllString(bundled, fmt.Sprintf("  ${1}_%d:", round)))
	}
	file.WriteString("    lore:\n")
	for entry := range 1000 {
		fmt.Fprintf(&file, "      - {keys: [key%d], text: %s}\n", entry, say())
	}
	return file.String()
}

// fillForStudio stores 1,000 messages and 100 facts in each of the places.
func (in *install) fillForStudio(places []store.Place, say func() string) {
	ctx := in.Context()
	s, err := bolt.Open(filepath.Join(in.dir, "omen.db"), bolt.Options{Key: make([]byte, 32)})
	testkit.Must(in.TB, err)
	defer s.Close()
	for _, place := range places {
		messages := make([]store.Message, 1000)
		for i := range messages {
			messages[i] = store.Message{ID: fmt.Sprint(i), Author: aki.ID, Speaker: "Aki", Text: say(), Conversation: int64(i / 20), Time: time.Now()}
		}
		var facts store.FactChanges
		for member := range 100 {
			facts.Add = append(facts.Add, store.Fact{About: fmt.Sprint(member), Name: "Member", Text: say(), Time: time.Now()})
		}
		session, err := s.UpdateSession(ctx, place, func(session *store.Session) { session.Persona = "masaru" })
		testkit.Must(in.TB, err)
		testkit.Must(in.TB, s.Correct(ctx, place, session.Revision, store.Correction{Facts: facts}))
		_, err = s.Import(ctx, place.Channel, messages)
		testkit.Must(in.TB, err)
	}
}

// BenchmarkStudioPages reports the slowest of five loads of each page, the first included.
func BenchmarkStudioPages(b *testing.B) {
	in := benchInstall(b, "OMEN_DISCORD_RATE=off")
	say := chatter()
	in.write("personas.yaml", fiveHundredPersonas(say))
	places := []store.Place{{Server: fakediscord.Guild, Channel: general}}
	for i := range 999 { // Half of the channels are in one server, and each other has its own.
		places = append(places, store.Place{Server: []string{fakediscord.Guild, fmt.Sprint(1_000_000 + i)}[i%2], Channel: fmt.Sprint(2_000_000 + i)})
	}
	in.fillForStudio(places, say)
	channels := in.discord.AddServers(10, 1)
	_, link := in.startWithStudio()
	for turn := range 110 {
		in.turn(append(channels, general)[turn%11], say())
	}

	o := signIn(b, link)
	reply := regexp.MustCompile(`/why/` + general + `/\d+`).FindString(o.page("/why"))
	pages := slices.Concat(slices.DeleteFunc(slices.Clone(studioPages), func(path string) bool { return strings.HasPrefix(path, "/why/") }),
		[]string{reply, "/characters?q=robot", "/characters/masaru_98/lore"})
	slowest := 0.0
	for _, path := range pages {
		var times []time.Duration
		for range 5 {
			began := time.Now()
			o.page(path)
			times = append(times, time.Since(began))
		}
		worst := slices.Max(times).Seconds() * 1000
		slowest = max(slowest, worst)
		fmt.Printf("%6.1f ms, median %6.1f  %s\n", worst, median(times), path)
	}
	b.ReportMetric(slowest, "slowest-page-ms")
	began := time.Now()
	testkit.Contains(b, o.post("/characters/masaru/profile", url.Values{"nickname": {"Mas"}, "do": {"save"}}), "Saved")
	b.ReportMetric(time.Since(began).Seconds(), "save-s")
}
