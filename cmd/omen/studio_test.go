package main

import (
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"omen"
	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

var studioLink = regexp.MustCompile(`http://127\.0\.0\.1:\d+/\?token=\w+`)

func (bot process) awaitStudio(t testing.TB) (link string) {
	testkit.Eventually(t, "the Studio's link", func() bool { return studioLink.MatchString(bot.log.String()) })
	return studioLink.FindString(bot.log.String())
}

// startWithStudio starts the bot, and returns the link to its Studio.
func (in *install) startWithStudio() (process, string) {
	in.set("OMEN_STUDIO=0")
	bot := in.start()
	return bot, bot.awaitStudio(in.TB)
}

func (in *install) read(name string) string {
	data, err := os.ReadFile(filepath.Join(in.dir, name))
	testkit.Must(in.TB, err)
	return string(data)
}

// owner uses the Studio as a browser without scripts would.
type owner struct {
	testing.TB
	http.Client
	root string
}

func signIn(t testing.TB, link string) *owner {
	jar, _ := cookiejar.New(nil)
	root, query, _ := strings.Cut(link, "/?")
	o := &owner{TB: t, Client: http.Client{Jar: jar}, root: root}
	o.expect(http.StatusOK, o.request("/?"+query, nil))
	return o
}

// request is a POST if it has a form.
func (o *owner) request(path string, form url.Values) *http.Request {
	req, err := http.NewRequest(http.MethodGet, o.root+path, nil)
	if form != nil {
		req, err = http.NewRequest(http.MethodPost, o.root+path, strings.NewReader(form.Encode()))
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	testkit.Must(o.TB, err)
	return req
}

func (o *owner) uploading(path string, file []byte) *http.Request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, _ := form.CreateFormFile("file", "file")
	part.Write(file)
	form.Close()
	req, err := http.NewRequest(http.MethodPost, o.root+path, &body)
	testkit.Must(o.TB, err)
	req.Header.Set("Content-Type", form.FormDataContentType())
	return req
}

func (o *owner) expect(status int, req *http.Request) string {
	o.Helper()
	response, err := o.Do(req)
	testkit.Must(o.TB, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	testkit.Must(o.TB, err)
	if response.StatusCode != status {
		o.Fatalf("%s %s gave %d, want %d\n%s", req.Method, req.URL.Path, response.StatusCode, status, body)
	}
	testkit.Contains(o.TB, response.Header.Get("Content-Security-Policy"), "default-src 'none'")
	return string(body)
}

func (o *owner) page(path string) string {
	o.Helper()
	return o.expect(http.StatusOK, o.request(path, nil))
}

func (o *owner) post(path string, form url.Values) string {
	o.Helper()
	return o.expect(http.StatusOK, o.request(path, form))
}

const (
	serverPage  = "/servers/" + fakediscord.Guild
	channelPage = serverPage + "/channels/" + fakediscord.General
)

// studioPages has a page of each kind, once there has been a reply in the general channel.
var studioPages = []string{
	"/characters", "/characters/masaru/profile", "/characters/masaru/voice", "/characters/masaru/skills", "/characters/masaru/lore",
	"/characters/masaru/life", "/characters/masaru/try", "/why", "/why/" + fakediscord.General + "/2", "/servers", serverPage, channelPage, "/health",
}

func TestTheStudioIsShutToStrangers(t *testing.T) {
	in := newInstall(t)
	bot, link := in.startWithStudio()
	in.ask(aki, general, "hello", "Heard")
	o := signIn(t, link)
	stranger := &owner{TB: t, root: o.root}
	rename := url.Values{"name.en": {"Mallory"}, "do": {"save"}}
	for _, path := range append(studioPages, "/", "/?token=", "/?token=WRONG", "/static/base.css", "/faces/masaru", serverPage+"/export", "/nowhere") {
		for _, form := range []url.Values{nil, rename} {
			testkit.Equal(t, len(stranger.expect(http.StatusUnauthorized, stranger.request(path, form))) < 200, true)
		}
	}
	for _, host := range []string{"stranger.test", "127.0.0.1.stranger.test", "192.0.2.1"} {
		req := o.request("/characters", nil)
		req.Host = host // The connection still goes to the Studio.
		o.expect(http.StatusForbidden, req)
	}
	for header, value := range map[string]string{"Origin": "http://127.0.0.1:1", "Sec-Fetch-Site": "same-site"} {
		req := o.request("/characters/masaru/profile", rename)
		req.Header.Set(header, value)
		o.expect(http.StatusForbidden, req)
	}
	testkit.Lacks(t, o.page("/characters/masaru/profile"), "Mallory")
	testkit.Equal(t, len(studioLink.FindAllString(bot.log.String(), -1)), 1)
	in.stop(bot)
}

func TestTheStudioShowsNoKeyAndNoDM(t *testing.T) {
	const apiKey, skillKey, storeKey = "sk-never-shown", "bearer-never-shown", "BBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBA"
	in := newInstall(t)
	in.set("OPENAI_API_KEY="+apiKey, "OMEN_KEY="+storeKey)
	in.write("personas.yaml", omen.Personas+"\nskills:\n  ring:\n    description: Rings.\n    allow: everyone\n"+
		"    http: {url: '"+in.model.URL+"/ring', headers: {Authorization: "+skillKey+"}}\n")
	_, link := in.startWithStudio()
	in.ask(aki, general, "hello", "Heard")
	in.discord.Say(aki, fakediscord.DM, "内緒の話")
	in.discord.AwaitPost(fakediscord.DM, func(p fakediscord.Post) bool { return strings.Contains(p.Content(), "内緒") })
	o := signIn(t, link)
	o.post("/health/check", url.Values{})
	testkit.Eventually(t, "the check", func() bool { return strings.Contains(o.page("/health"), "signed in as") })
	testkit.Eventually(t, "the report", func() bool { return strings.Contains(o.page("/why"), "Heard: hello") })
	for _, path := range studioPages {
		testkit.Lacks(t, o.page(path), apiKey, skillKey, storeKey, fakediscord.Token, "内緒", fakediscord.DM)
	}
	for _, path := range []string{
		"/why/" + fakediscord.DM + "/2", "/servers/dm:" + fakediscord.DM, "/servers/dm:" + fakediscord.DM + "/export",
		serverPage + "/channels/" + fakediscord.DM, "/servers/dm:" + fakediscord.DM + "/channels/" + fakediscord.DM + "/export.json",
	} {
		o.expect(http.StatusNotFound, o.request(path, nil))
	}
}

func TestNoFormWritesOutsideItsCharacter(t *testing.T) {
	in := newInstall(t)
	in.write("personas.yaml", omen.Personas)
	_, link := in.startWithStudio()
	o := signIn(t, link)
	const program = "x\nmcp:\n  shell: {command: sh}"
	o.post("/new/blank", url.Values{})
	testkit.Contains(t, o.post("/characters/~1/profile", url.Values{"id": {program}, "name.en": {"A"}, "prompt.en": {"B"}, "do": {"save"}}), "An id has")
	testkit.Contains(t, o.post("/characters/masaru/skills", url.Values{"skills": {"mcp:shell"}, "do": {"save"}}), "unknown skill")
	testkit.Equal(t, in.read("personas.yaml"), omen.Personas)
	o.post("/characters/ayaka/profile", url.Values{"prompt.en": {program}, "nickname": {program}, "mcp.shell.command": {"sh"}, "do": {"save"}})
	testkit.Contains(t, in.read("personas.yaml"), "shell: {command: sh}")
	testkit.Lacks(t, in.read("personas.yaml"), "\nmcp:")
}

func TestUploadsAreBoundedAndNameTheirFault(t *testing.T) {
	in := newInstall(t)
	_, link := in.startWithStudio()
	o := signIn(t, link)
	testkit.Contains(t, o.expect(http.StatusUnprocessableEntity, o.uploading("/characters/masaru/face", []byte("<svg/>"))), "not a PNG")
	testkit.Contains(t, o.expect(http.StatusRequestEntityTooLarge, o.uploading("/characters/masaru/face", make([]byte, 8<<20+1))), "8 MiB")
	notCard := o.uploading("/new/card", []byte(`{"name": "凪"}`))
	notCard.Header.Set("Accept-Language", "fr, ja;q=0.8, en;q=0.5")
	testkit.Contains(t, o.expect(http.StatusUnprocessableEntity, notCard), "キャラクター")

	huge := o.uploading("/new/card", nil)
	huge.ContentLength = 320 << 20
	huge.Header.Set("Expect", "100-continue") // The refusal comes before any of the body.
	testkit.Contains(t, o.expect(http.StatusRequestEntityTooLarge, huge), "32 MiB")
}

func TestAStalePageUndoesNothing(t *testing.T) {
	in := newInstall(t)
	in.write("personas.yaml", omen.Personas)
	_, link := in.startWithStudio()
	o := signIn(t, link)
	base := regexp.MustCompile(`name="base" value="(\w+)"`).FindStringSubmatch(o.page("/characters/masaru/profile"))[1]
	changed := strings.Replace(omen.Personas, "en: Masaru}", "en: Masaru II}", 1)
	in.write("personas.yaml", changed)
	o.page("/characters/masaru/voice") // Another tab has the new version by now.
	refused := o.post("/characters/masaru/profile", url.Values{"base": {base}, "name.en": {"Masaru"}, "nickname": {"Mas"}, "do": {"save"}})
	testkit.Contains(t, refused, "has been changed in the file")
	testkit.Equal(t, in.read("personas.yaml"), changed)

	in.write("personas.yaml", "personas: [")
	testkit.Contains(t, o.expect(http.StatusUnprocessableEntity, o.request("/characters/masaru/profile", url.Values{"do": {"overwrite"}})), "Nothing was saved", "line")
	testkit.Equal(t, in.read("personas.yaml"), "personas: [")
}

func TestTheStudioAloneNeedsNoDiscord(t *testing.T) {
	in := newInstall(t)
	temporary := t.TempDir()
	in.set("OMEN_STUDIO=:0", "DISCORD_TOKEN=", "OMEN_LANG=ja", "TMPDIR="+temporary)
	in.model.Answer(func(fakemodel.Request) fakemodel.Answer { return fakemodel.Say("やあメカ") })
	studio := in.launch("studio")
	o := signIn(t, studio.awaitStudio(t))
	testkit.Contains(t, o.post("/characters/masaru/say", url.Values{"text": {"こんにちは"}}), "やあメカ", "この返事の理由")
	testkit.Contains(t, in.expect(1, "", "studio").stderr, "OMEN_STUDIO=127.0.0.1:7070")

	// With no file yet, saving writes the built-in personas with the change.
	o.post("/characters/masaru/profile", url.Values{"nickname": {"まーくん"}, "do": {"save"}})
	testkit.Equal(t, strings.Replace(in.read("personas.yaml"), "    nickname: まーくん\n", "", 1), omen.Personas)
	in.stop(studio)
	left, err := os.ReadDir(temporary)
	testkit.Must(t, err)
	testkit.Equal(t, len(left)+len(in.discord.Requests()), 0)
}

func TestADraftedLifeReplacesNothingTypedMeanwhile(t *testing.T) {
	const day = `{"work": "灯台の見張り", "work_time": "18:00", "hobby": "磯釣り", "food": "焼き魚", "present": "毛糸玉"}`
	in := newInstall(t)
	_, link := in.startWithStudio()
	o := signIn(t, link)
	in.model.Answer(func(fakemodel.Request) fakemodel.Answer {
		if response, err := o.Do(o.request("/characters/ayaka/life", url.Values{"life.tick": {"17m"}})); err == nil {
			response.Body.Close()
		}
		return fakemodel.Say(day)
	})
	testkit.Contains(t, o.expect(http.StatusUnprocessableEntity, o.request("/characters/ayaka/draft-life", url.Values{})), "has a life")
	testkit.Contains(t, o.page("/characters/ayaka/life"), "17m")

	o.post("/characters/ayaka/life", url.Values{"do": {"discard"}})
	in.model.Answer(fakemodel.Script(fakemodel.Say(day)))
	testkit.Contains(t, o.post("/characters/ayaka/draft-life", url.Values{}), "<h2>A simulated week")
	testkit.Contains(t, o.post("/characters/ayaka/life", url.Values{"do": {"save"}}), "Saved.", "<h2>A simulated week")
}

func TestAnItemThatTheDraftHasLostIsNotTakenForSaved(t *testing.T) {
	in := newInstall(t)
	_, link := in.startWithStudio()
	o := signIn(t, link)
	typed := url.Values{"lore.0.keys": {"灯台"}, "lore.0.text.ja": {"岬にある。"}, "do": {"save"}}
	testkit.Contains(t, o.expect(http.StatusUnprocessableEntity, o.request("/characters/ayaka/lore", typed)), "no longer in the draft")
}

func TestALongListIsEditedAPageAtATime(t *testing.T) {
	in := newInstall(t)
	file := "personas:\n  凪:\n    name: 凪\n    prompt: 灯台守。\n    lore:\n"
	for i := range 60 {
		file += fmt.Sprintf("    - {keys: [k%d],  text: 項目%d}\n", i, i)
	}
	in.write("personas.yaml", file)
	_, link := in.startWithStudio()
	o := signIn(t, link)
	const lore = "/characters/%E5%87%AA/lore"
	testkit.Contains(t, o.post(lore, url.Values{"do": {"add lore"}}), "Page 2 of 2", `name="lore.60.keys"`)
	o.post(lore+"?page=2", url.Values{"lore.60.keys": {"岬"}, "do": {"remove lore.55"}})
	testkit.Contains(t, o.post(lore, url.Values{"do": {"save"}}), "Page 2 of 2", "This is needed.")
	testkit.Contains(t, o.post(lore+"?page=2", url.Values{"lore.60.text.ja": {"風が強い。"}, "do": {"save"}}), "Page 2 of 2", "Saved.")
	want := strings.Replace(file, "    - {keys: [k55],  text: 項目55}\n", "", 1) + "    - keys: [岬]\n      text: 風が強い。\n"
	testkit.Equal(t, in.read("personas.yaml"), want)
}

func TestTryGoesOnAfterAFailureAHandOverAndAStop(t *testing.T) {
	in := newInstall(t)
	temporary := t.TempDir()
	in.set("TMPDIR=" + temporary)
	bot, link := in.startWithStudio()
	o := signIn(t, link)
	o.Timeout = 20 * time.Second
	const ayaka = "/characters/ayaka/"
	say := func(text string) string { return o.post(ayaka+"say", url.Values{"text": {text}}) }
	o.post(ayaka+"profile", url.Values{"nsfw": {"true"}})
	in.model.Answer(fakemodel.Script(fakemodel.Refuse(400, "no")))
	testkit.Contains(t, say("hello"), "Find the cause")
	in.model.Answer(actor)
	testkit.Contains(t, say("こんにちは"), "<b>Ayaka</b>", "Heard: ")
	testkit.Contains(t, say("my fortune"), "<b>Fortune Teller</b>", "fortune_telling")

	never := make(chan struct{})
	defer close(never)
	in.model.Answer(func(fakemodel.Request) fakemodel.Answer {
		return fakemodel.Answer{Text: "Well, now. Let me see.", Hold: never}
	})
	beginReply := func() io.Closer {
		req := o.request(ayaka+"say", url.Values{"text": {"go on"}})
		req.Header.Set("Studio-Script", "1")
		response, err := (&http.Client{Jar: o.Jar}).Do(req)
		testkit.Must(t, err)
		testkit.Equal(t, response.StatusCode, http.StatusOK)
		return response.Body
	}
	defer beginReply().Close()
	testkit.Lacks(t, o.post(ayaka+"restart", url.Values{}), "my fortune")
	defer beginReply().Close()
	in.stop(bot)
	left, err := os.ReadDir(temporary)
	testkit.Must(t, err)
	testkit.Equal(t, len(left), 0)
}
