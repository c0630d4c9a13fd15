package dates

import (
	"testing"

	"omen/internal/testkit"
)

func TestLookingAheadTakesTheWholeDate(t *testing.T) {
	checkLookingAhead(t, map[string]string{
		"2026-09-21": "the day before yesterday|2 days ago|2日前",
		"2026-09-22": "last night|昨夜",
		"2026-09-18": "last Friday|先週の金曜日",
		"2026-09-24": "will the sun come out tomorrow|the market 5 miles away, tomorrow",
		"2026-09-27": "sun|on Sun|this sun.",
		"2028-05-03": "May 3, 2028|3 May 2028|3rd of May of 2028|2028年の5月3日|2028年 5月 3日|5/3/2028|2028.5.3",
		"2026-05-03": "May 3 2026|今年の5月3日|May 3 this year",
		"2027-10-01": "来年の10月1日|October 1 next year",
		"2025-10-01": "去年の10月1日",
		"2028-12-25": "25/12/2028",
		"":           "market 5|5 marbles|maybe 3|junk 12|2 decks|is the sun out|I sat down|13/45|2/30",
	})
}

func TestLookingBackTakesAStatedYear(t *testing.T) {
	for text, want := range map[string]string{
		"2024年 5月3日": "2024-05-03", "may 3rd of 2024": "2024-05-03", "去年の5月3日": "2025-05-03", "sept. 3, 2024": "2024-09-03",
	} {
		periods, _ := LookingBack(wednesday, history).Extract(text)
		testkit.Equal(t, written(periods...), want)
	}
}

func FuzzDates(f *testing.F) {
	for _, seed := range []string{"3rd of May, 2028", "再来週の金曜", "２０２６年１０月１日", "in 99999999999999999999 days", "0000-00-00", "31日", "去年の2月29日"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ahead := LookingAhead(wednesday)
		period, named := ahead.Read(text)
		if words := ahead.Words(text); words != "" {
			testkit.Equal(t, read(ahead, words), written(period))
		}
		if named && period.Last-period.First > 6 {
			t.Fatalf("%s is longer than a week", written(period))
		}
		periods, _ := LookingBack(wednesday, history).Extract(normalize(text))
		for _, p := range append(periods, period) {
			if p.First > p.Last {
				t.Fatalf("%s runs backwards", written(p))
			}
		}
	})
}
