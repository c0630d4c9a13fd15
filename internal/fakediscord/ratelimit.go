package fakediscord

import (
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// rateWindow counts a route's requests until it resets.
type rateWindow struct {
	used  int
	reset time.Time
}

// count returns how many requests are left in a window after this request, and
// the seconds until the window resets.
func (s *Server) count(key string, most int, span time.Duration) (left int, after float64) {
	if w := s.windows[key]; w == nil || time.Now().After(w.reset) {
		s.windows[key] = &rateWindow{reset: time.Now().Add(span)}
	}
	w := s.windows[key]
	w.used++
	return most - w.used, time.Until(w.reset).Seconds() + 0.001
}

func tooMany(after float64) *refusal {
	return &refusal{status: http.StatusTooManyRequests, Message: "You are being rate limited.", RetryAfter: after}
}

func (s *Server) limitGlobally(x exchange) *refusal {
	if !s.faults.RateLimits || s.interactions[x.PathValue("token")] != nil {
		return nil
	}
	if left, after := s.count("global", 50, time.Second); left < 0 {
		x.header.Set("X-RateLimit-Global", "true")
		return tooMany(after)
	}
	return nil
}

// limitRoute applies the rate limit of a channel or a webhook.
func (s *Server) limitRoute(x exchange) *refusal {
	if !s.faults.RateLimits {
		return nil
	}
	key := x.Method + x.PathValue("channel")
	span := 5 * time.Second
	if hook := x.PathValue("hook"); hook != "" {
		key = hook
		span = 2 * time.Second
	}
	left, after := s.count(key, 5, span)
	x.header.Set("X-RateLimit-Limit", "5")
	x.header.Set("X-RateLimit-Remaining", strconv.Itoa(max(left, 0)))
	x.header.Set("X-RateLimit-Reset-After", fmt.Sprintf("%.3f", after))
	if left < 0 {
		return tooMany(after)
	}
	return nil
}
