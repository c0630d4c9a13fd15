package heed

import (
	"crypto/sha256"
	"encoding/binary"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"omen/internal/testkit"
)

var retrain = flag.Bool("train", false, "write weights.bin from the lessons")

// lesson is a line whose label is known, as the classifier sees it.
type lesson struct {
	slots   []int32
	isMeant bool
}

func TestTheWeightsWereTrainedOnThePresentLessons(t *testing.T) {
	lessons := append(readLessons(t, "testdata/en.txt"), readLessons(t, "testdata/ja.txt")...)
	checksum := sha256.New()
	for _, l := range lessons {
		testkit.Must(t, binary.Write(checksum, binary.LittleEndian, l.slots))
		testkit.Must(t, binary.Write(checksum, binary.LittleEndian, l.isMeant))
	}
	if *retrain {
		testkit.Must(t, os.WriteFile("weights.bin", checksum.Sum(quantise(train(lessons))), 0o644))
	} else if weightsFile[slots:] != string(checksum.Sum(nil)) {
		t.Error("the lessons or their features have changed; run go test ./agent/internal/heed -run Weights -train")
	}
}

// readLessons reads a file in the format that README.md gives.
func readLessons(t *testing.T, path string) (lessons []lesson) {
	file, err := os.ReadFile(path)
	testkit.Must(t, err)
	var current line
	for row := range strings.Lines(string(file)) {
		kind, text, _ := strings.Cut(strings.TrimSpace(row), " ")
		switch kind {
		case "":
			current = line{}
		case "C:":
			current = line{isFollowUp: true, reply: text}
		case "O:":
			current.between = text
		case "+", "-":
			current.text = text
			l := lesson{isMeant: kind == "+"}
			for _, feature := range current.features() {
				l.slots = append(l.slots, int32(slotOf(feature)))
			}
			lessons = append(lessons, l)
		default:
			t.Fatalf("%s has a line of no known kind: %q", path, row)
		}
	}
	return lessons
}

// train is AdaGrad: a weight's steps shrink with the misses that it has had a part in. The
// router's classify.Train favours rare words, which suits a topic, but here grammar decides.
func train(lessons []lesson) []float64 {
	const passes, rate = 4, 0.02
	weights := make([]float64, slots)
	squaredMisses := make([]float64, slots)
	shuffle := rand.New(rand.NewPCG(1, 1))
	for range passes {
		for _, i := range shuffle.Perm(len(lessons)) {
			odds := 0.0
			for _, slot := range lessons[i].slots {
				odds += weights[slot]
			}
			miss := 1 / (1 + math.Exp(-odds))
			if lessons[i].isMeant {
				miss--
			}
			for _, slot := range lessons[i].slots {
				squaredMisses[slot] += miss * miss
				weights[slot] -= rate * miss / math.Sqrt(1+squaredMisses[slot])
			}
		}
	}
	return weights
}

func quantise(weights []float64) []byte {
	bytes := make([]byte, len(weights))
	for i, weight := range weights {
		bytes[i] = byte(int8(min(max(math.Round(weight/weightUnit), math.MinInt8), math.MaxInt8)))
	}
	return bytes
}
