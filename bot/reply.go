package bot

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
)

const (
	// firstPostAfter is how long text waits for its first sentence to end.
	firstPostAfter = 300 * time.Millisecond
	// Discord allows five edits in five seconds, and shows typing for ten.
	editEvery   = 1100 * time.Millisecond
	typingEvery = 8 * time.Second

	codeCannotReadHistory = 160002
)

// noPings goes with everything sent or edited. Discord parses an edit afresh.
type noPings struct{}

func (noPings) MarshalJSON() ([]byte, error) { return []byte(`{"parse":[],"replied_user":false}`), nil }

type outgoing struct {
	Content  string  `json:"content"`
	Mentions noPings `json:"allowed_mentions"`
	// A nonce keeps a retried post from appearing twice.
	Nonce        string            `json:"nonce,omitempty"`
	EnforceNonce bool              `json:"enforce_nonce,omitempty"`
	Reference    *messageReference `json:"message_reference,omitempty"`
}

type messageReference struct {
	Message string `json:"message_id"`
	// Left false, the post goes through even if that message has been deleted.
	MustExist bool `json:"fail_if_not_exists"`
}

// audience is a channel, and the message in it that a reply refers to, if any.
type audience struct {
	rest    *rest
	channel string
	replyTo string
}

func (a audience) Open(ctx context.Context, posted func([]string)) agent.Reply {
	r := &reply{audience: a, ctx: ctx, posted: posted, nonce: rand.Text()[:20],
		changed: make(chan struct{}, 1), closing: make(chan struct{}), streamed: make(chan struct{})}
	go r.stream()
	return r
}

// reply keeps a run of Discord messages in step with a growing text.
type reply struct {
	audience
	ctx    context.Context
	posted func([]string)
	nonce  string

	mu    sync.Mutex
	text  string
	doing []string

	changed, closing, streamed chan struct{}
	// These belong to stream, and after it to deliver.
	ids, contents []string
	posts         int
	// refused is a failure that trying again would only repeat.
	refused error
}

func (r *reply) Show(text string, doing []string) {
	r.mu.Lock()
	r.text, r.doing = text, doing
	r.mu.Unlock()
	signal(r.changed)
}

func (r *reply) latest() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return compose(r.text, r.doing)
}

func (r *reply) Close(text string, notes []string) error { return r.deliver(compose(text, notes)) }

func (r *reply) Fail(notice string, notes []string) {
	r.deliver(compose("⚠️ "+notice, notes)) // the failure that led here is logged already
}

var sentenceEnd = regexp.MustCompile(`[。！？!?\n]|\.\s`)

// stream shows typing and the text so far, until the reply is closed.
func (r *reply) stream() {
	defer close(r.streamed)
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
			r.rest.do(r.ctx, call{method: http.MethodPost, path: "/channels/" + r.channel + "/typing", bucket: "typing " + r.channel, optional: true})
			typing.Reset(typingEvery)
			continue
		case <-r.changed:
			if pending = true; !begun {
				begun, resting = true, time.After(firstPostAfter)
			}
			if resting != nil && (r.posts > 0 || !sentenceEnd.MatchString(r.latest())) {
				continue
			}
		case <-resting:
		}
		if resting = nil; !pending {
			continue
		}
		select {
		case <-r.closing: // the final text is at hand
			return
		default:
		}
		err := r.sync(split(r.latest()), true)
		if code := status(err); code >= 400 && code < 500 {
			r.refused = err
		}
		pending, resting = err != nil, time.After(editEvery)
		typing.Reset(typingEvery)
	}
}

func (r *reply) deliver(text string) error {
	close(r.closing)
	<-r.streamed
	err := cmp.Or(r.ctx.Err(), r.refused)
	if err == nil {
		err = r.sync(split(text), false)
	}
	switch {
	case errorCode(err) == discordgo.ErrCodeUnknownMessage:
		return nil // someone deleted the reply as it was being written
	case status(err) == http.StatusForbidden:
		return fmt.Errorf("post the reply: give the bot View Channel, Send Messages and Send Messages in Threads there: %w", err)
	case err != nil:
		return fmt.Errorf("post the reply: %w", err)
	}
	return nil
}

// sync makes the posts equal the parts. Edits of a draft may be dropped.
func (r *reply) sync(parts []string, draft bool) error {
	path := "/channels/" + r.channel + "/messages"
	for i, part := range parts {
		var err error
		if i == len(r.ids) {
			err = r.post(path, part)
		} else if part != r.contents[i] {
			err = r.rest.do(r.ctx, call{method: http.MethodPatch, path: path + "/" + r.ids[i], bucket: "edit " + r.channel, body: outgoing{Content: part}, optional: draft})
		}
		if err != nil {
			return err
		}
		r.contents[i] = part
	}
	for last := len(r.ids) - 1; last >= len(parts); last-- {
		// Disowned first, its deletion is not taken for a wish to forget the reply.
		id := r.ids[last]
		r.ids, r.contents = r.ids[:last], r.contents[:last]
		r.posted(r.ids)
		if err := r.rest.do(r.ctx, call{method: http.MethodDelete, path: path + "/" + id, bucket: "delete " + r.channel}); err != nil {
			return err
		}
	}
	return nil
}

func (r *reply) post(path, content string) error {
	body := outgoing{Content: content, Nonce: fmt.Sprint(r.nonce, r.posts), EnforceNonce: true}
	if r.replyTo != "" && len(r.ids) == 0 {
		body.Reference = &messageReference{Message: r.replyTo}
	}
	var created struct{ ID string }
	send := func() error {
		return r.rest.do(r.ctx, call{method: http.MethodPost, path: path, bucket: "post " + r.channel, body: body, answer: &created})
	}
	err := send()
	if code := errorCode(err); body.Reference != nil && (code == codeCannotReadHistory || code == discordgo.ErrCodeInvalidFormBody) {
		body.Reference = nil
		err = send()
	}
	if err != nil {
		return err
	}
	if created.ID == "" {
		return errors.New("the answer to a post had no id")
	}
	r.posts++
	r.ids, r.contents = append(r.ids, created.ID), append(r.contents, content)
	r.posted(r.ids)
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
