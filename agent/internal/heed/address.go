package heed

import (
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/persona"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file reads whom a text addresses in a scene. It goes by rules, as the classifier knows
// only short lines of chat with one addressee, and role-play is prose with several.

// address is how a text bears on a cast. Each list is in the order of the text.
type address struct {
	// called has those who are spoken to, and asked those of them who are put a question.
	called, asked []*persona.Persona
	// spokenOf has the others who are named.
	spokenOf []*persona.Persona
	// isGossip is set if the listener is asked about those who are spoken of.
	isGossip bool
	// isToAll and isToBoth are for a call with no names.
	isToAll, isToBoth bool
}

// The patterns see normalised text, in which ！ and ？ are ! and ?, and … is three dots.
var (
	sentence = lazyregexp.New(`[^.!?。\n*"“”「」『』()]+[.!?。]*`)

	titled = lazyregexp.New(`^(?:-(?:san|chan|kun|sama|senpai|sensei)\b|` + strings.Join(honorifics, "|") + `)`)
	// joiner is all that stands between two names of one list.
	joiner = lazyregexp.New(`^(?:,? (?:and|or|&) (?:you )?|\s*[&/・]\s*|[ともや]、?|、?それ(?:と|から|に)、?| )@?$`)
	comma  = lazyregexp.New(`^\s*[,、]\s*$`)

	// beforeCall matches what may stand just before a name that is called.
	beforeCall = lazyregexp.New(`(?:^|[,、;:~—@]|--|^\W*(?:and|but|so|well|now|oh|ok|okay|yes|no)|` +
		`\b(?:hey|hi|hello|yo|oi|dear|please|sorry|thanks|you|morning|evening|night|bye|think|right|here|there|too|again)|` +
		`\P{Latin} |ね[えぇー]?|おー?い|なあ|やあ|あの|じゃあ|おはよう?|こんにちは|こんばんは|ありがとう?|おやすみ|ごめん|よ)\s*` +
		`(?:(?:the|mr|ms|miss|sir|lady|lord|captain|doctor|dr) )?$`)
	// afterCall matches what may follow it: a pause, or the start of a question or an order.
	afterCall = lazyregexp.New(`^(?:\s*(?:$|[,、;:.!?。~—]|--|[\p{So}〜])| (?:i|i'm|you|your|we|what|what's|where|where's|who|why|how|please|` +
		`come|go|tell|help|look|wait|stop|let's|(?:are|can|could|did|do|have|will|would) (?:you|u|we|i))\b)`)
	// particle follows a Japanese name that is part of its sentence, and so is no call.
	particle = lazyregexp.New(`^\s*(?:[はがのをにもとへやだでかさ]|じゃ|って|ったら|より|なら|なの|なんて|みたい|くらい|しか|こそ|たち|達|\p{Latin}|['’])`)
	// greeting matches the words that begin like a particle.
	greeting = lazyregexp.New(`^\s*(?:はじめまして|もしもし|やあ|やっほ|だいじょうぶ|さっき|がんば)`)
	// askedAsTopic follows a name that stands for "you", as it does in 「レンはどう思う？」.
	askedAsTopic = lazyregexp.New(`^(?:は|も|なら)、?(?:どう(?:思|おも|す|し?たい|なの|\?|だ)|\?|.*(?:て|てください|てくれ|おいで|なさい)[!?。]*$)`)

	everyone = lazyregexp.New(`\b(?:everyone|everybody|guys|folks)\b|みんな|みなさん|皆(?:さん|様)?|全員`)
	youAll   = lazyregexp.New(`\b(?:y'all|you (?:all|guys|three|four|lot)|(?:all|each) of you)\b|[三3四4]人とも|(?:あなた|君|きみ|お前)たち`)
	youBoth  = lazyregexp.New(`\b(?:you (?:two|both)|both of you)\b|(?:二人|2人|ふたり)とも`)

	secondPerson = lazyregexp.New(`\b(?:you|your|u|tell me about)\b|あなた|あんた|お前|きみ[はがのも]|君[はがのも]`)
	gossip       = lazyregexp.New(`^(?:のこと|って|について|を見(?:た|な|か))`)
)

// sentencesOf returns the sentences that a text says, normalised. An action between asterisks
// and a line between quotes are sentences of their own.
func sentencesOf(text string) []string {
	return sentence.FindAllString(notSpoken.ReplaceAllString(lexicon.Normalize(chat.OwnWords(text)), "$1 "), -1)
}

func addressOf(text string, cast []*persona.Persona) (a address) {
	names := make([][]string, len(cast))
	for i, p := range cast {
		names[i] = chat.NamesInScene(p, cast)
	}
	var lastCalled []*persona.Persona
	isAllAsked := false
	for _, s := range sentencesOf(text) {
		var found []naming
		for i, p := range cast {
			for _, name := range names[i] {
				found = append(found, findName(s, name, p)...)
			}
		}
		for _, at := range everyone.FindAllStringIndex(s, -1) {
			found = append(found, naming{start: at[0], end: at[1]})
		}
		if called := a.read(s, listsIn(s, withoutOverlaps(found))); called != nil {
			lastCalled = called
		}
		if asks(s) { // The question may come a sentence after the call.
			a.asked = appendNew(a.asked, lastCalled...)
			isAllAsked = isAllAsked || everyone.MatchString(s)
		}
		isAllAsked = isAllAsked || youAll.MatchString(s)
		a.isToBoth = a.isToBoth || youBoth.MatchString(s)
	}
	// "Mio, is everyone safe?" is for Mio alone.
	a.isToAll = a.isToAll || isAllAsked && a.called == nil
	return a
}

// read notes the lists of one sentence, and returns the personas whom it calls.
func (a *address) read(s string, lists []nameList) (called []*persona.Persona) {
	wasCall := false
	for i, list := range lists {
		before, after := s[:list.start], s[list.end:]
		// Commas also part the names of those who are spoken of: "I saw Mio, Ren and Kai."
		followsName := i > 0 && comma.MatchString(s[lists[i-1].end:list.start])
		goesOn := len(list.personas) > 1 || i+1 < len(lists) && comma.MatchString(s[list.end:lists[i+1].start])
		// After a call, a name with no pause opens what is said: 「ミオ、レン大丈夫かな」.
		opensClause := followsName && !afterCall.MatchString(after)
		wasCall = (wasCall || !followsName || !goesOn) && !opensClause && isCall(before, after)
		if wasCall {
			called = appendNew(called, list.personas...)
			a.isToAll = a.isToAll || list.hasEveryone
		} else if list.personas != nil {
			a.spokenOf = appendNew(a.spokenOf, list.personas...)
			a.isGossip = a.isGossip || gossip.MatchString(after) || secondPerson.MatchString(before+" "+after)
		}
	}
	a.called = appendNew(a.called, called...)
	return called
}

// isCall reports whether the words on either side of a name make it a call.
func isCall(before, after string) bool {
	const longestLead = 40
	if strings.HasSuffix(before, "@") || strings.TrimSpace(before) == "" && askedAsTopic.MatchString(after) {
		return true
	}
	hasEnded := afterCall.MatchString(after) || greeting.MatchString(after) || !particle.MatchString(after)
	return hasEnded && beforeCall.MatchString(strings.TrimLeft(before[max(len(before)-longestLead, 0):], " "))
}

// nameList is a run of names, such as "Mio and Ren", with any titles.
type nameList struct {
	personas    []*persona.Persona
	hasEveryone bool
	start, end  int
}

// listsIn takes a naming with no persona for a word such as "everyone".
func listsIn(s string, namings []naming) (lists []nameList) {
	for _, n := range namings {
		if len(lists) == 0 || !joiner.MatchString(s[min(lists[len(lists)-1].end, n.start):n.start]) {
			lists = append(lists, nameList{start: n.start})
		}
		list := &lists[len(lists)-1]
		list.end = n.end + len(titled.FindString(s[n.end:]))
		if n.persona == nil {
			list.hasEveryone = true
		} else {
			list.personas = appendNew(list.personas, n.persona)
		}
	}
	for i := 1; i < len(lists); i++ { // A title may be the start of the next name.
		lists[i-1].end = min(lists[i-1].end, lists[i].start)
	}
	return lists
}

func appendNew(list []*persona.Persona, more ...*persona.Persona) []*persona.Persona {
	for _, p := range more {
		if !slices.Contains(list, p) {
			list = append(list, p)
		}
	}
	return list
}
