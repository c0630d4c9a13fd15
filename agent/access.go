package agent

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"omen/internal/i18n"
	"omen/store"
)

// Access says who may talk to the characters.
type Access struct {
	// Allow and Deny hold ids of servers, channels, roles or users. Deny wins, and
	// an empty Allow lets everyone in.
	Allow, Deny []string
	NoDMs       bool
	Rate
}

// Rate gives each user so many Turns in Per. Zero lifts the limit.
type Rate struct {
	Turns int
	Per   time.Duration
}

// idsOf returns all the ids by which a list may name a message's author.
func (p Place) idsOf(m Message) []string {
	return append([]string{m.Author, p.Channel, p.Parent, p.Category, p.Server}, m.Roles...)
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(id string) bool { return slices.Contains(b, id) })
}

func (ac Access) denies(place store.Place) bool {
	return ac.NoDMs && place.Server == "" || overlap(ac.Deny, []string{place.Channel, place.Parent, place.Server})
}

func (ac Access) admits(place Place, m Message) bool {
	ids := place.idsOf(m)
	return !ac.denies(place.Place) && !overlap(ac.Deny, ids) && (len(ac.Allow) == 0 || overlap(ac.Allow, ids))
}

// Listening is how the bot attends to one person in one place.
type Listening struct {
	// Reply is ReplyOff for someone who is not let in.
	Reply   string
	Proxies bool
}

// Listening must be asked before a message is heard or overheard.
func (a *Agent) Listening(ctx context.Context, place Place, m Message) (Listening, error) {
	if !a.config.Access.admits(place, m) {
		return Listening{Reply: ReplyOff}, nil
	}
	session, err := a.store.Session(ctx, place.Place)
	if err != nil {
		return Listening{Reply: ReplyOff}, err
	}
	server, err := a.store.Server(ctx, session.ServerKey())
	if err != nil || slices.Contains(server.Blocked, m.Author) {
		return Listening{Reply: ReplyOff}, err
	}
	return Listening{cmp.Or(session.Reply, ReplyMention), session.Proxies}, nil
}

var tooFast = i18n.Text{
	EN: "That is a little too fast for me. Please wait a moment, and say it again.",
	JA: "少しペースが速すぎます。ひと息おいてから、もう一度どうぞ。",
}

// pace allows each name so many events in a span of time.
type pace struct {
	events int
	per    time.Duration

	mu     sync.Mutex
	byName map[string]*allowance
}

type allowance struct {
	*rate.Limiter
	told time.Time
}

// take also reports whether a refusal is the first in a while, and so worth a notice.
func (p *pace) take(name string) (allowed, news bool) {
	if p.events == 0 {
		return true, false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byName == nil {
		p.byName = map[string]*allowance{}
	}
	a := p.byName[name]
	if a == nil {
		a = &allowance{Limiter: rate.NewLimiter(rate.Limit(float64(p.events)/p.per.Seconds()), p.events)}
		p.byName[name] = a
	}
	if a.Allow() {
		return true, false
	}
	if news = time.Since(a.told) > min(p.per, time.Minute); news {
		a.told = time.Now()
	}
	return false, news
}

func (p *pace) dropRested() {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.byName, func(_ string, a *allowance) bool { return a.Tokens() >= float64(p.events) })
}
