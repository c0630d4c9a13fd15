package route

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"omen/agent/internal/classify"
	"omen/agent/internal/when"
	"omen/agent/skill"
	"omen/internal/clip"
	"omen/internal/lexicon"
)

// This file decides whether a message asks for a reminder, or for a look-up at a later time.
// The model has no part in it, as a small one cannot work out a time and may make one up.

// These fill parameters that the skills require, so that the skills ask for what is missing.
const (
	noTime  = "not given"
	noTopic = " "
)

// longestSubject is in characters, and is within what the skills take.
const longestSubject = 280

// These stand for the times in a message, so that the lessons need not know every time.
const hourMark, dayMark, thingTimeMark = "\uE300", "\uE301", "\uE302"

func isLater(k kind) bool { return k == remind || k == searchLater }

// commonVerbs pick the other lessons that may be near misses, as reading them all would take seconds.
var commonVerbs = []string{"remind", "alarm", "timer", "tell me", "me know", "look up", "find out", "search", "教えて", "起こして", "言って", "呼んで", "調べ"}

// laterModel is apart from moveModel, so that it reads only messages that have the words
// of such a request. A lesson of another move that has those words is a near miss.
var laterModel = sync.OnceValue(func() *classify.Model {
	lessons := readLessons("later.en.tsv", "later.ja.tsv")
	for _, l := range moveLessons() {
		if !slices.ContainsFunc(commonVerbs, func(verb string) bool { return strings.Contains(l.text, verb) }) {
			continue
		}
		if readRequest(l.text, remind).isPossible() || readRequest(l.text, searchLater).isPossible() {
			lessons = append(lessons, lesson{label: plainLabel, text: l.text})
		}
	}
	examples := make([]classify.Example, len(lessons))
	for i, l := range lessons {
		examples[i] = classify.Example{Label: l.label, Features: laterFeatures(l.text)}
	}
	return classify.Train(examples)
})

// aroundVerbMark matches the words next to a verb's mark. They say whether anything is asked, while
// the rest of the message can be about anything.
var aroundVerbMark = hiraganaPattern(`(?:^|[a-z]+ [a-z]+ |[a-z]+ |.{1,2}) ?[\x{E310}-\x{E313}] (?: ?[a-z]+| ?.{1,3}|$)`)

// laterFeatures has a second reading with a mark for each sort of verb, so that what is
// learnt of "ping me" holds for "nudge me" too.
func laterFeatures(text string) []classify.Feature {
	text = otherMarks.ReplaceAllString(text, string(firstOtherMark))
	text = when.Mask(text, hourMark, dayMark, thingTimeMark)
	marked := withVerbMarks(text)
	features := classify.Features(text, withTopicMarks(marked))
	for _, feature := range classify.Features(aroundVerbMark.FindAllString(marked, -1)...) {
		features = append(features, feature.With("frame"))
	}
	return features
}

// laterMove returns a reminder or a later look-up with its arguments, or else plain talk.
func (r *router) laterMove() move {
	var best candidate
	ownWords := clippedLine(lexicon.WithoutShown(r.message.Text))
	for _, k := range []kind{remind, searchLater} {
		asked := readRequest(r.text, k)
		if !asked.isPossible() || ownWords != r.text && !readRequest(ownWords, k).isPossible() {
			continue
		}
		score := laterModel().LogOdds(laterFeatures(r.wording.text), plainLabel)[string(k)] - caution
		if asked.time.IsByRequest && asked.time.HasHour {
			score += fitBonus
		}
		if score > best.score {
			best = candidate{move: move{kind: k, later: r.laterArguments(asked)}, score: score}
		}
	}
	if best.kind == talk {
		return r.answeredMove()
	}
	// A look-up that cannot wait is better made now than not at all.
	if best.kind == searchLater && r.performerOf(searchLater) == nil {
		return move{}
	}
	return best.move
}

func (r *router) laterArguments(asked request) arguments {
	subject := asked.subject(r.Speaker)
	isVague := refersBack.MatchString(subject)
	switch {
	case asked.kind == searchLater && (isVague || subject == ""):
		subject = r.ownMessageBefore()
	case isVague: // The reminder links to the message, which shows what "this" was.
		subject = cmp.Or(r.ownMessageBefore(), subject)
	}
	subject = clip.To(subject, longestSubject)
	args := arguments{When: cmp.Or(asked.time.Words, noTime)}
	switch {
	case asked.kind == searchLater:
		args.Topic = cmp.Or(subject, noTopic)
	case asked.isWaking():
		args.When += when.Waking
		args.Text = strings.TrimSuffix(wakeUp.In(r.lang())+": "+subject, ": ")
	case subject == "" && alarm.MatchString(lexicon.ToHiragana(asked.text)):
		args.When += when.Waking
		args.Text = timeIsUp.In(r.lang())
	default:
		args.Text = cmp.Or(subject, timeIsUp.In(r.lang()))
	}
	return args
}

// alarm matches a request that, if it has no subject, is most likely for getting up.
var alarm = hiraganaPattern(`\balarm\b|アラーム`)

// ownMessageBefore returns the message that "this" stands for, or "". A reminder must not keep
// another member's words, nor those of a message that was only replied to.
func (r *router) ownMessageBefore() string {
	if r.message.Before.Author != r.message.Author || r.message.RepliesElsewhere {
		return ""
	}
	return clippedLine(r.message.Before.Message)
}

// yieldsToErrand reports whether one of the owner's skills may be meant, such as a timer of their own.
func (r *router) yieldsToErrand(m move) bool {
	isOwners := slices.ContainsFunc(r.custom, func(s skill.Skill) bool { return s.Name == skillFor[m.kind] })
	return r.mayBeErrand() && (isOwners || !r.offers(skillFor[m.kind]) || r.repeatedExample() != "")
}
