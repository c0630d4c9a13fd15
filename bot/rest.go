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

const (
	maxConnections = 32
	// requestTimeout limits one attempt at a call.
	requestTimeout = 20 * time.Second
)

// A call is given up once its failures have cost retryBudget: after four faults,
// twelve rate limits, or a mixture.
const (
	retryBudget   = 12
	faultCost     = 3
	rateLimitCost = 1
)

// restClient makes REST calls through discordgo, which keeps to each route's
// rate limit. It adds the global rate limit, and retries that heed a context.
type restClient struct {
	session *discordgo.Session
	pace    *rate.Limiter
	status  *Status
}

func newRESTClient(config Config) *restClient {
	r := &restClient{
		session: newSession(config),
		pace:    rate.NewLimiter(rate.Inf, 1),
		status:  cmp.Or(config.Status, &Status{}),
	}
	// send sets a deadline instead, as the client's own timeout takes a goroutine for each request.
	r.session.Client.Timeout = 0
	r.setRate(float64(config.Rate))
	return r
}

// setRate paces requests so that no window of one second holds more than
// perSecond of them, burst included. Zero leaves the pace as it is, which is
// unlimited at first.
func (r *restClient) setRate(perSecond float64) {
	if perSecond > 0 {
		burst := max(int(perSecond/10), 1)
		r.pace.SetBurst(burst)
		r.pace.SetLimit(rate.Limit(max(perSecond-float64(burst), perSecond/2)))
	}
}

func newSession(config Config) *discordgo.Session {
	session, _ := discordgo.New("Bot " + config.Token) // New never fails.
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = maxConnections
	transport.MaxConnsPerHost = maxConnections
	session.Client.Transport = rebasedTransport{base: config.APIURL, next: transport}
	session.ShouldRetryOnRateLimit = false
	session.MaxRestRetries = 0
	session.LogLevel = -1 // discordgo's log would quote whole events.
	return session
}

// rebasedTransport sends requests to DISCORD_API_URL, since discordgo's own
// addresses are fixed.
type rebasedTransport struct {
	base string
	next http.RoundTripper
}

func (r rebasedTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	target, err := url.Parse(r.base + strings.TrimPrefix(req.URL.String(), API))
	if err != nil {
		return nil, err
	}
	rebased := *req
	rebased.URL = target
	rebased.Host = ""
	return r.next.RoundTrip(&rebased)
}

// call is one REST request.
type call struct {
	method, path string
	// bucket names the route's rate limit. It is empty for a route that is rarely
	// repeated, because discordgo never frees a bucket.
	bucket string
	body   any
	files  []upload
	// result, if set, points to the value into which the response is decoded.
	result any
	// optional has the call dropped rather than delayed or retried.
	optional bool
	// noRetry marks a call that is repeated only after a rate limit, when it is
	// certain that the call had no effect.
	noRetry bool
	// unpaced marks an answer to an interaction, which is exempt from the global
	// rate limit.
	unpaced bool
}

func (c call) encode() (contentType string, body []byte, err error) {
	if c.files != nil {
		var files []*discordgo.File
		for _, f := range c.files {
			files = append(files, &discordgo.File{
				Name:        f.Name,
				ContentType: cmp.Or(f.mediaType, http.DetectContentType(f.data)),
				Reader:      bytes.NewReader(f.data),
			})
		}
		return discordgo.MultipartBodyWithJSON(c.body, files)
	}
	if c.body != nil {
		body, err = json.Marshal(c.body)
	}
	return "application/json", body, err
}

var errDropped = errors.New("dropped to stay within Discord's rate limit")

// do makes a call, and retries it after a rate limit or a passing fault.
func (r *restClient) do(ctx context.Context, c call) error {
	pauses := backoff.NewExponentialBackOff()
	spent := 0
	for {
		err := r.send(ctx, c)
		if err == nil || c.optional || ctx.Err() != nil || isRefusal(err) {
			return err
		}
		pause := pauses.NextBackOff()
		limit, limited := errors.AsType[*discordgo.RateLimitError](err)
		switch {
		case limited && limit.RetryAfter < time.Minute:
			pause = limit.RetryAfter
			spent += rateLimitCost
		case c.noRetry:
			return err
		default:
			spent += faultCost
		}
		if spent >= retryBudget {
			return err
		}
		if !wait.Sleep(ctx, pause) {
			return ctx.Err()
		}
	}
}

// send makes one attempt at a call.
func (r *restClient) send(ctx context.Context, c call) error {
	if err := r.awaitPace(ctx, c); err != nil {
		return err
	}
	contentType, body, err := c.encode()
	if err != nil {
		return err
	}
	limiter := r.session.Ratelimiter
	if c.bucket == "" {
		limiter = discordgo.NewRatelimiter()
	}
	address := discordgo.EndpointAPI + strings.TrimPrefix(c.path, "/")
	bucket := limiter.LockBucket(c.bucket)
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	data, err := r.session.RequestWithLockedBucket(c.method, address, contentType, body, bucket, 0, discordgo.WithContext(ctx))

	// These two kinds of error quote the address, which may hold a token.
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	if limited, ok := errors.AsType[*discordgo.RateLimitError](err); ok {
		limited.URL = c.bucket
		r.status.RateLimited.Add(1)
	}
	// discordgo reports a 502 as an untyped error that quotes the body.
	if err != nil && strings.HasPrefix(err.Error(), "Exceeded Max retries") {
		return &discordgo.RESTError{Response: &http.Response{StatusCode: http.StatusBadGateway, Status: "502 Bad Gateway"}}
	}
	if err != nil || c.result == nil {
		return withoutWebPage(err)
	}
	return json.Unmarshal(data, c.result)
}

// withoutWebPage keeps an error from quoting the page of a proxy or a firewall, which would
// fill the screen and the log. Discord's own refusals are JSON.
func withoutWebPage(err error) error {
	if refused, ok := errors.AsType[*discordgo.RESTError](err); ok && !json.Valid(refused.ResponseBody) {
		refused.ResponseBody = []byte("not from Discord's API")
	}
	return err
}

// awaitPace returns nil once the global rate limit allows the call.
func (r *restClient) awaitPace(ctx context.Context, c call) error {
	if c.unpaced {
		return nil
	}
	if !c.optional {
		return r.pace.Wait(ctx)
	}
	if !r.pace.Allow() {
		return errDropped
	}
	return nil
}

// httpStatus returns the status of an error response from Discord, or zero.
func httpStatus(err error) int {
	if refused, ok := errors.AsType[*discordgo.RESTError](err); ok {
		return refused.Response.StatusCode
	}
	return 0
}

// isRefusal reports whether err is a 4xx response, which a retry would only repeat.
func isRefusal(err error) bool { return httpStatus(err) >= 400 && httpStatus(err) < 500 }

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
	codeUnknownEmoji      = 10014
	codeUnknownWebhook    = 10015
	codeTooManyWebhooks   = 30007
	codeInvalidForm       = 50035
	codeCannotReadHistory = 160002
)
