package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"omen/agent/internal/models"
	"omen/agent/internal/route"
	"omen/agent/internal/turn"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/store"
)

// ErrCases marks a fault in the cases.
var ErrCases = errors.New("the cases cannot be used")

// Evaluator scores the personas' model by rehearsing turns.
type Evaluator struct {
	Personas *persona.File
	Models   *models.Pool
	// Rehearse returns the calls that a message would bring about in a tool mode.
	Rehearse func(ctx context.Context, mode string, script turn.Rehearsal) ([]llm.Call, error)
	// Start returns an agent on another store and clock, whose skills do nothing.
	Start func(records store.Store, now func() time.Time) Subject
}

// Evaluate takes cases as JSON Lines, or nil for the built-in cases.
func (e Evaluator) Evaluate(ctx context.Context, cases *string, mode string, progress func(mode string, done, total int)) (Report, error) {
	set := e.Personas.Current()
	parsed, err := Parse(*cmp.Or(cases, &BuiltIn), set)
	if err != nil {
		return Report{}, fmt.Errorf("%w: %w", ErrCases, err)
	}
	first := e.Models.Speaking(set, set.ByID(parsed[0].Persona))[0]
	model, err := first.Abilities(ctx)
	if err != nil {
		return Report{}, err
	}
	isRouted, _ := first.IsRouted(ctx) // Abilities has just had its answer.
	exam := Exam{Cases: parsed, Cast: set, Act: e.rehearse, Progress: progress}
	report, err := exam.Run(ctx, modesToTry(mode, isRouted, model.NativeTools))
	report.Model = model.Model
	return report, err
}

// modesToTry returns the mode that was asked for, or else the mode in use and then the other.
func modesToTry(asked string, isRouted, hasNativeTools bool) []string {
	direct := llm.ToolsPrompt
	if hasNativeTools {
		direct = llm.ToolsNative
	}
	modes := []string{direct, llm.ToolsRouted}
	if isRouted {
		modes = []string{llm.ToolsRouted, direct}
	}
	switch asked {
	case "":
		return modes
	case llm.ToolsAuto:
		return modes[:1]
	}
	return []string{asked}
}

func (e Evaluator) rehearse(ctx context.Context, mode string, c Case) ([]llm.Call, error) {
	script := turn.Rehearsal{Speaker: c.Persona, Lang: c.Lang, Message: c.Message}
	for _, before := range c.Before {
		script.Before = append(script.Before, route.Exchange{Message: before.Message, Calls: before.Made(), Reply: before.Reply})
	}
	return e.Rehearse(ctx, mode, script)
}
