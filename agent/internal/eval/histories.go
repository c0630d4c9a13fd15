package eval

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omen/internal/i18n"
)

//go:embed histories.jsonl
var builtInHistories string

// History is what one member tells a character, and asks it some weeks later.
type History struct {
	Lang string `json:"lang"`
	// Talks has the member's messages in each conversation.
	Talks     [][]string `json:"talks"`
	Questions []Question `json:"questions"`
}

// Question asks for something that was told or, if it has no Answer, never told.
type Question struct {
	Ask string `json:"ask"`
	// Answer has key words, of which a right reply has at least one.
	Answer []string `json:"answer"`
	// Outdated has the key words of an earlier value, if the thing has changed.
	Outdated []string `json:"outdated"`
}

func parseHistory(line string) (History, error) {
	var h History
	if err := decodeLine(line, &h); err != nil {
		return h, err
	}
	isBlank := func(text string) bool { return strings.TrimSpace(text) == "" }
	if len(h.Talks) == 0 || len(h.Questions) == 0 {
		return h, errors.New("a case for memory needs talks and questions")
	}
	if slices.ContainsFunc(slices.Concat(h.Talks...), isBlank) {
		return h, errors.New("a talk has an empty message")
	}
	for i, q := range h.Questions {
		switch {
		case isBlank(q.Ask):
			return h, fmt.Errorf("question %d has no ask", i+1)
		case slices.ContainsFunc(slices.Concat(q.Answer, q.Outdated), isBlank):
			return h, fmt.Errorf("question %d has an empty key word, which any reply would match", i+1)
		case len(q.Outdated) > 0 && len(q.Answer) == 0:
			return h, fmt.Errorf("question %d has outdated, and so needs an answer too", i+1)
		}
	}
	var err error
	h.Lang, err = languageOf(h.Lang, h.Questions[0].Ask)
	return h, err
}

// languageOf returns a case's language, which is that of its text unless it is stated.
func languageOf(stated, text string) (string, error) {
	switch {
	case stated == i18n.English || stated == i18n.Japanese:
		return stated, nil
	case stated != "":
		return "", fmt.Errorf("lang is %q, and must be en or ja", stated)
	case i18n.IsJapanese(text):
		return i18n.Japanese, nil
	}
	return i18n.English, nil
}
