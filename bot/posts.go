package bot

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"omen/agent"
	"omen/agent/persona"
)

// This file posts a reply's text: under the persona's own name through a webhook,
// or failing that as the bot.

// posts is the run of messages in which one reply stands.
type posts struct {
	audience
	agent.Post
	ctx   context.Context
	nonce string
	began time.Time

	settled, replacedHook bool
	hook                  webhook
	// unclear is set if a reader could not tell who is being answered.
	unclear       bool
	ids, contents []string
	made          int
}

func (a audience) newPosts(ctx context.Context, post agent.Post) posts {
	key := sha256.Sum256([]byte(cmp.Or(post.Key, rand.Text())))
	return posts{audience: a, Post: post, ctx: ctx, nonce: hex.EncodeToString(key[:10]), began: time.Now()}
}

// settle chooses who posts. It runs while the model is still writing.
func (p *posts) settle() {
	if p.settled {
		return
	}
	p.settled = true
	if old := p.Resumes; old != nil && len(old.IDs) > 0 {
		p.ids, p.contents, p.made = old.IDs, make([]string, len(old.IDs)), len(old.IDs)
		if old.Via == "" {
			return
		}
		if p.hook = p.webhookByID(p.ctx, p.home(), old.Via); p.hook.ID != "" {
			p.adopt()
			return
		}
		p.startOver()
	}
	// Without Message Content, a reply to a webhook's post would reach the bot empty.
	if p.Speaker.ID != "" && p.place.Server != "" && !p.mentionsOnly.Load() && !persona.NameRefused(p.Speaker.Name) {
		if p.hook = p.webhookFor(p.ctx, p.home(), p.Speaker); p.hook.ID != "" && p.Resumes != nil {
			p.adopt()
		}
	}
}

func (p *posts) record() {
	if p.Record != nil {
		p.Record(agent.Posted{IDs: p.ids, Via: p.hook.ID})
	}
}

// adopt looks for posts that went through with no word of it, as a webhook has
// no nonce. It reports whether it found any.
func (p *posts) adopt() (found bool) {
	const epoch = 1420070400000 // of Discord's ids
	after := cmp.Or(p.Answers.ID, strconv.FormatInt((p.began.UnixMilli()-epoch)<<22, 10))
	var recent []message
	p.rest.do(p.ctx, call{method: http.MethodGet, path: "/channels/" + p.place.Channel + "/messages?limit=100&after=" + after, answer: &recent, once: true})
	for _, m := range slices.Backward(recent) {
		if m.Webhook == p.hook.ID && !slices.Contains(p.ids, m.ID) && !p.agent.HasSaid(p.ctx, p.place.Channel, m.ID) && !strings.Contains(m.Content, warning) {
			p.ids, p.contents, p.made, found = append(p.ids, m.ID), append(p.contents, m.Content), p.made+1, true
		}
	}
	if found {
		p.record()
	}
	return found
}

// startOver takes down what it can, for another poster to post the whole.
func (p *posts) startOver() {
	old := agent.Posted{IDs: p.ids, Via: p.hook.ID}
	if p.ids, p.contents, p.hook = nil, nil, (webhook{}); old.IDs != nil {
		p.record()
		p.Remove(p.ctx, old) // a stump is better than no reply
	}
}

var markdown = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "~", `\~`, "`", "\\`", "|", `\|`, "[", `\[`, "<", `\<`)

// headed shows what the post's author cannot: who speaks, or to whom.
func (p *posts) headed(text string) string {
	switch {
	case text == "" || p.Speaker.ID == "":
		return text
	case p.hook.ID == "":
		return "**" + markdown.Replace(p.Speaker.Name) + "**\n" + text
	case p.unclear:
		return "-# ↪ " + markdown.Replace(p.Answers.Name) + "\n" + text
	}
	return text
}

// sync makes the posts show the text. Edits of a draft may be dropped.
func (p *posts) sync(text string, draft bool) error {
	if text == "" && !p.settled && p.Resumes == nil {
		return nil
	}
	if err := p.awaitShard(p.ctx, p.place.ServerKey()); err != nil {
		return err
	}
	if p.settle(); p.made == 0 && p.Answers.ID != "" {
		p.unclear = p.Crowded || cmp.Or(p.directory.lastSpeaker(p.place.Channel), p.Answers.Author) != p.Answers.Author
	}
	for {
		err := p.write(split(p.headed(text)), draft)
		code, editing := errorCode(err), draft && len(p.ids) > 0
		if err == nil || p.hook.ID == "" || p.ctx.Err() != nil || code == codeUnknownMessage || code == codeUnknownChannel || editing && !isRefusal(err) {
			return err
		}
		gone := p.hook.ID
		if p.startOver(); code == codeUnknownWebhook || status(err) == http.StatusUnauthorized {
			if p.dropWebhook(p.ctx, p.home(), gone); !p.replacedHook {
				p.replacedHook, p.hook = true, p.webhookFor(p.ctx, p.home(), p.Speaker)
			}
		}
	}
}

func (p *posts) write(parts []string, draft bool) error {
	for i, part := range parts {
		if i == len(p.ids) {
			if err := p.create(part); err != nil {
				return err
			}
		}
		if part != p.contents[i] {
			edit := p.request(p.hook, http.MethodPatch, p.ids[i])
			edit.body, edit.optional = outgoing{Content: part}, draft
			if err := p.rest.do(p.ctx, edit); err != nil {
				return err
			}
			p.contents[i] = part
		}
	}
	if len(p.ids) == len(parts) {
		return nil
	}
	// Disowned first, their deletion is not taken for a wish to forget the reply.
	surplus := agent.Posted{IDs: slices.Clone(p.ids[len(parts):]), Via: p.hook.ID}
	p.ids, p.contents = p.ids[:len(parts)], p.contents[:len(parts)]
	p.record()
	return p.Remove(p.ctx, surplus)
}

func (p *posts) create(content string) error {
	var created struct{ ID string }
	body, create := outgoing{Content: content}, p.request(p.hook, http.MethodPost, "")
	if create.body, create.answer = &body, &created; p.hook.ID != "" {
		create.once, body.Username = true, shorten(p.Speaker.Name, persona.MaxName)
		if persona.IsAddress(p.Speaker.Face) {
			body.AvatarURL = p.Speaker.Face
		}
	} else {
		body.Nonce, body.EnforceNonce = fmt.Sprint(p.nonce, p.made), true
		if p.Answers.ID != "" && len(p.ids) == 0 && (p.refers || p.unclear && p.place.Server != "") {
			body.Reference = &messageReference{Message: p.Answers.ID}
		}
	}
	err := p.rest.do(p.ctx, create)
	if code := errorCode(err); body.Reference != nil && (code == codeCannotReadHistory || code == codeInvalidForm) {
		body.Reference = nil
		err = p.rest.do(p.ctx, create)
	}
	switch {
	case err != nil && p.hook.ID != "" && !isRefusal(err) && p.adopt():
		return nil
	case err != nil:
		return err
	case created.ID == "":
		return errors.New("the answer to a post had no id")
	case p.Resumes != nil && p.hook.ID == "":
		content = "" // the nonce may have brought back a post from before the crash
	}
	p.ids, p.contents, p.made = append(p.ids, created.ID), append(p.contents, content), p.made+1
	p.record()
	return nil
}
