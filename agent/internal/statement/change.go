package statement

import (
	"cmp"
	"slices"
	"strings"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file judges whether a statement makes an earlier one untrue.

// Verdict is that judgement.
type Verdict int

// The verdicts. A model has to settle one that is Doubtful.
const (
	Unrelated Verdict = iota
	Doubtful
	Outdated
)

// Against judges an earlier statement by the same member.
func (r Reading) Against(earlier Reading) Verdict {
	sharedTopics := r.topics & earlier.topics
	sharesWord := r.SharedWords(earlier) > 0
	// A broad topic is narrow enough once it is said of one relation or pet.
	sharesNarrowTopic := sharedTopics&^vocab().broad != 0 || sharedTopics != 0 && r.subject != 0
	// "Work gave me a new van" is news of a van, and not of a job.
	hasOtherMatter := r.topics&^earlier.topics&vocab().singles != 0
	switch {
	case !r.hasSubjectOf(earlier) || r.isNotNow || earlier.isNotNow && !r.isChange:
		return Unrelated
	case (earlier.isOfPast || earlier.isLifelong) && !sharesWord: // How things once were, or always are, stays true.
		return Unrelated
	case r.attribute != "" && r.attribute == earlier.attribute && r.subject == earlier.subject:
		return Outdated
	case r.attribute != "" && earlier.attribute != "", r.movesDay && !earlier.namesDay:
		return Unrelated
	case sharedTopics&vocab().singles != 0 && (r.attribute != "" || sharesWord):
		return Doubtful
	case r.isChange && (sharesWord || sharesNarrowTopic && !hasOtherMatter):
		return Doubtful
	}
	return Unrelated
}

func (r Reading) hasSubjectOf(earlier Reading) bool {
	named := vocab().named
	mayBeSeveral := r.subject&(someoneElse|named["friend"]|named["coworker"]|named["cousin"]|named["neighbour"]) != 0
	if r.name != "" && earlier.name != "" && r.attribute != "" {
		return r.name == earlier.name
	}
	return !mayBeSeveral && (r.subject == earlier.subject || r.subject&earlier.relations != 0)
}

var phraseEnd = lazyregexp.New(`[,.;!、。！] ?| (?:with|but|so|and) `)

// ChangesOtherPartOf reports whether news of a change shares a word with a phrase of the earlier texts that lacks the value.
func (r Reading) ChangesOtherPartOf(earlier []string, value string) bool {
	if !r.isChange {
		return false
	}
	matter := Read(changeWords.ReplaceAllString(r.normalized, " "))
	isOnMatter := func(phrase string) bool {
		return !strings.Contains(phrase, value) && matter.sharesPartOfWord(Read(phrase))
	}
	return slices.ContainsFunc(earlier, func(text string) bool {
		if i18n.IsJapanese(text) { // A space often stands for a comma.
			text = strings.Join(strings.Fields(text), "、")
		}
		return slices.ContainsFunc(phraseEnd.Split(text, -1), isOnMatter)
	})
}

// sharesPartOfWord is looser than SharedWords, and also holds for 志望校 and 第一志望.
func (r Reading) sharesPartOfWord(other Reading) bool {
	for term, kind := range r.Terms {
		if _, isShared := other.Terms[term]; isShared && kind == lexicon.KanjiPair {
			return true
		}
	}
	return r.SharedWords(other) > 0
}

// LeavesPartOf reports whether an earlier statement also tells something that this one has no
// bearing on. "I live in Leeds with my cat Mochi" must outlast a move, for the sake of the cat.
func (r Reading) LeavesPartOf(earlier string) bool {
	vague := vagueTopics()
	whole := Read(earlier)
	// With no word in common, the shared topic may be a mere mention: "my stamps survived the van".
	ownTopics := whole.topics &^ r.topics &^ vague
	isLooselyLinked := r.SharedWords(whole) == 0 && r.attribute == ""
	isMention := isLooselyLinked && ownTopics&vocab().broad != 0
	// "My husband has given up the horses" must not cost his name.
	isOfTheirAffairs := r.name == "" && r.SharedWords(whole) > 0
	introducesSomeone := whole.name != "" && (whole.relations&r.relations == 0 || isOfTheirAffairs) && r.SharedWords(Read(whole.name)) == 0
	changesNumber := r.hasNumber && whole.hasNumber && r.attribute == "" && !r.isEnding
	return isMention || introducesSomeone || r.leavesJapaneseClauseOf(earlier) || slices.ContainsFunc(phraseEnd.Split(earlier, -1), func(text string) bool {
		phrase := Read(text)
		if r.movesDay { // "I sing alto in a choir" outlasts the day of its rehearsals.
			return !phrase.namesDay && (len(phrase.words) > 1 || phrase.topics&^vague != 0)
		}
		// "I'm a designer" outlasts a change from three days a week to five.
		if changesNumber && !phrase.hasNumber && len(phrase.words) > 1 && phrase.SharedWords(r) == 0 {
			return true
		}
		addsNumber := phrase.hasNumber && !r.hasNumber
		// "I quit tennis" also ends "mostly doubles". After other news, a longer phrase counts as a matter of its own.
		standsApart := r.attribute == "" && (isLooselyLinked || !r.isEnding) && len(phrase.words) > 1
		hasOwnMatter := phrase.topics&^vague != 0 || phrase.name != "" || addsNumber || standsApart
		return hasOwnMatter && phrase.SharedTopics(r) == 0 && phrase.SharedWords(r) == 0
	})
}

// leavesJapaneseClauseOf reports whether a Japanese statement has several clauses, and news that plainly gives no new
// value has no word of one of them. 「会社は物流系。勤務はリモート」 outlasts the end of working from home.
func (r Reading) leavesJapaneseClauseOf(earlier string) bool {
	clauses := slices.DeleteFunc(phraseEnd.Split(earlier, -1), func(text string) bool { return !wholeClause.MatchString(text) })
	return r.attribute == "" && len(clauses) > 1 && slices.ContainsFunc(clauses, func(text string) bool {
		_, comment, _ := strings.Cut(text, "は")
		told := Read(cmp.Or(comment, text))
		return len(told.words) > 0 && told.SharedWords(r) == 0
	})
}

// wholeClause matches Japanese that has a subject or an object, or says what someone is.
var wholeClause = lazyregexp.New(`[^ぁ-ゖ][はがを]|[^ぁ-ゖ]で$`)

// These stand before and after the thing that a change has put an end to.
var (
	endedBefore = lazyregexp.New(`\b(?:quit|dumped|ditched|sold|swapped|exchanged|traded(?: in)?|replaced|cancell?ed|scrap(?:ped)?|abandoned|` +
		`(?:gave|given) up(?: on)?|no more|instead of|(?:moved|switched|changed|went) from) (?:(?:the|my|our) )?$|(?:ばいばい|バイバイ|さよなら)$`)
	endedAfter = lazyregexp.New(`^(?:'s| has)? (?:fell thr|moved out|is over|retired|transferred|left\b)|^[はをも]?(?:もう|とうとう|やっと|ついに)?(?:(?:やめ|辞め|飽き|手放し|退会し|卒業し)(?:[てた]|まし|ちゃ)|じゃなくて|から.{1,12}に(?:変|なっ|し[たま]))|^は[^、。]{1,8}[てで]、今は`)
)

// One also drops a phone, or is done with the piano for today. So these verbs end a thing only
// if its name closes the clause.
var (
	mayEndBefore = lazyregexp.New(`\b(?:dropped|stopped|done with) $`)
	closesClause = lazyregexp.New(`^(?:$|[,.;!]| and\b)`)
)

// unreal matches the words before an ending that has not happened.
var unreal = lazyregexp.New(`\b(?:nearly|almost|if i) (?:\w+ ){1,4}$`)

// HasEnded reports whether a text names a value only to say that it no longer holds.
func HasEnded(value, text string) bool {
	before, after, isNamed := strings.Cut(normalize(text), normalize(value))
	if !isNamed {
		return false
	}
	followsEnding := endedBefore.MatchString(before) || mayEndBefore.MatchString(before) && closesClause.MatchString(after)
	hasHappened := !denial.MatchString(before) && !unreal.MatchString(before)
	return followsEnding && hasHappened || endedAfter.MatchString(after)
}
