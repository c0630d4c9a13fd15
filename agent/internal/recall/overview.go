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
)

// This file answers "What do you remember about me?", which names nothing to search for.

// asksForOverview matches that question in a normalized text.
var asksForOverview = lazyregexp.New(`\b(?:what(?: else| all)? (?:do|can) (?:you|u) (?:still )?(?:remember|recall|know)|` +
	`tell me (?:what|everything|all) (?:you|u) (?:remember|know)|(?:do|can) (?:you|u) (?:still )?(?:remember|know) anything) (?:about|of) me\b|` +
	`^(?:[^,.!?]{1,20}[,.!] )?(?:do (?:you|u) )?(?:still )?remember me ?\?|` +
	lexicon.JapaneseI + `(?:のこと|の事|について)[をはっで]?て?[、, ]?(?:何か?|なにか?|なんか|どれくらい|どのくらい|どこまで|どんなこと|まだ|ちゃんと)?を?` +
	`(?:覚え|おぼえ|知っ)て(?:い?る|い?ます|くれてる)(?:の|か|かな)?(?:[?。]|$|こと)`)

// overview returns a few things that the asker has told, or nil if there are none.
func overview(in Inquiry) *prompt.Answer {
	told := toldInWindow(in)
	for _, fact := range in.Found.Facts {
		if fact.Who == in.Message.Author && !noteOf(fact).isSupersededBy(told) {
			told = append(told, noteOf(fact))
		}
	}
	if told == nil {
		return nil
	}
	slices.SortStableFunc(told, func(a, b note) int { return cmp.Compare(b.weight(), a.weight()) })
	answer := likeliestLines(told)
	answer.IsOverview = true
	return answer
}

// toldInWindow returns what the asker has told in this conversation and not taken back, the newest first.
func toldInWindow(in Inquiry) (told []note) {
	for _, line := range linesOf(in.Channel, in.Window) {
		if line.Who != in.Message.Author {
			continue
		}
		line.Text = statement.Join(statement.All(clip.To(line.Text, messageLength), nil)...)
		if line.Text != "" && !noteOf(line).isSupersededBy(told) {
			told = append(told, noteOf(line))
		}
	}
	return told
}

// weight puts what the member has pinned first, and a job, a home or a pet before a passing remark.
func (n note) weight() int {
	switch {
	case n.Kind == memory.Known && n.IsPinned():
		return 2
	case n.HasTopic():
		return 1
	}
	return 0
}
