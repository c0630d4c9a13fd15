package chat

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"omen/internal/testkit"
)

func TestAnOversizedFileIsNotReadToItsEnd(t *testing.T) {
	endless := func(context.Context) (io.ReadCloser, error) { return io.NopCloser(rand.NewChaCha8([32]byte{})), nil }
	for _, statedSize := range []int{10 * maxPicture, 1} {
		var err error
		allocated := testkit.Allocated(t, func() { _, err = ReadPicture(t.Context(), Attachment{Size: statedSize, Open: endless}) })
		testkit.Contains(t, fmt.Sprint(err), "larger than the limit")
		testkit.Equal(t, allocated < 128<<20, true)
	}
}
