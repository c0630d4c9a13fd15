package when

import (
	"strings"

	"omen/internal/lazyregexp"
)

// phrase is a run of pieces with only glue between them.
type phrase struct {
	// Span is in the folded text, and takes in words such as "at" and に.
	Span
	pieces []piece
	// describes is set for a time that belongs to a thing: "the 3pm train", 明日の会議.
	describes bool
}

var (
	joint       = lazyregexp.New(`^(?:[ ,、@]|\b(?:at|on|of|the|or|around|about|like|by)\b|の|は|か|ごろ|頃)*$`)
	leadIn      = lazyregexp.New(`(?:\b(?:at|on|by|for|around|like|exactly|(?:this )?coming|when it'?s|when it is|when) |@ ?|~)+$`)
	leadOut     = lazyregexp.New(`^(?:[ -]?ish\b| sharp\b| or so\b|ごろ|頃|[くぐ]らい|ちょうど|ぴったり|きっかり|あたり|まで|だけ)*(?:になったら|には?)?`)
	thingBefore = lazyregexp.New(`\b(?:the|my|our|your|his|her|their|a|an|about|abt|of|until|till|from|since|due|last|all|movie|game|date|for) $`)
	thingAfter  = lazyregexp.New(`^(?:'s|s\b|の|から|まで(?:[^に]|$)|発|締|分の|用)`)
)

func (s scanned) phrases() []phrase {
	var phrases []phrase
	for i, p := range s.pieces {
		if i > 0 && s.joins(phrases[len(phrases)-1], p) {
			last := &phrases[len(phrases)-1]
			last.pieces = append(last.pieces, p)
			last.End = p.End
			continue
		}
		phrases = append(phrases, phrase{Span: p.Span, pieces: []piece{p}})
	}
	for i := range phrases {
		ph := &phrases[i]
		ph.describes = s.describesThing(*ph)
		ph.Start -= len(leadIn.FindString(s.rest[:ph.Start]))
		ph.End += len(leadOut.FindString(s.rest[ph.End:]))
	}
	return phrases
}

// describesThing takes a phrase whose span has only its pieces so far.
func (s scanned) describesThing(ph phrase) bool {
	first := ph.pieces[0]
	if first.isBare || strings.HasPrefix(first.words, "for ") || thingAfter.MatchString(s.rest[ph.End:]) {
		return true
	}
	// "Tonight" is a time whatever stands before it, but "about tomorrow" names a subject.
	hasOwnLeadIn := startsWithAny(first.words, "in ", "at ", "by ", "this ", "after ", "to", "later") &&
		!startsWithAny(first.words, "today", "tom")
	return !hasOwnLeadIn && thingBefore.MatchString(s.rest[:ph.Start])
}

// joins reports whether a piece goes on from a phrase.
func (s scanned) joins(ph phrase, next piece) bool {
	gap := s.rest[ph.End:next.Start]
	if !joint.MatchString(gap) || next.isBare || strings.HasPrefix(s.rest[next.End:], "'s") {
		return false
	}
	// A second time is a conflict only after "or". Otherwise it belongs to the thing: "at 5 about Friday".
	if hasAny(gap, "or", "か") {
		return true
	}
	isSecond := (next.kind == clock || next.kind == nearDay) && has(ph.pieces, next.kind)
	// Only a delay of whole days can go on with an hour: "in 3 days at 9".
	givesHour := next.kind == clock || next.kind == dayPart
	overrunsDelay := has(ph.pieces, delay) && (ph.pieces[0].length > 0 || !givesHour)
	standsByThing := strings.Contains(gap, "about") || thingAfter.MatchString(s.rest[next.End:])
	belongsToThing := has(ph.pieces, clock) && next.kind != lead && standsByThing
	// A delay goes on only from a vague time: "later, in an hour".
	isOwnDelay := next.kind == delay && !has(ph.pieces, vague)
	return !isSecond && !overrunsDelay && !belongsToThing && !isOwnDelay
}

// Mask returns a text with a mark in place of each time. The marks differ for a time with
// an hour, a day or a vague time, and a time that belongs to a thing.
func Mask(text, hourMark, dayMark, thingMark string) string {
	s := scan(text)
	var masked strings.Builder
	done := 0
	for _, ph := range s.phrases() {
		at := s.typed(ph.Span)
		mark := dayMark
		switch {
		case ph.describes:
			mark = thingMark
		case has(ph.pieces, hourKinds...):
			mark = hourMark
		}
		masked.WriteString(text[done:max(at.Start, done)] + mark)
		done = at.End
	}
	return masked.String() + text[done:]
}
