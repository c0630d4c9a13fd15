package turn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/prompt"
	"omen/agent/internal/toolcall"
	"omen/agent/llm"
	"omen/internal/emoji"
	"omen/store"
)

// This file lets a character answer with a reaction. A reply that is only a reaction is stored
// with the emoji as its text, so that later prompts show an answer, and is not posted.

// reactor returns a way to react to the newest message, or nil.
func (t *turn) reactor() func(ctx context.Context, emoji string) error {
	audience, canReact := t.audience.(chat.Reactor)
	if !canReact || !t.isPrompted() || t.IsCued() {
		return nil
	}
	newest := t.Newest().ID
	return func(ctx context.Context, emoji string) error { return audience.React(ctx, newest, emoji) }
}

func onlyReacts(step store.Step) bool {
	return len(step.Calls) > 0 && !slices.ContainsFunc(step.Calls, func(call store.Call) bool { return !chat.IsReaction(call) })
}

// endsWithReaction reports whether the round that has just run completes the answer, so that the
// model need not be asked again. A question or another skill's result still calls for words.
func (t *turn) endsWithReaction() bool {
	last := t.Rounds[len(t.Rounds)-1].Step
	if !onlyReacts(last) {
		return false
	}
	if last.Text != "" {
		return true
	}
	isAsked := strings.ContainsAny(chat.WithoutPreviews(t.FreshText()), "?？")
	return !isAsked && !t.HasUsedSkill() && t.answerWithReaction()
}

// answerWithReaction makes the speech's reaction its answer. It reports false if there is none.
func (t *turn) answerWithReaction() bool {
	reactions := chat.ReactionsOf(t.speech().snapshot())
	if reactions != nil {
		t.editSpeech(func(record *store.Message) { record.Text = reactions[0] })
	}
	return reactions != nil
}

// resumeReaction runs a stored last round again if it is one reaction, which does no harm twice.
// It reports whether that completes the answer.
func (t *turn) resumeReaction(ctx context.Context) (isAnswered bool, _ error) {
	steps := t.speech().snapshot().Steps
	if len(steps) == 0 {
		return false, nil
	}
	last := steps[len(steps)-1]
	if len(last.Calls) != 1 || !onlyReacts(last) {
		return false, nil
	}
	t.speech().edit(func(record *store.Message) { record.Steps = steps[:len(steps)-1] })
	t.Rounds = t.Rounds[:len(t.Rounds)-1]
	err := t.runRound(ctx, llm.Reply{Text: last.Text, Calls: prompt.StepMessage(last).Calls})
	return err == nil && t.endsWithReaction(), err
}

// reactsByEmoji reports whether a reply of one emoji is to become a reaction. That is how a
// model reacts in routed mode, where it has no tools.
func (t *turn) reactsByEmoji() bool {
	_, isOwners := t.Cast.Skills[toolcall.React]
	hasSkill := slices.Contains(t.Persona.Skills, toolcall.React) && !isOwners
	return t.IsLean && hasSkill && len(t.Rounds) == 0 && t.reactor() != nil
}

// reactIfOnlyEmoji makes the call that the model could not. If it fails, the emoji is posted.
func (t *turn) reactIfOnlyEmoji(ctx context.Context, reply string) error {
	only := emoji.Only(reply)
	if only == "" || !t.reactsByEmoji() {
		return nil
	}
	call := llm.Call{ID: toolcall.NewID(), Name: toolcall.React, Arguments: fmt.Sprintf(`{"emoji":"%s"}`, only)}
	return t.runRound(ctx, llm.Reply{Calls: []llm.Call{call}})
}

// removeReplacedReactions takes back the old replies' reactions that a retry has not made again.
func (t *turn) removeReplacedReactions(ctx context.Context) {
	audience, canReact := t.audience.(chat.Reactor)
	if !canReact {
		return
	}
	var kept []string
	for _, s := range t.speeches {
		kept = append(kept, chat.ReactionsOf(s.snapshot())...)
	}
	var failed error
	for _, reply := range t.replaced {
		for _, old := range chat.ReactionsOf(reply) {
			if !slices.Contains(kept, old) {
				failed = errors.Join(failed, audience.Unreact(ctx, t.Newest().ID, old))
			}
		}
	}
	if failed != nil && ctx.Err() == nil {
		t.runner.Log.Warn("could not remove a discarded reaction", "channel", t.channel(), "error", failed)
	}
}
