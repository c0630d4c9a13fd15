package agent

import (
	"context"
	"errors"
	"strings"
	"sync"

	"omen/agent/llm"
	"omen/agent/skill"
	"omen/internal/i18n"
	"omen/store"
)

var cannotAnswer = i18n.Text{
	EN: "Sorry, I can't answer just now. Please try again in a moment.",
	JA: "ごめんなさい、いまはお返事できません。少ししてからもう一度話しかけてください。",
}

// turn answers one batch of messages.
type turn struct {
	*Agent
	prompt
	*attempt
	audience Audience
	ends     bool
	authors  [][]string // the ids of each, for allow lists
	// outcomes has the results of each skill's calls so far.
	outcomes map[string][]string
	channel  string
	epoch    int64

	// The reply of the persona who is speaking. saving guards record, which the
	// audience updates from its own goroutine.
	reply  Reply
	saving sync.Mutex
	record store.Message
	// notes are those that the reply has yet to show.
	notes []string
}

// attempt is what a turn that starts over keeps from before.
type attempt struct {
	// results spare a draw or a deed from being done twice.
	results map[string]skill.Result
	// unfinished is the Seq of the reply that was under way.
	unfinished int64
}

func (a *Agent) newTurn(audience Audience, earlier *attempt) *turn {
	t := &turn{Agent: a, audience: audience, attempt: earlier, outcomes: map[string][]string{}}
	t.home, t.canLook = a.config.Location, a.config.VisionModel != ""
	return t
}

func (a *Agent) answer(ctx context.Context, batch []waiting, earlier *attempt) error {
	newest := batch[len(batch)-1]
	t := a.newTurn(newest.audience, earlier)
	t.lang = languageOf(newest.message.Text, "", newest.place.Lang)
	// Whatever goes wrong, a panic too, people are not left waiting.
	answered := false
	defer func() {
		if !answered {
			t.fail(ctx)
		}
	}()
	if err := t.hear(ctx, batch); err != nil || len(t.fresh) == 0 {
		answered = err == nil
		return err
	}
	err := t.deliver(ctx)
	answered = err == nil
	return err
}

// deliver has the reply written and posted. Once it is out nothing is an error,
// as nothing may have the turn start over.
func (t *turn) deliver(ctx context.Context) error {
	if err := t.speak(ctx); err != nil {
		return err
	}
	err := t.close(ctx)
	if t.reply != nil {
		return err
	}
	if err := errors.Join(err, t.afterwards()); err != nil && t.ctx.Err() == nil {
		t.log.Error("a turn did not end well", "channel", t.channel, "error", err)
	}
	return nil
}

// speak asks the model until it answers in words.
func (t *turn) speak(ctx context.Context) error {
	t.open(ctx)
	for round := 0; ; round++ {
		if err := t.meetLife(ctx); err != nil {
			return err
		}
		t.advice = t.reflections.adviceFor(t.channel, t.persona.ID)
		t.skills = t.skillsIn(ctx, t.session.Lang)
		t.noCalls = round == t.config.SkillRounds || len(t.fresh) == 0
		said := t.snapshot().Said()
		reply, err := llm.Chat{
			Routes: t.Routes(t.personas, t.persona), Background: len(t.fresh) == 0,
			Build: t.build,
			Show:  func(text string) { t.reply.Show(strings.TrimSpace(said+"\n"+text), nil) },
		}.Run(ctx)
		if t.reportSqueeze(); reply.Thought != "" {
			t.trace("thought: " + reply.Thought)
		}
		if errors.Is(err, llm.ErrEmpty) && len(t.notes) > 0 {
			return nil // the outcome speaks for itself
		} else if err != nil {
			return err
		}
		if len(reply.Calls) == 0 {
			t.say(func(record *store.Message) { record.Text = reply.Text })
			return nil
		}
		if err := t.runCalls(ctx, reply); err != nil {
			return err
		}
		if t.ends && reply.Text != "" && len(reply.Calls) == 1 {
			return nil // it has said goodbye already
		}
	}
}

// afterwards does what the reply did not have to wait for.
func (t *turn) afterwards() error {
	err := t.attendLife()
	if t.ends {
		return errors.Join(err, t.endConversation(t.ctx, t.session.Place, endless))
	}
	if t.persona.Reflect {
		t.reflect(t.session.Place)
	}
	if t.foldThrough == 0 {
		return err
	}
	defer t.wakeUp()
	return errors.Join(err, t.store.Fold(t.ctx, t.session.Channel, t.foldThrough))
}

func (t *turn) reportSqueeze() {
	if t.squeeze != "" {
		t.warnOnce(t.persona.ID, t.squeeze+"; shorten the persona or raise the model's context", "persona", t.persona.ID, "context", t.context)
	}
}
