// Package envfile reads and updates a .env file, in the many forms in which people save one.
package envfile

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"unicode/utf8"

	"omen/internal/disk"
	"omen/internal/setup/typed"
	"omen/internal/textfile"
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
	assignmentLine = regexp.MustCompile(`^(?:(?i:export|set)[\s\pZ]+|\$env:)?([\pL\pN_＿.-]+)[\s\pZ]*[=＝](.*)$`)
	inlineComment  = regexp.MustCompile(`[\s\pZ][#＃].*`)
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
	var assignments []Assignment
	for i, line := range strings.Split(text, "\n") {
		line = typed.TrimSpace(line)
		if line == "" || isComment(line) {
			continue
		}
		match := assignmentLine.FindStringSubmatch(line)
		if match == nil {
			return nil, fmt.Errorf("%s, line %d: expected NAME=value, or # before a comment", path, i+1)
		}
		name := typed.Narrow(match[1])
		value, err := unquote(match[2])
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: the value of %s %w", path, i+1, name, err)
		}
		assignments = append(assignments, Assignment{Name: name, Value: value, Line: i + 1})
	}
	return assignments, nil
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "＃")
}

// unquote returns a value without its quotes and without a comment after it.
func unquote(raw string) (string, error) {
	value := typed.TrimSpace(raw)
	opening, size := utf8.DecodeRuneInString(value)
	if closingQuotes[opening] == "" {
		return typed.TrimSpace(inlineComment.ReplaceAllString(raw, "")), nil
	}
	quoted := value[size:]
	for end, r := range quoted {
		if !strings.ContainsRune(closingQuotes[opening], r) {
			continue
		}
		if rest := typed.TrimSpace(quoted[end+utf8.RuneLen(r):]); rest == "" || isComment(rest) {
			return typed.TrimSpace(quoted[:end]), nil
		}
	}
	return "", errors.New("opens a quote that does not close at its end")
}

// Update sets the given values and keeps every other line. The file is replaced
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
				lines[old.Line-1] = format(change)
				replaced = true
			}
		}
		if !replaced {
			lines = append(lines, format(change))
		}
	}
	return disk.ReplacePrivate(path, []byte(strings.Join(lines, "\n")+"\n"))
}

// format quotes a value only if Read would otherwise change it.
func format(a Assignment) string {
	for _, quote := range []string{"", `"`, "'", "`", "＂"} {
		written := quote + a.Value + quote
		if readBack, err := unquote(written); err == nil && readBack == a.Value {
			return a.Name + "=" + written
		}
	}
	return a.Name + `="` + a.Value + `"`
}
