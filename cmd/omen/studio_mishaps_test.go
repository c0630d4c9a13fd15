package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

// Each step does what could lose the owner's work, or leave them stuck.
func TestMishapsInChromium(t *testing.T) {
	tr := startTour(t)
	for _, step := range []func(*testing.T){
		tr.editInTwoWindows, tr.goBackAndSwitchLanguage, tr.uploadAgain, tr.renameANeedAndDropTheLife, tr.typeAheadAndStartOver,
	} {
		step(t)
	}
}

func (tr tour) editInTwoWindows(t *testing.T) {
	const address = "/characters/ayaka/profile"
	tr.visit(address)
	tr.owner.post(address, map[string][]string{"nickname": {"あや"}}) // This is the other window.
	tr.fill("name.en", "Lady Ayaka")
	tr.follow("^Save$")
	testkit.Contains(t, tr.read("personas.yaml"), "Lady Ayaka", "nickname: あや")
}

func (tr tour) goBackAndSwitchLanguage(t *testing.T) {
	tr.visit("/characters")
	tr.follow("Start from blank")
	tr.fill("name.ja", "凪")
	tr.fill("prompt.ja", "あなたは灯台守です。")
	tr.follow("^Voice")
	tr.fill("manner.ja", "静かに。")
	tr.follow("^日本語$")
	testkit.Equal(t, tr.valueOf("manner.ja"), "静かに。")
	tr.follow("^English$")
	tr.MustEval(`() => history.back()`)
	testkit.Equal(t, tr.valueOf("prompt.ja"), "あなたは灯台守です。")
	tr.see("#who", "凪")
	tr.follow("^Save$")
	testkit.Contains(t, tr.MustInfo().URL, "/characters/%E5%87%AA/profile")
	testkit.Contains(t, tr.read("personas.yaml"), "  凪:\n    name: 凪\n", "manner: 静かに。")
}

// A browser reports no change when the file that an input holds is chosen again.
func (tr tour) uploadAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "face.png")
	testkit.Must(t, os.WriteFile(path, []byte("not yet a picture"), 0o600))
	tr.input("face").MustSetFiles(path)
	tr.see("#alert", "not a PNG")
	testkit.Equal(t, tr.valueOf("face"), "")
}

func (tr tour) renameANeedAndDropTheLife(t *testing.T) {
	tr.visit("/characters/masaru/life")
	tr.press("^Energy")
	tr.fill("life.needs.0:name", "電池")
	tr.see("#who", "Unsaved")
	tr.press("^Exercising")
	tr.fill("life.actions.1.effects.energy", "-1.25")
	tr.follow("^Save$")
	testkit.Contains(t, tr.read("personas.yaml"), "電池: -1.25")
	tr.follow("Add a need")
	tr.MustInsertText("oil")
	tr.press("^Exercising")
	tr.fill("life.actions.1.effects.oil", "1")
	tr.follow("Remove the whole life")
	tr.see("#week", "no life yet")
	tr.follow("^Discard$")
}

func (tr tour) typeAheadAndStartOver(t *testing.T) {
	never := make(chan struct{})
	defer close(never)
	tr.model.Answer(func(fakemodel.Request) fakemodel.Answer {
		return fakemodel.Answer{Text: "Well, now. Let me see.", Hold: never}
	})
	tr.visit("/characters/masaru/try")
	// The second message is typed before Omen has answered the request for the first.
	testkit.Must(t, proto.NetworkEmulateNetworkConditions{Latency: 500, DownloadThroughput: -1, UploadThroughput: -1}.Call(tr.Page))
	tr.fill("text", "first")
	tr.Keyboard.MustType(input.Enter)
	tr.MustInsertText("次")
	tr.see("#chat", "Well, now.")
	testkit.Equal(t, []string{tr.textOf("#chat .own"), tr.valueOf("text")}, []string{"first", "次"})
	tr.follow("Start over")
	testkit.Lacks(t, tr.textOf("#chat"), "first")
}
