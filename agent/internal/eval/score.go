package eval

import (
	"context"
	"fmt"
	"slices"

	"omen/agent/internal/toolcall"
	"omen/agent/llm"
	"omen/agent/persona"
)

// Tally counts right answers.
type Tally struct {
	Right int `json:"right"`
	Total int `json:"total"`
}

// Percent is zero for an empty tally.
func (t Tally) Percent() float64 { return 100 * float64(t.Right) / float64(max(t.Total, 1)) }

func (t Tally) with(right bool) Tally {
	t.Total++
	if right {
		t.Right++
	}
	return t
}

// Score is how a model did in one tool mode.
type Score struct {
	Mode string `json:"mode"`
	Tally
	Languages map[string]Tally `json:"languages"`
	// Unasked counts plain talk that set off a skill or a switch.
	Unasked        int `json:"unasked"`
	EndedByMistake int `json:"ended_by_mistake"`
	// Abandoned marks a run that was stopped once it could not beat an earlier one.
	Abandoned bool   `json:"abandoned"`
	Misses    []Miss `json:"misses"`
}

// Miss is a wrong answer.
type Miss struct {
	ID      string   `json:"id"`
	Message string   `json:"message"`
	Want    []string `json:"want"`
	Got     []string `json:"got"`
}

// Report has a score for each mode that was tried.
type Report struct {
	Model  string  `json:"model,omitempty"`
	Scores []Score `json:"scores,omitempty"`
	// Suits is the mode that did best, or empty if it did not do well enough.
	Suits string `json:"suits"`
	// Memory is nil unless that was scored too.
	Memory *MemoryScore `json:"memory,omitempty"`
}

const (
	// goodPercent makes trying another mode needless.
	goodPercent = 85
	// usablePercent is the least at which a mode is said to suit a model.
	usablePercent = 70
)

// Exam puts cases to one model.
type Exam struct {
	Cases []Case
	Cast  *persona.Set
	// Act returns the calls that the model makes for a case, and runs none.
	Act func(ctx context.Context, mode string, c Case) ([]llm.Call, error)
	// Progress is told of each case that is done.
	Progress func(mode string, done, total int)
}

// Run tries the modes in order, until one does well.
func (e Exam) Run(ctx context.Context, modes []string) (Report, error) {
	var report Report
	var best Score
	for _, mode := range modes {
		score, err := e.score(ctx, mode, best.Right)
		if err != nil {
			return report, err
		}
		report.Scores = append(report.Scores, score)
		if score.Right > best.Right && !score.Abandoned {
			best = score
		}
		if best.Percent() >= goodPercent {
			break
		}
	}
	if best.Percent() >= usablePercent {
		report.Suits = best.Mode
	}
	return report, nil
}

func (e Exam) score(ctx context.Context, mode string, rightToBeat int) (Score, error) {
	score := Score{Mode: mode, Languages: map[string]Tally{}, Misses: []Miss{}}
	e.Progress(mode, 0, len(e.Cases))
	for i, c := range e.Cases {
		if len(e.Cases)-len(score.Misses) < rightToBeat {
			score.Abandoned = true
			break
		}
		calls, err := e.Act(ctx, mode, c)
		if err != nil {
			return score, fmt.Errorf("case %s: %w", c.ID, err)
		}
		score.add(c, notation(calls, e.Cast))
		e.Progress(mode, i+1, len(e.Cases))
	}
	return score, nil
}

func (s *Score) add(c Case, got []string) {
	right := agree(c.Calls, got)
	s.Tally = s.with(right)
	s.Languages[c.Lang] = s.Languages[c.Lang].with(right)
	if right {
		return
	}
	s.Misses = append(s.Misses, Miss{c.ID, c.Message, c.Calls, got})
	if len(c.Calls) == 0 {
		s.Unasked++
	}
	if slices.Contains(got, toolcall.EndConversation) && !slices.Contains(c.Calls, toolcall.EndConversation) {
		s.EndedByMistake++
	}
}
