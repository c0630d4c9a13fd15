package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"omen/agent"
	"omen/internal/wait"
)

const (
	// firstPostAfter is how long text waits for its first sentence to end.
	firstPostAfter = 300 * time.Millisecond
	// Discord allows five edits in five seconds, and shows typing for ten.
	editEvery   = 1100 * time.Millisecond
	typingEvery = 8 * time.Second
	// A channel's webhooks have 30 requests a minute between them.
	webhookEditEvery = 2100 * time.Millisecond

	warning = "⚠️ "
)

func (a audience) Open(ctx context.Context, post agent.Post) agent.Reply {
	r := &reply{posts: a.newPosts(ctx, post), changed: make(chan struct{}, 1), closing: make(chan struct{}), streamed: make(chan struct{})}
	go r.stream()
	return r
}

// reply keeps a run of Discord messages in step with a growing text.
type reply struct {
	// posts belongs to stream, and after it to deliver.
	posts

	mu    sync.Mutex
	text  string
	doing []string
	// waiting is set while stream rests with news in hand, and need hear of no more.
	waiting atomic.Bool

	changed, closing, streamed chan struct{}
	// refused is a failure that trying again would only repeat.
	refused error
}

func (r *reply) Show(text string, doing []string) {
	r.mu.Lock()
	r.text, r.doing = text, doing
	r.mu.Unlock()
	if !r.waiting.Load() {
		wait.Wake(r.changed)
	}
}

func (r *reply) latest() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return compose(r.text, r.doing)
}

func (r *reply) Close(text string, notes []string) error { return r.deliver(compose(text, notes)) }

func (r *reply) Fail(notice string, notes []string) {
	r.deliver(compose(warning+notice, notes)) // the failure that led here is logged already
}

func endsASentence(text string) bool {
	return strings.ContainsAny(text, "。！？!?\n") || strings.Contains(text, ". ")
}

// stream shows typing and the text so far, until the reply is closed.
func (r *reply) stream() {
	defer close(r.streamed)
	defer r.survive("streaming a reply")
	if r.Speaker.ID == "" { // a notice comes whole
		return
	}
	typing := time.NewTimer(0)
	defer typing.Stop()
	// While resting is set nothing is sent. pending marks text that waits for it.
	var resting <-chan time.Time
	for begun, pending := false, false; r.refused == nil; {
		select {
		case <-r.closing:
			return
		case <-r.ctx.Done():
			return
		case <-typing.C:
			r.rest.do(r.ctx, call{method: http.MethodPost, path: "/channels/" + r.place.Channel + "/typing", optional: true})
			r.settle()
			typing.Reset(typingEvery)
			continue
		case <-r.changed:
			if pending = true; !begun {
				begun, resting = true, time.After(firstPostAfter)
			}
			if resting != nil && (r.made > 0 || !endsASentence(r.latest())) {
				r.waiting.Store(r.made > 0)
				continue
			}
		case <-resting:
		}
		r.waiting.Store(false)
		if resting = nil; !pending {
			continue
		}
		select {
		case <-r.closing: // the final text is at hand
			return
		default:
		}
		err := r.sync(r.latest(), true)
		if isRefusal(err) {
			r.refused = err
		}
		if pending, resting = err != nil, time.After(editEvery); r.hook.ID != "" {
			resting = time.After(webhookEditEvery)
		}
		typing.Reset(typingEvery)
	}
}

func (r *reply) deliver(text string) error {
	close(r.closing)
	<-r.streamed
	err := cmp.Or(r.ctx.Err(), r.refused)
	if err == nil {
		err = r.sync(text, false)
	}
	switch {
	case errorCode(err) == codeUnknownMessage:
		return nil // someone deleted the reply as it was being written
	case errorCode(err) == codeUnknownChannel:
		return errors.New("post the reply: its channel has been deleted, so there is nothing to mend")
	case status(err) >= 500:
		return fmt.Errorf("post the reply: Discord is failing; see discordstatus.com, and have the member ask again or use /retry: %w", err)
	case status(err) == http.StatusForbidden:
		return fmt.Errorf("post the reply: give the bot View Channel, Send Messages and Send Messages in Threads there: %w", err)
	case err != nil:
		return fmt.Errorf("post the reply: %w", err)
	}
	return nil
}

// compose puts notes in small print under a text. Only notes may be in small
// print, or a model could pass off an outcome of its own.
func compose(text string, notes []string) string {
	pieces := strings.Split(text, fence)
	for i := 0; i < len(pieces); i += 2 {
		pieces[i] = strings.ReplaceAll(pieces[i], "-# ", `-\# `)
	}
	if text = strings.Join(pieces, fence); len(pieces)%2 == 0 {
		text += "\n" + fence
	}
	for _, note := range notes {
		text += "\n-# " + note
	}
	return strings.TrimSpace(text)
}
