package main

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"omen/internal/textfile"
)

const envFile = ".env"

// assignment is one NAME=value of the file.
type assignment struct {
	name, value string
	line        int
}

var (
	assignmentLine = regexp.MustCompile(`^(?:(?i:export|set)[\s\pZ]+|\$env:)?([\pL\pN_＿.-]+)[\s\pZ]*[=＝](.*)$`)
	inlineComment  = regexp.MustCompile(`[\s\pZ][#＃].*`)
	closingQuotes  = map[rune]string{'"': `"`, '\'': "'", '“': `”"`, '”': `”"`, '‘': "’'", '’': "’'", '＂': "＂", '`': "`"}
)

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// readEnvFile never quotes the file in its errors, as any line may hold a
// secret. Values are literal: $ and \ mean nothing.
func readEnvFile(path string) ([]assignment, error) {
	text, err := textfile.Read(path, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var all []assignment
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimFunc(line, isSpace)
		if line == "" || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "＃") {
			continue
		}
		match := assignmentLine.FindStringSubmatch(line)
		if match == nil {
			return nil, fmt.Errorf("%s, line %d: expected NAME=value, or # before a comment", path, i+1)
		}
		name := norm.NFKC.String(match[1])
		value, err := unquote(match[2])
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: the value of %s %w", path, i+1, name, err)
		}
		all = append(all, assignment{name, value, i + 1})
	}
	return all, nil
}

func unquote(raw string) (string, error) {
	value := []rune(strings.TrimFunc(raw, isSpace))
	if len(value) == 0 || closingQuotes[value[0]] == "" {
		return strings.TrimFunc(inlineComment.ReplaceAllString(raw, ""), isSpace), nil
	}
	for end := 1; end < len(value); end++ {
		after := strings.TrimFunc(string(value[end+1:]), isSpace)
		if strings.ContainsRune(closingQuotes[value[0]], value[end]) && (after == "" || after[0] == '#') {
			return strings.TrimFunc(string(value[1:end]), isSpace), nil
		}
	}
	return "", errors.New("opens a quote that does not close at its end")
}

// updateEnvFile sets the given values and keeps every other line. The file is
// replaced in one step, and only its owner may read it.
func updateEnvFile(path string, changes []assignment) error {
	existing, err := readEnvFile(path)
	if err != nil {
		return err
	}
	lines := []string{"# Omen's settings. .env.example lists them all."}
	if text, err := textfile.Read(path, 1<<20); err == nil {
		lines = strings.Split(strings.TrimRight(text, "\n"), "\n")
	}
	for _, change := range changes {
		line, replaced := change.name+"="+change.value, false
		if plain, err := unquote(change.value); err != nil || plain != change.value {
			line = change.name + `="` + change.value + `"`
		}
		for _, old := range existing {
			if old.name == change.name {
				lines[old.line-1], replaced = line, true
			}
		}
		if !replaced {
			lines = append(lines, line)
		}
	}

	return replaceFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600)
}
