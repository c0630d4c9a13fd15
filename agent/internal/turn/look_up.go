package turn

import (
	"context"
	"errors"

	"omen/agent/internal/recall"
	"omen/agent/llm"
)

// lookUpAnswer finds what a member has told, if they ask about that and the prompt is lean.
func (t *turn) lookUpAnswer(ctx context.Context) error {
	t.Answer = nil
	if len(t.Fresh) != 1 || t.IsStory() || t.HasUsedSkill() || t.Pictures != nil || t.Quotes != nil {
		return nil
	}
	question := t.Fresh[0]
	answer, err := recall.LookUp(ctx, t.routes(), recall.Inquiry{Channel: t.channel(), Message: question, Window: t.Window, Found: t.Recalled})
	if ctx.Err() != nil || errors.Is(err, llm.ErrBudget) {
		return errors.Join(context.Cause(ctx), err)
	}
	if err != nil {
		t.runner.Log.Warn("a look-up in memory failed, so the character is told the likeliest lines", "channel", t.channel(), "error", err)
	}
	// "When is our game night?" is answered by a fact about the room.
	if answer != nil && (answer.Lines != nil || t.Recalled.RoomFactsFor(question.Text) == nil) {
		t.Answer = answer
	}
	return nil
}
