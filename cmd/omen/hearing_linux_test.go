package main

import (
	"bytes"
	"testing"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestBadClipsAreRefusedUnderAMemoryCap(t *testing.T) {
	const mostGrowth = 30 // in MB; twenty minutes of decoded audio alone would take 38
	if testkit.RaceEnabled {
		t.Skip("the race detector multiplies the program's memory")
	}
	in := newInstall(t)
	uploads := in.transcribeAs(fakemodel.Say("unheard"))
	bot := in.start()
	in.ask(aki, general, "hello", "Heard")
	before := bot.megabytes("VmHWM")

	speech := testkit.Clip(t, "english")
	fourMinutes := bytes.Repeat(speech, 80)
	for i, c := range []struct {
		ogg    []byte
		notice string
	}{
		{make([]byte, 64<<20), "too long"},
		{bytes.Repeat(speech, 450), "too long"}, // over twenty minutes, in less than 4 MiB
		{fourMinutes[:len(fourMinutes)-7], "damaged"},
		{bytes.Repeat([]byte("OggS"), 1<<20), "damaged"},
	} {
		in.discord.SayAloud(aki, fakediscord.DM, c.ogg)
		testkit.Eventually(t, "a notice", func() bool { return len(in.discord.Posts(fakediscord.DM)) > i })
		testkit.Contains(t, in.discord.Posts(fakediscord.DM)[i].Content(), c.notice)
	}
	growth := bot.megabytes("VmHWM") - before
	t.Logf("the peak of RAM grew by %.1f MB, from %.1f MB", growth, before)
	if growth > mostGrowth {
		t.Errorf("want at most %d MB", mostGrowth)
	}
	testkit.Equal(t, len(uploads()), 0)
	in.ask(aki, general, "still there?", "Heard")
}
