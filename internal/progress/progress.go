// Package progress shows how far a long task has come.
package progress

import (
	"fmt"
	"io"
	"strings"
)

const width = 30

// Bar is a progress bar. On a terminal it is redrawn in place. Elsewhere it
// writes a line for each tenth, so that a log stays readable.
type Bar struct {
	Output   io.Writer
	Terminal bool

	subject string
	// step is the last thousandth or tenth that was drawn.
	step int64
}

// Bytes draws the progress of a download.
func (b *Bar) Bytes(subject string, done, total int64) {
	const megabyte = 1_000_000
	b.draw(subject, done, total, fmt.Sprintf("%d / %d MB", done/megabyte, total/megabyte))
}

// Count draws the progress through a list.
func (b *Bar) Count(subject string, done, total int) {
	b.draw(subject, int64(done), int64(total), fmt.Sprintf("%d / %d", done, total))
}

// draw starts a new bar when the subject changes.
func (b *Bar) draw(subject string, done, total int64, amount string) {
	total = max(total, done, 1)
	step := 10 * done / total
	if b.Terminal {
		step = 1000 * done / total
	}
	if subject != b.subject {
		b.End()
	} else if step == b.step {
		return
	}
	b.subject = subject
	b.step = step

	filled := int(width * done / total)
	line := fmt.Sprintf("[%s%s] %s  %s", strings.Repeat("#", filled), strings.Repeat("-", width-filled), amount, subject)
	if b.Terminal {
		fmt.Fprint(b.Output, "\r"+line)
	} else {
		fmt.Fprintln(b.Output, line)
	}
}

// End leaves the bar's line, so that other output can follow.
func (b *Bar) End() {
	if b.Terminal && b.subject != "" {
		fmt.Fprintln(b.Output)
	}
	b.subject = ""
}
