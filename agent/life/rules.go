// Package life moves a character through its day. It is pure: the time and the
// randomness are given to it, so a month is lived without waiting.
package life

import (
	"slices"
	"time"

	"omen/internal/i18n"
)

// Rules are what an author writes. They are never changed once loaded.
type Rules struct {
	Tick    Duration `json:"tick"`
	Needs   []Need   `json:"needs"`
	Actions []Action `json:"actions"`
	Gifts   []Gift   `json:"gifts"`
}

// Duration is a time.Duration that appears in JSON as an author would write it.
type Duration struct{ time.Duration }

// MarshalText writes a duration such as 1h30m0s.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// Amounts has a number for some of the needs, by id.
type Amounts map[string]float64

// Need is a quantity that actions change: a need such as energy, or a stock such as money.
type Need struct {
	ID    string    `json:"id"`
	Name  i18n.Text `json:"name"`
	Start float64   `json:"start"`
	Min   float64   `json:"min"`
	Max   float64   `json:"max"`
	Drift float64   `json:"drift"`
	// BestLow marks a need, such as boredom, of which less is better.
	BestLow bool `json:"best_low"`
	// Words are in rising order.
	Words []Word `json:"words"`
}

// Word describes a need's level, from From up to the next word's From.
type Word struct {
	From float64   `json:"from"`
	Text i18n.Text `json:"text"`
}

// Action is something that a character can do.
type Action struct {
	ID          string    `json:"id"`
	Name        i18n.Text `json:"name"`
	Description i18n.Text `json:"description"`
	// Requires has the lowest levels at which the action can begin.
	Requires Amounts `json:"requires"`
	// Effects are spread over the duration.
	Effects  Amounts  `json:"effects"`
	Duration Duration `json:"duration"`
	// At has the hours in which the action can begin, in the life's time zone.
	At Hours `json:"at,omitzero"`
	// Chance is the probability of success. After a failure, only the costs apply.
	Chance  float64 `json:"chance"`
	Events  []Event `json:"events"`
	Asleep  bool    `json:"asleep"`
	Picture string  `json:"picture"`
}

// Event is something that may happen during an action.
type Event struct {
	Chance      float64   `json:"chance"`
	Description i18n.Text `json:"description"`
	Effects     Amounts   `json:"effects"`
}

// Gift is something that people can do for a character.
type Gift struct {
	ID          string    `json:"id"`
	Name        i18n.Text `json:"name"`
	Description i18n.Text `json:"description"`
	Effects     Amounts   `json:"effects"`
	PerDay      int       `json:"per_day"`
}

// Action returns the action with the id. It reports false for an id that is not in the rules.
func (r *Rules) Action(id string) (Action, bool) {
	return find(r.Actions, func(a Action) bool { return a.ID == id })
}

// Gift returns the gift with the id. It reports false for an id that is not in the rules.
func (r *Rules) Gift(id string) (Gift, bool) {
	return find(r.Gifts, func(g Gift) bool { return g.ID == id })
}

func find[T any](list []T, test func(T) bool) (found T, ok bool) {
	if i := slices.IndexFunc(list, test); i >= 0 {
		return list[i], true
	}
	return found, false
}

// Share places a level in the need's range, from 0 to 1.
func (n Need) Share(level float64) float64 { return (level - n.Min) / (n.Max - n.Min) }

// Word describes a level.
func (n Need) Word(level float64) i18n.Text {
	word := n.Words[0]
	for _, w := range n.Words {
		if level >= w.From {
			word = w
		}
	}
	return word.Text
}

// isHelpedBy reports whether a change of level is for the better.
func (n Need) isHelpedBy(change float64) bool {
	if n.BestLow {
		return change < 0
	}
	return change > 0
}

// unmet is 0 at the best level and 1 at the worst.
func (n Need) unmet(level float64) float64 {
	share := min(max(n.Share(level), 0), 1)
	if n.BestLow {
		return share
	}
	return 1 - share
}
