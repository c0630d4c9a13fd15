package route

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"omen/agent/persona"
	"omen/internal/lazyregexp"
)

// A message may mention several hands, gifts or characters, and mean one: "you always
// pick rock, so paper". This file finds the mention that is meant.

// These stand before and after a hand that is named only to be ruled out.
var (
	deniedBefore = lazyregexp.New(`(?:^not|[^y] not|didnt|dont) (?:\w+ )?$`)
	deniedAfter  = lazyregexp.New(`^[.ー〜~]*(?:と[見み]せかけ|じゃなく|でもな|でも\S*でも|は出さ)`)
)

// hand returns the hand that the message throws, or "" if it names none.
func (w wording) hand() string {
	hands := slices.DeleteFunc(withoutChant(mentionsOf(handGroup, w.text)), func(m mention) bool {
		return deniedBefore.MatchString(w.text[:m.start]) || deniedAfter.MatchString(w.text[m.end:])
	})
	return w.meant(hands, throw).sort
}

// withoutChant drops three different hands in a row, which are the game's name in any order.
func withoutChant(hands []mention) []mention {
	const widestGap = len(", or ")
	for i := 0; i+2 < len(hands); i++ {
		a, b, c := hands[i], hands[i+1], hands[i+2]
		areDifferent := a.sort != b.sort && b.sort != c.sort && a.sort != c.sort
		if areDifferent && b.start-a.end <= widestGap && c.start-b.end <= widestGap {
			return slices.Delete(hands, i, i+3)
		}
	}
	return hands
}

// giftSort returns the sort of thing that the message gives, or "" if it names none.
func (w wording) giftSort() string { return w.meant(mentionsOf(giftGroup, w.text), gift).sort }

// commonNounBefore stands before a name that is used as a common noun: "a robot".
var commonNounBefore = lazyregexp.New(`\b(?:an?|my) $`)

// personaAskedFor returns the other character whom the message asks for, or nil if it names none.
func (w wording) personaAskedFor() *persona.Persona {
	var names []mention
	for _, place := range otherMarks.FindAllStringIndex(w.text, -1) {
		if commonNounBefore.MatchString(w.text[:place[0]]) {
			continue
		}
		mark, _ := utf8.DecodeRuneInString(w.text[place[0]:])
		names = append(names, mention{span{place[0], place[1]}, topic{mark: mark}})
	}
	if names == nil {
		return nil
	}
	return w.named[w.meant(names, summon).mark-firstOtherMark]
}

// staysOn reports whether the writer takes back their last farewell, or asks a question
// after it. Either way they are waiting for an answer.
func (w wording) staysOn() bool {
	rest := w.text
	for _, m := range mentionsIn(w.text) {
		if slices.Contains(groupsOf[goodbye], m.group) {
			rest = w.text[m.end:]
		}
	}
	takesBack := func(m mention) bool { return !otherSense.MatchString(rest[:m.start]) }
	return strings.Contains(rest, "?") || slices.ContainsFunc(mentionsOf(stayingGroup, rest), takesBack)
}

// otherSense stands before a word for staying that means something else: "can't wait", 「もうそろそろ」.
var otherSense = lazyregexp.New(`(?:\b(?:cant|cannot|to|dont) |[もろとこそょ])$`)

var clauseEnd = lazyregexp.New(`[.,?]| (?:and|but|so) `)

// someClauseAsks reports whether any one clause of the message asks for the move.
func (w wording) someClauseAsks(k kind) bool {
	return slices.ContainsFunc(clauseEnd.Split(w.text, -1), func(clause string) bool {
		return oddsOf(moveModel(), clause)[k] > 0
	})
}

// meant returns the mention whose neighbouring words ask for the move most plainly.
// Its neighbours reach as far as the next mention, or the end of the clause.
func (w wording) meant(mentions []mention, k kind) mention {
	// People change their minds, so of two mentions that both ask plainly the later one wins.
	const plainOdds = 2.0
	var best mention
	bestOdds := math.Inf(-1)
	for i, m := range mentions {
		around := span{0, len(w.text)}
		if i > 0 {
			around.start = mentions[i-1].end
		}
		if i+1 < len(mentions) {
			around.end = mentions[i+1].start
		}
		before := clauseEnd.Split(w.text[around.start:m.start], -1)
		after := clauseEnd.Split(w.text[m.end:around.end], -1)
		clause := before[len(before)-1] + w.text[m.start:m.end] + after[0]
		odds := min(oddsOf(moveModel(), clause)[k], plainOdds)
		if odds >= bestOdds {
			best = m
			bestOdds = odds
		}
	}
	return best
}
