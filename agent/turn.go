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
	missed   string     // a persona that people are being told is gone
	authors  [][]string // the ids of each, for allow lists
	// outcomes has the results of each skill's calls so far.
	outcomes map[string][]string
	// done has those of the calls made before the turn was taken up again.
	done map[string]skill.Result
	// resumes marks a turn that was cut short, and redo one that is retried.
	resumes bool
	redo    *redo
	channel string
	epoch   int64

	// The reply of the persona who is speaking. saving guards record, which the
	// audience updates from its own goroutine.
	reply Reply
	// ordinal numbers it among the turn's replies, and abandon leaves it as it stands.
	ordinal int
	abandon context.CancelFunc
	saving  sync.Mutex
	record  store.Message
	// notes are those that the reply has yet to show.
	notes []string
}

// attempt is what a turn that starts over keeps from before.
type attempt struct {
	// results spare a draw or a deed from being done twice.
	results map[string]skill.Result
	// stored is set once its messages are, which are then no earlier turn's.
	stored bool
	tries  int
}

func (a *Agent) newTurn(audience Audience, earlier *attempt) *turn {
	if earlier.results == nil {
		earlier.results = map[string]skill.Result{}
	}
	t := &turn{Agent: a, audience: audience, attempt: earlier, outcomes: map[string][]string{}, done: map[string]skill.Result{}}
	t.home, t.canLook = a.config.Location, a.config.VisionModel != ""
	return t
}

// run answers the messages that gather finds, if any. Whatever goes wrong, a
// panic too, people are not left waiting.
func (t *turn) run(ctx context.Context, newest waiting, gather func() error) error {
	t.lang = languageOf(newest.message.Text, "", newest.place.Lang)
	err := errors.New("a panic")
	defer func() {
		if err != nil {
			t.fail(ctx, newest.message, err)
		}
	}()
	if err = t.answer(ctx, gather); errors.Is(err, llm.ErrBudget) {
		return nil // no fault of the owner's to log
	}
	return err
}

func (t *turn) answer(ctx context.Context, gather func() error) error {
	if err := gather(); err != nil || len(t.fresh) == 0 {
		return err
	}
	return t.deliver(ctx, t.speak)
}

// deliver has the reply written and posted. Once it is out nothing is an error,
// as nothing may have the turn start over.
func (t *turn) deliver(ctx context.Context, write func(context.Context) error) error {
	t.open(ctx)
	if err := write(ctx); err != nil {
		return err
	}
	err := t.close(ctx)
	if t.reply != nil {
		return err
	}
	if err != nil && (t.ctx.Err() != nil || errors.Is(context.Cause(ctx), errSuspended)) {
		return err // it may be only half posted
	}
	if err == nil {
		t.stats.Answered.Add(1)
	} else {
		t.stats.Failed.Add(1)
	}
	if err := errors.Join(err, t.markAnswered(), t.afterwards()); err != nil && t.ctx.Err() == nil {
		t.log.Error("a turn did not end well", "channel", t.channel, "error", err)
	}
	return nil
}

func (t *turn) markAnswered() error {
	if len(t.fresh) == 0 {
		return nil
	}
	return t.store.Answered(t.ctx, t.channel)
}

// speak asks the model until it answers in words.
func (t *turn) speak(ctx context.Context) error {
	if t.snapshot().Text != "" { // it was written before a crash
		return nil
	}
	for round := 0; ; round++ {
		if err := t.prepareSkills(ctx); err != nil {
			return err
		}
		t.callUpLore()
		if err := t.meetLife(ctx); err != nil {
			return err
		}
		t.advice = t.reflections.adviceFor(t.session, t.persona.ID)
		t.noCalls = t.lean || round == t.config.SkillRounds || len(t.fresh) == 0 || t.redo != nil && len(t.steps) > 0
		said := t.snapshot().Said()
		chat := llm.Chat{
			Routes: t.Routes(t.personas, t.persona), Background: len(t.fresh) == 0,
			Build: t.build,
			Show:  func(text string) { t.reply.Show(strings.TrimSpace(said+"\n"+t.corrected(text)), nil) },
		}
		reply, err := chat.Run(ctx)
		if err == nil && t.isSample(reply.Text) {
			t.copiedSample = true
			reply, err = chat.Run(ctx)
		}
		t.reportSqueeze()
		if t.lean {
			t.keepAsides(ctx)
		}
		if reply.Thought != "" {
			t.trace("thought: " + reply.Thought)
		}
		if corrected := t.corrected(reply.Text); corrected != reply.Text {
			t.trace("corrected: " + reply.Text)
			reply.Text = corrected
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
	if t.missed != "" {
		_, failed := t.store.UpdateSession(t.ctx, t.session.Place, func(s *store.Session) { s.Missed = t.missed })
		err = errors.Join(err, failed)
	}
	if t.ends {
		return errors.Join(err, t.endConversation(t.ctx, t.session.Place, endless))
	}
	if t.persona.Reflect {
		t.reflect(t.session.Place, t.persona.ID)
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
