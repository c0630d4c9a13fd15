package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"omen/agent"
	"omen/internal/fakediscord"
	"omen/internal/testkit"
)

// reminderCase is a line of testdata/reminders.jsonl, or of the file that LIVE_REMINDERS names.
// It is said between 14:00 and 15:00 on the characters' clock.
type reminderCase struct {
	Persona, Lang, Message string
	// Answer is a second message, for a request that lacks its time.
	Answer string
	// In is a delay such as "1h30m". Otherwise At is the time of day, on the next Weekday
	// or else Days from today. With neither In nor At, nothing may be set.
	In, At, Weekday string
	Days            int
	// Text has words that the reminder's text must have.
	Text []string
}

// due returns the zero time if nothing may be set.
func (c reminderCase) due(t *testing.T, asked time.Time) time.Time {
	if c.In != "" {
		delay, err := time.ParseDuration(c.In)
		testkit.Must(t, err)
		return asked.Add(delay)
	}
	if c.At == "" {
		return time.Time{}
	}
	days := c.Days
	for c.Weekday != "" && days < 7 && asked.AddDate(0, 0, days).Weekday().String() != c.Weekday {
		days++
	}
	due, err := time.ParseInLocation("2006-01-02 15:04", asked.AddDate(0, 0, days).Format("2006-01-02 ")+c.At, asked.Location())
	testkit.Must(t, err)
	return due
}

// afternoonZone returns a zone in which it is after 14:00, so that "at 6" always means the same.
func afternoonZone(t *testing.T) *time.Location {
	ahead := (14-time.Now().UTC().Hour()+24+9)%24 - 9
	zone, err := time.LoadLocation(fmt.Sprintf("Etc/GMT%+d", -ahead))
	testkit.Must(t, err)
	return zone
}

func TestLiveReminders(t *testing.T) {
	testkit.Live(t)
	file, err := os.ReadFile(cmp.Or(os.Getenv("LIVE_REMINDERS"), testdata(t, "reminders.jsonl")))
	testkit.Must(t, err)
	var total, set, confirmed int
	for line := range strings.Lines(strings.TrimSpace(string(file))) {
		var c reminderCase
		testkit.Must(t, json.Unmarshal([]byte(line), &c))
		isSet, isConfirmed := tryReminder(t, c)
		total++
		if isSet {
			set++
		} else {
			t.Logf("MISS: %s", c.Message)
		}
		if isConfirmed {
			confirmed++
		} else {
			t.Logf("NOT CONFIRMED: %s", c.Message)
		}
	}
	t.Logf("of %d, %d have the right time and text, and %d replies agree with what was set", total, set, confirmed)
	const targetPercent = 90
	if min(set, confirmed)*100 < total*targetPercent {
		t.Errorf("want %d%% of each", targetPercent)
	}
}

// tryReminder reports whether the right reminder was stored, and whether the reply gives its time.
func tryReminder(t *testing.T, c reminderCase) (isSet, isConfirmed bool) {
	in := liveInstall(t)
	zone := afternoonZone(t)
	in.set("TZ=" + zone.String())
	lines := []string{c.Message}
	if c.Answer != "" {
		lines = append(lines, c.Answer)
	}
	replies, _ := in.liveTalk(c.Lang, c.Persona, lines)
	var archive agent.Archive
	testkit.Must(t, json.Unmarshal([]byte(in.expect(0, "", "memory", "export", "--channel", c.Persona+c.Lang).stdout), &archive))

	var asked time.Time
	for _, m := range archive.Messages {
		if !m.IsReply() {
			asked = m.Time.In(zone)
		}
	}
	want := c.due(t, asked)
	if want.IsZero() || len(archive.Reminders) != 1 || len(replies) == 0 {
		isRight := want.IsZero() && len(archive.Reminders) == 0
		return isRight, isRight
	}
	got := archive.Reminders[0]
	isSet = got.Due.Sub(want).Abs() < time.Minute
	for _, word := range c.Text {
		isSet = isSet && strings.Contains(strings.ToLower(got.Text), strings.ToLower(word))
	}
	return isSet, statesHour(replies[len(replies)-1].Text, got.Due.In(zone))
}

// A reminder that comes with no line of the character's is a miss.
func TestLiveRemindersComeInCharacter(t *testing.T) {
	for _, c := range []struct{ persona, lang, message, subject string }{
		{"masaru", "en", "remind me in 1 minute to drain the noodles", "noodles"},
		{"tsunko", "en", "ping me in a minute about the oven", "oven"},
		{"masaru", "ja", "1分後に洗濯物を取り込むって教えて", "洗濯"},
		{"fortune_teller", "ja", "1分後に薬を飲むようにリマインドして", "薬"},
	} {
		t.Run(c.persona+" "+c.lang, func(t *testing.T) {
			in := liveInstall(t)
			in.set("OMEN_LANG=" + c.lang)
			in.start()
			in.discord.Command(aki, general, "mode persona:"+c.persona)
			in.discord.Say(aki, general, fakediscord.Mention+c.message)
			post := in.discord.AwaitPost(general, func(p fakediscord.Post) bool { return p.Pinged != "" })
			t.Log(post.Content())
			line, _, _ := strings.Cut(post.Content(), "⏰")
			testkit.Contains(t, line, c.subject)
			expectCleanReply(t, line)
		})
	}
}

func statesHour(reply string, due time.Time) bool {
	japanese := strings.Replace(fmt.Sprintf("%d時%d分", due.Hour(), due.Minute()), "時0分", "時", 1)
	wordings := []string{japanese, strings.TrimPrefix(due.Format("15:04"), "0"), due.Format("3:04pm")}
	if due.Minute() == 0 {
		wordings = append(wordings, due.Format("3pm"))
	}
	reply = strings.ToLower(strings.ReplaceAll(reply, " ", ""))
	return slices.ContainsFunc(wordings, func(wording string) bool { return strings.Contains(reply, wording) })
}
