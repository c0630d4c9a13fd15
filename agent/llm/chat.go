package llm

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"omen/internal/i18n"
	"omen/internal/spelling"
)

var textDidYouMean = i18n.Text{EN: "%s: %w; did you mean %s?", JA: "%s: %w。%s の間違いではありませんか？"}

const (
	maxTries = 3
	// longestRetryAfter is as long as a person can be left waiting in silence.
	longestRetryAfter = 30 * time.Second
	maxOverflows      = 4
	minContext        = 256
)

// ErrEmpty means that the model had nothing to say, twice.
var ErrEmpty = i18n.Errorf(i18n.Text{EN: "the model's reply was empty", JA: "モデルの返事が空でした"})

// errAdjusted means that an attempt has changed a limit, and is to be made again at once.
// Each such limit moves only one way and only so far, so the attempts come to an end.
var errAdjusted = errors.New("a limit was adjusted")

// permanentErrors are the failures that trying again would not mend.
var permanentErrors = []error{errSilent, errTooLong, ErrYielded, ErrNoModel, ErrBudget}

// Chat is one request for a reply.
type Chat struct {
	// Routes are tried in order.
	Routes []Route
	// Build returns a request that fits the room. It is called for each
	// attempt, as the room depends on the route and on what refusals reveal.
	Build func(Room) Request
	// Show, if set, gets all the text so far as it streams. A new attempt
	// starts the text over.
	Show func(text string)
	// Background work waits for people's turns, and fails with ErrYielded when
	// a turn needs its slot. WithYields keeps that from going on for ever.
	Background bool
}

// Run returns a reply that has text or calls.
func (c Chat) Run(ctx context.Context) (Reply, error) {
	var failures error
	for i, route := range c.Routes {
		last := i == len(c.Routes)-1
		if !last && route.isResting() {
			continue
		}
		reply, err := c.runOn(ctx, route, last)
		if err == nil || ctx.Err() != nil || errors.Is(err, ErrYielded) || errors.Is(err, ErrBudget) {
			return reply, err
		}
		failures = errors.Join(failures, err)
		if !last {
			route.bench(err)
		}
	}
	return Reply{}, failures
}

// runOn retries transient faults. With a fallback at hand it retries only once,
// and never waits long.
func (c Chat) runOn(ctx context.Context, route Route, last bool) (Reply, error) {
	tries := maxTries
	longestWait := longestRetryAfter
	if !last {
		tries = 2
		longestWait = 2 * time.Second
	}
	waits := backoff.NewExponentialBackOff()
	emptied := false
	for try := 1; ; try++ {
		reply, err := c.attempt(ctx, route, emptied)
		for err == errAdjusted {
			reply, err = c.attempt(ctx, route, emptied)
		}
		if err == nil {
			return reply, nil
		}
		if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
			route.Provider.forget()
		}

		wait := waits.NextBackOff()
		mayRetry := !slices.ContainsFunc(permanentErrors, func(e error) bool { return errors.Is(err, e) })
		if r, ok := errors.AsType[*refusal](err); ok {
			wait = max(wait, r.retryAfter)
			mayRetry = r.isTransient()
		} else if errors.Is(err, ErrEmpty) {
			wait = 0
			mayRetry = !emptied
			emptied = true
		}
		if !mayRetry || try >= tries || wait > longestWait {
			return Reply{}, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return Reply{}, context.Cause(ctx)
		}
	}
}

// attempt waits for a slot on the route's server, and then asks its model.
func (c Chat) attempt(ctx context.Context, route Route, emptied bool) (Reply, error) {
	p := route.Provider
	m, err := p.knownModel(ctx, route.Model)
	if err != nil {
		return Reply{}, err
	}
	ctx, release, err := p.gate.enter(ctx, c.Background)
	if err != nil {
		return Reply{}, err
	}
	defer release()
	if !hasBudget(ctx) {
		return Reply{}, ErrBudget
	}
	reply, err := c.sendAndAdapt(ctx, p, m, emptied)
	if isOutage(err) && isOutage(m.server.listErr) { // The server was down when it was probed, too.
		p.forget()
	}
	return reply, err
}

// sendAndAdapt sends the request, and adapts it for as long as a refusal tells how.
func (c Chat) sendAndAdapt(ctx context.Context, p *Provider, m *model, emptied bool) (Reply, error) {
	changes := adaptation{suspectedBefore: m.current().suspected}
	overflows := 0
	for {
		t := m.current()
		t.quirks |= changes.quirks()
		// A third of the context is the most that the prompt gives up for reasoning.
		room := Room{Context: t.Context - min(t.roomToReason(), t.Context/3), Emptied: emptied, route: Route{p, m.name}, traits: t, tools: &toolsOnOffer{}}
		x := newExchange(p, m, room, c.Build(room))
		reply, err := x.run(ctx, c.Show)
		if err == nil {
			return x.accept(reply, &changes)
		}

		r, refused := errors.AsType[*refusal](err)
		if !refused {
			return Reply{}, fmt.Errorf("%s: %w", m.name, err)
		}
		if r.mayBeCrowdedOut() {
			if slots, wasCrowded := p.gate.narrow(ctx); wasCrowded {
				p.log.Info("the server's slots share one context, so fewer requests run at once", "concurrency", slots)
				return Reply{}, errAdjusted
			}
		}
		contextSize, overflowed := r.overflow()
		switch {
		case overflowed && overflows < maxOverflows:
			overflows++
			x.learnFromOverflow(contextSize, r.promptTokens)
		case overflowed || !changes.answer(r, x.adaptable()):
			return Reply{}, m.explain(err)
		}
	}
}

// accept learns from a request that the server has answered, and judges the reply.
func (x *exchange) accept(reply Reply, changes *adaptation) (Reply, error) {
	x.learnFromReply(reply, changes)
	switch {
	case x.wasStarved(reply) && x.widenReasoningRoom():
		return Reply{}, errAdjusted
	case reply.isEmpty():
		return reply, fmt.Errorf("%s: %w", x.model.name, ErrEmpty)
	}
	return reply, nil
}

// explain adds the model's name to a refusal, and suggests a listed name if it looks misspelt.
func (m *model) explain(err error) error {
	if meant := spelling.Closest(m.name, m.server.chatModels()); meant != "" && meant != m.name {
		return i18n.Errorf(textDidYouMean, m.name, err, meant)
	}
	return fmt.Errorf("%s: %w", m.name, err)
}

// learnFromReply records what a request that succeeded has shown of the model.
func (x *exchange) learnFromReply(reply Reply, changes *adaptation) {
	proven, suspected := changes.lessons()
	accepted := x.adaptable()
	x.model.spokenAs.Store(x.request.Speaker, true)
	x.model.learn(func(t *traits) {
		x.provider.logQuirks(x.model.name, proven&^t.quirks)
		t.quirks |= proven
		t.suspected = t.suspected&^accepted | suspected
		t.thinks = x.outcome.beganThinking
		if reply.Usage.Prompt > 0 && len(x.images) == 0 {
			t.meter = t.meter.corrected(x.size, reply.Usage.Prompt)
		}
	})
}

// learnFromOverflow makes the next request smaller than this one. Either count is zero
// if the server did not give it.
func (x *exchange) learnFromOverflow(contextSize, promptTokens int) {
	x.model.learn(func(t *traits) {
		before := t.meter
		if promptTokens > 0 {
			t.meter = t.meter.corrected(x.size, promptTokens)
		}
		switch {
		case contextSize > 0 && contextSize < x.traits.Context:
			t.Context = min(t.Context, contextSize)
		case t.meter.exact(x.size) > before.exact(x.size): // The corrected estimate is enough.
		case contextSize > 0: // The size was known, so the estimate is at fault.
			t.meter = meter{before.narrow * 1.25, before.wide * 1.25}
		default:
			t.Context = max(min(t.Context, before.tokens(x.size)+x.replyTokens)*3/4, minContext)
		}
		x.provider.log.Info("the prompt overflowed the model's context, so it is cut to fit", "model", x.model.name, "context", t.Context)
	})
}
