package prompt

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/mark"
	"omen/agent/internal/report"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/store"
)

// This file writes the full prompt's note, which has what is of the moment and is never stored.

const (
	// quoteLength is how many characters of a quoted or recalled line are shown.
	quoteLength = 1000
	// mostMisfits ends the search for a line short enough to fill the last of the room.
	mostMisfits = 12
)

var (
	noteNow       = i18n.Text{EN: "It is %s, %s.", JA: "いまは %s %s。"}
	noteStory     = i18n.Text{EN: "The story goes on.", JA: "物語の続きです。"}
	noteSilence   = i18n.Text{EN: "The last message here was %s ago.", JA: "前の発言から%sたっています。"}
	noteHome      = i18n.Text{EN: "You are in %s.", JA: "あなたは%sにいます。"}
	noteQuote     = i18n.Text{EN: "%s is replying to this, by %s: %s", JA: "%sは、%sの次の発言に返信しています：%s"}
	noteOverheard = i18n.Text{EN: "Said in the channel just before, not to you:", JA: "直前にチャンネルであった、あなた宛てではない発言："}
	noteAbout     = i18n.Text{EN: "What you know about %s:", JA: "%sについて知っていること："}
	noteAboutSelf = i18n.Text{EN: "What you have said about yourself:", JA: "あなたが自分について話したこと："}
	noteRecalled  = i18n.Text{EN: "You remember, from earlier:", JA: "思い出した以前のやりとり："}
	noteBlind     = i18n.Text{EN: "You cannot see the attached picture. Say so.", JA: "添付の画像は、あなたには見えません。そう伝えてください。"}
	noteLook      = i18n.Text{EN: "To see the attached picture, call image_analysis.", JA: "添付の画像を見るには image_analysis を使ってください。"}
	noteCondition = i18n.Text{EN: "Your condition: %s.", JA: "あなたの状態：%s。"}
	noteDoing     = i18n.Text{EN: "What you are doing: %s.", JA: "いましていること：%s。"}
	noteLately    = i18n.Text{EN: "Your day so far: %s.", JA: "今日のここまで：%s。"}
	noteGroggy    = i18n.Text{EN: "You were asleep and have just been woken, so you are groggy.", JA: "寝ていたところを起こされたばかりで、寝ぼけています。"}
	noteColour    = i18n.Text{EN: "Let this colour your reply, without listing it.", JA: "これらは並べ立てず、返事の調子ににじませてください。"}
	noteAdvice    = i18n.Text{EN: "A hint for staying in character: %s", JA: "役を保つためのヒント：%s"}
	// noteLanguage is for someone who writes Japanese in an English conversation.
	noteLanguage = "日本語で返事をしてください。"
)

// note is a note that is being written.
type note struct {
	*builder
	noteSpace
	lines []string
}

// writeNote fits the note to its space, the most telling parts first.
func (b *builder) writeNote(space noteSpace) string {
	b.report.Shown = slices.Clone(b.inSystem)
	n := &note{builder: b, noteSpace: space}
	n.addSetting()
	n.addPlayers()
	n.addLife()
	n.addAdvice()
	n.addLore()
	n.addQuotes()
	n.addFacts()
	n.addRoomFacts()
	n.addOverheard()
	n.addSights()
	n.addRecalled()
	return n.text()
}

func (n *note) text() string { return tagged("note", strings.Join(n.lines, "\n")) }

func (n *note) freeTokens() int { return n.tokens - n.room.Tokens(n.text()) }

func (n *note) add(line string) { n.lines = append(n.lines, line) }

// addShown adds a line that retells something from outside the conversation.
func (n *note) addShown(line string, source memory.Line) {
	n.add(line)
	n.report.Shown = append(n.report.Shown, source)
}

func (n *note) addSetting() {
	if n.IsStory() { // A story has no clock and no place.
		n.add(noteStory.In(n.lang))
	} else {
		now := n.Now.In(n.Zone)
		n.add(noteNow.In(n.lang, i18n.Date(now, n.lang), now.Format("15:04")))
		if silence := now.Sub(n.LastActive); !n.LastActive.IsZero() && silence >= leastSilence {
			n.add(noteSilence.In(n.lang, i18n.Span(silence, n.lang)))
		}
		if n.Home != "" {
			n.add(noteHome.In(n.lang, n.Home))
		}
	}
	if n.needsLanguageNote() {
		n.add(noteLanguage)
	}
	switch {
	case n.isBlind && n.HasVisionModel:
		n.add(noteLook.In(n.lang))
	case n.isBlind:
		n.add(noteBlind.In(n.lang))
	}
	n.record(report.Part{Kind: report.Setting}, n.room.Tokens(n.text()))
}

func (b *builder) needsLanguageNote() bool {
	return b.MemberLang == i18n.Japanese && b.lang != i18n.Japanese
}

func (n *note) addLife() {
	if n.Life == nil {
		return
	}
	lines := []string{noteCondition.In(n.lang, n.Life.Describe(n.Life.Needs, n.lang))}
	if lately := n.Life.Lately(n.Now, n.lang); lately != "" {
		lines = append(lines, noteLately.In(n.lang, lately))
	}
	if _, action, busy := n.Life.Doing(n.Now); busy {
		lines = append(lines, noteDoing.In(n.lang, action.Name.In(n.lang)))
	}
	if n.Life.Groggy(n.Now) {
		lines = append(lines, noteGroggy.In(n.lang))
	}
	lines = append(lines, noteColour.In(n.lang))
	wanted := strings.Join(lines, "\n")
	text := n.room.Clip(wanted, n.freeTokens()*2/3)
	n.recordText(report.Part{Kind: report.Life}, wanted, text)
	n.add(text)
}

func (n *note) addAdvice() {
	if n.Advice == "" {
		return
	}
	if advice := noteAdvice.In(n.lang, n.Advice); n.admit(report.Part{Kind: report.Advice}, advice) {
		n.add(advice)
	}
}

// admit reports whether a line would take less than half of the room that is left, and records that.
func (n *note) admit(part report.Part, line string) bool {
	if line == "" {
		return false
	}
	cost := n.room.Tokens(line)
	fits := cost < n.freeTokens()/2
	n.recordIf(fits, part, cost)
	return fits
}

func (n *note) addLore() {
	lore, shown := n.loreSection(n.Lore.Triggered, n.FreshMacros(), n.freeTokens()*3/4, n.spentOnConstantLore())
	if lore != "" {
		n.add(lore)
		n.report.Shown = append(n.report.Shown, shown...)
	}
}

func (n *note) addQuotes() {
	for _, q := range n.Quotes {
		wanted := q.describe(n.lang, n.names, mark.Line(clip.To(q.Text, quoteLength)))
		text := n.room.Clip(wanted, n.freeTokens()/2)
		n.recordText(clippedAt(quoteLength, q.Text, linePart(report.Quote, "", q.Line)), wanted, text)
		if text != "" {
			n.addShown(text, q.Line)
		}
	}
}

// describe says who is replying to whom, and ends in the quote as it is to be shown.
func (q Quote) describe(lang string, names *mark.Cast, shown string) string {
	return noteQuote.In(lang, names.Name(q.By.Author, q.By.Name), names.Name(q.Who, q.Speaker), shown)
}

// addFacts shares the room among the speaker and the people who wrote.
func (n *note) addFacts() {
	subjects := []string{store.PersonaEntity(n.Persona.ID)}
	headings := []string{noteAboutSelf.In(n.lang)}
	for _, m := range n.Fresh {
		if !slices.Contains(subjects, m.Author) && !m.Fiction {
			subjects = append(subjects, m.Author)
			headings = append(headings, noteAbout.In(n.lang, n.names.Of(m)))
		}
	}
	write := func(fact memory.Line) string { return n.bullet(fact) + mark.Line(fact.Text) }
	for i, who := range subjects {
		facts := slices.DeleteFunc(slices.Clone(n.Recalled.Facts), func(fact memory.Line) bool { return fact.Who != who })
		n.addList(headings[i], facts, n.freeTokens()/(len(subjects)-i), write, factPart)
	}
}

func (n *note) addOverheard() {
	var newestFirst []memory.Line
	for _, overheard := range slices.Backward(n.Bystanders()) {
		line := UnstoredLine(n.Session.Channel, overheard.Message)
		line.Time = overheard.Time
		line.Text = n.names.Name(overheard.Author, overheard.Name) + ": " + mark.Line(overheard.Text)
		newestFirst = append(newestFirst, line)
	}
	write := func(line memory.Line) string { return "- " + line.Text }
	n.addList(noteOverheard.In(n.lang), newestFirst, n.freeTokens()/2, write, overheardPart)
}

func (n *note) addRecalled() {
	write := func(line memory.Line) string {
		text := mark.Line(clip.To(line.Text, quoteLength))
		switch line.Kind {
		case memory.Summarised:
			return n.bullet(line) + text
		case memory.Known:
			return n.bullet(line) + "(" + n.names.Name(line.Who, line.Speaker) + ") " + text
		}
		return n.bullet(line) + n.names.Name(line.Who, line.Speaker) + ": " + text
	}
	partOf := func(line memory.Line) report.Part { return clippedAt(quoteLength, line.Text, recalledPart(line)) }
	n.addList(noteRecalled.In(n.lang), n.recalledOutside(n.first), min(n.freeTokens(), n.recallRoom), write, partOf)
}

// addList takes the first of the candidates that fit, and writes them in order of time.
func (n *note) addList(heading string, candidates []memory.Line, tokens int, write func(memory.Line) string, partOf func(memory.Line) report.Part) {
	var taken []memory.Line
	tokens -= n.room.Tokens(heading) + 1
	misfits := 0
	for _, line := range candidates {
		if misfits == mostMisfits {
			n.recordText(partOf(line), line.Text, "")
			continue
		}
		cost := n.room.Tokens(write(line)) + 1
		n.recordIf(cost <= tokens, partOf(line), cost)
		if cost > tokens {
			misfits++
			continue
		}
		taken = append(taken, line)
		tokens -= cost
	}
	if len(taken) == 0 {
		return
	}
	slices.SortStableFunc(taken, func(a, b memory.Line) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Seq, b.Seq)) })
	n.add(heading)
	for _, line := range taken {
		n.addShown(write(line), line)
	}
}

// bullet starts an entry of a list, with its date where dates mean something.
func (n *note) bullet(line memory.Line) string {
	if n.IsStory() {
		return "- "
	}
	return "- " + line.Time.In(n.Zone).Format(time.DateOnly) + " "
}

// recalledOutside returns the recalled lines that the prompt does not hold anyway.
// first is the Seq at which the window starts.
func (b *builder) recalledOutside(first int64) []memory.Line {
	return slices.DeleteFunc(slices.Clone(b.Recalled.Lines), func(line memory.Line) bool {
		isOwnSummary := line.Kind == memory.Summarised && line.Source.Channel == b.Session.Channel
		isInSystem := isOwnSummary && len(b.inSystem) > 0 && line.Seq >= b.inSystem[0].Seq
		return isInSystem || IsInWindow(line, b.Session.Channel, first)
	})
}

// IsInWindow reports whether a line is a message of the window that starts at the Seq first.
func IsInWindow(line memory.Line, channel string, first int64) bool {
	return line.Kind <= memory.Replied && line.Source.Channel == channel && line.Seq >= first
}

// UnstoredLine returns a message that is only in RAM as a line.
func UnstoredLine(channel string, m chat.Message) memory.Line {
	return memory.Line{Who: m.Author, Speaker: m.Name, Text: m.Text, Source: store.Origin{Channel: channel, Person: m.Author, ID: m.ID}}
}
