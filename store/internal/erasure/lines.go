package erasure

import (
	"maps"
	"slices"
	"time"

	"omen/internal/lexicon"
	"omen/store"
)

const (
	// leastHabit is how many later replies must have a mark for it to be the character's habit.
	leastHabit = 3
	// habitSample is how many later messages are read to find habits.
	habitSample = 100
)

// removedLines is what a deletion or an edit removes from one channel.
type removedLines struct {
	channel string
	// ids has the messages that are named, stored or not, and seqs those that are stored.
	ids  []string
	seqs []int64
	// since is the time of the first message. It is zero if any is not stored.
	since time.Time
	lines []removedLine
	// kept is an edited message's new text. It is nil for a deletion.
	kept *lexicon.Text
}

// removedLine is what is removed from one message.
type removedLine struct {
	// text is empty for an edit that only adds to it.
	text  string
	marks lexicon.Marks
	// isPost is set for a character's own words.
	isPost bool
	// story is nil unless the message is fiction.
	story *storyLine
}

func linesRemovedBy(p *Plan, messages []store.Message) *removedLines {
	removed := &removedLines{channel: p.Channel, ids: p.MessageIDs()}
	if p.Edit != nil {
		removed.kept = new(lexicon.Read(p.Edit.Text))
	}
	for i, m := range messages {
		if !p.Deletes(m) && !p.Edits(m) {
			continue
		}
		line := removedLine{text: m.Said(), marks: lexicon.MarksOf(wordsOf(m)), isPost: m.IsReply()}
		if line.isPost {
			dropHabits(line.marks, messages[i+1:])
		}
		kept := ""
		if p.Edits(m) {
			kept = wordsOf(p.edited(m))
			removed.kept = new(lexicon.Read(kept))
			maps.DeleteFunc(line.marks, func(mark string, _ int) bool { return removed.kept.Has(mark) })
			if removed.kept.Quotes(line.text) {
				line.text = ""
			}
		}
		if m.Fiction {
			line.story = storyLineOf(line, wordsOf(m), kept)
		}
		if removed.seqs == nil {
			removed.since = m.Time
		}
		removed.seqs = append(removed.seqs, m.Seq)
		removed.lines = append(removed.lines, line)
	}
	if len(removed.seqs) < len(removed.ids) {
		removed.since = time.Time{}
	}
	return removed
}

// dropHabits leaves out the marks that most of the next replies have too, such as a verbal tic.
func dropHabits(post lexicon.Marks, later []store.Message) {
	var replies []lexicon.Text
	for _, m := range later[:min(len(later), habitSample)] {
		if m.IsReply() {
			replies = append(replies, lexicon.Read(m.Said()))
		}
	}
	maps.DeleteFunc(post, func(mark string, _ int) bool {
		uses := 0
		for _, reply := range replies {
			if reply.Has(mark) {
				uses++
			}
		}
		return uses >= leastHabit && uses > len(replies)/2
	})
}

// isRemoved reports whether an origin is one of the lines itself, and has a term that is gone from it.
func (r *removedLines) isRemoved(origin store.Origin) bool {
	isLine := slices.Contains(r.ids, origin.ID) || origin.First == origin.Last && slices.Contains(r.seqs, origin.First)
	isGone := func(term string) bool { return !r.kept.Has(term) }
	return origin.Channel == r.channel && isLine && (r.kept == nil || slices.ContainsFunc(origin.Terms, isGone))
}

// lineFollower takes a deleted message's own reply, and any reply that was shown a deleted or
// edited message, at first or second hand, and repeats it.
type lineFollower struct {
	plan     *Plan
	messages []store.Message
	story    story
	// exposed has the conversations whose window has held the removed words.
	exposed map[int64]bool
	// lastDeleted is the Seq of the latest member's message that is deleted.
	lastDeleted int64
	// exchange is the Seq at which the present exchange seems to begin, for replies that do not say.
	exchange int64

	// public has the marks that a reply could have had from a message that stays, and earlier
	// those that came before the removed lines. read is how many messages the two reflect.
	public, earlier map[string]bool
	read            int
}

func newLineFollower(p *Plan, messages []store.Message) *lineFollower {
	return &lineFollower{
		plan: p, messages: messages, story: story{plan: p, messages: messages},
		exposed: map[int64]bool{}, public: map[string]bool{}, earlier: map[string]bool{},
	}
}

func (f *lineFollower) takes(index int) bool {
	m := f.messages[index]
	if index == 0 || opensExchange(f.messages[index-1], m) {
		f.exchange = m.Seq
	}
	if !m.IsReply() && f.plan.Deletes(m) {
		f.lastDeleted = m.Seq
	}
	isTaken := m.IsReply() && f.takesReply(index)
	if isTaken || f.plan.Deletes(m) || f.plan.Edits(m) {
		f.exposed[m.Conversation] = true
	}
	return isTaken
}

func (f *lineFollower) takesReply(index int) bool {
	reply := f.messages[index]
	if f.answersDeleted(reply) || f.hasRemovedOrigin(reply) {
		return true
	}
	return f.wasShown(reply) && f.repeats(index)
}

// opensExchange reports whether a message seems to have nothing to do with answering the one before.
func opensExchange(before, m store.Message) bool {
	if m.Conversation != before.Conversation || m.Unprompted {
		return true
	}
	// A gap in the numbers is where a reply has been erased.
	return !m.IsReply() && (before.IsReply() || before.Seq+1 != m.Seq)
}

func (f *lineFollower) answersDeleted(reply store.Message) bool {
	if reply.Answers != 0 {
		return f.lastDeleted >= reply.Answers
	}
	return f.lastDeleted >= f.exchange
}

// hasRemovedOrigin reports whether a reply repeats a removed line, by the terms that the reply has
// recorded. The text of an overheard line is not at hand.
func (f *lineFollower) hasRemovedOrigin(reply store.Message) bool {
	isRepeated := func(origin store.Origin) bool {
		return f.plan.lines.isRemoved(origin) && !f.onlyGoesOnFromOrigin(reply, origin)
	}
	for _, source := range reply.Sources {
		marks := lexicon.Marks{}
		marks.Add(source.Terms...)
		if source.ID != "" && marks.Total() >= lexicon.Telling && isRepeated(source) {
			return true
		}
	}
	return slices.ContainsFunc(reply.Echoes, isRepeated)
}

// onlyGoesOnFrom reports whether a reply is part of a line's story, and does not retell the line.
func (f *lineFollower) onlyGoesOnFrom(reply store.Message, line removedLine) bool {
	// A line under a proxy's name is fiction in chat too. Only the reply tells, unless it is an older record.
	isInStory := line.story != nil && (reply.Fiction || reply.Answers == 0)
	return isInStory && !f.story.retells(reply, line.story)
}

// onlyGoesOnFromOrigin is onlyGoesOnFrom for a removed origin, which need not be stored.
func (f *lineFollower) onlyGoesOnFromOrigin(reply store.Message, origin store.Origin) bool {
	removed := f.plan.lines
	if i := slices.Index(removed.seqs, origin.First); i >= 0 {
		return f.onlyGoesOnFrom(reply, removed.lines[i])
	}
	return reply.Fiction && !f.story.retellsTerms(origin.Terms)
}

func (f *lineFollower) wasShown(reply store.Message) bool {
	return f.exposed[reply.Conversation] || f.plan.erasedAmong(slices.Concat(reply.Echoes, reply.Sources)) != nil
}

// repeats reports whether the reply at an index repeats any of the lines.
func (f *lineFollower) repeats(index int) bool {
	reply := lexicon.Read(wordsOf(f.messages[index]))
	return slices.ContainsFunc(f.plan.lines.lines, func(line removedLine) bool {
		return f.hasWordsOf(line, reply, index) && !f.onlyGoesOnFrom(f.messages[index], line)
	})
}

// hasWordsOf reports whether the reply at an index has enough of a line to repeat it in chat.
func (f *lineFollower) hasWordsOf(line removedLine, reply lexicon.Text, index int) bool {
	if !line.isPost && reply.Quotes(line.text) {
		return true
	}
	shared := line.marks.In(reply)
	if shared < 2 {
		return false
	}
	f.readUpTo(index)
	private := without(line.marks, f.public)
	if line.isPost { // A character goes on using its own words, so one of them is no repetition.
		return private.In(reply) >= max(lexicon.Telling, private.Total()/3)
	}
	// The question that drew the line out may have had its words, so they need not be private.
	isWholeNews := shared == line.marks.Total() && len(without(line.marks, f.earlier)) > 0
	return isWholeNews || private.RepeatedIn(reply)
}

func without(marks lexicon.Marks, unwanted map[string]bool) lexicon.Marks {
	marks = maps.Clone(marks)
	maps.DeleteFunc(marks, func(mark string, _ int) bool { return unwanted[mark] })
	return marks
}

// readUpTo brings public and earlier up to the message at an index.
func (f *lineFollower) readUpTo(index int) {
	removed := f.plan.lines
	isHome := f.plan.Channel == removed.channel
	for ; f.read < index; f.read++ {
		m := f.messages[f.read]
		isEarlier := isHome && m.Seq < removed.seqs[0]
		if !isEarlier && (m.IsReply() || isHome && slices.Contains(removed.seqs, m.Seq)) {
			continue
		}
		text := lexicon.Read(m.Speaker + "\n" + wordsOf(m))
		for _, line := range removed.lines {
			for mark := range line.marks {
				if text.Has(mark) {
					f.public[mark] = true
					f.earlier[mark] = f.earlier[mark] || isEarlier
				}
			}
		}
	}
}
