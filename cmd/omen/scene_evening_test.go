package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

const skyLore = `{"entries": {
	"0": {"uid": 0, "key": ["island", "島"], "content": "The island of Varn floats above {{user}}.", "comment": "Varn"},
	"1": {"uid": 1, "key": ["kraken"], "content": "Krakens hate bells.", "comment": "Kraken"}}}`

// table is a story channel with a cast of three and two players.
type table struct {
	*install
	bot process
}

// play has a player speak, and returns the speeches that answer.
func (tb *table) play(player fakediscord.Person, text string) []fakediscord.Post {
	before := len(tb.discord.Posts(fakediscord.General))
	tb.discord.Say(player, fakediscord.General, text)
	return tb.speechesSince(tb.bot, before)
}

// answerWith has the model say a line, and returns the prompt that led to it.
func (tb *table) answerWith(player fakediscord.Person, text, speaker, line string) (prompt string) {
	tb.Helper()
	tb.model.Answer(fakemodel.Script(fakemodel.Say(line)))
	speeches := tb.play(player, text)
	testkit.Equal(tb.TB, []string{speeches[0].Speaker, speeches[0].Content()}, []string{speaker, line})
	return tb.model.Latest().Text()
}

func (tb *table) command(player fakediscord.Person, line string) fakediscord.Response {
	return tb.discord.Command(player, fakediscord.General, line)
}

// awaitLast waits until the bot is idle, and its last post has these words and this many buttons.
func (tb *table) awaitLast(text string, buttons int) (last fakediscord.Post) {
	tb.Helper()
	testkit.Eventually(tb.TB, text, func() bool {
		posts := tb.speechesSince(tb.bot, 0)
		last = posts[len(posts)-1]
		return strings.HasPrefix(last.Content(), text) && len(last.Buttons) == buttons
	})
	return last
}

func TestAnEveningOfRolePlay(t *testing.T) {
	aki, haru := fakediscord.Aki, fakediscord.Haru
	tb := &table{install: newInstall(t)}
	tb.bot = tb.startScene(t, fakediscord.Faults{Webhooks: true})
	tb.discord.Upload("sky.json", []byte(skyLore))
	testkit.Contains(t, tb.command(fakediscord.Admin, "lore import file:sky.json").Content, "2")
	tb.command(aki, "player name:Elara description:wyvern-tattooed")
	tb.command(haru, "player name:ゲンゾウ description:琥珀の義眼をもつ剣士。")

	// Lore comes up by its key, for the player who raised it.
	prompt := tb.answerWith(aki, "Brine, is that the island? ((pizza is here))", "Brine", "Arr, land ahead.")
	testkit.Contains(t, prompt, "Elara: Brine, is that the island?", "Varn floats above Elara", "wyvern-tattooed")
	testkit.Lacks(t, prompt, "Krakens", "pizza")
	prompt = tb.answerWith(haru, "ミオ、あの島に翡翠の短刀を隠したんだ。", "Mio", "翡翠の短刀、覚えたにゃ。")
	testkit.Contains(t, prompt, "Varn floats above ゲンゾウ", "琥珀の義眼", "Arr, land ahead.")

	// The next speaker is told how the dice fell.
	rolled := tb.command(aki, "roll dice:3d1000+5000 reason:mooring")
	total := regexp.MustCompile(`= \**(\d{4})`).FindStringSubmatch(rolled.Content)[1]
	prompt = tb.answerWith(aki, "Cog, does the rope hold?", "Cog", "Beep. It frays.")
	testkit.Contains(t, prompt, total, "mooring")

	// A second take is written and passed over, and the first is edited.
	tb.model.Answer(fakemodel.Script(fakemodel.Say("Beep. It snaps.")))
	tb.command(aki, "retry hint:disaster")
	tb.discord.PressOnPost(aki, tb.awaitLast("Beep. It snaps.", 4), "◀")
	form := tb.discord.UseOnMessage(aki, tb.awaitLast("Beep. It frays.", 4).ID, "Edit reply")
	tb.discord.Submit(aki, fakediscord.General, form, "Beep. It holds.")
	tb.awaitLast("Beep. It holds.", 4)

	// The bot is killed in the middle of a chain.
	tb.model.Answer(func(fakemodel.Request) fakemodel.Answer {
		answer := fakemodel.Say("Ready, as the bells ring.")
		answer.Pause = 20 * time.Millisecond
		return answer
	})
	before := len(tb.discord.Posts(fakediscord.General))
	tb.discord.Say(aki, fakediscord.General, "Everyone, stand by!")
	testkit.Eventually(t, "the second speech", func() bool { return len(tb.discord.Posts(fakediscord.General)) >= before+2 })
	tb.bot.kill()
	tb.bot = tb.start()
	tb.speechesSince(tb.bot, before+2)
	var speakers []string
	for _, post := range tb.speechesSince(tb.bot, before) {
		speakers = append(speakers, post.Speaker)
		testkit.Contains(t, post.Content(), "bells ring.")
	}
	testkit.Equal(t, slices.Sorted(slices.Values(speakers)), []string{"Brine", "Cog", "Mio"})
	prompt = tb.model.Latest().Text()
	testkit.Contains(t, prompt, "Beep. It holds.", "翡翠の短刀", "琥珀の義眼")
	testkit.Lacks(t, prompt, "It frays", "It snaps", "disaster")

	// One player leaves the story, and the other's part of it stands.
	tb.discord.Press(haru, fakediscord.General, tb.command(haru, "forget scope:me").Controls()[0])
	prompt = tb.answerWith(aki, "Mio, what is on the island?", "Mio", "Fish, nya.")
	testkit.Contains(t, prompt, "Elara: Brine, is that the island?", "Varn floats above Elara", "wyvern-tattooed", total)
	gone := []string{"翡翠", "琥珀", "ゲンゾウ", "It snaps", "disaster", "pizza"}
	testkit.Lacks(t, prompt, gone...)
	tb.stop(tb.bot)
	file, err := os.ReadFile(filepath.Join(tb.dir, "omen.db"))
	testkit.Must(t, err)
	testkit.Contains(t, string(file), "wyvern-tattooed")
	testkit.Lacks(t, string(file), gone...)
}
