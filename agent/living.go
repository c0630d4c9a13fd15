package agent

import (
	"context"
	"errors"
	"hash/fnv"
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"omen/agent/life"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/store"
)

// This file keeps the characters' lives going. Rules catch a life up whenever it
// is read, so one that nobody attends costs nothing.

// attendedFor is how long after a talk the model makes a character's choices.
const attendedFor = 3 * time.Hour

type lifeKey struct{ server, persona string }

type attention struct {
	place        store.Place
	lang         string
	talked, next time.Time
}

// attended holds the lives for which the model decides.
type attended struct {
	mu    sync.Mutex
	lives map[lifeKey]attention
}

func (at *attended) change(apply func(map[lifeKey]attention)) {
	at.mu.Lock()
	defer at.mu.Unlock()
	if at.lives == nil {
		at.lives = map[lifeKey]attention{}
	}
	apply(at.lives)
}

func seedOf(parts ...string) uint64 {
	hash := fnv.New64a()
	for _, part := range parts {
		hash.Write([]byte(part + "\x00"))
	}
	return hash.Sum64()
}

// hasLife reports whether the persona who speaks lives its day here.
func (s state) hasLife() bool { return s.persona.Life != nil && !s.isStory() }

func (s state) resume(stored store.Life, now time.Time) *life.Life {
	return life.Resume(s.persona.Life, stored, now.In(s.zone), seedOf(s.session.ServerKey(), s.persona.ID))
}

func (a *Agent) readLife(ctx context.Context, s state, now time.Time) (*life.Life, error) {
	stored, err := a.store.Life(ctx, s.session.ServerKey(), s.persona.ID)
	return s.resume(stored, now), err
}

func (a *Agent) updateLife(ctx context.Context, s state, now time.Time, change func(*life.Life)) (l *life.Life, _ error) {
	err := a.store.UpdateLife(ctx, s.session.ServerKey(), s.persona.ID, func(stored *store.Life) {
		l = s.resume(*stored, now)
		change(l)
		*stored = l.Record()
	})
	return l, err
}

// meetLife gives the prompt the life of whoever speaks by now. It only reads, as
// a write would delay the first word.
func (t *turn) meetLife(ctx context.Context) (err error) {
	if t.life = nil; !t.hasLife() {
		return nil
	}
	if t.life, err = t.readLife(ctx, t.state, t.now); len(t.fresh) > 0 {
		t.life.Talk(t.now)
	}
	return err
}

// attendLife stores what the talk did to the speaker's life.
func (t *turn) attendLife() error {
	if !t.hasLife() {
		return nil
	}
	l, err := t.updateLife(t.ctx, t.state, t.now, func(l *life.Life) {
		if l.Open = false; len(t.fresh) > 0 {
			l.Talk(t.now)
		}
	})
	if err == nil && len(t.fresh) > 0 {
		t.attended.change(func(lives map[lifeKey]attention) {
			lives[lifeKey{t.session.ServerKey(), t.persona.ID}] = attention{t.session.Place, t.session.Lang, t.now, l.Next()}
		})
	}
	return err
}

func (t *turn) give(ctx context.Context, gift life.Gift) (condition string, refused error) {
	l, err := t.updateLife(ctx, t.state, t.now, func(l *life.Life) {
		l.Talk(t.now)
		refused = l.Give(gift, t.now)
	})
	if err != nil {
		t.log.Error("could not store a gift", "channel", t.channel, "error", err)
		return "", errors.New("that did not work; answer in words")
	}
	return l.Describe(l.Needs, t.lang), refused
}

// tickLives has the model make the choices that are open in attended lives.
func (a *Agent) tickLives(ctx context.Context, now time.Time) {
	due := map[lifeKey]attention{}
	a.attended.change(func(lives map[lifeKey]attention) {
		maps.DeleteFunc(lives, func(key lifeKey, at attention) bool { return now.Sub(at.talked) > attendedFor || !a.owns(key.server) })
		for key, at := range lives {
			if !at.next.After(now) {
				due[key] = at
			}
		}
	})
	var group errgroup.Group
	group.SetLimit(parallelJobs)
	for key, at := range due {
		group.Go(func() error {
			defer a.survive(at.place.Channel)
			next, err := a.tickLife(ctx, key.persona, at, now)
			if err != nil && !errors.Is(err, llm.ErrYielded) && ctx.Err() == nil {
				a.log.Error("could not move a life on", "persona", key.persona, "error", err)
				next = now.Add(time.Minute)
			}
			a.attended.change(func(lives map[lifeKey]attention) {
				if at, ok := lives[key]; ok {
					at.next = next
					lives[key] = at
				}
			})
			return nil
		})
	}
	group.Wait()
}

func (a *Agent) tickLife(ctx context.Context, id string, at attention, now time.Time) (next time.Time, _ error) {
	s, err := a.stateOf(ctx, at.place)
	if err != nil {
		return now, err
	}
	if s.persona = s.personas.ByID(id); s.persona == nil || s.persona.Life == nil {
		return now.Add(attendedFor), nil
	}
	l, err := a.readLife(ctx, s, now)
	if err != nil || !l.Open {
		return l.Next(), err
	}
	_, err = a.settleLife(ctx, s, l, at.lang, now)
	return l.Next(), err
}

// settleLife asks the model about a life's open choice, and stores the answer
// unless the choice has been closed meanwhile.
func (a *Agent) settleLife(ctx context.Context, s state, l *life.Life, lang string, now time.Time) (*life.Life, error) {
	var choice Decision
	if ctx, affordable := a.charged(ctx, s.session.Place); affordable {
		var err error
		if choice, err = a.decide(ctx, s.personas, s.persona, l, lang); errors.Is(err, llm.ErrYielded) {
			return l, err
		}
	}
	return a.updateLife(ctx, s, now, func(stored *life.Life) {
		if stored.At.Equal(l.At) {
			stored.Settle(choice.Action)
		}
	})
}

// Live lives a persona's life for some days, on from a morning, and stores
// nothing. each is told of every new deed. With byRules no model is asked.
func (a *Agent) Live(ctx context.Context, p *persona.Persona, lang string, days int, seed uint64, byRules bool, each func(*life.Life, Decision)) error {
	morning := time.Date(2026, 4, 6, 7, 0, 0, 0, time.UTC)
	l := life.Resume(p.Life, store.Life{}, morning, seed)
	for ; l.At.Before(morning.AddDate(0, 0, days)) && ctx.Err() == nil; l.Step() {
		if !l.Open {
			continue
		}
		var choice Decision
		if !byRules {
			choice, _ = a.decide(ctx, a.config.Personas.Current(), p, l, lang) // it is logged, and the rules choose
		}
		l.Settle(choice.Action)
		each(l, choice)
	}
	return ctx.Err()
}
