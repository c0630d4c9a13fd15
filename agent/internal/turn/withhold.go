package turn

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/erase"
	"omen/agent/internal/prompt"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/store"
)

// A provider's filter may refuse any prompt that has a certain word. This file finds the lines
// at fault and keeps them out of later prompts, so that one member cannot silence a channel.

// maxRefusedAttempts is how often a turn starts over without the lines that were refused.
const maxRefusedAttempts = 3

// suspect is a line of a refused prompt.
type suspect struct {
	memory.Line
	// fresh is the message to be answered that the line is, or that quotes the line.
	fresh *store.Message
	// isPersona marks the persona's own prompt, which cannot be withheld.
	isPersona bool
}

// withholdRefused takes the error of a turn. If some lines are its cause, it withholds them, and
// has the turn start over for the messages that are left. It returns the error to report.
func (t *turn) withholdRefused(ctx context.Context, refusal error) error {
	if !errors.Is(refusal, llm.ErrRejected) || ctx.Err() != nil {
		return refusal
	}
	suspects := t.suspects()
	texts := make([]string, len(suspects))
	for i, s := range suspects {
		texts[i] = s.Speaker + ": " + s.Text
	}
	var guilty []suspect
	for _, i := range findRefused(ctx, t.routes(), texts) {
		guilty = append(guilty, suspects[i])
	}
	// The filter has judged the whole, or the reply. Left in the window, the message would draw
	// that reply again, unless it has had another already.
	if guilty == nil && errors.Is(refusal, llm.ErrFiltered) && !t.isRetry() {
		guilty = suspects[:len(t.Fresh)]
	}
	if len(guilty) == 0 || slices.ContainsFunc(guilty, func(s suspect) bool { return s.isPersona }) {
		return refusal
	}
	if err := t.withhold(ctx, guilty); err != nil {
		return errors.Join(refusal, err)
	}
	refusal = errors.Join(llm.ErrFiltered, refusal)
	refused := slices.DeleteFunc(guilty, func(s suspect) bool { return s.fresh == nil })
	if len(refused) == len(t.Fresh) || t.attempt.Number >= maxRefusedAttempts {
		return refusal
	}
	for _, s := range refused {
		asked := chat.Message{ID: s.fresh.ID, Author: s.fresh.Author, Name: s.fresh.Speaker}
		t.audience.Open(t.runner.Lifetime, chat.Post{Answers: asked}).Fail(noticeOf(refusal).In(t.MemberLang), nil)
	}
	t.runner.Tasks.Cancel(ctx, erase.ErrForgotten) // The lines have left the memory in use, as if erased.
	return refusal
}

// suspects returns the lines of the last request, the fresh messages first.
func (t *turn) suspects() (all []suspect) {
	stored := func(m store.Message) suspect {
		source := t.originOf(m)
		return suspect{Line: memory.Line{Seq: m.Seq, Speaker: m.Speaker, Text: m.Shown() + "\n" + m.Files + textOfCalls(m.Steps), Source: source}}
	}
	for i, m := range t.Fresh {
		s := stored(m)
		s.fresh = &t.Fresh[i]
		s.Text += textOfCalls(t.speech().snapshot().Steps) // Asked again, the model would make the same calls.
		for _, q := range t.Quotes {
			if q.By.ID == m.ID {
				s.Text += "\n" + q.Speaker + ": " + q.Text
			}
		}
		all = append(all, s)
	}
	all = append(all, suspect{Line: memory.Line{Text: t.Persona.Prompt.In(t.Session.Lang)}, isPersona: true})
	for _, line := range t.lastPrompt.Shown {
		if line.Text != "" && !prompt.IsLore(line) { // Only its keepers can take lore away.
			all = append(all, suspect{Line: line})
		}
	}
	for _, m := range slices.Backward(t.Window) {
		all = append(all, stored(m))
	}
	return all
}

func textOfCalls(steps []store.Step) (text string) {
	for _, call := range chat.CallsIn(steps) {
		text += "\n" + call.Arguments + "\n" + call.Result
	}
	return text
}

// withhold marks messages, and removes summaries, facts, overheard lines, players' descriptions and the author's note.
func (t *turn) withhold(ctx context.Context, guilty []suspect) error {
	r := t.runner
	corrections := map[string]*store.Correction{}
	for _, s := range guilty {
		if prompt.IsAuthorsNote(s.Line) {
			if err := r.Store.SetAuthorsNote(ctx, t.Session.Place, store.AuthorsNote{}); err != nil {
				return err
			}
			continue
		}
		if prompt.IsDescription(s.Line) {
			player := t.PlayerOf(s.Who)
			player.Description = ""
			if err := r.Store.SavePlayer(ctx, t.Session.Place, t.epoch, player, math.MaxInt); err != nil {
				return err
			}
			continue
		}
		if s.Kind <= memory.Replied && s.Source.First == 0 { // The line is only in RAM.
			r.Overheard.Drop(func(channel string, line chat.OverheardLine) bool {
				return channel == t.channel() && line.ID == s.Source.ID
			})
			r.Reactions.Drop(t.channel(), chat.Reaction{Post: s.Source.ID, Author: s.Who}.Covers)
			continue
		}
		c := corrections[s.Source.Channel]
		if c == nil {
			c = &store.Correction{}
			corrections[s.Source.Channel] = c
		}
		switch s.Kind {
		case memory.Summarised:
			c.Summaries = append(c.Summaries, store.Summary{First: s.Source.First, Last: s.Source.Last})
		case memory.Known:
			c.Facts.Drop = append(c.Facts.Drop, s.Seq)
		default:
			c.Withheld = append(c.Withheld, s.Source.First)
		}
	}
	r.Log.Warn("the model's provider refuses some lines, so they are kept out of later prompts", "channel", t.channel(), "lines", len(guilty))
	r.Notebook.Drop(t.channel())
	r.Advice.Drop(t.channel())
	for channel, correction := range corrections {
		session, err := r.Store.Session(ctx, store.Place{Channel: channel})
		if err != nil {
			return err
		}
		if err := r.Store.Correct(ctx, session.Place, session.Revision, *correction); err != nil {
			return err
		}
	}
	return nil
}

// maxProbes bounds the requests that are spent on finding the refused lines.
const maxProbes = 24

// findRefused returns the indexes of texts that the server refuses each on its own. It finds
// none if the server also refuses a harmless text, as the cause then lies elsewhere.
func findRefused(ctx context.Context, routes []llm.Route, texts []string) (found []int) {
	probes := 0
	isRefused := func(texts ...string) bool {
		probes++
		if probes > maxProbes {
			return false
		}
		build := func(room llm.Room) llm.Request {
			text := strings.Join(room.Share(texts, room.Context*3/4), "\n")
			return llm.Request{Messages: []llm.Message{{Text: text}}, MaxTokens: 1}
		}
		_, err := llm.Chat{Routes: routes, Build: build}.Run(ctx)
		return errors.Is(err, llm.ErrRejected)
	}
	if len(texts) == 0 || !isRefused(texts...) || isRefused("Hello.") {
		return nil
	}
	var halve func(first, end int)
	halve = func(first, end int) {
		if end-first == 1 {
			found = append(found, first)
			return
		}
		middle := (first + end) / 2
		if isRefused(texts[first:middle]...) {
			halve(first, middle)
		}
		if isRefused(texts[middle:end]...) {
			halve(middle, end)
		}
	}
	halve(0, len(texts))
	return found
}
