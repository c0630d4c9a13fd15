package route

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// isShort reports whether a message is short enough to lean on the one before.
func isShort(text string) bool {
	const mostWords, mostBytes = 14, 90 // The bytes are 30 Japanese characters.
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
	consider := func(m move, context string) {
		m.followsUp = true
		found = append(found, candidate{move: m, score: oddsOfYes(followUpModel(), context, r.wording.text) - caution})
	}
	if r.offer.kind != talk {
		consider(r.offer, afterOffer)
	}
	if last := r.lastMove(); last.kind != talk {
		consider(last, string(last.kind))
	}
	return found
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

var sentence = regexp.MustCompile(`[^.!?。！？\n]*\pL[^.!?。！？\n]*[.!?。！？]?`)

// lastSentence returns the end of the character's last reply, where an offer would stand.
func (e Exchange) lastSentence() string {
	sentences := sentence.FindAllString(e.Reply, -1)
	if len(sentences) == 0 {
		return ""
	}
	return strings.TrimSpace(sentences[len(sentences)-1])
}

// offeredMove returns what the character has just offered to do, if anything.
func (r *router) offeredMove() move {
	last := r.message.Before.lastSentence()
	if last == "" || !isShort(r.text) {
		return move{}
	}
	offer := readWording(last, r.Speaker, r.Cast.Personas)
	odds := oddsOf(offerModel(), offer.text)
	offerable := []kind{fortune, weather, clock, search, play, summon}
	best := slices.MaxFunc(offerable, func(a, b kind) int { return cmp.Compare(odds[a], odds[b]) })
	switch {
	case odds[best] <= caution:
		return move{}
	case best != summon:
		return move{kind: best}
	}
	// "Shall I call her?" means someone whom the reply has named before.
	reply := readWording(r.message.Before.Reply, r.Speaker, r.Cast.Personas)
	if named := cmp.Or(offer.personaAskedFor(), reply.personaAskedFor()); named != nil {
		return move{kind: summon, persona: named}
	}
	return move{}
}
