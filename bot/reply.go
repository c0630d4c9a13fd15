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
	// firstPostAfter is how long the first post waits for a sentence to end.
	firstPostAfter = 300 * time.Millisecond
	// editEvery keeps within Discord's five edits in five seconds.
	editEvery = 1100 * time.Millisecond
	// webhookEditEvery keeps within the 30 requests a minute that a channel's
	// webhooks share.
	webhookEditEvery = 2100 * time.Millisecond
	// typingEvery renews the typing indicator, which lasts ten seconds.
	typingEvery = 8 * time.Second

	// failureMark begins the notice that replaces a failed reply.
	failureMark = "⚠️ "
)

// Open begins a reply, which the caller must end with Close or Fail.
func (a audience) Open(ctx context.Context, post agent.Post) agent.Reply {
	r := &reply{
		posts:      a.newPosts(ctx, post),
		changed:    make(chan struct{}, 1),
		closing:    make(chan struct{}),
		streamDone: make(chan struct{}),
	}
	go r.stream()
	return r
}

// reply implements agent.Reply. It keeps a run of Discord messages in step with
// a growing text.
type reply struct {
	// Only stream uses posts and refusal until streamDone is closed. After that,
	// only deliver does.
	posts
	// refusal is an error that a retry would only repeat.
	refusal error

	mu    sync.Mutex
	text  string
	doing []string

	// changed tells stream that there is new text.
	changed chan struct{}
	// changeNoted spares Show from waking stream, which already knows of new text
	// and is pausing between edits.
	changeNoted atomic.Bool
	// closing is closed to stop stream, which then closes streamDone.
	closing, streamDone chan struct{}
}

func (r *reply) Show(text string, doing []string) {
	r.mu.Lock()
	r.text = text
	r.doing = doing
	r.mu.Unlock()
	if !r.changeNoted.Load() {
		wait.Wake(r.changed)
	}
}

func (r *reply) latest() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	text := r.bot.directory.emoji(r.place.Server).renderDraft(r.text)
	return withNotes(closeSpoiler(forDiscord(text), true), r.doing)
}

func (r *reply) Close(text string, notes []string) error {
	r.Leave()
	r.isFinished = true
	return r.deliver(compose(r.bot.directory.emoji(r.place.Server).render(text), notes))
}

func (r *reply) Fail(notice string, notes []string) {
	r.Leave()
	// The error is dropped, as the failure that led here has been logged.
	r.deliver(compose(failureMark+notice, notes))
}

// Leave ends the reply in place of Close, and lets its posts stand for a later reply to go on in.
func (r *reply) Leave() {
	close(r.closing)
	<-r.streamDone
}

func endsASentence(text string) bool {
	return strings.ContainsAny(text, "。！？!?\n") || strings.Contains(text, ". ")
}

// stream shows typing and the text so far, until the reply is closed.
func (r *reply) stream() {
	defer close(r.streamDone)
	defer r.bot.recoverPanic("streaming a reply")
	if r.post.Speaker.ID == "" || r.post.IsRewrite {
		return // A notice has no speaker. Like a rewrite, it is posted whole.
	}
	typing := time.NewTimer(0)
	defer typing.Stop()
	var (
		pause   <-chan time.Time // Text is held back while pause is not nil.
		started bool             // Some text has arrived.
		unsent  bool             // The posts lag behind the text.
	)
	for r.refusal == nil {
		select {
		case <-r.closing:
			return
		case <-r.ctx.Done():
			return
		case <-typing.C:
			r.bot.rest.do(r.ctx, call{method: http.MethodPost, path: "/channels/" + r.place.Channel + "/typing", optional: true})
			r.choosePoster()
			typing.Reset(typingEvery)
			continue
		case <-r.changed:
			unsent = true
			if !started {
				started = true
				pause = time.After(firstPostAfter)
			}
			if pause != nil && !r.firstSentenceReady() {
				r.changeNoted.Store(r.created > 0)
				continue
			}
		case <-pause:
		}

		r.changeNoted.Store(false)
		pause = nil
		if !unsent {
			continue
		}
		if r.isClosing() {
			return // deliver is about to post the final text.
		}
		err := r.update(r.latest(), true)
		if isRefusal(err) || errors.Is(err, errSilenced) {
			r.refusal = err
		}
		unsent = err != nil
		pause = time.After(r.editInterval())
		typing.Reset(typingEvery)
	}
}

// firstSentenceReady reports whether nothing is posted yet and a whole sentence could be.
func (r *reply) firstSentenceReady() bool { return r.created == 0 && endsASentence(r.latest()) }

func (r *reply) isClosing() bool {
	select {
	case <-r.closing:
		return true
	default:
		return false
	}
}

func (r *reply) editInterval() time.Duration {
	if r.hook.ID != "" {
		return webhookEditEvery
	}
	return editEvery
}

// deliver posts the final text, once the streaming has stopped.
func (r *reply) deliver(text string) error {
	err := cmp.Or(r.ctx.Err(), r.refusal)
	if err == nil {
		err = r.update(text, false)
	}
	switch {
	case errorCode(err) == codeUnknownMessage:
		return nil // Someone deleted the reply as it was being written.
	case errorCode(err) == codeUnknownChannel:
		return errors.New("post the reply: its channel has been deleted, so there is nothing to mend")
	case httpStatus(err) >= 500:
		return fmt.Errorf("post the reply: Discord is failing; see discordstatus.com, and have the member ask again or use /retry: %w", err)
	case httpStatus(err) == http.StatusForbidden || errors.Is(err, errSilenced):
		return fmt.Errorf("post the reply: %s: %w", sendRemedy, err)
	case err != nil:
		return fmt.Errorf("post the reply: %w", err)
	}
	return nil
}

// compose returns a finished text as it is posted.
func compose(text string, notes []string) string {
	return withNotes(closeSpoiler(forDiscord(text), false), notes)
}

// forDiscord rewrites tables and closes a code block. It also escapes any small print, or a
// model could forge the outcome of a skill.
func forDiscord(text string) string {
	pieces := strings.Split(text, fence)
	for i := 0; i < len(pieces); i += 2 { // The odd pieces are code.
		pieces[i] = strings.ReplaceAll(tablesAsLists(pieces[i]), "-# ", `-\# `)
	}
	text = strings.Join(pieces, fence)
	if endsInCode := len(pieces)%2 == 0; endsInCode {
		text += "\n" + fence
	}
	return text
}

// withNotes puts notes in small print under a text.
func withNotes(text string, notes []string) string {
	for _, note := range notes {
		text += "\n-# " + note
	}
	return strings.TrimSpace(text)
}
