package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"omen/internal/chatlog"
	"omen/internal/setup/typed"
	"omen/internal/terminal"
	"omen/internal/textfile"
	"omen/store"
)

const (
	maxHistorySize = 512 << 20
	// maxTextLength is the limit on a message's text, in characters.
	maxTextLength = 20000
	// maxFieldLength is the limit on each of a message's other fields.
	maxFieldLength = 200
)

// importFile is the file of `omen memory import`. It is a chat log, or else has messages.
type importFile struct {
	// chatLog is left as text, as its dates depend on the channel's time zone.
	chatLog  string
	messages []store.Message
}

func readImport(path string, progress func(done, total int)) (importFile, error) {
	text, err := textfile.Read(path, maxHistorySize)
	if err != nil {
		return importFile{}, err
	}
	if chatlog.IsLog(text) {
		return importFile{chatLog: text}, nil
	}
	messages, err := parseHistory(path, text, progress)
	return importFile{messages: messages}, err
}

// parseHistory reads a file in Omen's own JSON Lines, or fails at the first bad line.
func parseHistory(path, text string, progress func(done, total int)) ([]store.Message, error) {
	text = strings.TrimRight(text, "\n")
	lineCount := 1 + strings.Count(text, "\n")
	var messages []store.Message
	lineOfID := map[string]int{}
	number := 0
	for line := range strings.SplitSeq(text, "\n") {
		number++
		line = typed.TrimSpace(line)
		if line != "" {
			message, err := parseHistoryLine(line)
			if err != nil {
				return nil, fmt.Errorf("%s, line %d: %w", path, number, err)
			}
			if earlier, taken := lineOfID[message.ID]; taken {
				return nil, fmt.Errorf("%s, line %d: the id %q is that of line %d too", path, number, message.ID, earlier)
			}
			lineOfID[message.ID] = number
			messages = append(messages, message)
		}
		progress(number, lineCount)
	}
	return messages, nil
}

// textOrNumber is text that an export may have written as a JSON number.
type textOrNumber string

func (t *textOrNumber) UnmarshalJSON(data []byte) error {
	if data[0] >= '0' && data[0] <= '9' {
		*t = textOrNumber(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}

func parseHistoryLine(line string) (store.Message, error) {
	var fields struct{ ID, Speaker, Time, Text *textOrNumber }
	if err := json.Unmarshal([]byte(line), &fields); err != nil {
		return store.Message{}, explainJSONError(err)
	}
	err := cmp.Or(
		checkNotBlank("id", fields.ID),
		checkNotBlank("speaker", fields.Speaker),
		checkNotBlank("time", fields.Time),
		checkPresent("text", fields.Text, maxTextLength),
	)
	if err != nil {
		return store.Message{}, err
	}
	sent, err := parseHistoryTime(string(*fields.Time))
	if err != nil {
		return store.Message{}, err
	}
	speaker := strings.TrimSpace(string(*fields.Speaker))
	return store.Message{
		ID:      string(*fields.ID),
		Author:  terminal.AuthorID(speaker),
		Speaker: speaker,
		Time:    sent,
		Text:    string(*fields.Text),
	}, nil
}

func explainJSONError(err error) error {
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		return fmt.Errorf("%q must be text", strings.ToLower(mistyped.Field))
	}
	return errors.New(`expected one JSON object on the line, with "id", "speaker", "time" and "text"`)
}

func checkNotBlank(name string, value *textOrNumber) error {
	if value != nil && strings.TrimSpace(string(*value)) == "" {
		return fmt.Errorf("%q is missing", name)
	}
	return checkPresent(name, value, maxFieldLength)
}

func checkPresent(name string, value *textOrNumber, maxLength int) error {
	if value == nil {
		return fmt.Errorf("%q is missing", name)
	}
	if utf8.RuneCountInString(string(*value)) > maxLength {
		return fmt.Errorf("%q is longer than %d characters", name, maxLength)
	}
	return nil
}

func parseHistoryTime(text string) (time.Time, error) {
	// RFC 3339 allows small letters and a space for the T, which Go's layout does not.
	strict := strings.ToUpper(strings.Replace(strings.TrimSpace(text), " ", "T", 1))
	parsed, err := time.Parse(time.RFC3339, strict)
	if err != nil || parsed.Year() < 1970 || parsed.Year() > 2200 {
		return time.Time{}, fmt.Errorf("the time %q is not in RFC 3339 with a zone, such as 2026-04-01T09:30:00+09:00", text)
	}
	return parsed, nil
}
