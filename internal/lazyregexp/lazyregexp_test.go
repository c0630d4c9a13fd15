package lazyregexp

import (
	"testing"

	"omen/internal/testkit"
)

func TestAPatternMatches(t *testing.T) {
	testkit.Equal(t, New(`(\d+)時`).FindStringSubmatch("明日の9時に"), []string{"9時", "9"})
}

func TestAFaultyPatternPanicsAtOnceInATest(t *testing.T) {
	defer func() { testkit.Equal(t, recover() != nil, true) }()
	New(`(`)
}
