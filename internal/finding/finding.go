// Package finding has the results of checking an installation, which both the
// terminal and the Studio show.
package finding

// Verdict says how grave a finding is.
type Verdict string

// These are the verdicts as `omen check` prints them.
const (
	OK   Verdict = "ok"
	Note Verdict = "note"
	Skip Verdict = "skip"
	Warn Verdict = "warn"
	Fail Verdict = "FAIL"
)

// Finding is the result of one check, in the language that was asked for.
type Finding struct {
	Verdict Verdict
	// Subject is the part that was checked, such as the store.
	Subject string
	// Text says what was found, and then how to mend it. It never has a key or a password.
	Text string
}
