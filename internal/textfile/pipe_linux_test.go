package textfile

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"omen/internal/testkit"
)

// pipeOf returns the path of a pipe that gives a block of text a number of times.
func pipeOf(t *testing.T, block string, times int) string {
	reader, writer, err := os.Pipe()
	testkit.Must(t, err)
	t.Cleanup(func() { reader.Close() })
	go func() {
		defer writer.Close()
		for range times {
			if _, err := writer.WriteString(block); err != nil {
				return
			}
		}
	}()
	return fmt.Sprint("/dev/fd/", reader.Fd())
}

func TestALongPipeIsReadWholeOrRefusedWithoutBeingHeld(t *testing.T) {
	const limitMiB = 512
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	mebibyte := strings.Repeat("猫\n", 1<<18)

	text, err := Read(pipeOf(t, mebibyte, 9), limitMiB<<20)
	testkit.Must(t, err)
	testkit.Equal(t, text == strings.Repeat(mebibyte, 9), true)

	allocated := testkit.Allocated(t, func() { _, err = Read(pipeOf(t, mebibyte, 10*limitMiB), limitMiB<<20) })
	testkit.Contains(t, fmt.Sprint(err), "limit of 512 MiB")
	if allocated > 64<<20 {
		t.Errorf("the refusal allocated %d MiB", allocated>>20)
	}
	left, err := os.ReadDir(temporary)
	testkit.Must(t, err)
	testkit.Equal(t, len(left), 0)
}
