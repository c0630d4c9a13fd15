package recall

import (
	"cmp"
	"slices"

	"omen/agent/internal/prompt"
	"omen/agent/internal/statement"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
	"omen/store"
)

// This file answers "What do you remember about me?", which names nothing to search for.

// These match the whole of a normalized sentence, as 「うちの犬、私のこと覚えてるかな」 asks the character nothing.
var (
	englishOverview = lazyregexp.New(`^(?:[^"“]*, )?(?:so |and |hey )?(?:` +
		`(?:what(?: else| all)? (?:do|can) (?:you|u) (?:still )?(?:remember|recall|know)|` +
		`tell me (?:what|everything|all) (?:you|u) (?:remember|know)|` +
		`(?:do|can) (?:you|u) (?:still )?(?:remember|know) anything) (?:about|of) me|` +
		`(?:do )?(?:you|u) (?:still |even )?remember me|(?:still )?remember me ?\?)` +
		`(?: at all| so far| now)?\PL*$`)
	japaneseOverview = lazyregexp.New(`^(?:(?:ね[えぇー]?|まだ|ところで|そういえば|久しぶり|ひさしぶり)[、, ]?)*` +
		lexicon.JapaneseI + `(?:のこと|の事|について)(?:[をはで]|って)?[、, ]?` +
		`(?:何か?|なにか?|なんか|ど[れの]くらい|どこまで|どんなこと|まだ|ちゃんと)?を?` +
		`(?:覚え|おぼえ|知っ)て(?:くれて)?い?(?:る|ます|ない)(?:の|か|かな|ことを?(?:教えて|言って|ある)(?:ください)?)?ー*\PL*$`)
)

// asksForOverview reports whether a message asks that, and for nothing in particular besides.
func asksForOverview(in Inquiry) bool {
	names := []string{lexicon.Normalize(in.Character)}
	sentences := statement.Sentences(clip.To(in.Message.Text, messageLength), names)
	others := slices.DeleteFunc(slices.Clone(sentences), isOverviewQuestion)
	if len(others) == len(sentences) {
		return false
	}
	return !slices.ContainsFunc(others, func(sentence string) bool {
		_, isQuestion := statement.Ask(sentence)
		return isQuestion
	})
}

func isOverviewQuestion(sentence string) bool {
	text := lexicon.Normalize(sentence)
	return englishOverview.MatchString(text) || japaneseOverview.MatchString(text)
}

// overview returns a few things that the asker has told, or nil if there are none.
func overview(in Inquiry) *prompt.Answer {
	var told []note
	for _, line := range slices.Concat(statementsInWindow(in), in.Found.Facts) {
		if line.Who != in.Message.Author {
			continue
		}
		if n := noteOf(line); !slices.ContainsFunc(told, n.givesWayTo) {
			told = append(told, n)
		}
	}
	if told == nil {
		return nil
	}
	slices.SortStableFunc(told, func(a, b note) int { return cmp.Compare(b.weight(), a.weight()) })
	answer := likeliestLines(told)
	answer.Outcome = prompt.Overview
	return answer
}

// statementsInWindow returns what the asker has told of their real life in this conversation, the
// newest first. No facts have been made of that yet.
func statementsInWindow(in Inquiry) (lines []memory.Line) {
	own := slices.DeleteFunc(slices.Clone(in.Window), func(m store.Message) bool {
		return m.Author != in.Message.Author || m.Fiction
	})
	for _, line := range linesOf(in.Channel, own) {
		for _, text := range statement.All(clip.To(line.Text, messageLength), nil) {
			line.Text = text
			lines = append(lines, line)
		}
	}
	return lines
}

// givesWayTo reports whether another note says the same, or is a message of the window that
// replaces all of this one. The store has already dropped what its facts have replaced.
func (n note) givesWayTo(other note) bool {
	if other.Covers(n.Reading) {
		return true
	}
	isLaterMessage := other.Kind == memory.Said && other.Time.After(n.Time)
	mayReplace := isLaterMessage && other.Against(n.Reading) != statement.Unrelated
	return mayReplace && !n.IsPinned() && !other.LeavesPartOf(n.Text)
}

// weight puts what the member has pinned first, and a job, a home or a pet before a passing remark.
func (n note) weight() int {
	switch {
	case n.IsPinned():
		return 2
	case n.IsOfStandingMatter():
		return 1
	}
	return 0
}
