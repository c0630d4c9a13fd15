package agent

import (
	"slices"
	"strings"
	"time"

	"omen/agent/internal/mark"
	"omen/agent/llm"
	"omen/internal/i18n"
)

const quoteLength = 1000

var (
	noteNow       = i18n.Text{EN: "It is %s, %s.", JA: "いまは %s %s。"}
	noteSilence   = i18n.Text{EN: "The last message here was %s ago.", JA: "前の発言から%sたっています。"}
	noteHome      = i18n.Text{EN: "You are in %s.", JA: "あなたは%sにいます。"}
	noteQuote     = i18n.Text{EN: "%s is replying to this, by %s: %s", JA: "%sは、%sの次の発言に返信しています：%s"}
	noteOverheard = i18n.Text{EN: "Said in the channel just before, not to you:", JA: "直前にチャンネルであった、あなた宛てではない発言："}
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
	// quotes are the fresh messages that reply to another.
	quotes     []Message
	bystanders []overheardLine
}

// writeNote fits the note to the given tokens, the most telling parts first.
func (p *prompt) writeNote(room llm.Room, cast *mark.Cast, tokens int) string {
	lang, now := p.session.Lang, p.now.In(p.zone)
	lines := []string{noteNow.In(lang, i18n.Date(now, lang), now.Format("15:04"))}
	if silence := now.Sub(p.lastActive); !p.lastActive.IsZero() && silence >= 2*time.Minute {
		lines = append(lines, noteSilence.In(lang, i18n.Span(silence, lang)))
	}
	if p.home != "" {
		lines = append(lines, noteHome.In(lang, p.home))
	}
	if p.lang == i18n.Japanese && lang != p.lang {
		lines = append(lines, noteLanguage)
	}
	free := func() int { return tokens - room.Tokens(tagged("note", strings.Join(lines, "\n"))) }

	for _, m := range p.quotes {
		quote := noteQuote.In(lang, cast.Name(m.Author, m.Name), p.nameOf(*m.Quote, cast), mark.Line(clip(m.Quote.Text, quoteLength)))
		if quote = room.Clip(quote, free()); quote != "" {
			lines = append(lines, quote)
		}
	}
	var overheard []string
	for _, line := range slices.Backward(p.bystanders) {
		overheard = append(overheard, "- "+cast.Name(line.Author, line.Name)+": "+mark.Line(line.Text))
	}
	if overheard = fitting(room, overheard, free()-room.Tokens(noteOverheard.In(lang))); len(overheard) > 0 {
		slices.Reverse(overheard)
		lines = append(lines, section(noteOverheard.In(lang), overheard))
	}
	return tagged("note", strings.Join(lines, "\n"))
}

// nameOf names a quoted message's speaker, who for a reply of the bot's is the
// persona that posted it.
func (p *prompt) nameOf(quoted Message, cast *mark.Cast) string {
	for _, m := range p.window {
		if slices.Contains(m.Posts, quoted.ID) {
			return cast.Of(m)
		}
	}
	return cast.Name(quoted.Author, quoted.Name)
}
