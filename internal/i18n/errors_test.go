package i18n

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestAnErrorIsDescribedThroughWhateverWrapsIt(t *testing.T) {
	locked := Errorf(Text{EN: "100% locked", JA: "100% 使用中です"})
	named := fmt.Errorf("omen.db: %w", locked)
	opening := Errorf(Text{EN: "open %s: %w", JA: "%sを開けません：%w"}, Text{EN: "the store", JA: "ストア"}, named)
	err := errors.Join(opening, io.EOF, locked)

	want := Text{
		EN: "open the store: omen.db: 100% locked\nEOF\n100% locked",
		JA: "ストアを開けません：omen.db: 100% 使用中です\nEOF\n100% 使用中です",
	}
	if got := Describe(err); got != want || err.Error() != want.EN {
		t.Errorf("got %q", got)
	}
	if !errors.Is(opening, locked) {
		t.Error("the cause is not wrapped")
	}
}
