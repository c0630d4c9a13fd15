package route

import (
	"strings"
	"unicode/utf8"
)

// isShort reports whether the message is too short to stand without the one before.
func (r *router) isShort() bool {
	const mostWords, mostBytes = 9, 66 // The bytes are 22 Japanese characters.
	return len(strings.Fields(r.text)) <= mostWords && len(r.text) <= mostBytes
}

func (r *router) lastMove() move {
	return r.message.Before.lastMove(func(name string) bool {
		_, found := findSkill(r.custom, name)
		return found
	})
}

// followUp reads a short message as going on from the exchange before.
func (r *router) followUp(label move) (next move, follows bool) {
	if !r.isShort() {
		return move{}, false
	}
	words, text := cues().followUps, r.wording.text
	declines := words.no.MatchString(text)
	if offered := r.offeredMove(); offered.kind != talk && words.yes.MatchString(text) && !declines {
		if offered.kind == summon {
			return offered, true
		}
		return label.as(offered.kind), true
	}

	last := r.lastMove()
	again := words.again.MatchString(text) && !words.unwanted.MatchString(text)
	instead := words.instead.MatchString(text) && !declines
	switch last.kind {
	case custom, gift:
		return last, again
	case fortune:
		return last, again || instead
	case throw: // A round needs a hand.
		return last, words.same.MatchString(text) && !words.unwanted.MatchString(text)
	case weather, clock, search:
		next = label.as(last.kind)
		for _, other := range []kind{clock, weather} {
			if other != last.kind && r.evidenceFor(other) >= mentioned {
				next = label.as(other)
			}
		}
		next.earlier = last.earlier
		// The character may have had to ask which city was meant.
		answers := r.lastQuestion() != "" && r.cityIn(label.detail) != "" && label.kind == last.kind
		return next, instead || answers && !declines
	}
	return move{}, false
}

// withEarlierPlace lets a short question go on about the place of the look-up before.
func (r *router) withEarlierPlace(m move) move {
	isOfPlace := func(k kind) bool { return k == weather || k == clock }
	if last := r.lastMove(); r.isShort() && isOfPlace(m.kind) && isOfPlace(last.kind) {
		m.earlier = last.earlier
	}
	return m
}

// lastQuestion returns the question in the character's last reply, or "".
func (r *router) lastQuestion() string {
	reply := r.message.Before.Reply
	end := strings.LastIndexAny(reply, "?？")
	if polite := strings.LastIndex(reply, "ましょうか"); polite > end {
		end = polite + len("ましょう")
	}
	if end < 0 {
		return ""
	}
	_, width := utf8.DecodeRuneInString(reply[end:])
	sentences := strings.FieldsFunc(reply[:end], func(r rune) bool { return strings.ContainsRune(".!。！\n", r) })
	if len(sentences) == 0 {
		return ""
	}
	return strings.TrimSpace(sentences[len(sentences)-1]) + reply[end:end+width]
}

// offeredMove returns what the character's last question offered to do, if anything.
func (r *router) offeredMove() move {
	question := readWording(r.lastQuestion(), r.Speaker, r.Cast.Personas)
	if !cues().followUps.offer.MatchString(question.text) {
		return move{}
	}
	for _, kind := range []kind{fortune, weather, search, play} {
		if cues().moves[kind].mentions.MatchString(question.text) {
			return move{kind: kind}
		}
	}
	if named := question.namedIn(question.text); named != nil {
		return move{kind: summon, detail: named.ID}
	}
	return move{}
}
