package route

import (
	"slices"
	"strings"

	"omen/agent/skill"
	"omen/internal/i18n"
)

// byPrecedence orders the moves that wording alone can ask for. A skill comes
// before a switch, which it brings about by itself, and a goodbye comes last.
var byPrecedence = []kind{throw, read, fortune, weather, clock, search, look, gift, summon, play, goodbye}

// weigh sets the model's label against the message's wording. A plain request
// wins. Otherwise the label holds, if the wording bears it out.
func (r *router) weigh(label move) move {
	if label.kind == custom {
		if cues().notWanted.MatchString(r.wording.text) {
			return move{}
		}
		return label
	}
	for _, kind := range byPrecedence {
		if r.evidenceFor(kind) == asked && r.isPlausible(kind) && !r.isRefused(label, kind) {
			return r.withEarlierPlace(r.withSkillFromLabel(label.as(kind), label))
		}
	}
	if next, follows := r.followUp(label); follows {
		return next
	}
	if r.bearsOut(label) {
		return label
	}
	// Small models often take a throw for a wish to play.
	if label.kind == play && r.bearsOut(move{kind: throw}) {
		return move{kind: throw}
	}
	return move{}
}

// withSkillFromLabel keeps a skill that is asked for together with a switch, as the
// skill brings the switch about.
func (r *router) withSkillFromLabel(m, label move) move {
	if m.kind != summon {
		return m
	}
	if label.kind != summon && label.kind != goodbye && label.kind != gift && r.evidenceFor(label.kind) == mentioned && r.bearsOut(label) {
		return label
	}
	return m
}

// mayCallForMove reports whether the wording gives any ground to ask the model.
func (r *router) mayCallForMove() bool {
	if len(r.custom) > 0 || r.weigh(move{}).kind != talk {
		return true
	}
	// The words for a gift, a switch and a goodbye are too common to count on their own.
	mentions := func(k kind) bool { return r.evidenceFor(k) >= mentioned && r.isPlausible(k) }
	return slices.ContainsFunc([]kind{fortune, throw, play, weather, clock, search, read, where}, mentions)
}

// as returns a move of the kind, which keeps the label's detail if the label agrees.
func (label move) as(kind kind) move {
	if label.kind == kind {
		return label
	}
	return move{kind: kind}
}

func (r *router) evidenceFor(kind kind) evidence {
	cue, known := cues().moves[kind]
	if !known {
		return absent
	}
	found, rest := cue.read(r.wording.text)
	if cue.asksOfPerformer.MatchString(rest) && canDo(r.offered, kind) {
		return asked
	}
	return found
}

// isPlausible rules out moves whose wording means something else to this speaker:
// ✌ is a hand only to someone who plays, and "have some cake" a gift only to
// someone who takes gifts.
func (r *router) isPlausible(kind kind) bool {
	switch kind {
	case throw:
		named := r.wording.namedIn(r.wording.text)
		return r.offers(jankenSkill) || r.evidenceFor(play) >= mentioned || named != nil && slices.Contains(named.Skills, jankenSkill)
	case gift:
		return r.offers(skillFor[gift])
	case look:
		return r.message.EarlierPicture && r.offers(imageSkill)
	}
	return true
}

// isRefused reports whether the model has understood that the writer does not want
// what the wording seems to ask. It takes Japanese slang and boasts in a game for
// refusals too, so there its label is passed over.
func (r *router) isRefused(label move, k kind) bool {
	return label.kind == refusal && !i18n.IsJapanese(r.text) && (k == gift || k == fortune || k == goodbye)
}

// bearsOut reports whether the wording allows a label that it does not plainly ask for.
func (r *router) bearsOut(label move) bool {
	if label.kind == talk || label.kind == refusal || !r.isPlausible(label.kind) {
		return false
	}
	found := r.evidenceFor(label.kind)
	if found == dismissed {
		return false
	}
	isMentioned := found >= mentioned
	isAsking := cues().asking.MatchString(r.wording.text)
	namesPlace := r.cityIn(label.detail) != ""
	switch label.kind {
	case throw, gift:
		return isMentioned && !strings.Contains(r.wording.text, "?")
	case goodbye:
		return isMentioned
	case weather:
		if namesPlace {
			return isAsking || !isMentioned && skill.DayIn(r.text) != ""
		}
		return isAsking && isMentioned && canDo(r.offered, weather)
	case clock:
		return isAsking && namesPlace
	case fortune:
		// People ask a fortune teller about their future without naming the fortune.
		return isAsking && (isMentioned || canDo(r.offered, label.kind))
	}
	return isAsking && isMentioned
}
