package turn

import (
	"context"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/prompt"
	"omen/agent/memory"
)

// This file gives the prompt what a member sees besides messages: the room, and reactions.

// takeReactions fills t.untoldReactions with the channel's reactions. It returns them as overheard lines,
// so that erasing one stops the turn.
func (t *turn) takeReactions() (lines []chat.OverheardLine) {
	t.untoldReactions = t.runner.Reactions.In(t.channel())
	for _, reaction := range t.untoldReactions {
		lines = append(lines, chat.OverheardLine{Message: reaction.AsMessage()})
	}
	return lines
}

// lookAround fills t.Room, and t.Reactions with those to the posts of whoever has the floor.
func (t *turn) lookAround(ctx context.Context) {
	if viewer, ok := t.audience.(chat.RoomViewer); ok {
		t.Room = viewer.Room()
	}
	t.Reactions = nil
	for _, reaction := range t.untoldReactions {
		post, _ := t.storedMessage(ctx, reaction.Post) // The reply matters more than a reaction that cannot be placed.
		if post.Persona != t.Persona.ID || post.Withheld || slices.Contains(t.Server.Blocked, reaction.Author) {
			continue
		}
		source := t.originOf(post)
		line := memory.Line{Kind: memory.Replied, Who: post.Entity(), Speaker: post.Speaker, Text: post.Said(), Echoes: post.Echoes, Source: source}
		reaction.Name = t.NameOf(reaction.Author, reaction.Name)
		t.Reactions = append(t.Reactions, prompt.Reaction{Reaction: reaction, To: line})
	}
}

// dropToldReactions keeps later prompts from telling of the same reactions again.
func (t *turn) dropToldReactions() {
	for _, told := range slices.Concat(t.toldReactions, t.Reactions) {
		t.runner.Reactions.Drop(t.channel(), told.Covers)
	}
}
