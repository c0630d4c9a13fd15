package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/pgtest"
	"omen/internal/testkit"
)

var (
	soakKills = flag.Int("soak.kills", 20, "how often the soak test kills the bot on each store")
	soakSeed  = flag.Uint64("soak.seed", 1, "the seed of the soak test's acts")
)

const (
	// killsPerInstall and killsPerAudit keep each history, and each search for a fault, short.
	killsPerInstall = 20
	killsPerAudit   = 5
	replyEnd        = "おしまい"
)

// TestSoak kills the bot at random while members talk, edit, delete, call a skill and run /forget.
func TestSoak(t *testing.T) {
	for _, kind := range []string{"bbolt", "postgres"} {
		for n := range (*soakKills + killsPerInstall - 1) / killsPerInstall {
			t.Run(fmt.Sprint(kind, "/", n), func(t *testing.T) {
				s := newSoak(newInstall(t), rand.New(rand.NewPCG(*soakSeed, uint64(n))))
				if kind == "postgres" {
					s.set("OMEN_STORE=" + pgtest.New(t))
				}
				s.discord.SetFaults(fakediscord.Faults{Webhooks: (n%2 == 0) == (kind == "bbolt")})
				s.audit()
				for kill := 1; kill <= killsPerInstall && !t.Failed(); kill++ {
					s.liveAndDie()
					if kill%killsPerAudit == 0 {
						s.audit()
					}
				}
			})
		}
	}
}

// soakLine is a member's message. Its number is in its text, in its reply and in its skill call.
type soakLine struct {
	number      int
	id, channel string
	author      fakediscord.Person
	secret      string
	walks       bool
	// isWithdrawn is set once the line needs no answer, as it was deleted or its author forgotten.
	isWithdrawn, isDeleted bool
}

func (l *soakLine) text() string {
	text := fmt.Sprintf("%sask%dq %s", at, l.number, l.secret)
	if l.walks {
		text += " 歩いて"
	}
	return text
}

type soak struct {
	*install
	dice     *rand.Rand
	channels []string
	lines    []*soakLine
	secrets  int
	// erased has each secret that must be gone, and the first request that may not have it.
	erased map[string]int
	// removed has each secret that was deleted or edited away, and the number of the next
	// line. A prompt with that line or a later one may not have the secret.
	removed map[string]int

	mu    sync.Mutex
	walks map[int]int
}

func newSoak(in *install, dice *rand.Rand) *soak {
	s := &soak{install: in, dice: dice, channels: in.discord.AddServers(3, 1), erased: map[string]int{}, removed: map[string]int{}, walks: map[int]int{}}
	robot := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call struct{ Line int }
		if json.NewDecoder(r.Body).Decode(&call) == nil {
			s.mu.Lock()
			s.walks[call.Line]++
			s.mu.Unlock()
		}
		time.Sleep(3 * time.Millisecond) // This gives a kill the time to find a call under way.
		fmt.Fprint(w, "walked")
	}))
	in.Cleanup(robot.Close)
	in.write("personas.yaml", `personas: {a: {name: Nagi, prompt: p, skills: [walk]}}
skills: {walk: {description: d, parameters: {properties: {line: {type: integer}}}, http: {url: '`+robot.URL+`'}, allow: [everyone]}}`)
	in.set("OMEN_DISCORD_RATE=off", "OMEN_CONTEXT=2500")
	in.model.Answer(soakActor)
	return s
}

var (
	soakSecret = regexp.MustCompile(`secret\d+x`)
	soakAsk    = regexp.MustCompile(`ask(\d+)q \S+( 歩いて)?`)
)

// soakActor names each line that it answers, calls the skill for those that ask, and repeats
// the last secrets that it is shown.
func soakActor(req fakemodel.Request) fakemodel.Answer {
	secrets := soakSecret.FindAllString(req.Text(), -1)
	if isSummary(req) {
		return fakemodel.Say("They said " + strings.Join(secrets, " "))
	}
	var fresh string
	for _, m := range req.Messages {
		if _, after, found := strings.Cut(m.Content, "</note>"); found {
			fresh = after
		}
	}
	answer := fakemodel.Answer{Text: "はい。", Pause: time.Millisecond}
	for _, ask := range soakAsk.FindAllStringSubmatch(fresh, -1) {
		answer.Text += "re" + ask[1] + "; "
		if ask[2] != "" && req.Last().Role != "tool" {
			answer.Calls = append(answer.Calls, fakemodel.Call{Name: "walk", Arguments: `{"line":` + ask[1] + `}`})
		}
	}
	if answer.Calls != nil {
		return fakemodel.Answer{Calls: answer.Calls}
	}
	answer.Text += strings.Join(secrets[max(len(secrets)-3, 0):], " ") + " " + replyEnd
	return answer
}

func pick[T any](dice *rand.Rand, from []T) T { return from[dice.IntN(len(from))] }

func (s *soak) newSecret() string {
	s.secrets++
	return fmt.Sprintf("secret%dx", s.secrets)
}

func (s *soak) say(author fakediscord.Person, channel string, walks bool) {
	line := &soakLine{number: len(s.lines), channel: channel, author: author, secret: s.newSecret(), walks: walks}
	line.id = s.discord.Say(author, channel, line.text())
	s.lines = append(s.lines, line)
}

// act does one thing that a member might. Only a running bot can be given a command.
func (s *soak) act(isRunning bool) {
	author := pick(s.dice, []fakediscord.Person{fakediscord.Aki, fakediscord.Haru})
	channel := pick(s.dice, s.channels)
	recent := pick(s.dice, s.lines[max(len(s.lines)-3, 0):])
	switch roll := s.dice.IntN(10); {
	case roll == 0 && !recent.isDeleted:
		s.discord.Delete(recent.id)
		recent.isDeleted = true
		recent.isWithdrawn = true
		s.removed[recent.secret] = len(s.lines)
	case roll == 1 && !recent.isDeleted:
		s.removed[recent.secret] = len(s.lines)
		recent.secret = s.newSecret()
		s.discord.Edit(recent.id, recent.text())
	case roll == 2 && isRunning:
		s.forget(author, channel, pick(s.dice, []string{"me", "me", "everywhere"}))
	default:
		s.say(author, channel, roll%2 == 0)
	}
}

func (s *soak) forget(author fakediscord.Person, channel, scope string) {
	confirm := s.discord.Command(author, channel, "forget scope:"+scope)
	s.discord.Press(author, channel, confirm.Controls()[0])
	for _, line := range s.lines {
		if line.author.ID == author.ID && (line.channel == channel || scope == "everywhere") {
			line.isWithdrawn = true
			s.erased[line.secret] = s.firstBarred(line.secret)
		}
	}
}

// firstBarred returns the first request that may not have a secret, or -1 if that is not yet fixed.
func (s *soak) firstBarred(secret string) int {
	if first, found := s.erased[secret]; found {
		return first
	}
	return -1
}

// barFromNow has the next request be the first that may have none of the secrets erased so far.
// Until a kill, a request that an erasure has stopped may still be on its way.
func (s *soak) barFromNow() {
	for secret, first := range s.erased {
		if first < 0 {
			s.erased[secret] = len(s.model.Requests())
		}
	}
}

// pause waits for nothing. It makes acts and kills find the turns at different stages.
func (s *soak) pause(most time.Duration) { time.Sleep(time.Duration(s.dice.Int64N(int64(most)))) }

func (s *soak) liveAndDie() {
	for range s.dice.IntN(2) {
		s.act(false)
	}
	bot := s.start()
	s.barFromNow()
	for range s.dice.IntN(7) {
		s.pause(15 * time.Millisecond)
		s.act(true)
	}
	s.pause(30 * time.Millisecond)
	bot.kill()
}

// answers returns how many standing posts answer each line, and the posts that are not whole.
func (s *soak) answers() (counts []int, halves []string) {
	counts = make([]int, len(s.lines))
	for _, channel := range s.channels {
		for _, content := range s.contents(channel) {
			if !strings.Contains(content, replyEnd) {
				halves = append(halves, content)
			}
			for _, line := range s.lines {
				counts[line.number] += strings.Count(content, fmt.Sprintf("re%d;", line.number))
			}
		}
	}
	return counts, halves
}

// audit lets the bot finish its work, stops it, and checks all that has happened.
func (s *soak) audit() {
	bot := s.start()
	s.barFromNow()
	// A line is answered only after all that came before it in its channel.
	for range 2 {
		for _, channel := range s.channels {
			s.say(fakediscord.Aki, channel, false)
		}
		testkit.Eventually(s.TB, "the last lines' replies", func() bool {
			counts, _ := s.answers()
			return !slices.Contains(counts[len(counts)-len(s.channels):], 0)
		})
	}
	s.stop(bot)
	for secret := range s.removed {
		s.erased[secret] = s.firstBarred(secret)
	}
	s.barFromNow()

	s.auditPosts()
	s.auditSecrets()
	if s.Failed() {
		for _, channel := range s.channels {
			s.Logf("channel %s has the posts %+v", channel, s.discord.Posts(channel))
		}
	}
}

func (s *soak) auditPosts() {
	counts, halves := s.answers()
	if halves != nil {
		s.Errorf("replies were left in half: %q", halves)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, line := range s.lines {
		if n := counts[line.number]; n > 1 || n == 0 && !line.isWithdrawn {
			s.Errorf("%+v was answered %d times", *line, n)
		}
		if n := s.walks[line.number]; n > 1 {
			s.Errorf("the skill ran %d times for %+v", n, *line)
		}
	}
}

func (s *soak) auditSecrets() {
	for i, req := range s.model.Requests() {
		newest := 0
		for _, ask := range soakAsk.FindAllStringSubmatch(req.Text(), -1) {
			number, _ := strconv.Atoi(ask[1])
			newest = max(newest, number)
		}
		for _, secret := range soakSecret.FindAllString(req.Text(), -1) {
			firstRequest, isErased := s.erased[secret]
			firstLine, isRemoved := s.removed[secret]
			if isErased && i >= firstRequest || isRemoved && newest >= firstLine {
				s.Errorf("%s was erased, and is in request %d:\n%s", secret, i, req.Text())
				return
			}
		}
	}
	// PostgreSQL keeps dead rows in its files, so only the records can be checked there.
	held, _ := os.ReadFile(filepath.Join(s.dir, "omen.db"))
	if held == nil {
		for _, channel := range s.channels {
			held = append(held, s.expect(0, "", "memory", "export", "--channel", channel).stdout...)
		}
	}
	found := soakSecret.FindAllString(string(held), -1)
	testkit.Contains(s.TB, strings.Join(found, " "), s.lines[len(s.lines)-1].secret)
	for _, secret := range slices.Compact(slices.Sorted(slices.Values(found))) {
		if _, isErased := s.erased[secret]; isErased {
			s.Errorf("%s was erased, and is still stored", secret)
		}
	}
}
