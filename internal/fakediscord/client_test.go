package fakediscord

import (
	"os"
	"os/exec"
	"testing"

	"omen/internal/testkit"
)

func TestDiscordJSWorksAgainstTheStandIn(t *testing.T) {
	modules := os.Getenv("NODE_MODULES")
	if modules == "" {
		t.Skip("needs discord.js; .ci/peers installs it and runs this")
	}
	s := New(t)
	client := exec.Command("node", "testdata/client.cjs")
	client.Env = append(os.Environ(), "NODE_PATH="+modules, "DISCORD_API_URL="+s.URL, "DISCORD_TOKEN="+Token)
	client.Stdout = t.Output()
	client.Stderr = t.Output()
	testkit.Must(t, client.Start())
	defer client.Wait()
	defer client.Process.Kill()
	s.AwaitReady()

	expect := func(channel, want string) {
		t.Helper()
		s.AwaitPost(channel, func(p Post) bool { return p.Content() == want })
	}
	s.Say(Haru, General, Mention+"こんにちは")
	expect(General, "春||true|@Omen こんにちは|10008")
	thread := s.NewThread(Forum, PublicThread, true)
	s.Say(Aki, thread, "in a post")
	expect(thread, "Aki|forum|false|in a post|10008")
	s.Drop()
	s.Say(Aki, General, "missed")
	expect(General, "Aki||false|missed|10008")

	if got := s.Complete(Aki, General, "pick what:占"); got.Choices[0].Name != "占" {
		t.Errorf("autocomplete: %+v", got)
	}
	asked := s.Command(Admin, General, "pick what:tea")
	if pressed := s.Press(Admin, General, asked.Controls()[0]); asked.Content != "tea|en-US|true" || pressed.Content != "pressed go" {
		t.Errorf("got %+v and then %+v", asked, pressed)
	}
	if n := s.Identifies(); n != 1 {
		t.Errorf("%d identifies: the session did not resume", n)
	}
}
