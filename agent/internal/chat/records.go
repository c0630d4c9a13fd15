package chat

import (
	"slices"
	"strings"

	"omen/internal/emoji"
	"omen/store"
)

// This file reads parts of a stored reply.

// CallsIn returns the calls of some steps, in order.
func CallsIn(steps []store.Step) (calls []store.Call) {
	for _, step := range steps {
		calls = append(calls, step.Calls...)
	}
	return calls
}

// PostsOf returns where a reply stands.
func PostsOf(reply store.Message) Posted {
	return Posted{IDs: slices.Clone(reply.Posts), Via: reply.Via}
}

// NotesIn returns each line of a text as a note for the small print beneath a reply.
func NotesIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

// WordsToPost returns what a reply says, less a text that only stands for its reaction.
func WordsToPost(reply store.Message) string {
	if slices.Contains(ReactionsOf(reply), emoji.Only(reply.Text)) {
		reply.Text = ""
	}
	return reply.Said()
}
