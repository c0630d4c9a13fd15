package route

import (
	"slices"
	"strings"

	"omen/agent/internal/classify"
	"omen/agent/internal/toolcall"
	"omen/agent/persona"
)

// kinds are the moves that a message's own wording can ask for.
var kinds = []kind{fortune, throw, play, weather, clock, search, read, where, look, gift, summon, goodbye}

// A move is made if its score is above zero. The score is the odds that the wording gives
// the move, which are a logarithm, with these taken off or added.
const (
	// caution is for every move, as a skill that nobody asked for is worse than a missed one.
	caution = 0.5
	// goodbyeCaution is for a goodbye, as a talk that is ended by mistake is worst.
	goodbyeCaution = 1.5
	// wordlessCaution is for a move whose usual words are missing.
	wordlessCaution = 2.0
	// fitBonus is for a move that suits the character who is spoken to or named.
	fitBonus = 1.0
	// labelBonus is for the move that the model named.
	labelBonus = 2.0
)

// candidate is a move that the message may call for, with its score before the model's label is known.
type candidate struct {
	move
	score float64
	// bringsSwitch is set for a skill of another character, whom the message names.
	bringsSwitch bool
}

// candidates returns the moves that make sense here.
func (r *router) candidates() []candidate {
	odds := oddsOf(moveModel(), r.wording.text)
	if r.wording.hand() != "" && r.wording.someClauseAsks(throw) { // A wish to play that ends with a hand is a throw.
		odds[throw] = max(odds[throw], odds[play])
	}
	// "What am I waiting for?" reads like a question to a fortune teller, so there the model's label decides.
	if r.yieldsToMemory(fortune) {
		odds[fortune] = min(odds[fortune], caution-fitBonus-labelBonus/2)
	}
	named := r.wording.personaAskedFor()
	var found []candidate
	for _, k := range kinds {
		if r.isPlausible(k) {
			found = append(found, candidate{
				move:         r.withEarlier(move{kind: k}),
				score:        odds[k] - caution + r.fit(k, named),
				bringsSwitch: r.isSkillOf(named, k),
			})
		}
	}
	return append(found, r.followUps()...)
}

// isPlausible rules out moves whose wording means something else here: ✌ is a hand
// only to someone who plays, and "have some cake" a gift only to someone who takes gifts.
func (r *router) isPlausible(k kind) bool {
	if r.isLeftToMemory(k) {
		return false
	}
	switch k {
	case throw:
		plays := func(p *persona.Persona) bool { return r.lists(p, throw) }
		isGame := r.offers(toolcall.RockPaperScissors) || r.wording.mentions(gameGroup) || slices.ContainsFunc(r.wording.named, plays)
		return isGame && r.wording.hand() != ""
	case play: // To someone who plays, a wish to play is plain talk until a hand is thrown.
		return !r.offers(toolcall.RockPaperScissors)
	case gift:
		return r.offers(skillFor[gift])
	case goodbye:
		return !r.wording.staysOn()
	case read:
		return strings.ContainsRune(r.wording.text, classify.LinkMark)
	case look:
		return r.message.EarlierPicture && r.offers(toolcall.ImageAnalysis)
	}
	return true
}

// fit returns what is added to a move's score for all that the classifier cannot know.
func (r *router) fit(k kind, named *persona.Persona) float64 {
	if k == summon && (named != nil || r.wording.mentions(someoneGroup)) {
		return fitBonus
	}
	isSuited := canDo(r.offered, k) || r.isSkillOf(named, k)
	if k == fortune && isSuited { // People ask a fortune teller about their future without naming the fortune.
		return fitBonus
	}
	fit := 0.0
	switch {
	case k == goodbye:
		fit -= goodbyeCaution
	case isSuited:
		fit += fitBonus
	}
	if groups := groupsOf[k]; groups != nil && !r.wording.mentions(groups...) {
		fit -= wordlessCaution
	}
	return fit
}

// isSkillOf reports whether another character, if there is one, would take over to make the move.
func (r *router) isSkillOf(other *persona.Persona, k kind) bool {
	return other != nil && r.maySwitchFor(k) && r.lists(other, k)
}

// weigh returns the best of the candidates, now that the model has given its label,
// or plain talk if none is good enough.
func weigh(candidates []candidate, label move) move {
	var best, bestWithSwitch candidate
	for _, c := range candidates {
		if c.kind == label.kind && c.skill == label.skill {
			c.score += labelBonus
			c.detail = label.detail
		}
		// Small models take a throw for a wish to play.
		if c.kind == throw && label.kind == play {
			c.score += labelBonus
		}
		// Small models take a boast in a game for a refusal, so that label counts against these moves alone.
		if label.kind == refusal && slices.Contains([]kind{gift, fortune, goodbye}, c.kind) {
			c.score -= labelBonus
		}
		if c.score > best.score {
			best = c
		}
		if c.bringsSwitch && c.score > bestWithSwitch.score {
			bestWithSwitch = c
		}
	}
	// "Fetch her, and have her draw one" reads most like a switch, and asks for both.
	const switchMargin = 4.0
	if best.kind == summon && bestWithSwitch.score > max(best.score-switchMargin, 0) {
		return bestWithSwitch.move
	}
	return best.move
}

// needsLabel reports whether the model's label could change the move, or supply its argument.
func (r *router) needsLabel(candidates []candidate) bool {
	unlabelled := weigh(candidates, move{})
	switch unlabelled.kind {
	case weather, clock, search:
		return true
	case gift:
		if r.wording.giftSort() == "" {
			return true
		}
	case summon:
		if r.wording.personaAskedFor() == nil {
			return true
		}
	}
	labels := []move{{kind: refusal}, {kind: play}}
	for _, c := range candidates {
		labels = append(labels, c.move)
	}
	return slices.ContainsFunc(labels, func(label move) bool { return weigh(candidates, label).kind != unlabelled.kind })
}
