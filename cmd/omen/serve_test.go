package main

import (
	"slices"
	"strings"
	"testing"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

const general = fakediscord.General

var (
	aki   = fakediscord.Aki
	admin = fakediscord.Admin
)

// converse holds the conversation that shows the bot's main job.
func converse(in *install) {
	t := in.TB
	bot := in.start()
	in.ask(aki, general, "hello", "Heard: hello")
	testkit.Contains(t, in.model.Latest().System(), "fortune teller with a small stall")
	testkit.Equal(t, *in.model.Latest().Temperature, 0.3)

	reply, note, _ := strings.Cut(in.ask(aki, general, "my fortune, please", "\n-# 🔮 "), "\n-# 🔮 ")
	testkit.Contains(t, reply, note)

	in.ask(aki, general, "let's play janken", "-# 🎭 Janken Boy")
	testkit.Contains(t, in.model.Latest().System(), "boy who loves rock paper scissors")
	testkit.Equal(t, *in.model.Latest().Temperature, 0.8)
	in.ask(aki, general, "グー", "-# ✊ あなた：グー")

	in.ask(aki, general, "now a fortune based on that game", "-# 🎭 Fortune Teller\n-# 🔮 ")
	testkit.Contains(t, in.model.Latest().Text(), `<message from="Janken Boy">`, "あなた：グー")

	testkit.Contains(t, in.discord.Command(aki, general, "bye").Content, "ended")
	testkit.Eventually(t, "the summary request", func() bool { return isSummary(in.model.Latest()) })
	testkit.Contains(t, in.model.Latest().Text(), "let's play janken", "🔮")
	in.stop(bot)

	in.start()
	in.awaitSummary()
	testkit.Lacks(t, in.model.Latest().Text(), "Aki: let's play janken")

	confirm := in.discord.Command(admin, general, "forget scope:channel")
	testkit.Contains(t, in.discord.Press(admin, general, confirm.Controls()[0]).Content, "forgotten")
	in.ask(aki, general, "who am I?", "Heard")
	testkit.Lacks(t, in.model.Latest().Text(), gist, "anything new?", "let's play")
}

func TestTheWholeConversation(t *testing.T) {
	in := newInstall(t)
	converse(in)
	// It asks once in each run whether it may use webhooks.
	testkit.Equal(t, in.discord.Refusals(), slices.Repeat([]string{"403 /channels/" + general + "/webhooks"}, 2))
}

func TestBadTokenExitsWithTheRemedy(t *testing.T) {
	in := newInstall(t)
	in.set("DISCORD_TOKEN=Bot not.the.right.token")
	got := in.expect(1, "")
	testkit.Contains(t, got.stderr, "Reset Token")
	testkit.Lacks(t, got.stderr, "not.the.right.token")
}

func TestMissingSettingsAreNamedOffATerminal(t *testing.T) {
	in := newInstall(t)
	in.set("DISCORD_TOKEN=", "OPENAI_BASE_URL=")
	testkit.Contains(t, in.expect(2, "").stderr, "DISCORD_TOKEN", "OPENAI_API_KEY", ".env.example")
}

func TestAServerWithSeveralModelsNeedsAChoice(t *testing.T) {
	in := newInstall(t)
	in.model.Serve("/v1/models", `{"data":[{"id":"one"},{"id":"two"}]}`)
	testkit.Contains(t, in.expect(2, "").stderr, "OMEN_MODEL", "one, two")
}

func TestIdleEndsAConversationAcrossACrash(t *testing.T) {
	in := newInstall(t)
	bot := in.start()
	in.ask(aki, general, "猫の名前はモチ", "Heard")
	testkit.Must(t, bot.Process.Kill())
	bot.Wait()

	in.set("OMEN_IDLE=100ms")
	in.start()
	testkit.Eventually(t, "the summary request", func() bool { return slices.ContainsFunc(in.model.Requests(), isSummary) })
	testkit.Contains(t, in.model.Latest().Text(), "猫の名前はモチ")
}

func TestSecretsAndTalkStayOutOfTheLog(t *testing.T) {
	const key = "sk-very-secret-key"
	in := newInstall(t)
	in.set("OPENAI_API_KEY=" + key)
	in.model.Answer(fakemodel.Script(fakemodel.Refuse(401, "Incorrect API key provided: "+key)))
	bot := in.start()
	testkit.Lacks(t, in.ask(fakediscord.Haru, general, "ないしょの話です", "お返事できません"), "401")
	testkit.Eventually(t, "the cause in the log", func() bool { return bot.log.Has("check the API key") })
	testkit.Lacks(t, bot.log.String(), key, fakediscord.Token, "ないしょ")
}

func TestOtherCommandsWhileTheBotHoldsTheStore(t *testing.T) {
	in := newInstall(t)
	in.start()
	testkit.Contains(t, in.expect(1, "hi\n", "chat").stderr, "in use")
	testkit.Contains(t, in.expect(0, "", "check").stdout, "in use", "tools: native", "signed in as Omen")
}
