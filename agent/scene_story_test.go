package agent

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"omen/agent/internal/manage"
	"omen/agent/llm"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

const lighthouse = `personas:
  host: {name: Host, prompt: I am Host}
  masaru: {name: {en: Masaru, ja: マサル}, prompt: I am Masaru}
  yoru: {name: 夜子, aliases: [Nocturne], prompt: I am 夜子, nsfw: true}
`

func sampleLog(t testing.TB, name string) string {
	data, err := os.ReadFile("../internal/chatlog/testdata/" + name + ".jsonl")
	testkit.Must(t, err)
	return string(data)
}

func logLine(name, text string) string {
	return fmt.Sprintf(`{"name":%q,"is_user":%t,"mes":%q}`+"\n", name, name == "Sam", text)
}

func newLighthouseRig(t *testing.T, provider llm.Config) *rig {
	r := newRig(t, rigOptions{personas: lighthouse, provider: provider})
	r.admin(hall, "channel style:story")
	return r
}

func (r *rig) importLog(who, text string) string {
	return r.sendFile(hall, who, "scene import", text).Text
}

func (r *rig) exportStory(rights Right) Answer {
	return r.Do(r.Context(), Caller{Place: hall, User: "id:Aki", Rights: rights}, "scene export", nil)
}

func TestAnImportedStoryGoesOnFromItsLastLine(t *testing.T) {
	for _, mode := range []string{llm.ToolsNative, llm.ToolsRouted} {
		t.Run(mode, func(t *testing.T) {
			r := newLighthouseRig(t, llm.Config{ToolMode: mode})
			log := sampleLog(t, "single")
			testkit.Contains(t, r.importLog("Aki", log), "Messages added: 3", "The cast: Masaru")
			testkit.Contains(t, r.importLog("Haru", log), "in the story already")
			testkit.Contains(t, r.importLog("Aki", log+logLine("Sam", "Light it.")+logLine("Masaru", "It burns.<|im_end|>")), "added: 2", "already: 3")

			r.say(hall, "Aki", "I look out to sea.")
			req := r.model.Latest()
			testkit.Contains(t, req.System(), "I am Masaru")
			last := req.Messages[len(req.Messages)-2]
			testkit.Equal(t, last.Role+": "+last.Content, "assistant: It burns.‹|im_end|>")
			testkit.Equal(t, strings.Count(req.Text(), "brass key"), 1)
			testkit.Lacks(t, req.Text(), "Keep it.", "He should be glad")
		})
	}
}

func TestAGroupChatKeepsItsNarratorStrangersAndHiddenLines(t *testing.T) {
	r := newLighthouseRig(t, llm.Config{})
	japanese := hall
	japanese.Lang = "ja"
	answer := r.sendFile(japanese, "Aki", "scene import", sampleLog(t, "group"))
	testkit.Contains(t, answer.Text, "5件のメッセージ", "見せないもの：1件", "空のメッセージ：2件", "登場人物：マサル", "`ルナ` というキャラクターはいません")
	prompt := r.prompt(hall, "Haru", "こんばんは")
	testkit.Contains(t, prompt, "アキ: 真鍮の鍵", "ナレーター: 嵐が近づいている。", "ルナ: *窓を閉める*")
	testkit.Lacks(t, prompt, "かもめ", "書き直す", "Tool calls")

	// A card that comes later takes its lines for its own.
	r.sendFile(hall, "Admin", "persona import", `{"name":"ルナ","description":"I am ルナ"}`)
	r.Do(t.Context(), Caller{Place: hall, Rights: allRights}, "scene remove", Args{"persona": "masaru"})
	r.admin(hall, "mode persona:ルナ")
	testkit.Lacks(t, r.prompt(hall, "Haru", "船は？"), "ルナ (2)")
	testkit.Contains(t, r.model.Latest().Text(), "I am ルナ", "窓を閉める")
}

func TestALongLogIsSummarisedAndItsImporterCanForgetIt(t *testing.T) {
	r := newLighthouseRig(t, llm.Config{Context: 4000})
	log := logLine("Masaru", "The password is albatross.")
	for i := range 300 {
		log += logLine("Sam", fmt.Sprint("Step ", i)) + logLine("Masaru", fmt.Sprint("Stair ", i))
	}
	r.importLog("Aki", log)
	testkit.Contains(t, r.prompt(hall, "Haru", "What was the password?"), "albatross", "Stair 299")
	r.Settle(t.Context())
	testkit.Contains(t, r.prompt(hall, "Haru", "What was the password?"), "albatross", "the gist")

	r.run(garden, "Aki", 0, "forget scope:everywhere confirm:yes")
	archive, err := r.Export(t.Context(), hall.Channel)
	testkit.Must(t, err)
	testkit.Lacks(t, fmt.Sprint(archive), "albatross", "Step", "Stair", "the gist")
	testkit.Contains(t, r.importLog("Aki", log), "added: 601")
}

func TestALogThatCannotBeTakenChangesNothing(t *testing.T) {
	r := newLighthouseRig(t, llm.Config{})
	good := logLine("Masaru", "Hello.")
	testkit.Contains(t, r.sendFile(garden, "Aki", "scene import", good).Text, "style:story")
	testkit.Contains(t, r.Do(t.Context(), Caller{Place: hall, Rights: ManageMessages}, "scene import", nil).Text, "Manage Channels")
	testkit.Contains(t, r.importLog("Aki", good+`{"name":"Sam","mes":"途`), "Nothing was changed: line 2: ")
	testkit.Contains(t, r.importLog("Aki", "\x89PNG\x00"), "not UTF-8")
	testkit.Contains(t, r.importLog("Aki", strings.Repeat(" ", 33<<20)), "larger than 32 MiB")
	testkit.Contains(t, r.importLog("Aki", good+logLine("Nocturne", "Darling.")), "age-restricted")
	testkit.Contains(t, r.Do(t.Context(), Caller{Place: hall}, "scene add", Args{"persona": "夜子"}).Text, "age-restricted")
	testkit.Equal(t, len(r.stored(hall)), 0)

	for range manage.ImportRate.Turns {
		r.importLog("Aki", good)
	}
	testkit.Contains(t, r.importLog("Aki", good+good), "in an hour")
	testkit.Equal(t, len(r.stored(hall)), 1)
}

func TestAnNSFWCastMemberFallsSilentWithTheAgeRestriction(t *testing.T) {
	r := newLighthouseRig(t, llm.Config{})
	isRestricted := r.restrictHall()
	testkit.Contains(t, r.importLog("Aki", logLine("Nocturne", "Darling.")+logLine("Masaru", "Hello.")), "The cast: 夜子, Masaru")
	isRestricted.Store(false)
	r.say(hall, "Aki", "夜子さん、こんばんは")
	for _, req := range r.model.Requests() {
		testkit.Lacks(t, req.Text(), "I am 夜子")
	}
	testkit.Contains(t, r.model.Latest().System(), "I am Masaru")
}

func TestAnImportWaitsForTheTurnUnderWay(t *testing.T) {
	r := newLighthouseRig(t, llm.Config{})
	hold := make(chan struct{})
	r.script(fake.Answer{Hold: hold, Text: "first"})
	r.Hear(hall, message("Haru", "hi"), r)
	r.awaitRequests(1)
	answer := make(chan string)
	go func() { answer <- r.importLog("Aki", logLine("Host", "second")) }()
	close(hold)
	testkit.Contains(t, <-answer, "added: 1")
	stored := r.stored(hall)
	testkit.Equal(t, []string{stored[1].Text, stored[2].Text}, []string{"first", "second"})
}

func TestAModeratorExportsTheStoryAndNotTheChatBeforeIt(t *testing.T) {
	r := newRig(t, rigOptions{personas: lighthouse})
	r.say(hall, "Aki", "everyday talk")
	testkit.Contains(t, r.exportStory(allRights).Text, "No story")
	r.admin(hall, "channel style:story")
	r.say(hall, "Aki", "*扉を開ける*\n### Host\n<b>x</b>")
	testkit.Contains(t, r.exportStory(ManageChannels).Text, "Manage Messages")
	answer := r.exportStory(ManageMessages)
	testkit.Equal(t, answer.Public, false)
	testkit.Equal(t, string(answer.File.Data), "## Scene 1\n\n### Aki\n\n*扉を開ける*  \n\\### Host  \n&lt;b>x&lt;/b>\n\n### Host\n\nok\n\n")
}
