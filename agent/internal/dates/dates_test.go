package dates

import (
	"strings"
	"testing"
	"time"

	"omen/internal/testkit"
)

var (
	wednesday = time.Date(2026, 9, 23, 20, 0, 0, 0, time.UTC)
	history   = Period{date(2025, 11, 1), date(2026, 9, 22)}
)

// written gives each period as a day, or as first..last.
func written(periods ...Period) string {
	var all []string
	for _, p := range periods {
		text := p.First.Time().Format(time.DateOnly)
		if p.Last != p.First {
			text += ".." + p.Last.Time().Format(time.DateOnly)
		}
		all = append(all, text)
	}
	return strings.Join(all, " ")
}

func read(r Reader, text string) string {
	period, named := r.Read(text)
	if !named {
		return ""
	}
	return written(period)
}

// checkLookingAhead takes each period that is wanted, with its texts between bars.
func checkLookingAhead(t *testing.T, cases map[string]string) {
	t.Helper()
	for want, texts := range cases {
		for text := range strings.SplitSeq(texts, "|") {
			if got := read(LookingAhead(wednesday), text); got != want {
				t.Errorf("%q gave %q, want %q", text, got, want)
			}
		}
	}
}

func TestLookingAhead(t *testing.T) {
	checkLookingAhead(t, map[string]string{
		"2026-09-21":             "おととい|一昨日",
		"2026-09-22":             "yesterday|きのう|昨日",
		"2026-09-23":             "|today|now|this morning|今夜|今朝|いま|Wednesday|23日|9/23",
		"2026-09-24":             "tomorrow morning|あした|明日の午後|thu",
		"2026-09-25":             "明後日|the day after tomorrow|2日後|in 2 days|2 days from now|Friday|金曜日|9/25|25/9",
		"2026-09-26":             "しあさって|２０２６－０９－２６|2026/9/26",
		"2026-09-27":             "Sunday|日曜|next Sunday|27th",
		"2026-09-28":             "Monday|来週の月曜日|on Sept. 28",
		"2026-09-30":             "next Wednesday|Wednesday next week",
		"2026-10-01":             "10月1日|October 1|1st of October|1日|2026年10月1日",
		"2026-10-09":             "再来週の金曜",
		"2027-05-03":             "3 May|May 3rd|5月3日",
		"2026-09-26..2026-09-27": "this weekend|週末|土日",
		"2026-09-28..2026-10-04": "next week|来週",
		"2026-10-03..2026-10-04": "next weekend|来週末",
		"2026-10-05..2026-10-11": "再来週",
		"":                       "this week|近いうち|3日間|last week|in May|snow",
	})
}

func TestOnSundayTheWeekendIsOneDay(t *testing.T) {
	testkit.Equal(t, read(LookingAhead(wednesday.AddDate(0, 0, 4)), "週末"), "2026-09-27")
}

func TestTodayIsThatOfTheTimesOwnZone(t *testing.T) {
	inJapan := wednesday.In(time.FixedZone("JST", 9*60*60))
	testkit.Equal(t, read(LookingAhead(inJapan), "今日"), "2026-09-24")
}

func TestLookingBack(t *testing.T) {
	for want, texts := range map[string]string{
		"2024-05-03":             "2024-05-03|2024/5/3|2024年5月3日|2024年の5月3日|3rd of may, 2024|may 3 2024",
		"2025-05-03 2026-05-03":  "3 may|may 3rd|5月3日",
		"2024-02-01..2024-02-29": "february 2024|feb of 2024|2024年2月",
		"2024-01-01..2024-12-31": "2024|2024年",
		"2026-09-21":             "the day before yesterday|おととい|一昨日",
		"2026-09-22":             "yesterday|last night|昨日|昨夜",
		"2026-09-23":             "this morning|earlier today|今朝|さっき",
		"2026-09-09..2026-09-21": "last week|the other day|先週|こないだ",
		"2026-07-25..2026-09-09": "last month|先月",
		"2024-09-23..2026-03-27": "last year|去年",
		"":                       "|today|tomorrow|friday|金曜日|3/4|the 2nd|you may go|market 5",

		"2025-06-01..2025-06-30 2026-06-01..2026-06-30": "in june|mid-june|6月",
	} {
		for text := range strings.SplitSeq(texts, "|") {
			periods, _ := LookingBack(wednesday, history).Extract(text)
			if got := written(periods...); got != want {
				t.Errorf("%q gave %q, want %q", text, got, want)
			}
		}
	}
}

func TestADateWithNoYearLeansTheWayTheReaderLooks(t *testing.T) {
	testkit.Equal(t, read(LookingBack(wednesday, history), "3 May"), "2026-05-03")
	testkit.Equal(t, read(LookingAhead(wednesday), "3 May"), "2027-05-03")
}

func TestExtractRemovesOnlyCalendarDates(t *testing.T) {
	periods, rest := LookingBack(wednesday, history).Extract("2024-05-03と2024年6月1日と昨日の話")
	testkit.Equal(t, written(periods...), "2024-05-03 2024-06-01 2026-09-22")
	testkit.Equal(t, rest, " と と昨日の話")
}

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"Will it rain on Friday?": "friday",
		"明日の那覇の天気は？":              "明日",
		"１０月１日は晴れる？":              "10月1",
		"how about next weekend":  "next weekend",
		"Friday next week":        "friday next week",
		"那覇の天気は？":                 "",
		" ":                       "",
	} {
		testkit.Equal(t, LookingAhead(wednesday).Words(text), want)
	}
}
