package bot

import (
	"strconv"
	"time"
)

// Discord's ids (snowflakes) are numbers that begin with their time of creation.
const (
	discordEpoch = 1420070400000 // in Unix milliseconds
	idTimeShift  = 22
)

// idNumber returns zero for an id that is not Discord's, such as one from the terminal.
func idNumber(id string) uint64 {
	n, err := strconv.ParseUint(id, 10, 64)
	if err != nil {
		return 0
	}
	return n
}

// firstIDAt returns the lowest id that Discord could give a message at a time.
func firstIDAt(t time.Time) string {
	return strconv.FormatInt((t.UnixMilli()-discordEpoch)<<idTimeShift, 10)
}

func timeOfID(id string) time.Time {
	return time.UnixMilli(int64(idNumber(id)>>idTimeShift) + discordEpoch)
}
