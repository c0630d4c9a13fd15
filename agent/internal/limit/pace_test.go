package limit

import (
	"testing"
	"testing/synctest"
	"time"

	"omen/internal/testkit"
)

func TestAPaceRefillsAndTellsOfARefusalOnceAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pace := &Pace{Rate: Rate{Turns: 2, Per: 10 * time.Minute}, Now: time.Now}
		take := func(name string) string {
			switch allowed, isNews := pace.Take(name); {
			case allowed:
				return "allowed"
			case isNews:
				return "told"
			}
			return "ignored"
		}
		got := []string{take("春"), take("春"), take("春"), take("春"), take("Aki")}
		testkit.Equal(t, got, []string{"allowed", "allowed", "told", "ignored", "allowed"})

		time.Sleep(61 * time.Second)
		pace.DropRested()
		testkit.Equal(t, take("春"), "told")
		time.Sleep(4 * time.Minute)
		testkit.Equal(t, []string{take("春"), take("春")}, []string{"allowed", "told"})
	})
}
