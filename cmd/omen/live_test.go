package main

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"omen"
	"omen/agent"
	"omen/internal/fakediscord"
	"omen/internal/testkit"
)

// live is an install whose model is a real one, behind a tap.
type live struct {
	*install
	mu       sync.Mutex
	inFlight int
	chats    int
	quietAt  time.Time
	latest   string // body of a chat request
}

func newLive(t *testing.T) *live {
	address, model := testkit.Live(t)
	target, err := url.Parse(strings.TrimSuffix(address, "/v1"))
	testkit.Must(t, err)
	l := &live{install: &install{TB: t, dir: t.TempDir(), discord: fakediscord.New(t)}}
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }}
	tap := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		l.count(1, func() {
			if strings.HasSuffix(r.URL.Path, "/chat/completions") {
				l.chats++
				l.latest = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(string(body))
			}
		})
		defer l.count(-1, func() { l.quietAt = time.Now() })
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(tap.Close)
	l.set("OPENAI_BASE_URL="+tap.URL, "OMEN_MODEL="+model, "DISCORD_API_URL="+l.discord.URL, "DISCORD_TOKEN="+fakediscord.Token)
	l.withWeb()
	// A small model may loop for thousands of tokens, at a few a second.
	l.write("personas.yaml", strings.ReplaceAll(omen.Personas, "\n    prompt:", "\n    max_tokens: 60\n    prompt:"))
	return l
}

func (l *live) count(change int, also func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.inFlight += change
	also()
}

// settle waits until the model has been left alone for a while, and returns the
// last chat request.
func (l *live) settle() (request string) {
	began := time.Now()
	testkit.Eventually(l.TB, "the model to finish", func() (quiet bool) {
		l.count(0, func() {
			request, quiet = l.latest, l.inFlight == 0 && min(time.Since(began), time.Since(l.quietAt)) > 2*time.Second
		})
		return quiet
	})
	return request
}

// say returns the reply and its request. A small model may miss a skill, which
// is logged, but it must answer, and with no markup.
func (l *live) say(text string, notes ...string) (reply, request string) {
	l.Helper()
	before := len(l.discord.Posts(general))
	l.discord.Say(aki, general, fakediscord.Mention+text)
	testkit.Eventually(l.TB, "a reply", func() bool { return len(l.discord.Posts(general)) > before })
	request = l.settle()
	for _, post := range l.discord.Posts(general)[before:] {
		reply += post.Content() + "\n"
		for _, markup := range []string{"⚠️", "<tool", "</tool", "<message", "<note", "<memory", "<|", `"arguments"`} {
			if slices.ContainsFunc(post.Versions, func(v string) bool { return strings.Contains(v, markup) }) {
				l.Errorf("%q reached the channel", markup)
			}
		}
	}
	l.Logf("> %s\n%s", text, reply)
	for _, note := range notes {
		if !strings.Contains(reply, "-# "+note) {
			l.Logf("missed: %s", note)
		}
	}
	return reply, request
}

func TestLiveConversation(t *testing.T) {
	l := newLive(t)
	bot := l.start()
	l.say("Hello!")
	l.say("Tell my fortune, please.", "🔮")
	l.say("I want to play rock paper scissors.", "🎭 Janken Boy")
	l.say("Rock!", "✊")
	l.say("Now switch to the fortune teller and tell my fortune, based on that game.", "🎭 Fortune Teller", "🔮")
	l.discord.Command(aki, general, "bye")
	l.settle()
	l.stop(bot)

	bot = l.start()
	_, request := l.say("What did we do last time?")
	_, memory, found := strings.Cut(request, "<memory>")
	memory, _, _ = strings.Cut(memory, "</memory>")
	if l.Logf("memory: %s", memory); !found {
		l.Errorf("no summary in the prompt: %s", request)
	}
	l.discord.Press(admin, general, l.discord.Command(admin, general, "forget scope:channel").Controls()[0])
	l.settle()
	_, request = l.say("こんばんは。今日の運勢を占ってください。", "🔮")
	testkit.Lacks(t, request, "<memory>", "last time")
	l.Log(bot.log)
}

func TestLiveMemory(t *testing.T) {
	l := newLive(t)
	// A small model that has a skill uses it for everything.
	l.write("personas.yaml", "personas: {nagi: {name: Nagi, prompt: You are a friendly lighthouse keeper.}}")
	bot := l.start()
	l.say("By the way, my cat is called Mochi, and I keep bees.")
	l.discord.Command(aki, general, "bye")
	l.settle()
	l.Log(l.discord.Command(aki, general, "memory").Content)
	l.stop(bot)

	l.start()
	reply, _ := l.say("What is my cat called?")
	testkit.Contains(t, reply, "Mochi")
}

func TestLiveChoices(t *testing.T) {
	l := newLive(t)
	timeline := l.expect(0, "", "life", "--persona", "masaru", "--days", "4", "--seed", "2").stdout
	l.Log(timeline)
	testkit.Lacks(t, timeline, "of which 0 were valid")
}

var smallQuestions = strings.Split(`Hello!|How are you today?|What are you up to?|What do you like to eat?|I had a long day at work.|Do you dream?|`+
	`It is raining here.|What is two plus two?|Tell me about your flat.|I lost my umbrella.|Which season do you like best?|My cat is asleep.|`+
	`Are you ever sad?|I am learning the guitar.|Explain what a battery is.|What did you see at the station?|I burnt my dinner.|Do you have friends?|`+
	`Recommend me a hobby.|I have an exam tomorrow.|Is it hard being a robot?|Everyone is into bouldering now.|What is your job like?|`+
	`Do you like music?|I cannot decide on a holiday.|Tell me a joke.|What makes good ramen?|I feel a bit lonely.|What will you do tomorrow?|That was fun.`, "|")

func TestLiveReflection(t *testing.T) {
	for _, reflect := range []string{"false", "true"} {
		l := newLive(t)
		l.write("personas.yaml", strings.Replace(omen.Personas, "  masaru:\n", "  masaru:\n    max_tokens: 50\n    reflect: "+reflect+"\n", 1))
		// Locked, the model cannot hand the talk to another character.
		got := l.run("/channel lock:true\n"+strings.Join(smallQuestions, "\n")+"\n", "chat", "--persona", "masaru", "--trace")
		l.Log(got.stdout, got.stderr)

		var archive agent.Archive
		testkit.Must(t, json.Unmarshal([]byte(l.expect(0, "", "memory", "export", "--channel", "terminal").stdout), &archive))
		replies, kept, distinct := 0, 0, map[string]bool{}
		for _, m := range archive.Messages {
			if m.IsReply() {
				replies, distinct[m.Said()] = replies+1, true
			}
			if m.IsReply() && strings.Contains(m.Said(), "メカ") {
				kept++
			}
		}
		l.Logf("reflect %s: %d of %d replies keep メカ, and %d are distinct", reflect, kept, replies, len(distinct))
		if replies == 0 {
			t.Error("Masaru never answered")
		}
	}
}
