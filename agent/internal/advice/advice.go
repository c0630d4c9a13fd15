// Package advice reviews a persona's last replies, and gives its next turn a hint for
// staying in character. Owners know this as reflection.
package advice

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/lenient"
	"omen/agent/internal/mark"
	"omen/agent/internal/models"
	"omen/agent/internal/prompt"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/store"
)

const (
	// reviewedMessages is how many of the last messages are reviewed.
	reviewedMessages = 6
	// longestAdvice is in characters.
	longestAdvice = 200
	// stockPhrase is in bytes, which makes it some eight words in either language.
	stockPhrase = 40
)

var stopRepeating = i18n.Text{
	EN: "You are repeating yourself. Skip your usual opening, and answer only the new message, in new words.",
	JA: "同じ言い回しが続いています。いつもの前置きは省き、新しい発言にだけ、新しい言葉で答えてください。",
}

// Coach is safe for concurrent use.
type Coach struct {
	Board  *Board
	Store  store.Store
	Models *models.Pool
	Log    *diag.Log
	Now    func() time.Time
}

// Review posts new advice for the persona who speaks in s. After an error the old advice stays.
func (c Coach) Review(ctx context.Context, s chat.State) error {
	post := c.Board.reserve(s.Session.Channel)
	advice, err := c.adviceFor(ctx, s)
	if err != nil {
		return err
	}
	c.Log.Trace("advice: " + cmp.Or(advice, "OK"))
	post(verdict{persona: s.Persona.ID, advice: advice, conversation: s.Session.Conversation, revision: s.Session.Revision})
	return nil
}

func (c Coach) adviceFor(ctx context.Context, s chat.State) (string, error) {
	performance, replies, err := c.readPerformance(ctx, s)
	if err != nil {
		return "", err
	}
	var reminder string
	if repeats(replies, performance.Profile) {
		reminder = stopRepeating.In(s.Session.Lang)
	}
	// A small model's advice retells the profile, which the character then harps on,
	// and takes the character's slips for its style.
	routes := c.Models.Background(s.Cast.Set, s.Persona)
	if isSmall, err := llm.Leading(ctx, routes).IsRouted(ctx); isSmall || err != nil {
		return reminder, err
	}
	build := func(room llm.Room) llm.Request { return prompt.ForAdvice(room, performance) }
	reply, err := llm.Chat{Routes: routes, Background: true, Build: build}.Run(ctx)
	return strings.TrimSpace(adviceIn(reply.Text) + " " + reminder), err
}

// readPerformance also returns the persona's own replies among the reviewed messages.
func (c Coach) readPerformance(ctx context.Context, s chat.State) (_ prompt.Performance, replies []string, _ error) {
	first := max(s.Session.Cut, s.Session.Last-reviewedMessages) + 1
	recent, err := c.Store.Messages(ctx, s.Session.Channel, first, store.End)
	var facts []store.Fact
	if err == nil && s.MemoryReach() != chat.MemoryOff {
		facts, err = c.Store.Facts(ctx, s.Session.Channel)
	}
	if err != nil {
		return prompt.Performance{}, nil, err
	}

	lang := s.Session.Lang
	self := store.PersonaEntity(s.Persona.ID)
	var names mark.Cast
	p := prompt.Performance{
		Persona: s.Persona,
		Lang:    lang,
		Name:    names.Name(self, s.Persona.Name.In(lang)),
		Profile: s.Persona.Macros(lang).Fill(s.Persona.Prompt.In(lang)),
	}
	for _, fact := range slices.Backward(memory.Current(facts, c.Now())) {
		if fact.About == self {
			p.Facts = append(p.Facts, "- "+mark.Line(fact.Text))
		}
	}
	for _, m := range recent {
		if m.Withheld {
			continue
		}
		p.Transcript = append(p.Transcript, names.Of(m)+": "+mark.Line(m.Said()))
		if m.Persona == s.Persona.ID {
			replies = append(replies, m.Said())
		}
	}
	return p, replies, nil
}

// repeats reports whether the last reply shares a stock phrase with an earlier reply, which
// a small model seldom notices. A phrase that stands in the profile is a trademark.
func repeats(replies []string, profile string) bool {
	if len(replies) < 2 {
		return false
	}
	last := replies[len(replies)-1]
	earlier := strings.Join(replies[:len(replies)-1], "\n")
	for start := 0; start+stockPhrase <= len(last); start++ {
		phrase := last[start : start+stockPhrase]
		// Only the middle is looked up, as a trademark repeats with the marks around it.
		if strings.Contains(earlier, phrase) && !strings.Contains(profile, phrase[stockPhrase/4:stockPhrase*3/4]) {
			return true
		}
	}
	return false
}

var allClear = lazyregexp.New(`(?i)^[\pP\pZ\pS]*(?:ok(?:ay)?\b|ＯＫ|(?:特に)?問題(?:は)?(?:ありません|な[しい]))`)

// adviceIn also takes plain words, as not every server enforces a schema.
func adviceIn(reply string) string {
	if strings.Contains(reply, "{") {
		var answer struct{ Advice string }
		if lenient.Decode(reply, &answer) != nil { // Advice so long that it was cut off is a ramble.
			return ""
		}
		reply = answer.Advice
	}
	line, _, _ := strings.Cut(strings.TrimSpace(reply), "\n")
	if allClear.MatchString(line) {
		return ""
	}
	return mark.Line(clip.To(line, longestAdvice))
}
