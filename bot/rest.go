package bot

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/cenkalti/backoff/v5"
	"golang.org/x/time/rate"

	"omen/internal/wait"
)

// rest makes REST calls through discordgo, which keeps to each route's limit.
// The pace over all routes, and retries that heed a context, are added here.
type rest struct {
	session *discordgo.Session
	pace    *rate.Limiter
	status  *Status
}

func newREST(config Config) *rest {
	r := &rest{session: newSession(config), pace: rate.NewLimiter(rate.Inf, 1), status: cmp.Or(config.Status, &Status{})}
	r.setRate(float64(config.Rate))
	return r
}

// setRate lets no window of one second hold more than the rate, burst included.
// Zero lifts the limit.
func (r *rest) setRate(perSecond float64) {
	if perSecond > 0 {
		burst := max(int(perSecond/10), 1)
		r.pace.SetBurst(burst)
		r.pace.SetLimit(rate.Limit(max(perSecond-float64(burst), perSecond/2)))
	}
}

func newSession(config Config) *discordgo.Session {
	s, _ := discordgo.New("Bot " + config.Token) // it never fails
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost, transport.MaxConnsPerHost = 32, 32
	s.Client.Transport = rebase{config.APIURL, transport}
	s.ShouldRetryOnRateLimit, s.MaxRestRetries = false, 0
	s.LogLevel = -1 // its log quotes whole events
	return s
}

// rebase sends requests to DISCORD_API_URL. discordgo's addresses are fixed.
type rebase struct {
	base string
	next http.RoundTripper
}

func (r rebase) RoundTrip(req *http.Request) (*http.Response, error) {
	target, err := url.Parse(r.base + strings.TrimPrefix(req.URL.String(), API))
	if err != nil {
		return nil, err
	}
	req = req.Clone(req.Context())
	req.URL, req.Host = target, ""
	return r.next.RoundTrip(req)
}

type call struct {
	method, path string
	// bucket names the route's rate limit. Calls that are made once have none,
	// as discordgo never frees a bucket.
	bucket string
	body   any
	files  []upload
	answer any
	// optional calls are dropped rather than delayed or retried.
	optional bool
	// once marks one that is not safe to repeat, unless a rate limit refused it.
	once bool
	// urgent calls answer interactions, which the global limit leaves out.
	urgent bool
}

func (c call) encode() (kind string, body []byte, err error) {
	if c.files != nil {
		var files []*discordgo.File
		for _, f := range c.files {
			files = append(files, &discordgo.File{Name: f.Name, ContentType: http.DetectContentType(f.data), Reader: bytes.NewReader(f.data)})
		}
		return discordgo.MultipartBodyWithJSON(c.body, files)
	}
	if c.body != nil {
		body, err = json.Marshal(c.body)
	}
	return "application/json", body, err
}

var errDropped = errors.New("dropped to stay within Discord's rate limit")

func (r *rest) do(ctx context.Context, c call) error {
	waits := backoff.NewExponentialBackOff()
	for failures := 0; ; {
		err := r.send(ctx, c)
		if err == nil || c.optional || ctx.Err() != nil || isRefusal(err) {
			return err
		}
		pause := waits.NextBackOff()
		if limited, ok := errors.AsType[*discordgo.RateLimitError](err); ok && limited.RetryAfter < time.Minute {
			pause = limited.RetryAfter
		} else if c.once {
			return err
		} else {
			failures += 2
		}
		if failures++; failures >= 12 {
			return err
		}
		if !wait.Sleep(ctx, pause) {
			return ctx.Err()
		}
	}
}

func (r *rest) send(ctx context.Context, c call) error {
	switch {
	case c.urgent:
	case c.optional:
		if !r.pace.Allow() {
			return errDropped
		}
	default:
		if err := r.pace.Wait(ctx); err != nil {
			return err
		}
	}
	kind, body, err := c.encode()
	if err != nil {
		return err
	}
	limits := r.session.Ratelimiter
	if c.bucket == "" {
		limits = discordgo.NewRatelimiter()
	}
	address := discordgo.EndpointAPI + strings.TrimPrefix(c.path, "/")
	answer, err := r.session.RequestWithLockedBucket(c.method, address, kind, body, limits.LockBucket(c.bucket), 0, discordgo.WithContext(ctx))

	// Both kinds of error quote the address, which may hold a token.
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	} else if limited, ok := errors.AsType[*discordgo.RateLimitError](err); ok {
		limited.URL = c.bucket
		r.status.RateLimited.Add(1)
	}
	// discordgo gives a 502 no type, and quotes the body.
	if err != nil && strings.HasPrefix(err.Error(), "Exceeded Max retries") {
		return &discordgo.RESTError{Response: &http.Response{StatusCode: http.StatusBadGateway, Status: "502 Bad Gateway"}}
	}
	if err != nil || c.answer == nil {
		return err
	}
	return json.Unmarshal(answer, c.answer)
}

// status returns the HTTP status with which Discord refused, or zero.
func status(err error) int {
	if refused, ok := errors.AsType[*discordgo.RESTError](err); ok {
		return refused.Response.StatusCode
	}
	return 0
}

// isRefusal reports a failure that trying again would only repeat.
func isRefusal(err error) bool { return status(err) >= 400 && status(err) < 500 }

// errorCode returns Discord's own code for a refusal, or zero.
func errorCode(err error) int {
	if refused, ok := errors.AsType[*discordgo.RESTError](err); ok && refused.Message != nil {
		return refused.Message.Code
	}
	return 0
}

// Discord's codes for its refusals.
const (
	codeUnknownChannel    = 10003
	codeUnknownMessage    = 10008
	codeUnknownWebhook    = 10015
	codeTooManyWebhooks   = 30007
	codeInvalidForm       = 50035
	codeCannotReadHistory = 160002
)
