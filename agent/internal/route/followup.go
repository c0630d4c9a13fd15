package route

import (
	"cmp"
	"slices"
	"strings"

	"omen/internal/lazyregexp"
)

// isShort reports whether a message is short enough to lean on the one before.
func isShort(text string) bool {
	const mostWords = 14
	const mostBytes = 90 // That is 30 Japanese characters.
	return len(strings.Fields(text)) <= mostWords && len(text) <= mostBytes
}

func (r *router) lastMove() move {
	return r.message.Before.lastMove(func(name string) bool {
		_, found := findSkill(r.custom, name)
		return found
	})
}

// followUps returns the last move, made again, and the move that the character has just offered.
func (r *router) followUps() []candidate {
	if !isShort(r.text) {
		return nil
	}
	var found []candidate
	if r.offer.kind != talk && r.isPlausible(r.offer.kind) {
		found = append(found, r.followUp(r.offer.move, afterOffer))
	}
	if last := r.lastMove(); last.kind != talk && !isLater(last.kind) {
		repeat := r.followUp(last, string(last.kind))
		// A question about the member's own life may be meant for memory, so there the model's label decides.
		if r.question.LeansToSelf() && !r.wording.mentions(againGroup) && !r.wording.mentions(groupsOf[last.kind]...) {
			repeat.score = min(repeat.score, -labelBonus/2)
		}
		found = append(found, repeat)
	}
	return found
}

// followUp scores a move by how well the message reads as a yes to it, after what came before.
func (r *router) followUp(m move, context string) candidate {
	m.followsUp = true
	score := oddsOfYes(followUpModel(), context, r.wording.text) - caution + fitBonus
	if m.kind == custom && !r.wording.mentions(againGroup) { // An owner's skill may have effects.
		score -= wordlessCaution
	}
	return candidate{move: m, score: score}
}

// withEarlier lets a short message go on about the place of the look-up before, or about the gift before.
func (r *router) withEarlier(m move) move {
	isOfPlace := func(k kind) bool { return k == weather || k == clock }
	last := r.lastMove()
	isRelated := isOfPlace(m.kind) && isOfPlace(last.kind) || m.kind == gift && last.kind == gift
	if isRelated && isShort(r.text) {
		m.earlier = last.earlier
	}
	return m
}

var sentencePattern = lazyregexp.New(`[^.!?。！？\n]*\pL[^.!?。！？\n]*[.!?。！？]?`)

// offer is what a character has offered to do, and the sentence in which it did.
type offer struct {
	move
	sentence string
}

// lastOffer returns what the end of the character's last reply offered to do, if anything.
func (r *router) lastOffer() offer {
	if !isShort(r.text) {
		return offer{}
	}
	// A few words may follow the offer: "Shall I? It only takes a moment."
	const lookBack = 2
	sentences := sentencePattern.FindAllString(r.message.Before.Reply, -1)
	for i := len(sentences) - 1; i >= max(len(sentences)-lookBack, 0); i-- {
		said := strings.TrimSpace(sentences[i])
		isQuestion := strings.HasSuffix(said, "?") || strings.HasSuffix(said, "？") || strings.HasSuffix(said, "か。")
		if i < len(sentences)-1 && !isQuestion {
			continue
		}
		// A later question is the one that a yes answers, whatever it offers.
		if offered := r.moveOfferedIn(said); offered.kind != talk || isQuestion {
			return offer{offered, said}
		}
	}
	return offer{}
}

func (r *router) moveOfferedIn(sentence string) move {
	said := readWording(sentence, r.Speaker, r.Cast.Personas)
	odds := oddsOf(offerModel(), said.text)
	offerable := []kind{fortune, weather, clock, search, play, summon}
	best := slices.MaxFunc(offerable, func(a, b kind) int { return cmp.Compare(odds[a], odds[b]) })
	if odds[best] <= caution {
		return move{}
	}
	if best != summon {
		return move{kind: best}
	}
	// "Shall I call her?" means someone who has been named before.
	for _, text := range []string{sentence, r.message.Before.Reply, r.message.Before.Message} {
		if named := readWording(text, r.Speaker, r.Cast.Personas).personaAskedFor(); named != nil {
			return move{kind: summon, persona: named}
		}
	}
	return move{}
}
