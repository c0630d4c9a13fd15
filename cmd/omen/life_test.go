package main

import (
	"testing"

	"omen/internal/disk"
	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestLivingDaysAtOnce(t *testing.T) {
	in := newInstall(t)
	days := func(seed string) string {
		return in.expect(0, "", "life", "--rules", "--days", "3", "--seed", seed).stdout
	}
	first := days("4")
	testkit.Contains(t, first, "day 1   07:00", "day 3   23:00 sleep", "needs: energy")
	testkit.Equal(t, []bool{days("4") == first, days("5") == first}, []bool{true, false})
	testkit.Equal(t, len(in.model.Requests()), 0)

	in.model.Answer(fakemodel.Script(fakemodel.Say("eat")))
	testkit.Contains(t, in.expect(0, "", "life").stdout, "✗ You cannot eat just now (Food: none left)", "fell to the rules")
	testkit.Contains(t, in.expect(2, "", "life", "--persona", "tsunko").stderr, "masaru")
	testkit.Equal(t, disk.Exists(in.dir+"/omen.db"), false)
}

func TestTickInTheTerminal(t *testing.T) {
	in := newInstall(t)
	in.model.Answer(fakemodel.Script(fakemodel.Say("idle")))
	testkit.Contains(t, in.expect(0, "/tick 20\n", "chat", "--persona", "masaru").stderr, "Masaru: Lazing about", "▱ Fullness: ", "The day so far")
}

func TestStatusIsAnEmbedWithAPicture(t *testing.T) {
	in := newInstall(t)
	in.start()
	testkit.Contains(t, in.discord.Command(aki, general, "status").Content, "Masaru does")
	in.discord.Command(aki, general, "mode persona:masaru")
	status := in.discord.Command(fakediscord.Haru, general, "status")
	embed := status.Embeds[0]
	testkit.Equal(t, []string{embed.Title, embed.Fields[0].Name, embed.Thumbnail.URL}, []string{"マサル", "バッテリー", "attachment://picture.png"})
	testkit.Equal(t, string(status.Files["picture.png"][1:4]), "PNG")
}

func TestAModelKeepsToAnActionsHours(t *testing.T) {
	in := newInstall(t)
	in.write("personas.yaml", `personas: {a: {name: A, prompt: p, life: {needs: {fun: {}}, actions: {
  idle: {duration: 5h}, stream: {name: 配信, at: ２１〜２３時, duration: 2h}}}}}`)
	in.model.Answer(fakemodel.Script(fakemodel.Say("配信"), fakemodel.Say("idle")))
	days := in.expect(0, "", "life").stdout
	testkit.Contains(t, days, "✗ You can stream only at 21:00-23:00", "21:00 stream", "stream 1 (at: 21:00-23:00)", "0 fell to the rules")
	testkit.Lacks(t, in.model.Requests()[0].Text(), "配信")
	testkit.Contains(t, in.expect(0, "", "personas", "--json").stdout, `"at": "21:00-23:00"`)
}
