package check

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"omen/internal/finding"
	"omen/internal/i18n"
	"omen/internal/setup/secrets"
)

// These are the parts of an installation that a finding can be about.
var (
	aboutSettings = i18n.Text{EN: "settings", JA: "設定"}
	aboutPersonas = i18n.Text{EN: "personas", JA: "キャラクター"}
	aboutSkills   = i18n.Text{EN: "skills", JA: "スキル"}
	aboutStore    = i18n.Text{EN: "store", JA: "データストア"}
	aboutModel    = i18n.Text{EN: "model", JA: "モデル"}
	aboutDiscord  = i18n.Text{EN: "discord", JA: "Discord"}
)

var textNotContacted = i18n.Text{EN: "not contacted", JA: "接続は試していません"}

// report words each finding in one language, masks its secrets, and hands it on as soon as it is made.
type report struct {
	lang   string
	emit   func(finding.Finding)
	failed bool
	// secrets are those that the checks have come across, which a finding may quote.
	secrets []string
}

// hide has the secrets masked in all later findings.
func (r *report) hide(found []string) {
	r.secrets = append(r.secrets, slices.DeleteFunc(found, secrets.CouldBeOrdinary)...)
}

func (r *report) add(verdict finding.Verdict, subject, text i18n.Text) {
	masked := secrets.Hide(text.In(r.lang), r.secrets)
	r.emit(finding.Finding{Verdict: verdict, Subject: subject.In(r.lang), Text: masked})
}

func (r *report) ok(subject, text i18n.Text)   { r.add(finding.OK, subject, text) }
func (r *report) note(subject, text i18n.Text) { r.add(finding.Note, subject, text) }
func (r *report) warn(subject, text i18n.Text) { r.add(finding.Warn, subject, text) }
func (r *report) skip(subject i18n.Text)       { r.add(finding.Skip, subject, textNotContacted) }

func (r *report) fail(subject, text i18n.Text) {
	r.failed = true
	r.add(finding.Fail, subject, text)
}

// result reports the error as a failure, or the text if there is no error.
func (r *report) result(subject i18n.Text, err error, text i18n.Text) {
	if err != nil {
		r.fail(subject, i18n.Describe(err))
		return
	}
	r.ok(subject, text)
}

// printFinding writes a finding in three columns.
func printFinding(output io.Writer, f finding.Finding, lang string) {
	// The personas have the longest name among the subjects.
	padding := cellsOf(aboutPersonas.In(lang)) + 2 - cellsOf(f.Subject)
	head := fmt.Sprintf("%-5s %s%s", f.Verdict, f.Subject, strings.Repeat(" ", padding))
	continuation := "\n" + strings.Repeat(" ", cellsOf(head))
	fmt.Fprintln(output, head+strings.ReplaceAll(f.Text, "\n", continuation))
}

// cellsOf returns how wide a terminal draws a text of ASCII and Japanese.
func cellsOf(text string) (cells int) {
	for _, r := range text {
		cells++
		if r > unicode.MaxASCII {
			cells++
		}
	}
	return cells
}
