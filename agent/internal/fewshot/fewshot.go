// Package fewshot asks a model one narrow question, in a neutral voice and with worked examples.
// A small model learns from examples given as turns, and hardly at all from instructions.
package fewshot

import "omen/agent/llm"

// Task is a kind of question. Its requests all start alike, so that start comes from the prompt cache.
type Task struct {
	// Speaker names the role that the model takes.
	Speaker      string
	Instructions string
	Examples     []Example
	// AnswerTokens limits the answer.
	AnswerTokens int
	// WantsOdds asks for the odds of the answer's first token.
	WantsOdds bool
}

// Example is a question with its right answer.
type Example struct{ Question, Answer string }

// Request puts a question after the task's examples.
func (t Task) Request(room llm.Room, question string) llm.Request {
	req := llm.Request{System: t.Instructions, Speaker: t.Speaker, Temperature: new(0.0), NoCalls: true, WantsOdds: t.WantsOdds}
	for _, example := range t.Examples {
		req.Messages = append(req.Messages, llm.Message{Text: example.Question}, llm.Message{FromModel: true, Text: example.Answer})
	}
	req.Messages = append(req.Messages, llm.Message{Text: question})
	if !room.Emptied { // Otherwise the model has spent the limit on reasoning.
		req.MaxTokens = t.AnswerTokens
	}
	return req
}
