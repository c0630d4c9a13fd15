package heed

import (
	_ "embed"

	"omen/agent/internal/classify"
)

// weightsFile is a logistic regression, which train_test.go makes from the lessons in testdata.
// It has a signed byte for each slot, and then a checksum of what it was trained on.
//
//go:embed weights.bin
var weightsFile string

const (
	// slots is how many weights there are. The features that share one do little harm.
	slots = 1 << 19
	// weightUnit is what a byte of 1 stands for.
	weightUnit = 1.0 / 256
)

func slotOf(f classify.Feature) int { return int((f ^ f>>32) % slots) }

// odds returns the logarithm of how much likelier the line is to be for the character than not.
func (l line) odds() float64 {
	sum := 0
	for _, feature := range l.features() {
		sum += int(int8(weightsFile[slotOf(feature)]))
	}
	return float64(sum) * weightUnit
}
