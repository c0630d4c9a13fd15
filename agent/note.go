package agent

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"omen/agent/internal/mark"
	"omen/agent/life"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/store"
)

const (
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

// note is what is of the moment. It goes beside the newest messages and is
// never stored.
type note struct {
	lang       string
	now        time.Time
	lastActive time.Time
	home       string
	quotes     []quote
	lately     []overheardLine
	// pictures are those of the fresh messages, and of what they quote.
	pictures []llm.Image
	canLook  bool // a vision model can describe them
	recalled memory.Recollection
	life     *life.Life // nil if the speaker has none
	advice   string
}

func (n *note) lifeLines(lang string) []string {
	if n.life == nil {
		return nil
	}
	lines := []string{noteCondition.In(lang, n.life.Describe(n.life.Needs, lang))}
	if lately := n.life.Lately(n.now, lang); lately != "" {
		lines = append(lines, noteLately.In(lang, lately))
	}
	if _, action, busy := n.life.Doing(n.now); busy {
		lines = append(lines, noteDoing.In(lang, action.Name.In(lang)))
	}
	if n.life.Groggy(n.now) {
		lines = append(lines, noteGroggy.In(lang))
	}
	return append(lines, noteColour.In(lang))
}

func (n *note) bystanders() []overheardLine {
	return slices.DeleteFunc(slices.Clone(n.lately), func(line overheardLine) bool { return line.addressed })
}

// quote is a message that a fresh one replies to.
type quote struct {
	by Message
	memory.Line
}

// unstored returns a message that is only in RAM as a line.
func unstored(channel string, m Message) memory.Line {
	return memory.Line{Who: m.Author, Speaker: m.Name, Text: m.Text, Source: store.Origin{Channel: channel, Person: m.Author, ID: m.ID}}
}

// setting says when and where it is, of which a story knows nothing.
func (p *prompt) setting() []string {
	lang, now := p.session.Lang, p.now.In(p.zone)
	if p.isStory() {
		return []string{noteStory.In(lang)}
	}
	lines := []string{noteNow.In(lang, i18n.Date(now, lang), now.Format("15:04"))}
	if silence := now.Sub(p.lastActive); !p.lastActive.IsZero() && silence >= 2*time.Minute {
		lines = append(lines, noteSilence.In(lang, i18n.Span(silence, lang)))
	}
	if p.home != "" {
		lines = append(lines, noteHome.In(lang, p.home))
	}
	return lines
}

// writeNote fits the note to the given tokens, the most telling parts first.
func (p *prompt) writeNote(room llm.Room, cast *mark.Cast, tokens int, first int64, blind bool) string {
	lang, lines := p.session.Lang, p.setting()
	if p.lang == i18n.Japanese && lang != p.lang {
		lines = append(lines, noteLanguage)
	}
	if blind && p.canLook {
		lines = append(lines, noteLook.In(lang))
	} else if blind {
		lines = append(lines, noteBlind.In(lang))
	}
	free := func() int { return tokens - room.Tokens(tagged("note", strings.Join(lines, "\n"))) }
	if p.life != nil {
		lines = append(lines, room.Clip(strings.Join(p.lifeLines(lang), "\n"), free()*2/3))
	}
	if advice := noteAdvice.In(lang, p.advice); p.advice != "" && room.Tokens(advice) < free()/2 {
		lines = append(lines, advice)
	}
	if known, _ := p.writeLore(room, p.lore.triggered, p.freshMacros(), free()*3/4); known != "" {
		lines = append(lines, known)
	}

	p.shown = slices.Clone(p.inSystem)
	// add takes the best of the candidates that fit, and writes them in order of time.
	add := func(heading string, candidates []memory.Line, tokens int, write func(memory.Line) string) {
		var taken []memory.Line
		tokens -= room.Tokens(heading) + 1
		misfits := 0
		for _, line := range candidates {
			if cost := room.Tokens(write(line)) + 1; cost <= tokens {
				taken, tokens = append(taken, line), tokens-cost
			} else if misfits++; misfits == mostMisfits {
				break
			}
		}
		slices.SortStableFunc(taken, func(a, b memory.Line) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Seq, b.Seq)) })
		for i, line := range taken {
			if i == 0 {
				lines = append(lines, heading)
			}
			lines, p.shown = append(lines, write(line)), append(p.shown, line)
		}
	}
	dated := func(line memory.Line) string {
		if p.isStory() {
			return "- "
		}
		return "- " + line.Time.In(p.zone).Format(time.DateOnly) + " "
	}

	for _, q := range p.quotes {
		text := noteQuote.In(lang, cast.Name(q.by.Author, q.by.Name), cast.Name(q.Who, q.Speaker), mark.Line(clip.To(q.Text, quoteLength)))
		if text = room.Clip(text, free()/2); text != "" {
			lines, p.shown = append(lines, text), append(p.shown, q.Line)
		}
	}

	subjects, names := []string{store.PersonaEntity(p.persona.ID)}, []string{""}
	for _, m := range p.fresh {
		if !slices.Contains(subjects, m.Author) && !m.Fiction {
			subjects, names = append(subjects, m.Author), append(names, cast.Of(m))
		}
	}
	for i, who := range subjects {
		heading := noteAbout.In(lang, names[i])
		if i == 0 {
			heading = noteAboutSelf.In(lang)
		}
		facts := slices.DeleteFunc(slices.Clone(p.recalled.Facts), func(f memory.Line) bool { return f.Who != who })
		add(heading, facts, free()/(len(subjects)-i), func(f memory.Line) string { return dated(f) + mark.Line(f.Text) })
	}

	var overheard []memory.Line
	for _, o := range slices.Backward(p.bystanders()) {
		line := unstored(p.session.Channel, o.Message)
		line.Time, line.Text = o.time, cast.Name(o.Author, o.Name)+": "+mark.Line(o.Text)
		overheard = append(overheard, line)
	}
	add(noteOverheard.In(lang), overheard, free()/2, func(line memory.Line) string { return "- " + line.Text })

	add(noteRecalled.In(lang), p.recalledOutside(first), min(free(), p.recallRoom), func(line memory.Line) string {
		text := mark.Line(clip.To(line.Text, quoteLength))
		switch line.Kind {
		case memory.Summarised:
			return dated(line) + text
		case memory.Known:
			return dated(line) + "(" + cast.Name(line.Who, line.Speaker) + ") " + text
		}
		return dated(line) + cast.Name(line.Who, line.Speaker) + ": " + text
	})
	return tagged("note", strings.Join(lines, "\n"))
}

// recalledOutside returns the recalled lines that the prompt does not hold anyway.
// first is the Seq at which the window starts.
func (p *prompt) recalledOutside(first int64) []memory.Line {
	return slices.DeleteFunc(slices.Clone(p.recalled.Lines), func(line memory.Line) bool {
		return inWindow(line, p.session.Channel, first) ||
			line.Kind == memory.Summarised && line.Source.Channel == p.session.Channel && len(p.inSystem) > 0 && line.Seq >= p.inSystem[0].Seq
	})
}
