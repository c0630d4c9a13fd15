package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/fakeweb"
	"omen/internal/testkit"
)

func TestTheRobotOfTheDocs(t *testing.T) {
	in := newInstall(t)
	var moves testkit.Log
	in.web.Mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintln(&moves, r.URL.Path, string(body), r.Header.Get("Authorization"))
	})
	docs, err := os.ReadFile("../../docs/skills.md")
	testkit.Must(t, err)
	example := regexp.MustCompile("(?s)```yaml\n(personas:.*?)```").FindSubmatch(docs)[1]
	in.write("personas.yaml", strings.ReplaceAll(string(example), "http://localhost:9000", in.web.URL))
	in.write(".env", "ROBOT_KEY=beep-boop\n")
	in.model.Answer(func(req fakemodel.Request) fakemodel.Answer {
		if req.Last().Role == "tool" {
			return fakemodel.Say(req.Last().Content)
		}
		return fakemodel.Answer{Calls: []fakemodel.Call{{Name: "rotation", Arguments: `{"direction":"left"}`}, {Name: "walk", Arguments: `{"direction":"forward"}`}, {Name: "hand_up"}}}
	})
	in.start()
	in.ask(aki, general, "ぶつかる！曲がって", "may use hand_up")
	const steps = "/turn/left {} Bearer beep-boop\n" + `/walk {"direction":"forward"} Bearer beep-boop` + "\n"
	testkit.Equal(t, moves.String(), steps)

	crew := fakediscord.Object{"member": fakediscord.Object{"roles": []string{"123456789012345678"}}}
	in.discord.Say(aki, general, fakediscord.Mention+"again", crew)
	in.discord.AwaitPost(general, func(p fakediscord.Post) bool { return strings.HasSuffix(p.Content(), "-# ⚙ hand_up") })
	testkit.Equal(t, moves.String(), steps+steps+"/hand {} Bearer beep-boop\n")
}

func TestTheChannelSeesALookUpAndAttachmentsAreFetched(t *testing.T) {
	in := newInstall(t)
	shown := make(chan struct{})
	in.set("OMEN_FETCH_ALLOW=" + in.web.URL)
	in.web.Mux.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		<-shown
		io.WriteString(w, "ゆっくりしたページ")
	})
	in.web.Mux.HandleFunc("/memo.txt", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "添付の中身") })
	in.model.Answer(fakemodel.Script(fakemodel.Use("read_web_page", `{"url":"`+in.web.URL+`/slow"}`), fakemodel.Say("読んだわよ")))
	in.start()
	in.discord.Command(aki, general, "mode persona:tsunko")
	in.discord.Say(aki, general, fakediscord.Mention+"これ読んで <"+in.web.URL+"/slow>", fakediscord.Object{
		"attachments": []fakediscord.Object{{"filename": "memo.txt", "url": in.web.URL + "/memo.txt", "size": 15, "content_type": "text/plain; charset=utf-8"}},
	})
	in.discord.AwaitPost(general, func(p fakediscord.Post) bool { return p.Content() == "-# 📄 ページを読んでいます…" })
	close(shown)
	in.discord.AwaitPost(general, func(p fakediscord.Post) bool {
		return strings.HasPrefix(p.Content(), "読んだわよ\n-# 🔎 [127.0.0.1](<")
	})
	testkit.Contains(t, in.model.Latest().Text(), "添付の中身", "ゆっくりしたページ")
	testkit.Equal(t, len(in.discord.Posts(general)), 1)
}

// withWeb points every look-up at a stand-in.
func (in *install) withWeb() {
	in.web = fakeweb.New(in.TB, time.Now())
	for _, name := range []string{"WEATHER", "GEOCODING", "WIKIPEDIA"} {
		in.set("OMEN_" + name + "_URL=" + in.web.URL)
	}
}
