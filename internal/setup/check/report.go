package check

import (
	"fmt"
	"io"
	"strings"
)

// report prints one entry for each thing that is checked.
type report struct {
	output io.Writer
	failed bool
}

// continuation indents an entry's later lines to its third column.
var continuation = "\n" + strings.Repeat(" ", 16)

func (r *report) print(verdict, subject, text string) {
	fmt.Fprintf(r.output, "%-5s %-9s %s\n", verdict, subject, strings.ReplaceAll(text, "\n", continuation))
}

func (r *report) ok(subject, text string)   { r.print("ok", subject, text) }
func (r *report) note(subject, text string) { r.print("note", subject, text) }
func (r *report) warn(subject, text string) { r.print("warn", subject, text) }
func (r *report) skip(subject string)       { r.print("skip", subject, "not contacted") }

func (r *report) fail(subject, text string) {
	r.failed = true
	r.print("FAIL", subject, text)
}

// result reports the error as a failure, or the finding if there is no error.
func (r *report) result(subject string, err error, finding string) {
	if err != nil {
		r.fail(subject, err.Error())
		return
	}
	r.ok(subject, finding)
}
