package turn

import (
	"context"
	"errors"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/living"
	"omen/agent/internal/prompt"
	"omen/agent/llm"
	"omen/internal/emoji"
	"omen/store"
)

// speak asks the model, and runs the skills that it calls, until it answers in words.
func (t *turn) speak(ctx context.Context) error {
	if t.speech().snapshot().Text != "" { // The reply was written before a crash.
		return nil
	}
	if isAnswered, err := t.resumeReaction(ctx); isAnswered || err != nil {
		return err
	}
	for round := 0; ; round++ {
		if chat.IsSilenced(t.audience) {
			return errSilenced
		}
		if err := t.prepareSkills(ctx); err != nil {
			return err
		}
		if err := t.findLore(ctx); err != nil {
			return err
		}
		t.resumeLife()
		t.lookAround(ctx)
		t.Advice = t.runner.Advice.For(t.Session, t.Persona.ID)
		t.NoCalls = t.IsLean || round == t.runner.SkillRounds || !t.isPrompted() || t.retriesWithCalls()

		reply, err := t.askModel(ctx)
		isAnsweredByNotes := len(t.speech().notes) > 0 && !t.replacesWords()
		if errors.Is(err, llm.ErrEmpty) && (isAnsweredByNotes || t.answerWithReaction()) {
			return nil
		}
		if err != nil {
			return err
		}
		if len(reply.Calls) == 0 {
			if err := t.reactIfOnlyEmoji(ctx, reply.Text); err != nil {
				return err
			}
			t.editSpeech(func(record *store.Message) { record.Text = reply.Text })
			return nil
		}
		if chat.IsSilenced(t.audience) {
			return errSilenced
		}
		if err := t.runRound(ctx, reply); err != nil {
			return err
		}
		if t.endsConversation && reply.Text != "" && len(reply.Calls) == 1 {
			return nil // The persona has said goodbye already.
		}
		if t.endsWithReaction() {
			return nil
		}
	}
}

// askModel streams one answer to the audience.
func (t *turn) askModel(ctx context.Context) (llm.Reply, error) {
	log := t.runner.Log
	current := t.speech()
	said := current.snapshot().Said()
	mayReact := t.reactsByEmoji()
	var lastRoom llm.Room
	ask := llm.Chat{
		Routes:     t.routes(),
		Background: !t.isPrompted() && !t.Continues,
		Build: func(room llm.Room) llm.Request {
			req := t.build(room)
			lastRoom = room
			t.recordRequest(room)
			return req
		},
		Show: func(text string) {
			if text != "" {
				t.recordFirstWord(current)
			}
			if !mayReact || !emoji.MayBecomeOnly(text) {
				current.draft = t.Corrected(text)
				current.reply.Show(strings.TrimSpace(said+"\n"+current.draft), nil)
			}
		},
	}
	reply, err := ask.Run(ctx)
	if err == nil && t.IsCopy(reply.Text) {
		t.HasCopied = true
		reply, err = ask.Run(ctx)
	}
	if err == nil {
		current.draft = ""
	}
	current.recordUsage(lastRoom, reply)
	if warning := t.lastPrompt.TruncationWarning; warning != "" {
		log.WarnOnce(t.Persona.ID, warning+"; shorten the persona or raise the model's context", "persona", t.Persona.ID, "context", t.lastPrompt.Context)
	}
	if t.IsLean {
		t.keepBriefings(ctx)
	}
	if reply.Thought != "" {
		log.Trace("thought: " + reply.Thought)
	}
	if corrected := t.Corrected(reply.Text); corrected != reply.Text {
		log.Trace("corrected: " + reply.Text)
		reply.Text = corrected
	}
	return reply, err
}

func (t *turn) build(room llm.Room) llm.Request {
	req, report := prompt.Build(room, &t.Input)
	t.lastPrompt = report
	return req
}

// resumeLife gives the prompt the life of whoever has the floor. It stores nothing, as a
// write would delay the first word.
func (t *turn) resumeLife() {
	t.Life = nil
	if !t.HasLife() {
		return
	}
	t.Life = living.Resume(t.State, t.storedLives[t.Persona.ID], t.Now)
	if t.isPrompted() {
		t.Life.Talk(t.Now)
	}
}
