package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

const imageKey = "the-image-key"

// withPainter gives the install an image server of its own.
func (in *install) withPainter() *fakemodel.Painter {
	server := fakemodel.New(in.TB, nil)
	in.set("OMEN_IMAGE_MODEL=gpt-image-2", "OMEN_IMAGE_URL="+server.URL, "OMEN_IMAGE_KEY="+imageKey)
	return server.Paint()
}

// newDrawingInstall has a model that draws whatever follows "draw ", and then repeats the result.
func newDrawingInstall(t *testing.T) (*install, *fakemodel.Painter) {
	in := newInstall(t)
	in.model.Answer(func(req fakemodel.Request) fakemodel.Answer {
		answer := actor(req)
		if _, subject, isAsked := strings.Cut(answer.Text, "Heard: draw "); isAsked && len(req.Tools) > 0 {
			return fakemodel.Use("draw_picture", `{"description":"`+subject+`"}`)
		}
		return answer
	})
	return in, in.withPainter()
}

func (in *install) pictures() []fakediscord.Post {
	return slices.DeleteFunc(in.discord.Posts(general), func(p fakediscord.Post) bool { return p.File == nil })
}

// beginDrawing returns once members can see that a picture is being drawn, which lasts until finish is called.
func (in *install) beginDrawing(painter *fakemodel.Painter) (asked string, finish func()) {
	hold := make(chan struct{})
	painter.Answer(func(fakemodel.ImageRequest) fakemodel.Answer { return fakemodel.Answer{Hold: hold} })
	asked = in.discord.Say(aki, general, fakediscord.Mention+"draw a cat")
	in.awaitPostWith(general, "🎨 Drawing…")
	testkit.Eventually(in.TB, "the request for a picture", func() bool { return len(painter.Requests()) == 1 })
	return asked, func() { close(hold) }
}

func TestAPictureBelongsToItsReply(t *testing.T) {
	in, painter := newDrawingInstall(t)
	in.discord.SetFaults(fakediscord.Faults{Webhooks: true})
	_, link := in.startWithStudio()
	in.discord.Command(admin, general, "channel style:story")
	in.discord.Say(aki, general, fakediscord.Mention+"draw a selfie with マサル and a robot")
	in.awaitPostWith(general, "🎨 Drew a picture")
	picture := in.pictures()[0]
	testkit.Equal(t, []any{picture.Speaker, picture.File.Data}, []any{"Fortune Teller", fakemodel.SmallPNG()})
	testkit.Contains(t, painter.Requests()[0].Prompt, "silver-haired woman", "マサル: A pale blue metal robot")

	for _, count := range []string{"2/2", "3/3"} {
		in.discord.Command(aki, general, "retry")
		in.discord.AwaitPost(general, func(p fakediscord.Post) bool { return len(p.Buttons) > 1 && p.Buttons[1].Label == count })
	}
	testkit.Eventually(t, "the old takes' posts to go", func() bool { return len(in.discord.Posts(general)) == 2 })
	in.discord.PressOnPost(aki, in.discord.Posts(general)[1], "◀")
	in.discord.AwaitPost(general, func(p fakediscord.Post) bool { return len(p.Buttons) > 1 && p.Buttons[1].Label == "2/3" })
	testkit.Equal(t, []int{len(in.pictures()), len(painter.Requests())}, []int{1, 1})
	testkit.Contains(t, in.discord.Command(aki, general, "usage").Content, "**Pictures today**\nHere: 1 of 50\nYou: 1 of 10")
	page := signIn(t, link).page(serverPage)
	testkit.Contains(t, page, "1 of 50")
	testkit.Lacks(t, page, "Audio today")

	in.discord.Command(aki, general, "undo")
	testkit.Equal(t, len(in.discord.Posts(general)), 0)
}

func TestRequestsForAPictureFitTheSpecifications(t *testing.T) {
	discord := readSpec(t, "specs/discord-openapi.json")
	openAI := readSpec(t, "specs/openai-openapi.json")
	in, painter := newDrawingInstall(t)
	in.set("OMEN_IMAGE_MODEL=dall-e-3")
	in.start()
	in.ask(aki, general, "draw a 猫", "🎨")
	openAI.check(t, "POST", "/images/generations", painter.Requests()[0].Raw)
	for _, req := range in.discord.Requests() {
		discord.check(t, req.Method, req.Path, req.Body)
	}
}

func TestWithNoPictureTheCauseIsGivenAndTheTalkGoesOn(t *testing.T) {
	in, painter := newDrawingInstall(t)
	in.set("OMEN_DAILY_PICTURES=5")
	bot := in.start()
	for notice, answer := range map[string]fakemodel.Answer{
		"content filter":       fakemodel.Refuse(400, "moderation_blocked"),
		"refused the request":  fakemodel.Refuse(400, "no"),
		"account is not right": fakemodel.Refuse(401, "Incorrect API key: "+imageKey),
		"down or busy":         fakemodel.Refuse(503, "loading"),
	} {
		painter.Answer(func(fakemodel.ImageRequest) fakemodel.Answer { return answer })
		testkit.Contains(t, in.ask(aki, general, "draw a cat", "-# 🎨 The image service"), "there is no picture", notice)
	}
	painter.Answer(func(fakemodel.ImageRequest) fakemodel.Answer { return fakemodel.Answer{} })
	in.ask(aki, general, "draw a cat", "Drew a picture") // The refusals have not used up the member's one picture.
	in.ask(aki, general, "draw a dog", "-# 🎨 You have had your share")
	in.discord.SetOverwrites(general, fakediscord.Overwrite{ID: fakediscord.BotID, Deny: fakediscord.AttachFiles})
	in.ask(fakediscord.Haru, general, "draw a dog", "-# 🎨 No picture was drawn, as the bot lacks the Attach Files")
	testkit.Equal(t, []int{len(in.pictures()), len(painter.Requests())}, []int{1, 5})
	testkit.Lacks(t, bot.log.String(), imageKey)
}

func TestAModelThatCallsAgainGetsNoSecondRequest(t *testing.T) {
	in, painter := newDrawingInstall(t)
	painter.Answer(func(fakemodel.ImageRequest) fakemodel.Answer { return fakemodel.Answer{Body: "{}"} })
	draw := fakemodel.Use("draw_picture", `{"description":"a cat"}`)
	in.model.Answer(fakemodel.Script(draw, draw, fakemodel.Say("Sorry.")))
	testkit.Contains(t, in.expect(0, "draw a cat\n", "chat").stdout, "no usable picture", "Only one picture")
	testkit.Equal(t, len(painter.Requests()), 1)
}

func TestAKillWhileDrawingPaysOnceAndClaimsNoPicture(t *testing.T) {
	in, painter := newDrawingInstall(t)
	bot := in.start()
	in.beginDrawing(painter)
	bot.kill()
	in.start()
	testkit.Contains(t, in.awaitPostWith(general, "-# 🎨 The drawing was interrupted").Content(), "there is no picture")
	testkit.Equal(t, []int{len(in.pictures()), len(painter.Requests())}, []int{0, 1})
}

func TestAPictureThatWasPostedJustBeforeAKillIsFound(t *testing.T) {
	in, painter := newDrawingInstall(t)
	in.discord.SetFaults(fakediscord.Faults{Webhooks: true})
	discord, err := url.Parse(in.discord.URL)
	testkit.Must(t, err)
	// Discord takes the picture, and the bot never hears so.
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(discord) },
		ModifyResponse: func(resp *http.Response) error {
			if strings.HasPrefix(resp.Request.Header.Get("Content-Type"), "multipart/") {
				io.Copy(io.Discard, resp.Body)
				<-resp.Request.Context().Done()
			}
			return nil
		},
	})
	t.Cleanup(proxy.Close)
	in.set("DISCORD_API_URL=" + proxy.URL)
	bot := in.start()
	in.discord.Say(aki, general, fakediscord.Mention+"draw a cat")
	in.discord.AwaitPost(general, func(p fakediscord.Post) bool { return p.File != nil })
	bot.kill()

	in.start()
	in.awaitPostWith(general, "-# 🎨 Drew a picture")
	testkit.Equal(t, []int{len(in.pictures()), len(painter.Requests())}, []int{1, 1})
	in.discord.Command(aki, general, "undo")
	testkit.Equal(t, len(in.discord.Posts(general)), 0)
}

func TestAMemberMayActWhileAPictureIsDrawn(t *testing.T) {
	t.Run("an edit keeps the picture", func(t *testing.T) {
		in, painter := newDrawingInstall(t)
		in.start()
		asked, finish := in.beginDrawing(painter)
		in.discord.Edit(asked, fakediscord.Mention+"draw a dog")
		in.ask(aki, in.discord.NewThread(general, fakediscord.PublicThread, true), "hello", "Heard") // The edit has arrived by now.
		finish()
		in.awaitPostWith(general, "The picture is posted")
		testkit.Lacks(t, in.pictures()[0].File.Description, "cat")
		testkit.Equal(t, []int{len(in.pictures()), len(painter.Requests())}, []int{1, 1})
		in.discord.Command(aki, general, "undo")
		testkit.Equal(t, len(in.pictures()), 0)
	})
	t.Run("a deletion ends the wait and leaves no picture", func(t *testing.T) {
		in, painter := newDrawingInstall(t)
		in.start()
		asked, _ := in.beginDrawing(painter)
		in.discord.Delete(asked)
		in.ask(aki, general, "hello", "Heard")
		testkit.Equal(t, []int{len(in.discord.Posts(general)), len(painter.Requests())}, []int{1, 1})
	})
	t.Run("a stop ends the wait", func(t *testing.T) {
		in, painter := newDrawingInstall(t)
		in.start()
		in.beginDrawing(painter)
		in.discord.Command(aki, general, "stop")
		in.awaitPostWith(general, "-# 🎨 The drawing was interrupted")
	})
}

func TestAFailedRetryKeepsThePictureThatItPaidFor(t *testing.T) {
	in, painter := newDrawingInstall(t)
	draw := fakemodel.Use("draw_picture", `{"description":"a cat"}`)
	in.model.Answer(fakemodel.Script(fakemodel.Say("No."), draw, fakemodel.Refuse(401, "bad key"), fakemodel.Say("There.")))
	in.start()
	in.ask(aki, general, "draw a cat", "No.")
	in.discord.Command(aki, general, "retry")
	in.awaitPostWith(general, "API key")
	in.discord.Command(aki, general, "retry")
	testkit.Contains(t, in.awaitPostWith(general, "There.").Content(), "Drew a picture")
	in.discord.Command(aki, general, "undo")
	testkit.Equal(t, []int{len(in.discord.Posts(general)), len(painter.Requests())}, []int{0, 1})
}

func TestTheTerminalSavesASelfieInRoutedMode(t *testing.T) {
	in, painter := newDrawingInstall(t)
	in.set("OMEN_TOOL_MODE=routed", "OMEN_LANG=ja")
	chat := in.expect(0, "自撮り送って\n", "chat", "--persona", "masaru")
	saved, err := filepath.Glob(filepath.Join(in.dir, "drawing-*.png"))
	testkit.Must(t, err)
	testkit.Equal(t, len(saved), 1)
	testkit.Contains(t, chat.stdout, "📎 "+filepath.Base(saved[0]), "🎨 絵を描きました")
	testkit.Contains(t, painter.Requests()[0].Prompt, "マサルの自撮り\nマサル: A pale blue metal robot")
	testkit.Contains(t, in.model.Requests()[0].Text(), "「完成！どうぞ」から始めて")
}

func TestDrawingIsNotOfferedWithoutAModel(t *testing.T) {
	in, painter := newDrawingInstall(t)
	in.set("OMEN_IMAGE_MODEL=off")
	testkit.Contains(t, in.expect(0, "draw a cat\n", "chat").stdout, "you cannot draw")
	testkit.Equal(t, in.model.Requests()[0].Offers("draw_picture"), false)
	testkit.Equal(t, len(painter.Requests()), 0)
}

func TestCheckDrawsNothing(t *testing.T) {
	in := newInstall(t)
	painter := in.model.Paint()
	in.set("OMEN_IMAGE_MODEL=gpt-image-2")
	testkit.Contains(t, in.expect(0, "", "check").stdout, "does not list gpt-image-2")
	testkit.Equal(t, len(painter.Requests()), 0)

	strict := fakemodel.New(t, nil)
	strict.Handle("/v1/models", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, fakemodel.Refuse(0, "Incorrect API key: "+imageKey).Body, http.StatusUnauthorized)
	})
	in.set("OMEN_IMAGE_URL="+strict.URL, "OMEN_IMAGE_KEY="+imageKey, "OMEN_LANG=ja")
	in.write("personas.yaml", "personas:\n  solo: {name: ソロ, prompt: p}\n")
	report := in.expect(1, "", "check").stdout
	testkit.Contains(t, report, "OMEN_IMAGE_KEY が正しいか", "draw_picture があるキャラクターがいません")
	testkit.Lacks(t, report, imageKey)
}
