package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"omen/agent/internal/mark"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/store"
)

const (
	reflectedLines = 6
	adviceLength   = 200
	// stockPhrase is in bytes, which makes it some eight words in either language.
	stockPhrase = 40
)

var (
	reflectRole = i18n.Text{
		EN: "You coach the actor who plays %s. Judge only the likeness to the character, never kindness or manners. The character:",
		JA: "あなたは「%s」役の演技指導です。見るのは役らしさだけで、やさしさや礼儀は問いません。役の設定：",
	}
	// Asked for advice, a small model says to be kinder. Asked for a reminder, it keeps to the character.
	reflectTask = i18n.Text{
		EN: `Do the lines of %s sound like the character? Check the way of speaking first, then the facts, then any stock phrase that is repeated and is not a trademark.
Answer with JSON alone: {"advice": one short reminder of what in the character to keep to, or "OK"}`,
		JA: `%sのせりふは、役らしく聞こえますか？まず口調、次に設定や事実との食い違い、最後に、口ぐせではない決まり文句の繰り返しを確かめてください。
JSON だけで答えてください：{"advice": 守るべき設定を思い出させる短い一文。問題がなければ "OK"}`,
	}
	reflectRepeats = i18n.Text{
		EN: "You are repeating yourself. Skip your usual opening, and answer only the new message, in new words.",
		JA: "同じ言い回しが続いています。いつもの前置きは省き、新しい発言にだけ、新しい言葉で答えてください。",
	}
)

var allClear = regexp.MustCompile(`(?i)^[\pP\pZ\pS]*(?:ok(?:ay)?\b|ＯＫ|(?:特に)?問題(?:は)?(?:ありません|な[しい]))`)

// reflections holds each open conversation's advice. It is drawn from the window,
// so it is never stored and goes with any erasure.
type reflections struct {
	mu       sync.Mutex
	channels map[string]*reflection
	running  map[*reflection]chan struct{}
}

type reflection struct {
	verdict
	// speaker is who replied last.
	speaker string
	// again is set when a reply has come since the present run began.
	again bool
}

// verdict holds at one revision of the channel's memory, which another process may raise.
type verdict struct {
	persona, advice string
	revision        int64
}

func (r *reflections) adviceFor(session store.Session, persona string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if c := r.channels[session.Channel]; c != nil && c.persona == persona && c.revision == session.Revision {
		return c.advice
	}
	return ""
}

// drop also disowns a run that is under way.
func (r *reflections) drop(channel string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if c := r.channels[channel]; c != nil {
		c.again = false
		delete(r.channels, channel)
	}
}

func (r *reflections) wait(ctx context.Context) {
	for {
		var done chan struct{}
		r.mu.Lock()
		for _, done = range r.running {
			break
		}
		r.mu.Unlock()
		if done == nil {
			return
		}
		select {
		case <-done:
		case <-ctx.Done():
			return
		}
	}
}

// reflect returns at once. Replies that come during a run share the next.
func (a *Agent) reflect(place store.Place, speaker string) {
	r := &a.reflections
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.channels == nil {
		r.channels, r.running = map[string]*reflection{}, map[*reflection]chan struct{}{}
	}
	c := r.channels[place.Channel]
	if c == nil {
		c = &reflection{}
		r.channels[place.Channel] = c
	}
	if c.again, c.speaker = true, speaker; r.running[c] != nil {
		return
	}
	r.running[c] = make(chan struct{})
	go func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		for c.again {
			c.again = false
			speaker := c.speaker
			r.mu.Unlock()
			v := a.advise(place, speaker)
			r.mu.Lock()
			if v.persona != "" {
				c.verdict = v
			}
		}
		close(r.running[c])
		delete(r.running, c)
	}()
}

// advise returns no persona if it came to no verdict.
func (a *Agent) advise(place store.Place, speaker string) verdict {
	defer a.survive(place.Channel)
	ctx, finish := a.begin(a.ctx, place)
	defer finish()
	ctx, affordable := a.charged(ctx, place)
	s, err := a.stateOf(ctx, place)
	var advice string
	if err == nil {
		if s.persona = s.personas.ByID(speaker); !affordable || s.persona == nil || s.session.Conversation == 0 {
			return verdict{}
		}
		advice, err = a.askForAdvice(ctx, s)
	}
	if err != nil {
		if ctx.Err() == nil && !errors.Is(err, llm.ErrYielded) {
			a.log.Warn("a reflection failed, so the next turn goes without new advice", "channel", place.Channel, "error", err)
		}
		return verdict{}
	}
	a.trace("advice: " + cmp.Or(advice, "OK"))
	return verdict{speaker, advice, s.session.Revision}
}

func (a *Agent) askForAdvice(ctx context.Context, s state) (string, error) {
	place := s.session.Place
	recent, err := a.store.Messages(ctx, place.Channel, max(s.session.Cut, s.session.Last-reflectedLines)+1, store.End)
	if err != nil {
		return "", err
	}
	var facts []store.Fact
	if reach(s.session, s.server) != memoryOff {
		if facts, err = a.store.Facts(ctx, place.Channel); err != nil {
			return "", err
		}
	}
	p, lang := s.persona, s.session.Lang
	var cast mark.Cast
	name := cast.Name(store.PersonaEntity(p.ID), p.Name.In(lang))
	var known, lines, replies []string
	for _, f := range slices.Backward(memory.Current(facts, time.Now())) {
		if f.About == store.PersonaEntity(p.ID) {
			known = append(known, "- "+mark.Line(f.Text))
		}
	}
	for _, m := range recent {
		lines = append(lines, cast.Of(m)+": "+mark.Line(m.Said()))
		if m.Persona == p.ID {
			replies = append(replies, m.Said())
		}
	}
	profile := p.Macros(lang).Fill(p.Prompt.In(lang))
	var reminder string
	if repeats(replies, profile) {
		reminder = reflectRepeats.In(lang)
	}
	// A small model's advice retells the profile, which the character then harps on,
	// and takes the character's slips for its style.
	advisers := a.BackgroundRoutes(s.personas, p)
	if small, err := llm.Leading(ctx, advisers).IsRouted(ctx); small || err != nil {
		return reminder, err
	}
	reply, err := llm.Chat{Routes: advisers, Background: true, Build: func(room llm.Room) llm.Request {
		return llm.Request{
			System: paragraphs(reflectRole.In(lang, name), room.Clip(profile, room.Context/3),
				section(examplesHeading.In(lang), fitting(room, examplesOf(p, p.Macros(lang)), room.Context/10)),
				tagged("memory", section(noteAboutSelf.In(lang), fitting(room, known, room.Context/10)))),
			Messages:  []llm.Message{{Text: tagged("transcript", strings.Join(room.Share(lines, room.Context/5), "\n")) + "\n" + reflectTask.In(lang, name)}},
			MaxTokens: 80, Temperature: new(0.2), Lang: lang,
			Schema: oneField("advice", &jsonschema.Schema{Type: "string"}),
		}
	}}.Run(ctx)
	return strings.TrimSpace(adviceIn(reply.Text) + " " + reminder), err
}

// repeats reports whether the last reply shares a stock phrase with an earlier one, which
// a small model seldom notices. A phrase of the profile's is a trademark.
func repeats(replies []string, profile string) bool {
	if len(replies) < 2 {
		return false
	}
	last, earlier := replies[len(replies)-1], strings.Join(replies[:len(replies)-1], "\n")
	for start := 0; start+stockPhrase <= len(last); start++ {
		phrase := last[start : start+stockPhrase]
		// Only the middle is looked up, as a trademark repeats with the marks around it.
		if strings.Contains(earlier, phrase) && !strings.Contains(profile, phrase[stockPhrase/4:stockPhrase*3/4]) {
			return true
		}
	}
	return false
}

// adviceIn also takes plain words, as not every server enforces a schema. JSON that
// was cut off has none: advice that long is a ramble.
func adviceIn(reply string) string {
	if start := strings.IndexByte(reply, '{'); start >= 0 {
		var answer struct{ Advice string }
		json.NewDecoder(strings.NewReader(reply[start:])).Decode(&answer)
		reply = answer.Advice
	}
	line, _, _ := strings.Cut(strings.TrimSpace(reply), "\n")
	if allClear.MatchString(line) {
		return ""
	}
	return mark.Line(clip.To(line, adviceLength))
}
