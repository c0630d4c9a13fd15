package settings

import (
	"fmt"
	"testing"
	"time"

	"omen/agent"
	"omen/internal/testkit"
)

func TestLengthsOfTimeInEitherLanguage(t *testing.T) {
	s := defaults()
	for name, value := range map[string]string{"OMEN_IDLE": "2時間", "OMEN_RETENTION": "１８０日", "OMEN_USER_RATE": "10/分"} {
		testkit.Must(t, s.table()[name](value))
	}
	testkit.Equal(t, []time.Duration{s.Idle, s.Retention}, []time.Duration{2 * time.Hour, 180 * 24 * time.Hour})
	testkit.Equal(t, s.Access.Rate, agent.Rate{Turns: 10, Per: time.Minute})
	for _, months := range []string{"6m", "6ヶ月", "6 months"} {
		testkit.Contains(t, fmt.Sprint(s.table()["OMEN_RETENTION"](months)), "180d")
	}
}
