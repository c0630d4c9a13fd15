package agent

import (
	"context"
	"errors"
	"slices"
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

// serve answers what an earlier turn left unanswered, and then the batch, with a
// turn for each persona that it addresses. It confines a panic.
func (a *Agent) serve(ctx context.Context, batch []waiting, earlier *attempt) error {
	newest, redo := batch[len(batch)-1], batch[0].redo
	defer a.survive(newest.place.Channel)
	batch = slices.DeleteFunc(slices.Clone(batch), func(w waiting) bool { return w.message.ID == "" })
	ctx, affordable := a.charged(ctx, newest.place.Place)
	if !affordable && !earlier.stored {
		return a.turnAway(ctx, batch)
	}
	s, err := a.stateOf(ctx, newest.place.Place)
	if err == nil && s.session.Pending != 0 && !earlier.stored {
		t := a.newTurn(newest.audience, earlier)
		t.redo = redo
		if err := t.run(ctx, newest, func() error { return t.resume(ctx, newest.place) }); err != nil && ctx.Err() != nil {
			return err
		} else if err != nil {
			a.log.Error("a turn failed", "channel", newest.place.Channel, "error", err)
		}
		*earlier = attempt{}
	}
	for len(batch) > 0 {
		to, n := a.addressee(ctx, s, batch[0].message), 1
		for n < len(batch) && a.addressee(ctx, s, batch[n].message) == to {
			n++
		}
		t := a.newTurn(batch[n-1].audience, earlier)
		if err = t.run(ctx, batch[n-1], func() error { return t.hear(ctx, batch[:n], to) }); ctx.Err() != nil && n < len(batch) {
			return context.Cause(ctx)
		}
		if batch = batch[n:]; err == nil && t.fresh != nil {
			*earlier = attempt{}
		}
	}
	return err
}

// turnAway stores nothing of messages for which there is no budget.
func (a *Agent) turnAway(ctx context.Context, batch []waiting) error {
	if len(batch) == 0 {
		return nil
	}
	a.stats.OverBudget.Add(int64(len(batch)))
	newest := batch[len(batch)-1]
	if due, _ := a.reminders.take(newest.place.Channel + newest.message.Author); due {
		a.notify(newest, budgetSpent)
	}
	parked, err := a.store.Parked(ctx, newest.place.Channel)
	var ids []string
	for _, m := range parked {
		ids = append(ids, m.ID)
	}
	if ids != nil {
		_, err = a.store.Erase(ctx, newest.place.Channel, store.Erasure{IDs: ids})
	}
	return err
}

// run answers the messages that gather finds, if any. Whatever goes wrong, a
// panic too, people are not left waiting.
func (t *turn) run(ctx context.Context, newest waiting, gather func() error) (err error) {
	t.lang = languageOf(newest.message.Text, "", newest.place.Lang)
	settled := false
	defer func() {
		if !settled {
			t.fail(ctx, newest.message)
		}
	}()
	if err = gather(); err == nil && len(t.fresh) > 0 {
		err = t.deliver(ctx, t.speak)
	}
	settled = err == nil
	return err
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
		t.callUpLore()
		if err := t.meetLife(ctx); err != nil {
			return err
		}
		t.advice = t.reflections.adviceFor(t.session, t.persona.ID)
		t.skills = t.skillsIn(ctx, t.session.Lang)
		t.noCalls = round == t.config.SkillRounds || len(t.fresh) == 0 || t.redo != nil && len(t.steps) > 0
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
