package statement

import (
	"cmp"
	"slices"
	"strings"

	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file cuts a message into sentences, and those into clauses that each tell one thing.

var (
	// sentenceEnd matches the end of a sentence, and in its last group any start of the next.
	sentenceEnd = lazyregexp.New(`([。！？]+|(?:[!?]|(?:\w\w|\d|\))\.+)\s)|([!?])([^[:ascii:]])`)
	// brokenTopic captures the end of a line such as 「私の趣味は」, whose sentence goes on in the next.
	brokenTopic = lazyregexp.New(`([\p{Han}ァ-ヺー]は)[ \r]*\n`)
	// emojiStop captures emoji or laughter that stand in for a full stop, and the start of the next sentence.
	emojiStop = lazyregexp.New(`([\x{1F300}-\x{1FAFF}\x{2600}-\x{27BF}]\x{FE0F}?|[ぁ-ゖー](?:[wｗ]+|笑)[ 　])\s*((?i:i|im|my|we|also|do|what)\b|[\p{Han}\p{Katakana}]|あなた|あと|でも|こっち|みんな|うち)`)
	// faceStop captures a face, which unlike a heart or a cat stands for no word, and the start of the next sentence.
	faceStop = lazyregexp.New(`(\w ?[\x{1F600}-\x{1F637}\x{1F641}-\x{1F644}\x{1F480}]) (\w+ \w+ \w)`)
	// spaceStop captures the two sides of a space that stands in for a Japanese full stop.
	spaceStop = lazyregexp.New(`([^[:ascii:]　、]{4}(?:[たるいねよわんだす〜]|[たるい]の|のに)[wｗ]*)[ 　]+([^[:ascii:]　]{2})`)
	// trailingQuestion captures a statement and the question after it: "I'm a nurse, and you?".
	trailingQuestion = lazyregexp.New(`(?im)^((?:i|im|we|my \w+ is)\b.*?), ((?:(?:and|but|so) )?(?:you|u|hbu|wbu|what|whats|how|where|who|which|when)\b.*\?)|` +
		`^(.+?(?:[るいだす]|んだ))けど、(.*は.*[?？])`)
	// quotation matches reported Japanese speech within a sentence, which does not end with it.
	quotation = lazyregexp.New(`.「[^「」]{1,80}」|[?？]\n` + wasAsked)
	// abbreviation matches a full stop that ends no sentence.
	abbreviation = lazyregexp.New(`(?i)\b(mr|mrs|ms|dr|st|mt|prof)\.\s\n`)

	leadIn = lazyregexp.New(`(?i)^(?:(?:(?:oh|hey|hi|ok|okay|also|and|but|so|btw|fyi|psa|actually|update|reminder|heads up|by the way|just so you know|for your information|` +
		`anyways?|mind you|well|yeah|ugh|omg|lol|plus|guess what|fun fact|random fact|big news|(?:nobody|no one) (?:warns|tells) you(?: that)?|let me tell you(?: that)?|` +
		`(?:please )?(?:remember|note|keep in mind|don't forget)(?: that)?)\b|` +
		`ちなみに|あと、|あとね|それと|それから、|そういえば|そういや|そうそう|ところで|実は|聞いて[よー〜]*[、！!]|あ、|ねえ、|でも、|覚えて(?:おいて|て)?ね?)[\s,:!、：！]*)+`)
	// soFar is a lead-in only before the subject, which it captures, and not in "so far from home".
	soFar        = lazyregexp.New(`(?i)^so far,? ((?:i|we|my)\b)`)
	rememberWord = lazyregexp.New(`(?i)remember`)
	// asksToKeep matches "remember I'm vegan, okay?", which only looks like a question.
	asksToKeep = lazyregexp.New(`(?i)\bplease remember\b|\b(?:ok|okay|k|alright|yeah|please|pls|(?:will|would|can) (?:you|u))\?+$`)
	// vocative matches what may be a name that a sentence opens with.
	vocative = lazyregexp.New(`^@?([^,、]+?)(?:さん|くん|ちゃん)?[,、]\s*`)
	// bareVocative has no comma, so what follows it, in the second group, must plainly start a sentence.
	bareVocative = lazyregexp.New(`(?i)^@?(\S+?)(?:さん|くん|ちゃん)? ((?:this|our|the|we|no|i|my|btw|fyi|remember|\w+ nights?|meetings?|meetups?|raids?|events?|sessions?|tournaments?|watch part(?:y|ies)|clubs?|contests?)\b|[^[:ascii:]])`)
)

// emojiMarks gives the question marks that are typed as emoji their plain form.
var emojiMarks = strings.NewReplacer("❓", "?", "❔", "?", "⁉️", "!?", "⁉", "!?")

// Sentences splits a chat message. It keeps a URL whole, and needs no capital letters. Each
// sentence is without an opening such as "By the way," or one of the normalized names.
func Sentences(message string, names []string) (sentences []string) {
	lines := brokenTopic.ReplaceAllString(emojiMarks.Replace(message), "$1")
	lines = sentenceEnd.ReplaceAllString(lines, "$1$2\n$3")
	lines = emojiStop.ReplaceAllString(lines, "$1\n$2")
	lines = faceStop.ReplaceAllString(lines, "$1\n$2")
	lines = spaceStop.ReplaceAllString(lines, "$1\n$2")
	lines = trailingQuestion.ReplaceAllString(lines, "$1$3\n$2$4")
	lines = quotation.ReplaceAllStringFunc(lines, func(quoted string) string { return strings.ReplaceAll(quoted, "\n", "") })
	for line := range strings.Lines(abbreviation.ReplaceAllString(lines, "$1. ")) {
		if sentence := withoutLeadIn(strings.Join(strings.Fields(line), " "), names); sentence != "" {
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}

// trimLeadIn keeps the "remember" of "remember my cat's name?", which makes that a question of memory.
func trimLeadIn(sentence string) string {
	sentence = soFar.ReplaceAllString(sentence, "$1")
	lead := leadIn.FindString(sentence)
	isAsked := strings.HasSuffix(sentence, "?") && !asksToKeep.MatchString(sentence)
	if at := rememberWord.FindStringIndex(lead); at != nil && isAsked {
		return sentence[at[0]:]
	}
	return sentence[len(lead):]
}

func withoutLeadIn(sentence string, names []string) string {
	sentence = trimLeadIn(sentence)
	for _, call := range []*lazyregexp.Regexp{vocative, bareVocative} {
		if slices.Contains(names, lexicon.Normalize(captured(call, sentence))) {
			return trimLeadIn(call.ReplaceAllString(sentence, "$2"))
		}
	}
	return sentence
}

var (
	// nextSubject matches the joint before a clause that has a subject of its own.
	nextSubject = lazyregexp.New(`(?i)(?:,? (?:oh and|and also|and|but|plus|also)|[,;]| [-–—]) ` +
		`((?:i|im|ive|we|he|she)\b|(?:my|our|his|her)(?: \w+){1,4}?(?:['’]s| is| are| was| has| have| lives| works| loves| hates| plays| \w\w+ed)\b)`)
	// nextMatter matches an "and" after a comma that ends no list, which turns to another matter.
	nextMatter = lazyregexp.New(`(\S+ \S+ \S+), and (\S+ \S+ \S+ \S)`)
	// nextVerb matches the joint before a second lasting thing that is said of one subject.
	nextVerb = lazyregexp.New(`(?i)(?:,? and|,) ((?:live|work|have|has|own|drive|speak|study|studie|teach|teache|collect|play|love|hate)s? )`)
	// subjectOf captures the subject of an English clause.
	subjectOf = lazyregexp.New(`(?i)^(i|we|he|she|my(?: \w+){1,3}?)(?:['’](?:m|ve|re|s)| (?:am|is|are|have|has|\w+s))\b|^(i|we)\b`)

	// nextPredicate matches the end of a Japanese clause that is complete in itself.
	nextPredicate = lazyregexp.New(`(てて|でて|ていて|でいて|だし|るし|いし|なんだけど|んだけど|だけど|けど|ですが|で)[、,]\s*`)
	// preamble captures what a member tells before they put a question, with no comma between the two. After most
	// nouns, なんだけど only names the matter of the question.
	preamble = lazyregexp.New(`((?:[るた]|住みな|在住な|出身な)んだけど)([^、,].{3,}[?？])`)
	// topicOf captures what a Japanese clause is about.
	topicOf = lazyregexp.New(`^([^、はがを]{1,12})は`)
)

// finalForms lets a Japanese clause stand alone.
var finalForms = map[string]string{"てて": "てる", "でて": "でる", "ていて": "ている", "でいて": "でいる", "るし": "る", "いし": "い", "ですが": "です"}

// split cuts a sentence where it goes on to another thing. A clause that shares the
// subject of the one before gets that subject.
func split(sentence string) (all []string) {
	sentence = nextMatter.ReplaceAllString(sentence, "$1\n$2")
	for part := range strings.Lines(nextSubject.ReplaceAllStringFunc(sentence, breakBeforeSubject)) {
		part = strings.TrimSpace(part)
		if subject := captured(subjectOf, part); subject != "" {
			part = nextVerb.ReplaceAllString(part, "\n"+subject+" $1")
		}
		for clause := range strings.Lines(part) {
			all = append(all, japaneseClauses(strings.TrimSpace(clause))...)
		}
	}
	return rejoinFragments(sentence, all)
}

func breakBeforeSubject(joint string) string { return "\n" + captured(nextSubject, joint) }

// rejoinFragments undoes a split of a sentence inside a phrase such as "my wife and I" or "Anders and I".
func rejoinFragments(sentence string, clauses []string) (whole []string) {
	for i, clause := range clauses {
		followsName := i == 1 && nameAndI.MatchString(sentence)
		isLoneI := i > 0 && strings.EqualFold(strings.TrimRight(clause, ".!"), "i")
		if last := len(whole) - 1; followsName || isLoneI || last >= 0 && bareSubject.MatchString(whole[last]) {
			whole[last] += " and " + clause
		} else {
			whole = append(whole, clause)
		}
	}
	return whole
}

var (
	bareSubject = lazyregexp.New(`(?i)^(?:me|my \w+(?: (?-i:\p{Lu})\w+)?)$`)
	nameAndI    = lazyregexp.New(`^\p{Lu}\p{Ll}+ and [Ii]\b`)
)

func japaneseClauses(sentence string) (all []string) {
	sentence = preamble.ReplaceAllString(sentence, "$1、$2")
	from := 0
	for _, at := range nextPredicate.FindAllStringSubmatchIndex(sentence, -1) {
		stem, ending := sentence[from:at[2]], sentence[at[2]:at[3]]
		// で may as well be a particle, or give a reason.
		endsClause := strings.Contains(stem, "は") || strings.HasSuffix(stem, "好き") || strings.HasSuffix(stem, "出身")
		if ending == "で" && (!endsClause || strings.HasSuffix(stem, "の") || strings.HasSuffix(stem, "ん")) {
			continue
		}
		if strings.HasSuffix(ending, "けど") && mayCorrect(sentence[at[1]:], stem) {
			continue
		}
		all = append(all, stem+finalForms[ending])
		from = at[1]
	}
	all = append(all, sentence[from:])
	for i := 1; i < len(all); i++ {
		topic := captured(topicOf, all[i-1])
		if relationsIn(topic) != 0 && !strings.Contains(topic, "の") && !topicOf.MatchString(all[i]) && !firstPerson.MatchString(all[i]) {
			all[i] = topic + "は" + all[i]
		}
	}
	return all
}

// mayCorrect reports whether what follows a "but" may correct what came before it.
func mayCorrect(after, before string) bool {
	rest := normalize(after)
	return isChange(rest) || isChange(normalize(before)) && !IsQuestion(rest)
}

// captured returns what the first group that took part in a match has matched, or "".
func captured(pattern *lazyregexp.Regexp, text string) string {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return cmp.Or(match[1:]...)
}
