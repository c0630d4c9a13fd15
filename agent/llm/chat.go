package llm

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"omen/internal/spelling"
)

const (
	maxTries = 3
	// longestRetryAfter is as long as a person can be left waiting in silence.
	longestRetryAfter = 30 * time.Second
	// restAfterFailure is how long a provider that has a fallback is skipped.
	restAfterFailure = time.Minute
	maxOverflows     = 4
	minContext       = 256
)

// ErrEmpty means that the model had nothing to say, twice.
var ErrEmpty = errors.New("the model's reply was empty")

// lasting are the failures that trying again would not mend.
var lasting = []error{errSilent, ErrYielded, ErrNoModel, ErrBudget}

// Chat is one request for a reply.
type Chat struct {
	// Routes are tried in order.
	Routes []Route
	// Build returns a request that fits the room. It is called for each
	// attempt, as the room depends on the route and on what refusals reveal.
	Build func(Room) Request
	// Show, if set, gets all the text so far as it streams. A new attempt
	// starts it over.
	Show func(text string)
	// Background work waits for people's turns, and fails with ErrYielded when
	// one of them needs its slot.
	Background bool
}

// Run returns a reply that has text or calls.
func (c Chat) Run(ctx context.Context) (Reply, error) {
	var failures error
	for i, route := range c.Routes {
		p, last := route.Provider, i == len(c.Routes)-1
		if !last && p.isResting() {
			continue
		}
		reply, err := c.runOn(ctx, route, last)
		if err == nil || ctx.Err() != nil || errors.Is(err, ErrYielded) || errors.Is(err, ErrBudget) {
			return reply, err
		}
		if failures = errors.Join(failures, err); !last {
			p.failedAt.Store(time.Now().UnixNano())
			p.log.Warn("a provider failed, so its fallback takes over", "for", restAfterFailure, "error", err)
		}
	}
	return Reply{}, failures
}

func (p *Provider) isResting() bool {
	return time.Since(time.Unix(0, p.failedAt.Load())) < restAfterFailure
}

// runOn retries passing faults. With a fallback at hand it retries only once,
// and never waits long.
func (c Chat) runOn(ctx context.Context, route Route, last bool) (Reply, error) {
	tries, longestWait := maxTries, longestRetryAfter
	if !last {
		tries, longestWait = 2, 2*time.Second
	}
	waits := backoff.NewExponentialBackOff()
	for try, emptied := 1, false; ; try++ {
		reply, err := c.attempt(ctx, route, emptied)
		if err == nil {
			return reply, nil
		}
		if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
			route.Provider.forget()
		}

		wait, passing := waits.NextBackOff(), !slices.ContainsFunc(lasting, func(e error) bool { return errors.Is(err, e) })
		if r, ok := errors.AsType[*refusal](err); ok {
			wait, passing = max(wait, r.retryAfter), r.passing()
		} else if errors.Is(err, ErrEmpty) {
			wait, passing, emptied = 0, !emptied, true
		}
		if !passing || try >= tries || wait > longestWait {
			return Reply{}, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return Reply{}, context.Cause(ctx)
		}
	}
}

// attempt sends the request, and adapts it for as long as a refusal tells how.
// Quirks are remembered only once they have worked.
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
	if budget, ok := ctx.Value(budgetKey{}).(Budget); ok && !budget.HasRoom() {
		return Reply{}, ErrBudget
	}

	var tried, habits quirk
	for overflows := 0; ; {
		t := m.current()
		t.quirks |= tried
		room := Room{t.Context, emptied, t, &toolsOnOffer{}}
		x := newExchange(p, m, room, c.Build(room))
		reply, err := x.run(ctx, c.Show)
		if err == nil {
			m.spokenAs.Store(x.request.Speaker, true)
			m.learn(func(t *traits) {
				p.logQuirks(m.name, habits&^t.quirks)
				t.quirks |= habits
				t.thinks = x.beganThinking
				if reply.Usage.Prompt > 0 && len(x.images) == 0 {
					t.meter = t.meter.corrected(x.size, reply.Usage.Prompt)
				}
			})
			if reply.Text == "" && len(reply.Calls) == 0 {
				return reply, ErrEmpty
			}
			return reply, nil
		}

		r, refused := errors.AsType[*refusal](err)
		if !refused {
			return Reply{}, fmt.Errorf("%s: %w", m.name, err)
		}
		if context, ok := r.overflow(); ok && overflows < maxOverflows {
			overflows++
			m.learn(func(t *traits) {
				t.shrink(x, context, r.promptTokens)
				p.log.Info("the prompt overflowed the model's context, so it is cut to fit", "model", m.name, "context", t.Context)
			})
		} else if remedy := r.remedy(x.adaptable()); !ok && remedy != 0 {
			if tried |= remedy; r.habitual() {
				habits |= remedy &^ noImages // the fault may lie in the one picture
			}
		} else if meant := spelling.Closest(m.name, m.server.chatModels()); meant != "" && meant != m.name {
			return Reply{}, fmt.Errorf("%s: %w; did you mean %s?", m.name, err, meant)
		} else {
			return Reply{}, fmt.Errorf("%s: %w", m.name, err)
		}
	}
}

// shrink makes the next request smaller than one that overflowed.
func (t *traits) shrink(x *exchange, context, promptTokens int) {
	before := t.meter
	if promptTokens > 0 {
		t.meter = t.meter.corrected(x.size, promptTokens)
	}
	switch {
	case context > 0 && context < x.traits.Context:
		t.Context = min(t.Context, context)
	case t.meter.exact(x.size) > before.exact(x.size):
	case context > 0: // the size was known, so the estimate is at fault
		t.meter = meter{before.narrow * 1.25, before.wide * 1.25}
	default:
		t.Context = max(min(t.Context, before.tokens(x.size)+x.replyTokens)*3/4, minContext)
	}
}
