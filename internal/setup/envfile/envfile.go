// Package envfile reads and updates a .env file, in the many forms in which people save one.
package envfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"omen/internal/disk"
	"omen/internal/fault"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/setup/typed"
	"omen/internal/textfile"
)

var (
	textNotAssignment = i18n.Text{
		EN: "expected NAME=value, or # before a comment",
		JA: "「名前=値」の形で書いてください。コメントなら、先頭に # を付けます",
	}
	textOpenQuote = i18n.Text{EN: "the value of %s opens a quote that does not close at its end", JA: "%s の値の引用符が、末尾で閉じられていません"}
)

// Path is where Omen looks for its settings.
const Path = ".env"

const maxSize = 1 << 20

// Assignment is one NAME=value line.
type Assignment struct {
	Name  string
	Value string
	// Line counts from 1. Update ignores it.
	Line int
}

var (
	assignmentLine = lazyregexp.New(`^((?i:export|set)[\s\pZ]+|\$env:)?([\pL\pN_＿.-]+)[\s\pZ]*[=＝](.*)$`)
	inlineComment  = lazyregexp.New(`[\s\pZ][#＃].*`)
	// closingQuotes gives, for each opening quote, the quotes that may close it.
	closingQuotes = map[rune]string{'"': `"`, '\'': "'", '“': `”"`, '”': `”"`, '‘': "’'", '’': "’'", '＂': "＂", '`': "`"}
)

// Read returns the file's assignments, or none if there is no file. Values are
// literal: $ and \ mean nothing. An error never quotes a value, as any line may
// hold a secret.
func Read(path string) ([]Assignment, error) {
	text, err := textfile.Read(path, maxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	assignments, faults := parse(path, text)
	if len(faults) > 0 {
		return nil, faults[:1] // An open quote makes faults of the lines after it.
	}
	return assignments, nil
}

// Salvage returns the assignments that can be read, whatever is wrong with the rest of the file.
func Salvage(path string) []Assignment {
	// A pipe that has been read once may keep a second reader waiting.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	text, err := textfile.Read(path, maxSize)
	if err != nil {
		text = rawStart(path) // In most encodings, the lines that are ASCII can still be read.
	}
	assignments, _ := parse(path, text)
	return assignments
}

// rawStart returns as much of a file's first maxSize bytes as can be read.
func rawStart(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, maxSize))
	return string(data)
}

func parse(path, text string) (assignments []Assignment, faults fault.List) {
	for i, line := range strings.Split(text, "\n") {
		line = typed.TrimSpace(line)
		if line == "" || isComment(line) {
			continue
		}
		match := assignmentLine.FindStringSubmatch(line)
		if match == nil {
			faults = append(faults, fault.Fault{File: path, Line: i + 1, Cause: textNotAssignment})
			continue
		}
		name := typed.Narrow(match[2])
		value, _, ok := splitValue(match[3])
		if !ok {
			faults = append(faults, fault.Fault{File: path, Line: i + 1, Cause: textOpenQuote.With(name)})
			continue
		}
		assignments = append(assignments, Assignment{Name: name, Value: value, Line: i + 1})
	}
	return assignments, faults
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "＃")
}

// splitValue parts what follows the equals sign into the value, without its quotes, and
// any comment. It reports false if a quote is left open.
func splitValue(raw string) (value, comment string, ok bool) {
	trimmed := typed.TrimSpace(raw)
	opening, size := utf8.DecodeRuneInString(trimmed)
	if closingQuotes[opening] == "" {
		comment = inlineComment.FindString(raw)
		return typed.TrimSpace(strings.TrimSuffix(raw, comment)), typed.TrimSpace(comment), true
	}
	quoted := trimmed[size:]
	for end, r := range quoted {
		if !strings.ContainsRune(closingQuotes[opening], r) {
			continue
		}
		if rest := typed.TrimSpace(quoted[end+utf8.RuneLen(r):]); rest == "" || isComment(rest) {
			return typed.TrimSpace(quoted[:end]), rest, true
		}
	}
	return "", "", false
}

// Update sets the given values and keeps every other line and comment. The file is replaced
// in one step, and only its owner may read it.
func Update(path string, changes []Assignment) error {
	existing, err := Read(path)
	if err != nil {
		return err
	}
	lines := []string{"# Omen's settings. .env.example lists them all."}
	if text, err := textfile.Read(path, maxSize); err == nil {
		lines = strings.Split(strings.TrimRight(text, "\n"), "\n")
	}
	for _, change := range changes {
		replaced := false
		for _, old := range existing {
			if old.Name == change.Name {
				lines[old.Line-1] = rewrite(lines[old.Line-1], change)
				replaced = true
			}
		}
		if !replaced {
			lines = append(lines, format(change, ""))
		}
	}
	return disk.ReplacePrivate(path, []byte(strings.Join(lines, "\n")+"\n"))
}

// rewrite gives the line of an assignment a new value. The line keeps its comment, and a
// word such as export before the name.
func rewrite(line string, change Assignment) string {
	match := assignmentLine.FindStringSubmatch(typed.TrimSpace(line))
	value, comment, _ := splitValue(match[3])
	if value == change.Value {
		return line
	}
	if comment != "" {
		comment = " " + comment
	}
	return match[1] + format(change, comment)
}

// format quotes a value only if Read would otherwise change it. The comment follows the value.
func format(a Assignment, comment string) string {
	for _, quote := range []string{"", `"`, "'", "`", "＂"} {
		written := quote + a.Value + quote + comment
		if readBack, _, ok := splitValue(written); ok && readBack == a.Value {
			return a.Name + "=" + written
		}
	}
	return a.Name + `="` + a.Value + `"` + comment
}
