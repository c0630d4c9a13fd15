package route

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"omen/agent/internal/lenient"
	"omen/agent/internal/mark"
	"omen/agent/llm"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/spelling"
)

// The start of every request is the same for all personas and servers, so that
// the model server reads it once and keeps it.
var (
	//go:embed instructions.txt
	instructions string
	//go:embed examples.txt
	examplesFile string
)

// Small models learn the labels from examples given as turns, and hardly at all
// from their descriptions.
var examples = sync.OnceValue(func() (turns []llm.Message) {
	for line := range strings.Lines(examplesFile) {
		message, label, _ := strings.Cut(strings.TrimSpace(line), " => ")
		turns = append(turns, example(message, label)...)
	}
	return turns
})

func example(message, label string) []llm.Message {
	return []llm.Message{{Text: message}, {FromModel: true, Text: label}}
}

const (
	labelTokens     = 24
	argumentsTokens = 200
	// These bound what the owner's skills add to the prompt, however many there are.
	customListTokens    = 1800
	customExampleTokens = 600
	descriptionLength   = 200
	exampleLength       = 100
	// questionTokens is the room kept for the message, a second question and its answer.
	questionTokens = 700
)

// routerName is the speaker of the router's requests.
const routerName = "router"

// prefix returns the instructions and examples that fit the model's context.
func (r *router) prefix(room llm.Room) llm.Request {
	req := llm.Request{System: strings.TrimSpace(instructions), Speaker: routerName, Temperature: new(0.0), NoCalls: true}
	free := room.Context - room.Size(req) - min(questionTokens, room.Context/4)
	own := r.customLabels(room, min(customListTokens, free*2/3))
	own = append(own, fittingTurns(room, r.errandExamples(), min(customExampleTokens, free/6))...)
	free -= room.Size(llm.Request{Messages: own})
	req.Messages = slices.Concat(fittingTurns(room, examples(), free), own)
	return req
}

// fittingTurns returns the first of the examples that fit in the given tokens.
func fittingTurns(room llm.Room, turns []llm.Message, tokens int) []llm.Message {
	for i := 0; i < len(turns); i += 2 {
		tokens -= room.Size(llm.Request{Messages: turns[i : i+2]})
		if tokens < 0 {
			return turns[:i]
		}
	}
	return turns
}

// customLabels lists the owner's skills. The more there are, the less is said of
// each. Skills whose names alone do not fit the tokens are left out.
func (r *router) customLabels(room llm.Room, tokens int) []llm.Message {
	if len(r.custom) == 0 {
		return nil
	}
	list := "These labels can be used too, when the writer asks for one now:"
	share := tokens / len(r.custom)
	for _, s := range r.custom {
		line := "\n" + s.Name
		description := mark.Line(clip.To(s.Description, descriptionLength))
		description = room.Clip(description, share-room.Tokens(line)-3)
		if description != "" {
			line += ": " + description
		}
		if room.Tokens(list+line) > tokens {
			break
		}
		list += line
	}
	return example(list, "ok")
}

// shownMessage is the message, after a reminder of the exchange before if it is too
// short to be understood alone.
func (r *router) shownMessage() string {
	text := mark.Text(r.text)
	if r.isLikelyErrand() {
		text = errandHint + text
	}
	last := r.lastMove()
	switch {
	case !isShort(r.text):
		return text
	case r.offer.kind != talk:
		return fmt.Sprintf("(offered: %s) %s", mark.Line(clip.To(r.offer.sentence, exampleLength)), text)
	case last.kind == custom:
		return fmt.Sprintf("(after: %s) %s", last.skill, text)
	case last.kind == weather || last.kind == clock || last.kind == search:
		subject := mark.Line(string(last.kind) + " " + clip.To(last.earlier.City+last.earlier.Query, exampleLength))
		return fmt.Sprintf("(after: %s) %s", subject, text)
	}
	return text
}

func (r *router) askForLabel(ctx context.Context) (move, error) {
	reply, err := llm.Chat{Routes: r.Routes, Background: r.background, Build: func(room llm.Room) llm.Request {
		req := r.prefix(room)
		req.Messages = append(req.Messages, llm.Message{Text: r.shownMessage()})
		req.MaxTokens = shortAnswer(room, labelTokens)
		return req
	}}.Run(ctx)
	if err != nil {
		return move{}, fmt.Errorf("label the message: %w", err)
	}
	return r.parseLabel(reply.Text), nil
}

// shortAnswer lifts the limit on an answer for a model that has spent it all on reasoning.
func shortAnswer(room llm.Room, tokens int) int {
	if room.Emptied {
		return 0
	}
	return tokens
}

// parseLabel takes any answer that it does not know for plain talk.
func (r *router) parseLabel(answer string) move {
	line, _, _ := strings.Cut(strings.TrimSpace(answer), "\n")
	word, detail, _ := strings.Cut(line, " ")
	word = spelling.Fold(word)
	for _, s := range r.custom {
		if spelling.Fold(s.Name) == word {
			return move{kind: custom, skill: s.Name}
		}
	}
	// Small models take Japanese slang for a refusal, so there that label is passed over.
	isRefusal := kind(word) == refusal && r.lang() != i18n.Japanese
	if isRefusal || slices.Contains(kinds, kind(word)) {
		return move{kind: kind(word), detail: strings.Trim(detail, ` "'.`)}
	}
	return move{}
}

// ErrNoJSON means that the model did not give a skill's arguments.
var ErrNoJSON = errors.New("the model did not answer with a JSON object")

// askForJSON puts a second question about the message. It goes on from the same
// prompt as the label did, so the model reads only the question.
func (r *router) askForJSON(ctx context.Context, label, question string, schema *jsonschema.Schema) (json.RawMessage, error) {
	reply, err := llm.Chat{Routes: r.Routes, Build: func(room llm.Room) llm.Request {
		req := r.prefix(room)
		req.Messages = append(req.Messages, example(r.shownMessage(), label)...)
		req.Messages = append(req.Messages, llm.Message{Text: room.Clip(question, questionTokens/2)})
		req.Schema = schema
		req.MaxTokens = shortAnswer(room, argumentsTokens)
		return req
	}}.Run(ctx)
	if err != nil {
		return nil, fmt.Errorf("ask for the arguments of %s: %w", label, err)
	}
	// A server that does not enforce the schema may put words around the object.
	var answer json.RawMessage
	if lenient.Decode(reply.Text, &answer) != nil {
		return nil, fmt.Errorf("ask for the arguments of %s: %w", label, ErrNoJSON)
	}
	return answer, nil
}

// askForField asks for one string, which must be among the choices if there are any.
func (r *router) askForField(ctx context.Context, label kind, question, field string, choices ...string) (string, error) {
	value := &jsonschema.Schema{Type: "string"}
	for _, choice := range choices {
		value.Enum = append(value.Enum, choice)
	}
	schema := &jsonschema.Schema{
		Type:                 "object",
		Properties:           map[string]*jsonschema.Schema{field: value},
		Required:             []string{field},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	answer, err := r.askForJSON(ctx, string(label), fmt.Sprintf(`%s Answer as {"%s": "…"}.`, question, field), schema)
	if err != nil {
		return "", err
	}
	var fields map[string]string
	json.Unmarshal(answer, &fields) // A value of another type counts as none.
	return strings.TrimSpace(fields[field]), nil
}
