package settings

import (
	"strconv"
	"time"

	"omen/agent"
)

// Off is the value of a limit that is lifted.
const Off = "off"

// DailyLimit is the setting that limits a server's audio, or its pictures.
type DailyLimit struct {
	// Value is written as in .env.
	Name, Value string
}

// DailyLimits returns the limits that bear on the services that are on.
func DailyLimits(services agent.Media) (limits []DailyLimit) {
	if services.HasAudio() {
		limits = append(limits, DailyLimit{"OMEN_DAILY_AUDIO", writeLimit(services.Daily.Audio, writeDuration)})
	}
	if services.Image.IsOn() {
		limits = append(limits, DailyLimit{"OMEN_DAILY_PICTURES", writeLimit(services.Daily.Pictures, strconv.Itoa)})
	}
	return limits
}

// Check returns the error that a value would cause in .env.
func (l DailyLimit) Check(value string) error { return new(Settings).table()[l.Name](value) }

func writeLimit[Amount int | time.Duration](limit Amount, write func(Amount) string) string {
	if limit == 0 {
		return Off
	}
	return write(limit)
}

// writeDuration prefers whole minutes, as 90m.
func writeDuration(d time.Duration) string {
	if d%time.Minute == 0 {
		return strconv.Itoa(int(d/time.Minute)) + "m"
	}
	return d.String()
}
