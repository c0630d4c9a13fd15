package turn

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"omen/agent/internal/prompt"
	"omen/agent/internal/recall"
	"omen/agent/internal/report"
	"omen/agent/internal/route"
	"omen/agent/llm"
	"omen/internal/lexicon"
	"omen/store"
)

// lookUpAnswer finds what a member has told, if they ask about that and the prompt is lean.
func (t *turn) lookUpAnswer(ctx context.Context) error {
	if t.hasLookedUp || len(t.Fresh) != 1 || t.IsStory() || t.HasUsedSkill() || t.Pictures != nil || t.Quotes != nil {
		return nil
	}
	t.hasLookedUp = true
	question := t.Fresh[0]
	inquiry := recall.Inquiry{Channel: t.channel(), Message: question, Character: t.Persona.Name.In(t.MemberLang), Window: t.Window, Found: t.Recalled, Zone: t.Zone}
	answer, err := recall.LookUp(ctx, t.routes(), inquiry)
	if ctx.Err() != nil || errors.Is(err, llm.ErrBudget) {
		return errors.Join(context.Cause(ctx), err)
	}
	if err != nil {
		t.runner.Log.Warn("a look-up in memory failed, so the character is told the likeliest lines", "channel", t.channel(), "error", err)
	}
	if answer == nil {
		return nil
	}
	// "When is our game night?" is answered by a fact about the room.
	givesWayToRoom := slices.Contains([]prompt.Outcome{prompt.Untold, prompt.Guessed, prompt.Hinted}, answer.Outcome)
	if !givesWayToRoom || t.Recalled.RoomFactsFor(question.Text) == nil {
		t.Answer = answer
	}
	return nil
}

// unlessTold returns plain talk in place of a plan that yields to memory, if a look-up finds the answer.
func (t *turn) unlessTold(ctx context.Context, plan route.Plan) (route.Plan, error) {
	if !plan.YieldsToMemory {
		return plan, nil
	}
	if err := t.lookUpAnswer(ctx); err != nil {
		return plan, err
	}
	if t.Answer != nil && t.Answer.Outcome == prompt.Found {
		return route.Plan{Decision: report.Decision{Move: report.Talk, By: report.ByRules}}, nil
	}
	if len(plan.Calls) > 0 {
		t.dropAnswer()
	}
	return plan, nil
}

// dropAnswer lets a later step look up the answer afresh.
func (t *turn) dropAnswer() {
	t.Answer = nil
	t.hasLookedUp = false
}

// lookedUpOrigins returns where the lines come from that the character was told to retell.
func (t *turn) lookedUpOrigins() (origins []store.Origin) {
	if t.Answer == nil || len(t.Answer.Lines) != 1 && t.Answer.Outcome != prompt.Overview {
		return nil
	}
	for _, line := range t.Answer.Lines {
		origin := line.Source
		retold := cmp.Or(t.Answer.Quoted(), line.Text)
		origin.Terms = slices.Sorted(maps.Keys(lexicon.TermsOf(retold)))
		origins = append(origins, origin)
	}
	return origins
}
