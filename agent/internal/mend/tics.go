package mend

import (
	"regexp"
	"slices"
	"strings"

	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// A small model takes over the verbal tic of whoever spoke last, and then copies itself. This
// file finds the tics that can be taken off the end of a sentence without breaking it.

// closingWord captures a sentence's last word if that follows a comma, is in katakana, or is an animal's cry.
var closingWord = lazyregexp.New(`(?:, ([A-Za-z]+)|([ァ-ヶ][ァ-ヶー]+|にゃん?|ぴょん))(?:[.!?。！？…~〜♪」"]|$)`)

// sampleLines returns what a persona's author has had it say.
func sampleLines(p *persona.Persona) []i18n.Text {
	lines := slices.Concat(p.Examples, p.Greetings)
	for _, dialogue := range p.Dialogues {
		lines = append(lines, dialogue.Reply)
	}
	return lines
}

// ticsOf returns the words that close a sentence in most of a persona's samples in a language.
func ticsOf(p *persona.Persona, lang string) (tics []string) {
	lines := sampleLines(p)
	counts := map[string]int{}
	for _, line := range lines {
		seen := map[string]bool{}
		for _, match := range closingWord.FindAllStringSubmatch(line.In(lang), -1) {
			seen[match[1]+match[2]] = true
		}
		for word := range seen {
			counts[word]++
		}
	}
	for word, count := range counts {
		if count >= 2 && count*2 > len(lines) {
			tics = append(tics, word)
		}
	}
	slices.Sort(tics) // A map has no steady order.
	return tics
}

// IntendedTic returns a persona's tic that its manner also names, or "". The samples alone are
// too little to insist on, as they may end in "too" or "right" by chance.
func IntendedTic(p *persona.Persona, lang string) string {
	manner := lexicon.Normalize(p.Manner.In(lang))
	for _, tic := range ticsOf(p, lang) {
		if lexicon.HasWord(manner, lexicon.Normalize(tic)) {
			return tic
		}
	}
	return ""
}

// HasTic reports whether a reply contains a tic. A Japanese one is joined to the word before it.
func HasTic(reply, tic string) bool {
	reply, tic = lexicon.Normalize(reply), lexicon.Normalize(tic)
	if i18n.IsJapanese(tic) {
		return strings.Contains(reply, tic)
	}
	return lexicon.HasWord(reply, tic)
}

// ticsOfOthers returns a pattern for the tics of a cast that are not the speaker's too, or nil.
// Its group is what follows the tic.
func ticsOfOthers(speaker *persona.Persona, cast []*persona.Persona) *regexp.Regexp {
	var own strings.Builder
	for _, text := range append(sampleLines(speaker), speaker.Manner) {
		own.WriteString(text.EN + "\n" + text.JA + "\n")
	}
	for _, p := range cast { // A name that one character often calls is no tic.
		own.WriteString(p.Name.EN + "\n" + p.Name.JA + "\n")
	}
	var patterns []string
	for _, p := range cast {
		for _, tic := range slices.Concat(ticsOf(p, i18n.English), ticsOf(p, i18n.Japanese)) {
			switch {
			case strings.Contains(own.String(), tic):
			case i18n.IsJapanese(tic):
				patterns = append(patterns, "[,、]? ?"+tic)
			default:
				patterns = append(patterns, ", "+tic)
			}
		}
	}
	if patterns == nil {
		return nil
	}
	return regexp.MustCompile(`(?:` + strings.Join(patterns, "|") + `)([.!?。！？…~〜♪」"]|$)`)
}
