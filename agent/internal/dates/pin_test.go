package dates

import (
	"testing"
	"time"
)

func TestRelativeDatesAreWrittenOut(t *testing.T) {
	tuesday := time.Date(2026, 12, 29, 23, 0, 0, 0, time.FixedZone("JST", 9*60*60))
	for text, want := range map[string]string{
		"I have an interview next Friday":  "I have an interview on Friday 1 January 2027",
		"It was moved to Friday next week": "It was moved to Friday 8 January 2027",
		"My exam is tomorrow":              "My exam is Wednesday 30 December 2026",
		"I moved last month":               "I moved in November 2026",
		"I start in two weeks":             "I start on Tuesday 12 January 2027",
		"I quit 3 years ago":               "I quit in 2023",
		"I fly to Oslo next week":          "I fly to Oslo in the week of 4 January 2027",
		"I fell three days ago":            "I fell on Saturday 26 December 2026",
		"来週の金曜日に面接がある":                     "2027年1月8日（金曜日）に面接がある",
		"去年、猫を拾った":                         "2025年、猫を拾った",
		"来月引っ越す":                           "2027年1月引っ越す",
		"3日後に試験":                           "2027年1月1日（金曜日）に試験",
		"I swim on Fridays":                "I swim on Fridays",
		"It is my last year of school":     "It is my last year of school",
		"妹の名前は明日香":                         "妹の名前は明日香",
	} {
		if got, _ := Pin(text, tuesday); got != want {
			t.Errorf("%q is pinned as %q, want %q", text, got, want)
		}
	}
}
