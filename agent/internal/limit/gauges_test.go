package limit

import (
	"testing"

	"omen/internal/testkit"
)

func TestDigitsAreGroupedInThrees(t *testing.T) {
	for number, want := range map[int]string{0: "0", 999: "999", 1000: "1,000", 123456789: "123,456,789", -123: "-123", -1234: "-1,234"} {
		testkit.Equal(t, WithCommas(number), want)
	}
}
