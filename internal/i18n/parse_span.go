package i18n

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"omen/internal/lazyregexp"
)

// spanPart matches a number and its unit. 半 adds half of the unit, as in 1時間半.
var spanPart = lazyregexp.New(`^(\d+\.?\d*|\.\d+)([^\d.半]+)(半?)`)

// spanUnits has no months or years, as their lengths vary.
var spanUnits = map[time.Duration]string{
	time.Nanosecond:    "ns",
	time.Microsecond:   "us μs",
	time.Millisecond:   "ms",
	time.Second:        "s sec secs second seconds 秒 秒間",
	time.Minute:        "m min mins minute minutes 分 分間",
	time.Hour:          "h hr hrs hour hours 時間",
	24 * time.Hour:     "d day days 日 日間",
	7 * 24 * time.Hour: "w week weeks 週 週間",
}

// ParseSpan reads a positive length of time in either language, such as 1h30m,
// "2 days" or ２時間半.
func ParseSpan(text string) (length time.Duration, ok bool) {
	text = strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), "")
	text = strings.TrimPrefix(text, "+")
	for text != "" {
		part := spanPart.FindStringSubmatch(text)
		if part == nil {
			return 0, false
		}
		text = text[len(part[0]):]
		amount, ok := spanOf(part[1], part[2], part[3] != "")
		if !ok || amount > math.MaxInt64-length {
			return 0, false
		}
		length += amount
	}
	return length, length > 0
}

func spanOf(number, unitName string, andAHalf bool) (time.Duration, bool) {
	for unit, names := range spanUnits {
		if !slices.Contains(strings.Fields(names), unitName) {
			continue
		}
		count, err := strconv.ParseFloat(number, 64)
		if andAHalf {
			count += 0.5
		}
		nanoseconds := math.Round(count * float64(unit))
		return time.Duration(nanoseconds), err == nil && nanoseconds < math.MaxInt64
	}
	return 0, false
}
