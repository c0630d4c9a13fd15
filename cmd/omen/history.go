package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"omen/internal/textfile"
	"omen/store"
)

const (
	maxHistorySize   = 512 << 20
	maxHistoryText   = 20000 // characters of one message
	maxHistoryFields = 200   // and of its id or speaker
)

// readHistory reads messages from JSON Lines, or fails at the first bad line.
func readHistory(path string, progress func(done, total int)) ([]store.Message, error) {
	text, err := textfile.Read(path, maxHistorySize)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	var messages []store.Message
	lineOf := map[string]int{}
	for i, line := range lines {
		if line = strings.TrimFunc(line, isSpace); line != "" {
			m, err := readHistoryLine(line)
			if err == nil && lineOf[m.ID] != 0 {
				err = fmt.Errorf("the id %q is that of line %d too", m.ID, lineOf[m.ID])
			}
			if err != nil {
				return nil, fmt.Errorf("%s, line %d: %w", path, i+1, err)
			}
			lineOf[m.ID], messages = i+1, append(messages, m)
		}
		progress(i+1, len(lines))
	}
	return messages, nil
}

// scalar is text that an export may have written as a number.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] >= '0' && data[0] <= '9' {
		*s = scalar(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(s))
}

func readHistoryLine(line string) (store.Message, error) {
	var fields struct{ ID, Speaker, Time, Text *scalar }
	if err := json.Unmarshal([]byte(line), &fields); err != nil {
		if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
			return store.Message{}, fmt.Errorf("%q must be text", strings.ToLower(mistyped.Field))
		}
		return store.Message{}, errors.New(`expected one JSON object on the line, with "id", "speaker", "time" and "text"`)
	}
	for _, field := range []struct {
		name        string
		value       *scalar
		least, most int
	}{{"id", fields.ID, 1, maxHistoryFields}, {"speaker", fields.Speaker, 1, maxHistoryFields}, {"time", fields.Time, 1, maxHistoryFields}, {"text", fields.Text, 0, maxHistoryText}} {
		if field.value == nil || len(strings.TrimSpace(string(*field.value))) < field.least {
			return store.Message{}, fmt.Errorf("%q is missing", field.name)
		} else if utf8.RuneCountInString(string(*field.value)) > field.most {
			return store.Message{}, fmt.Errorf("%q is longer than %d characters", field.name, field.most)
		}
	}
	// RFC 3339 allows a space for the T, and small letters.
	at, err := time.Parse(time.RFC3339, strings.ToUpper(strings.Replace(strings.TrimSpace(string(*fields.Time)), " ", "T", 1)))
	if err != nil || at.Year() < 1970 || at.Year() > 2200 {
		return store.Message{}, fmt.Errorf("the time %q is not in RFC 3339 with a zone, such as 2026-04-01T09:30:00+09:00", *fields.Time)
	}
	speaker := strings.TrimSpace(string(*fields.Speaker))
	return store.Message{ID: string(*fields.ID), Author: authorNamed(speaker), Speaker: speaker, Time: at, Text: string(*fields.Text)}, nil
}
