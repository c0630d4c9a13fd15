package when

import (
	"errors"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"omen/internal/testkit"
)

const layout = "2006-01-02 15:04"

func timeIn(t testing.TB, zone, wallClock string) time.Time {
	location, err := time.LoadLocation(zone)
	testkit.Must(t, err)
	at, err := time.ParseInLocation(layout, wallClock, location)
	testkit.Must(t, err)
	return at
}

// tuesday is 29 December 2026, at 14:10.
func tuesday(t testing.TB) time.Time { return timeIn(t, "Asia/Tokyo", "2026-12-29 14:10") }

// outcome writes a time without its year, or else the sort of error.
func outcome(text string, now time.Time) string {
	at, err := Parse(text, now)
	switch {
	case errors.Is(err, ErrPast):
		return "past"
	case errors.Is(err, ErrUnclear):
		return "unclear"
	}
	return at.Format("01-02 15:04")
}

// expect takes, for each outcome, the texts that have it with a bar between them.
func expect(t *testing.T, now time.Time, cases map[string]string) {
	t.Helper()
	for want, texts := range cases {
		for text := range strings.SplitSeq(texts, "|") {
			if got := outcome(text, now); got != want {
				t.Errorf("%q at %s is %s, want %s", text, now.Format(layout), got, want)
			}
		}
	}
}

func TestDelays(t *testing.T) {
	expect(t, tuesday(t), map[string]string{
		"12-29 14:11": "in a minute|60 seconds|1分後|in 60s",
		"12-29 14:25": "in a quarter of an hour|in fifteen minutes|十五分後",
		"12-29 14:30": "in 20 min|in 20mins|20 minutes|20m|in 20|In twenty minutes|20 minutes from now|in about 20 minutes|20分後|２０分後に|20分|二十分したら|今から20分後|20分くらい経ったら",
		"12-29 14:40": "in half an hour|in a half hour|あと三十分で|あと30分",
		"12-29 14:55": "in forty-five minutes|in three quarters of an hour",
		"12-29 15:40": "in an hour and a half|1h30|1h30m|in 1.5 hours|in 1 hour and 30 minutes|in 1 hr 30 min|in 1hr30min|in one and a half hours|90 min|1時間半後|一時間三十分後",
		"12-29 16:10": "in a couple of hours|in 2 hours' time|after 2h|2時間後",
		"01-01 14:10": "in 3 days|3日後|三日後",
		"01-01 09:00": "in 3 days at 9|3日後の朝9時",
		"01-12 14:10": "in two weeks|2週間後",
		"01-29 14:10": "in a month|1ヶ月後|一か月後",
	})
}

func TestHoursAndDays(t *testing.T) {
	expect(t, tuesday(t), map[string]string{
		"12-29 15:00": "at 3|3pm|3 p.m.|15:00|this afternoon|three o'clock|3時|午後3時|１５：００|3pm JST|later at 3",
		"12-29 16:45": "quarter to 5|a quarter to five|4:45|at 4.45|four forty-five|445pm|5時15分前|4時45分",
		"12-29 18:30": "half past six|half six|6:30pm|at 1830|6時半|夕方6時半|six thirty this evening",
		"12-29 20:00": "at 8|8|tonight|today at 8|8ish|around 8|今夜|今晩|8時|夜8時ごろ|later tonight",
		"12-29 21:00": "tonight at 9|9 tonight|at 9 at night|今夜9時|今日の21時|10 minutes before 9:10pm",
		"12-30 00:00": "midnight|tonight at 12|tonight at midnight|12am|at 12|24時|今夜0時|今日の0時|夜の12時",
		"12-30 01:00": "25時|今日の25時|tonight at 1|tonight at 1am|深夜1時|1am",
		"12-30 06:00": "at 6" + Waking + "|6時" + Waking + "|tomorrow at 6" + Waking + "|06:00|6 in the morning|明朝6時",
		"12-30 08:00": "8am tmrw|tomorrow at 8|tomorrow 8|tomorrow morning|in the morning|overnight|8 AM|明日の朝8時|あしたの朝|明日８時|朝までに|一晩|寝てる間に|" +
			"2026-12-30T08:00:00+09:00|2026-12-29T23:00:00Z|2026-12-30T08:00|2026-12-30 08:00:00|2026-12-30T08:00+09:00|<t:1798585200:R>|tomorrow (Wed 30 Dec) at 08:00|明日（12月30日）の8:00",
		"12-30 09:00": "tomorrow|明日|Wednesday|2026-12-30",
		"12-30 12:00": "noon|12pm|tomorrow at 12|tomorrow lunchtime|正午|明日のお昼|午後0時",
		"12-30 15:00": "tomorrow at 3|tomorrow afternoon|明日の3時|明日の昼3時",
		"12-31 21:30": "明後日の夜九時半|the day after tomorrow at 9:30pm|Thur 21:30",
		"01-01 15:00": "next Friday 3pm|fri at 3|on Friday afternoon|金曜の15時|今度の金曜日の午後3時|1/1 15:00",
		"12-31 23:00": "on New Year's Eve at 11pm|大晦日の23時",
		"01-06 09:00": "next Wednesday|来週の水曜の9じ",
		"01-02 10:00": "sat 10am|on Sat at 10|土曜10時",
		"01-03 09:00": "on the 3rd|3日|来月の3日|the 3rd of next month",
		"01-04 10:00": "来週の月曜10時|Monday next week at 10|next week on monday, 10am",
		"01-05 10:00": "Jan 5 at 10|5 January 2027, 10:00|January the 5th at ten|Tue Jan 5 10am|1月5日10時|一月五日の十時|1/5(火) 10:00|Tuesday at 10|2027-01-05T10:00:00",
	})
}

func TestWhatNeedsAQuestion(t *testing.T) {
	expect(t, tuesday(t), map[string]string{
		"unclear": "|later|sometime|soon|in a bit|in a few minutes|today|next week|this weekend|next month|tomorrow after work|when I get home|Christmas at 9|" +
			"あとで|そのうち|来週|今日|数分後|every day at 8|daily|every 2 hours|on Mondays|毎朝7時|1時間ごと|at 5 or 6|5pm or 6pm|5-6pm|2、3時間後|5時か6時|" +
			"tomorrow or Friday|in 10 minutes at 5pm|tomorrow morning at 8pm|Monday Jan 5|at 2|3pm EST|Feb 30|the 32nd|at 99|31時|8:75|10 minutes before|in 0 minutes|in 99999999999 years",
		"past": "yesterday at 5|10 minutes ago|today at 9am|this morning|昨日の8時|今朝7時|今日の13時|2020-01-01T00:00:00Z|2026-12-29 09:00",
	})
}

func TestUntilDaybreakItIsStillLastNight(t *testing.T) {
	expect(t, timeIn(t, "Asia/Tokyo", "2026-12-30 00:40"), map[string]string{
		"12-30 01:00": "25時|tonight at 1|at 1",
		"12-30 08:00": "tomorrow at 8|tomorrow morning|明日の朝8時|overnight|today at 8am",
		"12-30 21:00": "tonight at 9",
		"12-31 00:30": "tomorrow at 0:30",
		"12-31 09:00": "明後日|Thursday",
	})
}

func TestChangesOfTheClocks(t *testing.T) {
	expect(t, timeIn(t, "America/New_York", "2027-03-13 20:00"), map[string]string{
		"03-14 03:30": "2:30am", // That hour is skipped.
		"03-14 08:00": "tomorrow at 8|in 11 hours",
		"03-14 20:00": "in a day",
		"03-14 21:00": "in 24 hours",
	})
	expect(t, timeIn(t, "Europe/Berlin", "2027-03-27 20:00"), map[string]string{"03-28 03:30": "2:30am", "03-28 01:30": "1:30am"})

	// 1:30 comes twice in this night.
	midnight := timeIn(t, "America/New_York", "2026-11-01 00:00")
	for passed, want := range map[time.Duration]time.Duration{0: 90 * time.Minute, 100 * time.Minute: 150 * time.Minute} {
		got, err := Parse("1:30am", midnight.Add(passed))
		if err != nil || got.Sub(midnight) != want {
			t.Errorf("%s after midnight, 1:30am is %s, %v", passed, got, err)
		}
	}
}

func TestFindPicksTheTimeOfTheRequest(t *testing.T) {
	// The request is in square brackets.
	for message, want := range map[string]string{
		"[remind me] to call mum at 5":                     "12-29 17:00",
		"the match is at 8, so [ping me] at half past 7":   "12-29 19:30",
		"[remind me] at 5 to book a table for Friday":      "12-29 17:00",
		"[remind me] at 5 about tomorrow's exam":           "12-29 17:00",
		"[remind me] at 9pm that rent is due tomorrow":     "12-29 21:00",
		"[remind me] to book the 7pm train at noon":        "12-30 12:00",
		"[remind me] to run for 20 minutes at 6pm":         "12-29 18:00",
		"[remind me] tomorrow to call the bank at 10":      "12-30 10:00",
		"[remind me] on Friday that the party is at 7":     "01-01 09:00",
		"on Friday, [remind me] at 3 to leave":             "01-01 15:00",
		"my flight is Friday at 11, [wake me] at 7":        "01-01 07:00",
		"[remind me] 10 minutes before my 3pm call":        "12-29 14:50",
		"[remind me] to buy 2 eggs on the 3rd floor in 20": "12-29 14:30",
		"[set a timer] for 10 minutes":                     "12-29 14:20",
		"[set an alarm] for 7 tomorrow":                    "12-30 07:00",
		"meeting at 3, [remind me]":                        "12-29 15:00",
		"I woke up at 8, [remind me] to buy milk":          "unclear",
		"[remind me] every day to stretch at 8":            "unclear",
		"[remind me] at 8 to stretch every day":            "unclear",
		"9時に明日の準備をするよう[リマインドして]":                           "12-29 21:00",
		"明日10時に会議があるから9時半に[教えて]":                           "12-30 09:30",
		"3時の会議の10分前に[知らせて]":                                "12-29 14:50",
		"20分後に、朝ごはんの皿を洗うって[言って]":                           "12-29 14:30",
		"17時に「明日10時に歯医者」って[リマインドして]":                       "12-29 17:00",
		"明日10時から会議だから9時に[教えて]":                             "12-30 09:00",
		"今日はつかれた、朝7時に[起こして]":                               "12-30 07:00",
		"working late tonight, [ping me] at 7am":           "12-30 07:00",
		"exam tomorrow, [remind me] at 8pm to revise":      "12-29 20:00",
		"10分の[タイマーかけて]":                                    "12-29 14:20",
		"明日の会議のこと[リマインドして]":                                "unclear",
	} {
		request := Span{strings.Index(message, "["), strings.Index(message, "]") - 1}
		found := Find(strings.NewReplacer("[", "", "]", "").Replace(message), request)
		if got := outcome(found.Words, tuesday(t)); got != want {
			t.Errorf("%s: found %q, which is %s; want %s", message, found.Words, got, want)
		}
	}
}

func TestAnAnswerCompletesAnEarlierTime(t *testing.T) {
	for _, c := range []struct{ earlier, answer, want string }{
		{"later", "at 6", "12-29 18:00"},
		{"tomorrow after work", "at 6", "12-30 18:00"},
		{"tomorrow after work", "in 20 min", "12-29 14:30"},
		{"at 2", "in the afternoon", "12-30 14:00"},
		{"every day at 8am", "Friday", "01-01 08:00"},
		{"来週", "水曜の10時", "01-06 10:00"},
		{Waking, "7時", "12-30 07:00"},
	} {
		if got := outcome(Complete(c.earlier, c.answer), tuesday(t)); got != c.want {
			t.Errorf("%q and then %q is %s, want %s", c.earlier, c.answer, got, c.want)
		}
	}
}

func TestSay(t *testing.T) {
	for at, want := range map[string]string{
		"2026-12-29 21:05": "today at 21:05 今日の21:05",
		"2026-12-30 08:00": "tomorrow (Wed 30 Dec) at 08:00 明日（12月30日）の8:00",
		"2027-01-05 10:00": "on Tue 5 Jan at 10:00 1月5日（火）の10:00",
		"2027-12-25 09:00": "on Sat 25 Dec 2027 at 09:00 2027年12月25日（土）の9:00",
	} {
		due := timeIn(t, "Asia/Tokyo", at).UTC()
		if got := Say(due, tuesday(t), "en") + " " + Say(due, tuesday(t), "ja"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"in an hour and a half", "next Friday at quarter to five", "明後日の夜九時半に", "2026-12-30T08:00:00Z", "㍘ ½ \xff3時の会議の10分前"} {
		f.Add(seed, uint32(0))
	}
	start := timeIn(f, "America/New_York", "2026-11-01 00:00")
	f.Fuzz(func(t *testing.T, text string, seconds uint32) {
		now := start.Add(time.Duration(seconds) * time.Second)
		at, err := Parse(Complete(text, text), now)
		if err == nil && !at.After(now) || err != nil && !errors.Is(err, ErrPast) && !errors.Is(err, ErrUnclear) {
			t.Errorf("%q at %s is %s, %v", text, now, at, err)
		}
		Cut(text)
		Mask(text, "a", "b", "c")
		for _, span := range Find(text, Span{0, 0}).Spans {
			if span.Start > span.End || span.End > len(text) {
				t.Errorf("%q has no span %v", text, span)
			}
		}
	})
}

func TestAMonthBeforeStaysInTheEarlierMonth(t *testing.T) {
	expect(t, tuesday(t), map[string]string{
		"02-15 09:00": "a month before March 15",
		"02-28 09:00": "a month before March 31|3月31日の1か月前",
		"04-30 17:00": "1 month before May 31 at 5pm",
	})
}
