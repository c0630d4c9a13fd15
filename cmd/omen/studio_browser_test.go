package main

import (
	"archive/zip"
	"encoding/base64"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"omen"
	"omen/agent/persona"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

// hostileText would run or show as something else if a page took it for HTML.
const hostileText = `<img src=x onerror=alert(1)></textarea><script>throw 1</script>`

// tour is the bot with its Studio open in a browser.
type tour struct {
	*install
	*browser
	owner *owner
}

func startTour(t *testing.T) tour {
	chromiumPath(t)
	in := newInstall(t)
	in.write("personas.yaml", omen.Personas)
	_, link := in.startWithStudio()
	return tour{in, openBrowser(t, link), signIn(t, link)}
}

// The steps share one browser, which takes seconds to start.
func TestTheStudioInChromium(t *testing.T) {
	tr := startTour(t)
	for _, step := range []func(*testing.T){
		tr.editAndSave, tr.meetAChangeOnDisk, tr.importAndExportACard, tr.draftFromASentence, tr.tryTheDraft,
		tr.planAWeek, tr.askWhy, tr.lookAfterAServer, tr.checkHealth, tr.readInJapaneseOnAPhone,
	} {
		step(t)
	}
}

func (tr tour) editAndSave(t *testing.T) {
	tr.see(".gallery", "Fortune Teller", "Masaru")
	tr.follow("Tsunko")
	tr.fill("name.en", "Tsunko-san")
	tr.see("#who", "Tsunko-san", "Unsaved")
	tr.follow("^Skills")
	tr.fill("temperature", "hot")
	tr.see("#fault-temperature", `"hot" is not a number from 0 to 2`)
	testkit.Equal(t, *tr.input("temperature").MustAttribute("aria-invalid"), "true")
	tr.follow("^Save$")
	testkit.Equal(t, tr.read("personas.yaml"), omen.Personas)

	tr.fill("temperature", "0.9")
	tr.follow("^Lore")
	tr.follow("Add an entry")
	// The new entry has the cursor, so the keyboard alone can fill it in and save.
	tr.MustInsertText("stapler")
	tr.Keyboard.MustType(input.Tab)
	tr.MustInsertText("It is red.")
	tr.leave(func() { tr.KeyActions().Press(input.ControlLeft).Type(input.KeyS).MustDo() })
	tr.see("#notice", "Saved")
	want := strings.NewReplacer(
		"en: Tsunko}", "en: Tsunko-san}",
		"en: Be tart.}\n", "en: Be tart.}\n    temperature: 0.9\n    lore:\n      - keys: [stapler]\n        text: It is red.\n",
	).Replace(omen.Personas)
	testkit.Equal(t, tr.read("personas.yaml"), want)
	tr.discord.Command(aki, general, "mode persona:tsunko")
	tr.ask(aki, general, "my stapler?", "Heard")
	testkit.Contains(t, tr.model.Latest().Text(), "It is red.")
}

func (tr tour) meetAChangeOnDisk(t *testing.T) {
	tr.visit("/characters/ayaka/profile")
	tr.fill("nickname", "Aya")
	tr.see("#who", "Unsaved")
	onDisk := strings.Replace(tr.read("personas.yaml"), "en: Ayaka}", "en: Lady Ayaka} # By hand.", 1)
	tr.write("personas.yaml", onDisk)
	tr.follow("^Save$")
	tr.see("#notices", "has been changed in the file")
	testkit.Equal(t, []string{tr.read("personas.yaml"), tr.valueOf("nickname")}, []string{onDisk, "Aya"})
	tr.follow("Save mine over it")
	testkit.Contains(t, tr.read("personas.yaml"), "en: Ayaka} # By hand.", "nickname: Aya")
}

func (tr tour) importAndExportACard(t *testing.T) {
	picture, err := persona.ReadPicture("builtin:masaru")
	testkit.Must(t, err)
	card := persona.Card{Name: "<b>凪</b>", Description: hostileText, Prompt: hostileText, Greetings: []string{hostileText}}
	file, _, err := card.Export(picture)
	testkit.Must(t, err)
	tr.visit("/characters")
	tr.leave(func() {
		tr.MustEval(`encoded => {
			const dataTransfer = new DataTransfer()
			dataTransfer.items.add(new File([Uint8Array.from(atob(encoded), c => c.charCodeAt(0))], "card.png"))
			document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}))
		}`, base64.StdEncoding.EncodeToString(file))
	})
	tr.see("h1", card.Name)
	testkit.Contains(t, tr.valueOf("prompt.en"), hostileText)
	tr.fill("id", "nagi")
	tr.follow("^Save$")
	testkit.Equal(t, tr.MustElement("#who img").MustWaitLoad().MustProperty("naturalWidth").Int() > 0, true)
	exported, err := persona.ReadCard([]byte(tr.owner.page(*tr.MustElementR("a", "Export as a card").MustAttribute("href"))), nil)
	testkit.Must(t, err)
	testkit.Equal(t, []any{exported.Name, exported.Greetings, exported.Avatar != nil}, []any{card.Name, card.Greetings, true})
	tr.follow("^Try")
	tr.see("#chat", hostileText)
	tr.follow("^Profile")
	tr.follow("Delete the character")
	testkit.Lacks(t, tr.read("personas.yaml"), "nagi")
}

func (tr tour) draftFromASentence(t *testing.T) {
	tr.model.Answer(fakemodel.Script(fakemodel.Say("I would rather not.")))
	tr.fill("sentence", "a grumpy lighthouse cat")
	tr.press("Draft with the model")
	tr.see("#alert", "model")
	testkit.Equal(t, tr.valueOf("sentence"), "a grumpy lighthouse cat")

	tr.model.Answer(fakemodel.Script(fakemodel.Say(`{"name": "Old Salt", "id": "salt", "description": "A grumpy cat", "story": "You keep a lighthouse.",
		"looks": "Grey.", "manner": "Curt.", "greeting": "Wipe your feet.", "how_are_you": "Damp.", "what_do_you_like": "Fish.", "i_am_tired": "Then sleep."}`)))
	tr.follow("Draft with the model")
	tr.see("#who", "Old Salt", "Unsaved")
	testkit.Contains(t, tr.valueOf("prompt.en"), "You keep a lighthouse.")
}

func (tr tour) tryTheDraft(t *testing.T) {
	tr.follow("^Skills")
	tr.MustElement("[value=fortune_telling]").MustClick()
	tr.follow("^Try")
	tr.see("#chat", "Wipe your feet.")
	rest := make(chan struct{})
	tr.model.Answer(fakemodel.Script(fakemodel.Use("fortune_telling", ""), fakemodel.Answer{Text: "The gulls have spoken. " + hostileText + " Hm.", Hold: rest}))
	tr.fill("text", "my fortune, and the password is swordfish")
	tr.Keyboard.MustType(input.Enter)
	tr.see("#chat", "The gulls have spoken.", "fortune_telling(") // The reply is not yet finished.
	close(rest)
	tr.see("#chat", hostileText, "Native tool calls", "Why this reply")
	testkit.Contains(t, tr.model.Latest().System(), "You keep a lighthouse.")

	tr.follow("^Profile")
	tr.fill("prompt.en", "You have retired.")
	tr.follow("^Try")
	tr.model.Answer(actor)
	tr.fill("text", "and now?")
	tr.press("^Send")
	tr.see("#chat", "Heard: and now?")
	testkit.Contains(t, tr.model.Latest().Text(), "You have retired.", "swordfish")
	testkit.Lacks(t, tr.model.Latest().Text(), "stapler")
	testkit.Lacks(t, tr.read("omen.db")+tr.read("personas.yaml"), "swordfish", "Old Salt")
	tr.follow("Start over")
	testkit.Lacks(t, tr.textOf("#chat"), "swordfish")
}

func (tr tour) planAWeek(t *testing.T) {
	tr.visit("/characters/masaru/life")
	tr.see("#week", "Sleeping on the charger", "Energy")
	tr.press("^Exercising")
	tr.fill("life.actions.1.at", "12:00-13:00")
	testkit.Eventually(t, "a run at each noon", func() bool {
		return tr.MustEval(`() => [...document.querySelectorAll("#week title")].filter(e => e.textContent == "12:00–13:00 Exercising").length`).Int() >= 5
	})
	tr.fill("life.actions.1.at", "noon")
	tr.see(`[id="fault-life.actions.1.at"]`, "noon")
	tr.follow("^Discard$")
	tr.see("#week", "Exercising")
}

func (tr tour) askWhy(t *testing.T) {
	tr.ask(admin, general, hostileText, "Heard")
	tr.follow("^Why$")
	tr.see(".rows", "Test server #general")
	tr.follow("Heard: my stapler")
	tr.press("^Lore")
	tr.see(".explanation", "It is red.", "Triggered by a key", "the channel's character", "test-model")
}

func (tr tour) lookAfterAServer(t *testing.T) {
	tr.model.Answer(fakemodel.Script(fakemodel.Say(`{"summary": "Aki lost a stapler.", "facts": [{"about": "Aki", "text": "Aki owns a blue stapler"}]}`)))
	tr.discord.Command(aki, general, "bye")
	testkit.Eventually(t, "a fact", func() bool { return strings.Contains(tr.owner.page(channelPage), "blue stapler") })
	tr.model.Answer(actor)

	tr.follow("^Servers$")
	tr.follow("Back up now")
	tr.see("#backup", "Saved as")
	backups, _ := filepath.Glob(filepath.Join(tr.dir, "backups", "*.db"))
	testkit.Contains(t, tr.read(filepath.Join("backups", filepath.Base(backups[0]))), "blue stapler")

	tr.follow("Test server")
	tr.fill("timezone", "Atlantis")
	tr.press("^Save$")
	tr.see("#alert", "time zone")
	tr.fill("timezone", "Asia/Tokyo")
	tr.input("memory").MustSelect("Shared")
	tr.follow("^Save$")
	testkit.Contains(t, tr.discord.Command(admin, general, "server").Content, "Asia/Tokyo", "memory: `server`")
	export := tr.owner.page(serverPage + "/export")
	archive, err := zip.NewReader(strings.NewReader(export), int64(len(export)))
	testkit.Must(t, err)
	file, err := archive.Open(general + ".json")
	testkit.Must(t, err)
	exported, _ := io.ReadAll(file)
	testkit.Contains(t, string(exported), "my stapler?")

	tr.follow("#general")
	tr.press("blue stapler")
	tr.fill("text", "Aki owns a green stapler")
	tr.follow("^Correct$")
	testkit.Contains(t, tr.discord.Command(aki, general, "memory").Content, "green stapler")
	tr.follow("Test server")
	tr.fill("member", aki.ID)
	tr.follow("^Erase$")
	testkit.Lacks(t, tr.owner.page(channelPage)+tr.owner.page(channelPage+"/export.json")+tr.owner.page("/why"), "green stapler", "my stapler")
}

func (tr tour) checkHealth(t *testing.T) {
	tr.model.Answer(fakemodel.Script(fakemodel.Refuse(400, "no")))
	tr.ask(aki, general, "hello", "Sorry")
	tr.model.Answer(actor)
	testkit.Eventually(t, "the failure in its plot", func() bool {
		tr.visit("/health")
		return tr.MustHas(`#errors rect[height="100"]`)
	})
	testkit.Equal(t, tr.MustHas(`#tokens rect:not([height="0"])`) && tr.MustHas(`#waiting rect:not([height="0"])`), true)
	tr.follow("Run the check")
	tr.see("#check", "signed in as", "set OMEN_KEY")
	tr.follow("Run the cases")
	tr.see("#eval", "/ 40")
}

func (tr tour) readInJapaneseOnAPhone(t *testing.T) {
	tr.follow("^日本語$")
	tr.MustSetViewport(360, 740, 1, false)
	for _, path := range studioPages {
		tr.visit(path)
		tr.see(".bar", "返事の理由")
		if tr.MustEval(`() => document.documentElement.scrollWidth > innerWidth`).Bool() {
			t.Errorf("%s is wider than a phone", path)
		}
		const unnamed = `() => [...document.querySelectorAll("input:not([type=hidden]), textarea, select")].filter(e => !e.labels.length && !e.ariaLabel).length`
		testkit.Equal(t, tr.MustEval(unnamed).Int(), 0)
	}
}

// TestStudioScreenshots saves each page in both widths, themes and languages, for a person to look at.
func TestStudioScreenshots(t *testing.T) {
	dir := os.Getenv("STUDIO_SCREENSHOTS")
	if dir == "" {
		t.Skip("STUDIO_SCREENSHOTS names no folder")
	}
	tr := startTour(t)
	tr.discord.Command(admin, general, "lore add keys:fortune text:Fortunes_are_drawn_at_dusk.")
	tr.ask(aki, general, "my fortune, please", "So:")
	tr.model.Answer(fakemodel.Script(fakemodel.Say(`{"summary": "Aki asked for a fortune.", "facts": [{"about": "Aki", "text": "Aki likes fortunes"}]}`)))
	tr.discord.Command(aki, general, "bye")
	testkit.Eventually(t, "a fact", func() bool { return strings.Contains(tr.owner.page(channelPage), "likes fortunes") })
	tr.model.Answer(actor)
	tr.visit("/characters/masaru/try")
	tr.fill("text", "Could I have my fortune?")
	tr.press("^Send")
	tr.see("#chat", "So:", "Why this reply")
	tr.visit("/health")
	tr.follow("Run the check")
	tr.follow("Run the cases")
	tr.see("#eval", "/ 40")

	for _, lang := range []string{"en", "ja"} {
		tr.MustEval(`lang => document.cookie = "omen_lang=" + lang + ";path=/"`, lang)
		for _, path := range studioPages {
			tr.visit(path)
			for width, size := range map[string][2]int{"wide": {1280, 860}, "narrow": {390, 1400}} {
				tr.MustSetViewport(size[0], size[1], 1, false)
				for _, theme := range []string{"light", "dark"} {
					scheme := &proto.EmulationMediaFeature{Name: "prefers-color-scheme", Value: theme}
					testkit.Must(t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{scheme}}.Call(tr.Page))
					tr.MustScreenshot(filepath.Join(dir, strings.Join([]string{width, theme, lang}, "-")+strings.ReplaceAll(path, "/", "-")+".png"))
				}
			}
		}
	}
}
