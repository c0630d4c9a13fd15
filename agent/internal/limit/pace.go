package limit

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"omen/internal/i18n"
)

// TooFast tells a member that they have passed the Rate.
var TooFast = i18n.Text{
	EN: "That is a little too fast for me. Please wait a moment, and say it again.",
	JA: "少しペースが速すぎます。ひと息おいてから、もう一度どうぞ。",
}

// Pace holds each name to a Rate. It is safe for concurrent use.
type Pace struct {
	Rate Rate
	Now  func() time.Time

	mu     sync.Mutex
	byName map[string]*allowance
}

type allowance struct {
	*rate.Limiter
	// told is when a refusal was last worth a notice.
	told time.Time
}

// Take uses up one of a name's turns. It also reports whether a refusal is the first in
// a while, and so worth a notice.
func (p *Pace) Take(name string) (allowed, isNews bool) {
	if p.Rate.Turns == 0 {
		return true, false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byName == nil {
		p.byName = map[string]*allowance{}
	}
	a := p.byName[name]
	if a == nil {
		perSecond := rate.Limit(float64(p.Rate.Turns) / p.Rate.Per.Seconds())
		a = &allowance{Limiter: rate.NewLimiter(perSecond, p.Rate.Turns)}
		p.byName[name] = a
	}
	now := p.Now()
	if a.AllowN(now, 1) {
		return true, false
	}
	if now.Sub(a.told) <= min(p.Rate.Per, time.Minute) {
		return false, false
	}
	a.told = now
	return false, true
}

// HasSpare reports whether a name would have a turn left after one more.
func (p *Pace) HasSpare(name string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	a := p.byName[name]
	return a == nil || a.TokensAt(p.Now()) >= 2
}

// DropRested forgets the names that have all their turns back.
func (p *Pace) DropRested() {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.Now()
	maps.DeleteFunc(p.byName, func(_ string, a *allowance) bool { return a.TokensAt(now) >= float64(p.Rate.Turns) })
}
