// Package eval scores a model on acting, which is whether a character does what it is asked, and on memory.
package eval

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"omen/agent/persona"
	"omen/internal/spelling"
)

// BuiltIn has the cases for the personas that come with Omen.
//
//go:embed cases.jsonl
var BuiltIn string

const mostCases = 10_000

// Case is a message, and what must come of it.
type Case struct {
	ID      string `json:"id"`
	Persona string `json:"persona"`
	Lang    string `json:"lang"`
	// Before has the earlier exchanges that the message may follow up.
	Before  []Exchange `json:"before"`
	Message string     `json:"message"`
	// Calls must run, in order. Each is a skill's name, which a colon and its main
	// argument may follow. None means plain talk.
	Calls []string `json:"calls"`
}

// Exchange is an earlier message, with what the character did and said.
type Exchange struct {
	Message string   `json:"message"`
	Calls   []string `json:"calls"`
	Reply   string   `json:"reply"`
}

// Parse reads JSON Lines. Its errors give the line.
func Parse(text string, cast *persona.Set) ([]Case, error) {
	return parseLines(text, func(line string, number int) (Case, error) {
		c, err := parseCase(line, cast)
		c.ID = cmp.Or(c.ID, fmt.Sprint("line ", number))
		return c, err
	})
}

func parseLines[T any](text string, parse func(line string, number int) (T, error)) (cases []T, _ error) {
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		c, err := parse(line, i+1)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		cases = append(cases, c)
		if len(cases) > mostCases {
			return nil, fmt.Errorf("there are more than %d cases", mostCases)
		}
	}
	if len(cases) == 0 {
		return nil, errors.New("there are no cases")
	}
	return cases, nil
}

func decodeLine[T any](line string, into *T) error {
	err := json.Unmarshal([]byte(line), into)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		return fmt.Errorf("%s cannot be a JSON %s", mistyped.Field, mistyped.Value)
	}
	if err != nil {
		return errors.New("this is not one JSON object; write each case on a line of its own")
	}
	return nil
}

func parseCase(line string, cast *persona.Set) (Case, error) {
	var c Case
	if err := decodeLine(line, &c); err != nil {
		return c, err
	}
	speaker := cast.Default
	if c.Persona != "" {
		speaker = cast.Find(c.Persona)
	}
	switch {
	case strings.TrimSpace(c.Message) == "":
		return c, errors.New("the case has no message")
	case c.Calls == nil:
		return c, errors.New(`the case has no calls; write "calls": [] for plain talk`)
	case speaker == nil:
		return c, fmt.Errorf("there is no persona %q; %s", c.Persona, spelling.Hint(c.Persona, cast.IDs()))
	}
	c.Persona = speaker.ID
	var err error
	c.Lang, err = languageOf(c.Lang, c.Message)
	return c, err
}
