package persona

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"omen/agent/life"
	"omen/internal/i18n"
)

var (
	textLifeSize = i18n.Text{
		EN: "a life has from 1 to %d needs, from 1 to %d actions, and at most as many gifts",
		JA: "life には、needs を1〜%d個、actions を1〜%d個書いてください。gifts の上限は actions と同じです",
	}
	textShortTick   = i18n.Text{EN: "a tick must last at least %v", JA: "tick は %v 以上にしてください"}
	textEmptyRange  = i18n.Text{EN: "the max of %s must be above its min", JA: "%s の max は min より大きくしてください"}
	textUnreachable = i18n.Text{
		EN: "%s requires more %s than its max of %v",
		JA: "%s の requires にある %s が、max の %v を超えています",
	}
	textIncompleteEvent = i18n.Text{
		EN: "an event needs a chance and a description",
		JA: "イベントには chance と description が必要です",
	}
)

// The limits keep a life within a prompt and a Discord embed.
const (
	maxNeeds     = 20
	maxActions   = 50
	maxLevel     = 1e9
	shortestTick = time.Second
)

const (
	defaultTick        = 30 * time.Minute
	defaultGiftsPerDay = 3
)

// ParseLife reads the YAML that goes under a persona's life:, on its own. Its error names the
// line and cause of each fault.
func ParseLife(text string) (*life.Rules, error) {
	p := &parser{document: document{filename: "life"}, set: &Set{}}
	var rules *life.Rules
	if root := p.load(text); root != nil {
		rules = p.life(root)
	}
	if err := p.err(); err != nil {
		return nil, err
	}
	return rules, nil
}

func (p *parser) life(n *yaml.Node) *life.Rules {
	rules := &life.Rules{Tick: life.Duration{Duration: defaultTick}, Gifts: []life.Gift{}}
	faultsBefore := len(p.faults)
	// These are read in a fixed order, because actions and gifts refer to the needs.
	var needs, actions, gifts *yaml.Node
	p.fields(n, fields{
		"tick":    func(n *yaml.Node) { rules.Tick.Duration = p.tick(n) },
		"needs":   func(n *yaml.Node) { needs = n },
		"actions": func(n *yaml.Node) { actions = n },
		"gifts":   func(n *yaml.Node) { gifts = n },
	})
	for key, n := range p.entries(needs) {
		rules.Needs = append(rules.Needs, p.need(key, n))
	}
	for key, n := range p.entries(actions) {
		rules.Actions = append(rules.Actions, p.action(key, n, rules))
	}
	for key, n := range p.entries(gifts) {
		rules.Gifts = append(rules.Gifts, p.gift(key, n, rules))
	}
	tooFew := len(rules.Needs) == 0 || len(rules.Actions) == 0
	tooMany := len(rules.Needs) > maxNeeds || len(rules.Actions) > maxActions || len(rules.Gifts) > maxActions
	if len(p.faults) == faultsBefore && (tooFew || tooMany) {
		p.fail(n, textLifeSize, maxNeeds, maxActions)
	}
	return rules
}

func (p *parser) tick(n *yaml.Node) time.Duration {
	tick := p.duration(n)
	if tick > 0 && tick < shortestTick {
		p.fail(n, textShortTick, shortestTick)
	}
	return tick
}

// idAndDefaultName reads the key of a need, action or gift.
func (p *parser) idAndDefaultName(key *yaml.Node) (string, i18n.Text) {
	id := p.id(key)
	return id, i18n.Same(strings.ReplaceAll(id, "_", " "))
}

func (p *parser) level(n *yaml.Node) float64 { return p.number(n, -maxLevel, maxLevel) }

// defaultWords describe the three thirds of a need's range.
var defaultWords = []i18n.Text{{EN: "low", JA: "少ない"}, {EN: "middling", JA: "ふつう"}, {EN: "high", JA: "多い"}}

func (p *parser) need(key, n *yaml.Node) life.Need {
	need := life.Need{Max: 10}
	need.ID, need.Name = p.idAndDefaultName(key)
	var start *yaml.Node
	best := ""
	p.fields(n, fields{
		"name":  func(n *yaml.Node) { need.Name = p.text(n) },
		"start": func(n *yaml.Node) { start = n },
		"min":   func(n *yaml.Node) { need.Min = p.level(n) },
		"max":   func(n *yaml.Node) { need.Max = p.level(n) },
		"drift": func(n *yaml.Node) { need.Drift = p.level(n) },
		"best":  func(n *yaml.Node) { best = p.oneOf(n, "best", []string{"high", "low"}) },
		"words": func(n *yaml.Node) {
			for level, word := range p.entries(n) {
				need.Words = append(need.Words, life.Word{From: p.level(level), Text: p.text(word)})
			}
		},
	})
	// Unless the author says otherwise, a need that rises by itself is best kept low.
	need.BestLow = best == "low" || (best == "" && need.Drift > 0)
	need.Start = (need.Min + need.Max) / 2
	if need.Min >= need.Max {
		p.fail(key, textEmptyRange, need.ID)
	} else if start != nil {
		need.Start = p.number(start, need.Min, need.Max)
	}
	if need.Words == nil {
		for i, word := range defaultWords {
			from := need.Min + (need.Max-need.Min)*float64(i)/3
			need.Words = append(need.Words, life.Word{From: from, Text: word})
		}
	}
	slices.SortStableFunc(need.Words, func(a, b life.Word) int { return cmp.Compare(a.From, b.From) })
	return need
}

func (p *parser) amounts(n *yaml.Node, rules *life.Rules) life.Amounts {
	var ids []string
	for _, need := range rules.Needs {
		ids = append(ids, need.ID)
	}
	amounts := life.Amounts{}
	for key, amount := range p.entries(n) {
		amounts[p.oneOf(key, "need", ids)] = p.level(amount)
	}
	return amounts
}

func (p *parser) action(key, n *yaml.Node, rules *life.Rules) life.Action {
	a := life.Action{Duration: rules.Tick, Chance: 1, Requires: life.Amounts{}, Effects: life.Amounts{}, Events: []life.Event{}}
	a.ID, a.Name = p.idAndDefaultName(key)
	p.fields(n, fields{
		"name":        func(n *yaml.Node) { a.Name = p.text(n) },
		"description": func(n *yaml.Node) { a.Description = p.text(n) },
		"requires":    func(n *yaml.Node) { a.Requires = p.amounts(n, rules) },
		"effects":     func(n *yaml.Node) { a.Effects = p.amounts(n, rules) },
		"duration":    func(n *yaml.Node) { a.Duration.Duration = p.duration(n) },
		"at":          func(n *yaml.Node) { a.At = p.hours(n, rules.Tick.Duration) },
		"chance":      func(n *yaml.Node) { a.Chance = p.number(n, 0, 1) },
		"asleep":      func(n *yaml.Node) { a.Asleep = p.boolean(n) },
		"picture":     func(n *yaml.Node) { a.Picture = p.picture(n) },
		"events": func(n *yaml.Node) {
			for _, item := range p.list(n) {
				a.Events = append(a.Events, p.event(item, rules))
			}
		},
	})
	for _, need := range rules.Needs {
		if least, required := a.Requires[need.ID]; required && least > need.Max {
			p.fail(key, textUnreachable, a.ID, need.ID, need.Max)
		}
	}
	return a
}

func (p *parser) event(n *yaml.Node, rules *life.Rules) (e life.Event) {
	wellFormed := p.fields(n, fields{
		"chance":      func(n *yaml.Node) { e.Chance = p.number(n, 0, 1) },
		"description": func(n *yaml.Node) { e.Description = p.text(n) },
		"effects":     func(n *yaml.Node) { e.Effects = p.amounts(n, rules) },
	})
	if wellFormed && (e.Chance == 0 || e.Description.EN == "") {
		p.fail(n, textIncompleteEvent)
	}
	return e
}

func (p *parser) gift(key, n *yaml.Node, rules *life.Rules) life.Gift {
	g := life.Gift{PerDay: defaultGiftsPerDay, Effects: life.Amounts{}}
	g.ID, g.Name = p.idAndDefaultName(key)
	p.fields(n, fields{
		"name":        func(n *yaml.Node) { g.Name = p.text(n) },
		"description": func(n *yaml.Node) { g.Description = p.text(n) },
		"effects":     func(n *yaml.Node) { g.Effects = p.amounts(n, rules) },
		"per_day":     func(n *yaml.Node) { g.PerDay = p.integer(n, 1) },
	})
	return g
}
