package bot

import (
	"fmt"
	"strings"
	"testing"

	discord "omen/internal/fakediscord"
	model "omen/internal/fakemodel"
	"omen/internal/testkit"
)

const someEmoji emojiSet = "<:blob_cat:11><a:wave:12><:30:13><:vector:14>"

func TestRenderingEmoji(t *testing.T) {
	for text, want := range map[string]string{
		"やあ:wave::blob_cat:だよ":                  "やあ<a:wave:12><:blob_cat:11>だよ",
		"hi:Wave: :smile: :30:":                 "hi<a:wave:12> :smile: <:30:13>",
		"<:wave:999> <a:blob_cat:> <:gone:123>": "<a:wave:12> <:blob_cat:11> ",
		"<:gone:123>":                           ":gone:",
		"`:wave:` :wave: ```\n<:gone:1> :wave:": "`:wave:` <a:wave:12> ```\n<:gone:1> :wave:",
		"a ` :wave:":                            "a ` <a:wave:12>",
	} {
		testkit.Equal(t, someEmoji.render(text), want)
	}
	for _, text := range []string{"at 12:30:45", "std::vector::size", "https://a.example/:wave:/", `\:wave:`, "<t:30:R>", "a: `", "b: ``", "c: ```", "d: ````"} {
		testkit.Equal(t, someEmoji.render(text), text)
	}
}

func TestADraftShowsNoHalfMadeEmoji(t *testing.T) {
	const text = "やあ :blob_cat: と <a:wave:999> と <:gone:1>。"
	for end := range text {
		if shown := emojiTag.ReplaceAllString(someEmoji.renderDraft(text[:end]), ""); strings.ContainsAny(shown, ":<") {
			t.Errorf("%q is shown as %q", text[:end], shown)
		}
	}
}

func TestNoEmojiIsSplit(t *testing.T) {
	whole := 0
	for _, part := range split(someEmoji.render(strings.Repeat("あ:blob_cat:", 400))) {
		whole += strings.Count(part, "<:blob_cat:11>")
	}
	testkit.Equal(t, whole, 400)
}

func TestTheServersEmojiAreOfferedAndPosted(t *testing.T) {
	r := newRig(t, discord.Faults{})
	list := []discord.Emoji{{ID: "1", Name: "vip", Roles: []string{discord.Regulars}}, {ID: "2", Name: "lapsed", Unavailable: true}}
	for i := range 40 {
		list = append(list, discord.Emoji{ID: fmt.Sprint(100 + i), Name: fmt.Sprint("cat", i), Animated: i == 39})
	}
	r.SetEmoji(list...)
	r.restart()
	r.model.Answer(func(model.Request) model.Answer { return model.Say(":cat39: :vip: :lapsed: :dog:") })
	r.Say(haru, discord.Games, "<:cat30:130>")
	wantAll(t, r.prompt(general, "ねこ <a:cat39:139>"), "ねこ :cat39:", ":cat0:", ":cat30:", "!:cat20:", "!:vip:", "!:lapsed:")
	r.await(general, "<a:cat39:139> :vip: :lapsed: :dog:")

	r.SetEmoji(discord.Emoji{ID: "7", Name: "dog"})
	wantAll(t, r.prompt(discord.Games, "and now"), ":dog:", "!:cat0:")
	r.await(discord.Games, ":cat39: :vip: :lapsed: <:dog:7>")
}
