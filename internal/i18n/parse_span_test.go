package i18n

import (
	"testing"
	"time"
)

func TestParseSpan(t *testing.T) {
	for want, texts := range map[time.Duration][]string{
		90 * time.Minute: {"1h30m", "1.5h", "90 min", "1時間30分", "１時間半", "1 Hour 30 Minutes", "5400秒"},
		36 * time.Hour:   {"1d12h", "1.5 days", "1日半"},
		336 * time.Hour:  {"2w", "2週間", "14日間"},
		0:                {"", "30", "0s", "-5m", "h", "2時", "6ヶ月", "1 year", "1,5h", "1..5h", "999999999d", "200000h200000d"},
	} {
		for _, text := range texts {
			if got, ok := ParseSpan(text); got != want || ok != (want > 0) {
				t.Errorf("%q gave %v, %v, want %v", text, got, ok, want)
			}
		}
	}
}

func FuzzParseSpan(f *testing.F) {
	for _, seed := range []string{"1h30m", "+.5µs", "２時間半", "2562047h", "3 weeks"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := ParseSpan(text)
		if ok != (got > 0) {
			t.Fatalf("%q gave %v, %v", text, got, ok)
		}
		// Whatever Go reads must read the same, but for rounding.
		const century = 100 * 365 * 24 * time.Hour
		if want, err := time.ParseDuration(text); err == nil && want > 0 && want < century && (got-want).Abs() > time.Microsecond {
			t.Fatalf("%q gave %v, want %v", text, got, want)
		}
	})
}
